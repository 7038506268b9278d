from linviz.core.base.arrays import Array, Random
from linviz.core.base.roots import downhill_root
from linviz.core.objectives.base import Objective, shrink
from linviz.core.optimizers.base import Optimizer, Step
from linviz.core.optimizers.gradient.descent import ZERO_GRADIENT


class CoordinateDescent(Optimizer):
    """Minimizes along one parameter in each step, taking them in turn."""

    name, title, rank = "coordinate-descent", "Coordinate descent", 104
    claims_minimum = True

    def init(self, objective: Objective, theta: Array, rng: Random) -> tuple[int, float]:
        return 0, objective.reach(theta) / 16

    def step(self, objective: Objective, theta: Array, state: tuple[int, float], rng: Random) -> Step:
        index, stride = state
        point = theta.copy()
        weight = float(objective.l1[index])
        evaluations = 0

        def slope(value: float) -> float:
            nonlocal evaluations
            evaluations += 1
            point[index] = value
            return float(objective.gradient(point)[index])

        if objective.quadratic:
            bend = objective.hessian(theta)[index, index]
            pull = objective.smooth_gradient(theta)[index]
            lowest = float(shrink(theta[index] - pull / bend, weight / bend)) if bend else 0.0
        elif weight and objective.convex and slope(0.0) == 0:
            lowest = 0.0
        else:
            lowest = downhill_root(slope, theta[index], stride)
        point[index] = lowest
        if not objective.quadratic and not objective.value(point) <= objective.value(theta):
            point = theta
        # On separable classes the loss fades until only rounding is left to follow.
        faded = objective.rows and not objective.quadratic and objective.value(point) < 1e-30
        end = "Converged: the loss is zero to all its digits." if faded else None
        return Step(point, ((index + 1) % len(theta), stride), evaluations=max(evaluations, 1), end=end)

    def remark(self, objective: Objective) -> str | None:
        if objective.flat:
            return ZERO_GRADIENT
        return None if objective.curved else "Coordinate descent can stall on the corners of this loss."

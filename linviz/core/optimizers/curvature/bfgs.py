import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.curvature.line_search import SecondOrder


class BFGS(SecondOrder):
    """Learns the inverse Hessian from how the gradient changes along the way."""

    name, title, rank = "bfgs", "BFGS", 103

    def init(self, objective: Objective, theta: Array, rng: Random) -> Array:
        return np.eye(len(theta))

    def step(self, objective: Objective, theta: Array, state: Array, rng: Random) -> Step:
        gradient = objective.smooth_gradient(theta)
        direction = -state @ gradient
        step = self.search(objective, theta, float(gradient @ direction), direction)
        moved = step.theta - theta
        change = objective.smooth_gradient(step.theta) - gradient
        return step._replace(state=corrected(state, moved, change) if moved @ change > 1e-300 else state)


def corrected(inverse: Array, moved: Array, change: Array) -> Array:
    """An inverse Hessian, after a move that changed the gradient by `change`."""
    bend = moved @ change
    across = np.eye(len(moved)) - np.outer(moved, change) / bend
    return np.asarray(across @ inverse @ across.T + np.outer(moved, moved) / bend)

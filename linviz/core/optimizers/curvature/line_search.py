"""What the second-order methods share: a line search, and ending when nothing is left to gain."""

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer, Step
from linviz.core.optimizers.gradient.descent import ZERO_GRADIENT

SETTLED = "No step lowers the loss any further."


class SecondOrder(Optimizer):
    descends = claims_minimum = True

    def refusal(self, objective: Objective) -> str | None:
        if objective.flat:
            return f"cannot run. {ZERO_GRADIENT}".removesuffix(".")
        if not objective.curved:
            return "needs curvature, and this loss is made of straight pieces; use gradient descent"
        if objective.sparse:
            return "cannot handle the corners of an L1 penalty; use coordinate or gradient descent"
        return None

    def search(self, objective: Objective, theta: Array, slope: float, direction: Array) -> Step:
        """A step along `direction` that meets the weak Wolfe conditions; the whole of it, if that does.

        `slope` is J's derivative along the direction.
        """
        loss = objective.value(theta)
        if not -np.inf < slope < -1e-22 * abs(loss):
            return Step(theta, end=SETTLED)
        low = 0.0
        high = np.inf
        length = 1.0
        # Near the minimum the gain is below the rounding of J, though the gradient still shows the way.
        rounding = 4e-16 * abs(loss)
        for trial in range(1, 200):
            point = theta + length * direction
            if not objective.value(point) <= loss + 1e-4 * length * slope + rounding:
                high = length
            elif objective.smooth_gradient(point) @ direction < 0.9 * slope:
                low = length
            else:
                unmoved = bool((np.abs(point - theta) <= 1e-14 * np.abs(theta)).all())
                return Step(point, evaluations=1 + trial, end=SETTLED if unmoved else None)
            length = (low + high) / 2 if high < np.inf else 2 * length
            if trial > 30 and not low:
                # In raw units the gradient can be 10¹⁰⁰ times too long a step, which halving would never mend.
                length /= 1000
        return Step(theta + low * direction, evaluations=200, end=SETTLED)

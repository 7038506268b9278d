from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.curvature.line_search import SecondOrder


class NewtonCG(SecondOrder):
    """Newton's method, with the step solved only roughly, by conjugate gradients."""

    name, title, rank = "newton-cg", "Newton-CG", 102

    iterations: Annotated[
        int, Field(ge=1, le=1000), Hint("Inner steps", "The most conjugate-gradient steps per step.", (1, 50))
    ] = 20

    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        gradient = objective.smooth_gradient(theta)
        hessian = objective.hessian(theta)
        norm = float(np.linalg.norm(gradient))
        tolerance = min(0.5, np.sqrt(norm)) * norm
        direction = np.zeros_like(theta)
        residual = gradient
        conjugate = -gradient
        for _ in range(self.iterations):
            if _is_straight(hessian, conjugate):
                break
            bent = hessian @ conjugate
            before = residual @ residual
            length = before / (conjugate @ bent)
            direction = direction + length * conjugate
            residual = residual + length * bent
            if np.linalg.norm(residual) < tolerance:
                break
            conjugate = residual @ residual / before * conjugate - residual
        direction = direction if direction.any() else -gradient
        return self.search(objective, theta, float(gradient @ direction), direction)


def _is_straight(hessian: Array, direction: Array) -> bool:
    """Whether J does not curve upwards along `direction`, or only by rounding. Dividing by that gives a wild step."""
    lost_in_the_sum = 1e-13 * (np.abs(direction) @ np.abs(hessian) @ np.abs(direction))
    lost_in_the_direction = 1e-26 * np.abs(hessian).max() * (direction @ direction)
    return not direction @ hessian @ direction > lost_in_the_sum + lost_in_the_direction

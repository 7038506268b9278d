from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.arrays import Array, Random
from linviz.core.objective import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.line_search import SecondOrder
from linviz.core.settings import Hint


class NewtonCG(SecondOrder):
    """Newton's method, with the step solved only roughly, by conjugate gradients."""

    name, title, rank = "newton-cg", "Newton-CG", 102

    iterations: Annotated[
        int, Field(ge=1, le=1000), Hint("Inner steps", "The most conjugate-gradient steps per step.", (1, 50))
    ] = 20

    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        gradient, hessian = objective.smooth_gradient(theta), objective.hessian(theta)
        norm = float(np.linalg.norm(gradient))
        tolerance = min(0.5, np.sqrt(norm)) * norm
        direction, residual, conjugate = np.zeros_like(theta), gradient, -gradient
        for _ in range(self.iterations):
            bent = hessian @ conjugate
            if not conjugate @ bent > 0:
                break
            before = residual @ residual
            length = before / (conjugate @ bent)
            direction, residual = direction + length * conjugate, residual + length * bent
            if np.linalg.norm(residual) < tolerance:
                break
            conjugate = residual @ residual / before * conjugate - residual
        return self.search(objective, theta, gradient, direction if direction.any() else -gradient)

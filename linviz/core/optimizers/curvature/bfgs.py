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
        if (bend := moved @ change) > 1e-300:
            across = np.eye(len(theta)) - np.outer(moved, change) / bend
            state = across @ state @ across.T + np.outer(moved, moved) / bend
        return step._replace(state=state)

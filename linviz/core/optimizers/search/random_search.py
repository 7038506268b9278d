import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.search.base import Search, losses, segments
from linviz.core.optimizers.step_report import Seen


class RandomSearch(Search):
    """Tries a random move, and keeps it if the loss is lower."""

    name, title, rank = "random-search", "Random search", 202

    def init(self, objective: Objective, theta: Array, rng: Random) -> float:
        return objective.value(theta)

    def step(self, objective: Objective, theta: Array, state: float, rng: Random) -> Step:
        points = self.propose(objective, theta[None].repeat(self.proposals, axis=0), rng)
        values = losses(objective, points)
        best = int(values.argmin())
        if values[best] >= state:
            return Step(theta, state, Seen(rejected=segments(theta, points)), len(points))
        others = segments(theta, np.delete(points, best, axis=0))
        return Step(points[best], float(values[best]), Seen(rejected=others), len(points))

from typing import Annotated

import numpy as np
from pydantic import Field

from linviz.core.arrays import Array, Random
from linviz.core.objective import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.search import PopulationSearch, losses, segments
from linviz.core.optimizers.working import Seen
from linviz.core.settings import Hint


class ParallelSearch(PopulationSearch):
    """Several random searches from seeded starts. The run follows whichever is best."""

    name, title, rank = "parallel-search", "Parallel search", 205

    starts: Annotated[int, Field(ge=2, le=1000), Hint("Searches", "How many run side by side.", (2, 50))] = 6

    def init(self, objective: Objective, theta: Array, rng: Random) -> tuple[Array, Array]:
        return self.scatter(objective, theta, self.starts, rng)

    def seen_at_start(self, state: tuple[Array, Array]) -> Seen:
        return Seen(kept=state[0])

    def step(self, objective: Objective, theta: Array, state: tuple[Array, Array], rng: Random) -> Step:
        points, values = state
        proposals = self.propose(points, rng)
        tried, moves = losses(objective, proposals), segments(points, proposals)
        better = tried < values
        points, values = np.where(better[:, None], proposals, points), np.minimum(tried, values)
        best = points[values.argmin()]
        seen = Seen(rejected=moves[~better], walked=moves[better], kept=points, best=best[None])
        return Step(best, (points, values), seen, self.starts)

    @property
    def proposals(self) -> int:
        return self.starts

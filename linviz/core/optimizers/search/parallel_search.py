from typing import Annotated

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.remedy import Remedy
from linviz.core.optimizers.search.base import PopulationSearch, losses, segments
from linviz.core.optimizers.step_report import Seen

MOST_STARTS = 1000


class ParallelSearch(PopulationSearch):
    """Several random searches from seeded starts. The run follows whichever is best."""

    name, title, rank = "parallel-search", "Parallel search", 205

    starts: Annotated[int, Field(ge=2, le=MOST_STARTS), Hint("Searches", "How many run side by side.", (2, 50))] = 6

    def init(self, objective: Objective, theta: Array, rng: Random) -> tuple[Array, Array]:
        return self.scatter(objective, theta, self.starts, rng)

    def seen_at_start(self, state: tuple[Array, Array]) -> Seen:
        return Seen(kept=state[0])

    def step(self, objective: Objective, theta: Array, state: tuple[Array, Array], rng: Random) -> Step:
        points, values = state
        proposals = self.propose(objective, points, rng)
        tried = losses(objective, proposals)
        moves = segments(points, proposals)
        better = tried < values
        points = np.where(better[:, None], proposals, points)
        values = np.minimum(tried, values)
        best = points[values.argmin()]
        seen = Seen(rejected=moves[~better], walked=moves[better], kept=points, best=best[None])
        return Step(best, (points, values), seen, self.starts)

    def way_out(self) -> Remedy | None:
        more = min(4 * self.starts, MOST_STARTS)
        return Remedy(f"Search from {more:,} starts", optimizer={"starts": more}) if more > self.starts else None

    @property
    def proposals(self) -> int:
        return self.starts

from typing import Annotated

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.search.base import PopulationSearch, losses
from linviz.core.optimizers.step_report import Seen


class Evolution(PopulationSearch):
    """Keeps the better half of a population, and breeds children near the midpoints of random pairs."""

    name, title, rank = "evolution", "Evolution", 206

    population: Annotated[int, Field(ge=4, le=1000), Hint("Population", "How many models live at once.", (4, 200))] = 50

    def discrete_refusal(self, models: str) -> str:
        return f"breeds each child between its parents, and nothing lies between two {models}. Use parallel search"

    def init(self, objective: Objective, theta: Array, rng: Random) -> tuple[Array, Array]:
        return self.scatter(objective, theta, self.population, rng)

    def seen_at_start(self, state: tuple[Array, Array]) -> Seen:
        return Seen(new=state[0])

    def step(self, objective: Objective, theta: Array, state: tuple[Array, Array], rng: Random) -> Step:
        points, values = state
        better, worse = np.array_split(np.argsort(values, kind="stable"), 2)
        kept = points[better]
        dropped = points[worse]
        first = rng.randint(len(kept), size=len(dropped))
        second = (first + rng.randint(1, len(kept), size=len(dropped))) % len(kept)
        children = self.propose(objective, (kept[first] + kept[second]) / 2, rng)
        points = np.vstack([kept, children])
        values = np.append(values[better], losses(objective, children))
        best = points[values.argmin()].copy()
        seen = Seen(kept=kept, dropped=dropped, new=children, best=best[None])
        return Step(best, (points, values), seen, len(children))

    @property
    def proposals(self) -> int:
        return self.population

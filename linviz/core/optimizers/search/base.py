"""What the black-box searches share: random moves of a given size."""

from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.limits import MAX_STEP_ROWS
from linviz.core.base.settings import Hint
from linviz.core.base.text import listing, number, rounded
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.remedy import Cause, Remedy
from linviz.core.optimizers.step_report import Move, Working


class Search(Optimizer):
    # The automatic radius, as a share of the objective's reach.
    pace: ClassVar[float] = 0.1

    radius: Annotated[
        float | None, Field(gt=0), Hint("Radius", "The size of a random move.", (1e-3, 1e3), has_units=True)
    ] = None
    moves: Annotated[
        Literal["fixed", "bounded", "normal"],
        Hint("Moves", "Exactly the radius, anywhere within it, or normal with that deviation."),
    ] = "fixed"

    @property
    def proposals(self) -> int:
        """How many models it may have to evaluate at once."""
        return 1

    def refusal(self, objective: Objective) -> str | None:
        if self.proposals * objective.cost > MAX_STEP_ROWS:
            return f"can try at most {MAX_STEP_ROWS // objective.cost:,} models at once on this many rows"
        return None

    def tuned(self, objective: Objective, theta: Array) -> Self:
        return self if self.radius is not None else self.edit(radius=rounded(self.pace * objective.reach(theta)))

    def propose(self, points: Array, rng: Random) -> Array:
        """Each of (n, parameters) points after one random move."""
        assert self.radius is not None
        moves = rng.normal(size=points.shape)
        if self.moves != "normal":
            moves /= np.linalg.norm(moves, axis=1, keepdims=True)
        if self.moves == "bounded":
            moves *= rng.uniform(size=(len(points), 1)) ** (1 / points.shape[1])
        return points + self.radius * moves

    def recorded(self, objective: Objective) -> int:
        return 3 * self.proposals * len(objective.names)

    def working(self, objective: Objective, move: Move) -> Working:
        def line(verdict: str, point: Array) -> str:
            return f"{verdict}: J({listing(map(number, point), 4)}) = {number(objective.value(point))}"

        rejected = move.seen.rejected[:8, 1] if move.seen and move.seen.rejected is not None else np.empty(0)
        taken = [] if (move.after == move.before).all() else [line("taken", move.after)]
        trials = [line("now", move.before), *(line("rejected", point) for point in rejected), *taken]
        return Working([trials, *super().working(objective, move).blocks])

    def held_back(self, objective: Objective, path: Array, ended: bool) -> Cause | None:
        assert self.radius is not None
        late = path[len(path) * 3 // 4 :]
        if objective.flat or len(late) < 10 or (late[1:] != late[:-1]).any(axis=1).mean() > 0.1:
            return None
        smaller = rounded(self.radius / 4)
        remedy = Remedy(f"Use radius {number(smaller)}, for longer", {"radius": smaller}, longer=4)
        return Cause("its moves are too large to get closer.", remedy)

    def label(self) -> str:
        kind = "radius" if self.moves == "fixed" else self.moves
        return self.title + ("" if self.radius is None else f", {kind} {number(self.radius)}")


class PopulationSearch(Search):
    spread: Annotated[
        float | None,
        Field(gt=0),
        Hint("Spread", "How far from the start the first models lie.", (1e-2, 1e4), has_units=True),
    ] = None

    def tuned(self, objective: Objective, theta: Array) -> Self:
        tuned = super().tuned(objective, theta)
        return tuned if self.spread is not None else tuned.edit(spread=rounded(objective.reach(theta)))

    def scatter(self, objective: Objective, theta: Array, size: int, rng: Random) -> tuple[Array, Array]:
        """The start and size − 1 uniform points around it, with their losses."""
        assert self.spread is not None
        points = np.vstack([theta, theta + self.spread * rng.uniform(-1, 1, (size - 1, len(theta)))])
        return points, losses(objective, points)


def losses(objective: Objective, points: Array) -> Array:
    """J at each point, with an undefined J counting as the worst."""
    values = objective.values(points)
    return np.where(np.isfinite(values), values, np.inf)


def segments(origins: Array, ends: Array) -> Array:
    return np.stack([np.broadcast_to(origins, ends.shape), ends], axis=1)

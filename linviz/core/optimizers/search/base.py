"""What the black-box searches share: random moves, of a given size or else to a neighbour."""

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
from linviz.core.optimizers.step_report import Move, Prose, Seen, WorkedLine, Working

# In a discrete space, so many random moves take the first models of a population away from the start.
WANDER = 4
# A worked step lists so many of the rejected moves.
LISTED = 8


class Search(Optimizer):
    # The automatic radius, as a share of the objective's reach.
    pace: ClassVar[float] = 0.1

    radius: Annotated[
        float | None,
        Field(gt=0),
        Hint("Radius", "The size of a random move.", (1e-3, 1e3), has_units=True, continuous=True),
    ] = None
    moves: Annotated[
        Literal["fixed", "bounded", "normal"],
        Hint("Moves", "Exactly the radius, anywhere within it, or normal with that deviation.", continuous=True),
    ] = "fixed"

    @property
    def proposals(self) -> int:
        """How many models it may have to evaluate at once."""
        return 1

    def refusal(self, objective: Objective) -> str | None:
        if self.proposals * objective.cost > MAX_STEP_ROWS:
            return f"can try at most {MAX_STEP_ROWS // objective.cost:,} models at once on this many rows"
        return None

    def discrete_refusal(self, models: str) -> str | None:
        for name, field in type(self).model_fields.items():
            if self.hint_for(name).continuous and getattr(self, name) != field.default:
                return f"moves to a neighbour among {models}, so it takes no {name}"
        return None

    def tuned(self, objective: Objective, theta: Array) -> Self:
        if self.radius is not None or objective.discrete is not None:
            return self
        return self.edit(radius=rounded(self.pace * objective.reach(theta)))

    def propose(self, objective: Objective, points: Array, rng: Random) -> Array:
        """Each of (n, parameters) points after one random move."""
        if (space := objective.discrete) is not None:
            return np.array([space.random_neighbour(point, rng) for point in points])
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
        space = objective.discrete

        def line(verdict: str, origin: Array, point: Array) -> WorkedLine:
            if space is None:
                return f"{verdict}: J({listing(map(number, point), 4)}) = {number(objective.value(point))}"
            what = space.size(point) if origin is point else space.change(origin, point)
            return Prose(f"{verdict}: {what},"), f"J = {objective.written_value(point)}"

        seen = move.seen or Seen()
        rejected = () if seen.rejected is None else seen.rejected
        lines = [line("now", move.before, move.before)]
        if (move.after != move.before).any():
            lines.append(line("taken", move.before, move.after))
        lines += [line("rejected", *segment) for segment in rejected[:LISTED]]
        if len(rejected) > LISTED:
            lines.append((Prose(f"and {len(rejected) - LISTED:,} more rejected"),))
        return Working([lines] if space is not None else [lines, *super().working(objective, move).blocks])

    def way_out(self) -> Remedy | None:
        return Remedy("Search from fifty starts", optimizer={"name": "parallel-search", "starts": 50})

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
        Hint("Spread", "How far from the start the first models lie.", (1e-2, 1e4), has_units=True, continuous=True),
    ] = None

    def tuned(self, objective: Objective, theta: Array) -> Self:
        tuned = super().tuned(objective, theta)
        if self.spread is not None or objective.discrete is not None:
            return tuned
        return tuned.edit(spread=rounded(objective.reach(theta)))

    def scatter(self, objective: Objective, theta: Array, size: int, rng: Random) -> tuple[Array, Array]:
        """The start and size − 1 points around it, with their losses."""
        if objective.discrete is not None:
            others = np.tile(theta, (size - 1, 1))
            for _ in range(WANDER):
                others = self.propose(objective, others, rng)
            points = np.vstack([theta, others])
            return points, losses(objective, points)
        assert self.spread is not None
        points = np.vstack([theta, theta + self.spread * rng.uniform(-1, 1, (size - 1, len(theta)))])
        return points, losses(objective, points)


def losses(objective: Objective, points: Array) -> Array:
    """J at each point, with an undefined J counting as the worst."""
    values = objective.values(points)
    return np.where(np.isfinite(values), values, np.inf)


def segments(origins: Array, ends: Array) -> Array:
    both = np.empty((len(ends), 2, ends.shape[1]))
    both[:, 0] = origins
    both[:, 1] = ends
    return both

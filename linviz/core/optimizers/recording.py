from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_PATH_NUMBERS
from linviz.core.base.settings import Hint
from linviz.core.base.text import listing
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer, Step

# Unlike guesses by hand, these are not the user's to edit, and keep their numbers when the scaling changes.
_Row = Annotated[tuple[float, ...], Field(min_length=1)]


class Recording(Optimizer):
    """A path that was computed elsewhere, with a row for each step. It plays as a run, and is checked."""

    name, title, rank = "recording", "My path", 290
    offered = minimizes = False

    # The rows up to the first that is not finite.
    thetas: Annotated[tuple[_Row, ...], Hint("Path", has_units=True)] = Field((), repr=False)
    called: Annotated[str, Field(max_length=60), Hint("Label")] = "mine"
    # Whether such a row followed.
    overflowed: Annotated[bool, Hint("Overflowed", when=lambda _: False)] = False
    # Whether the rows have been fitted to a scene: they begin with the start, and have its order of parameters.
    placed: Annotated[bool, Hint("Placed", when=lambda _: False)] = False

    def __init__(self, thetas: Any = (), label: str | None = None, **fields: Any) -> None:
        if not isinstance(thetas, tuple | list) or "placed" not in fields:
            thetas, fields["overflowed"] = _finite_rows(thetas)
        if label is not None:
            fields["called"] = str(label)[:60]
        super().__init__(**{**fields, "thetas": thetas})

    def refusal(self, objective: Objective) -> str | None:
        if not self.thetas or any(len(row) != len(objective.names) for row in self.thetas):
            return f"needs a value for each of {listing(objective.names)} in every row"
        return None

    def discrete_refusal(self, models: str) -> str:
        return f"is a path of weights, and {models} have none"

    def own_start(self) -> tuple[float, ...] | None:
        return self.thetas[0] if self.thetas else None

    def planned(self) -> int:
        return len(self.thetas) - 1

    def cut_short(self, steps: int) -> str | None:
        return None if steps >= self.planned() else f"Only {steps:,} of its {self.planned():,} steps are shown."

    def step(self, objective: Objective, theta: Array, state: int | None, rng: Random) -> Step:
        taken = (state or 0) + 1
        return Step(np.array(self.thetas[taken]), taken)

    def remark(self, objective: Objective) -> str | None:
        return "Its next row is infinite or NaN." if self.overflowed else None

    def advice(self, objective: Objective, start: Array) -> str:
        return "J is huge at its next row."

    def label(self) -> str:
        return self.called


def _finite_rows(given: Any) -> tuple[list[list[float]], bool]:
    """And whether there were others after them."""
    try:
        rows = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError("A path must be numbers: a row for each step, and a column for each parameter.") from None
    if rows.size > MAX_PATH_NUMBERS:
        raise InputError(
            f"A path may have {MAX_PATH_NUMBERS:,} numbers, and this has {rows.size:,}. Give its first rows."
        )
    if not rows.size:
        return [], False
    # Column vectors, as in (steps, parameters, 1), are rows too.
    rows = rows.reshape(len(rows) if rows.ndim else 1, -1)
    finite = np.isfinite(rows).all(axis=1)
    return rows[: len(rows) if finite.all() else finite.argmin()].tolist(), not finite.all()

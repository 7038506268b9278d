"""How a student's rows are meant: with or without the start, and with the bias first or last."""

from itertools import islice

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork
from linviz.core.checking.mistakes import Assignment
from linviz.core.checking.paths import Attempt, Replay, causes_of


def placed(rows: Array, right: Replay, assignment: Assignment, named: bool) -> Subwork[Array]:
    """The reading that is right, or that a known mistake explains; else the one whose first step is nearest.

    `named` is whether the columns' order is known.
    """
    orders = [rows, *(rows[:, layout] for layout in ([] if named else assignment.layouts))]
    starting = [each for each in orders if _is_start(each, right.start)]
    # A first step that rounds to nothing looks like the start, so every reading gets its chance to be right.
    readings = [*starting, *(np.vstack([right.start, each]) for each in orders), *([] if starting else orders)]
    # Without a step there is nothing to be right about, and any row is a start of some descent.
    readings = [reading for reading in readings if len(reading) > 1]
    reached = []
    for reading in readings:
        if (step := (yield from right.departure(Attempt(reading)))) is None:
            return reading
        reached.append(step)
    for reading in readings:
        if set((yield from causes_of(Attempt(reading), right, assignment))) - {"column-order"}:
            return reading
    furthest_as_given = max(step for step, each in zip(reached, readings, strict=True) if _ends_as(each, rows))
    # Columns are swapped only for a reason: that the path is then right for longer.
    tenable = [
        at
        for at, reading in enumerate(readings[: len(starting) if len(rows) > 1 and starting else None])
        if _ends_as(reading, rows) or reached[at] > furthest_as_given
    ]
    due = next(islice(right.rows(), 1, None)) - right.start

    def likeness(at: int) -> tuple[int, bool, float]:
        moves = np.diff(readings[at][:3], axis=0)
        lengths = np.linalg.norm(moves, axis=1)
        # A first step that dwarfs the second is the jump to another start.
        plausible = len(moves) < 2 or lengths[0] <= 10 * lengths[1]
        cosine = np.nan_to_num(moves[0] @ due / lengths[0] / np.linalg.norm(due)) if len(moves) else 0.0
        return reached[at] * plausible, bool(plausible), float(cosine) - 0.1 * at

    return readings[max(tenable or [0], key=likeness)]


def _ends_as(reading: Array, rows: Array) -> bool:
    return bool((reading[-1] == rows[-1]).all())


def _is_start(rows: Array, start: Array) -> bool:
    return bool((np.abs(rows[0] - start) <= Attempt(rows).allowance[0]).all())

"""J on a grid over one or two parameters, by the fastest method that the loss allows."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Array, Indices
from linviz.core.linear import LinearObjective
from linviz.core.objective import EFFORT, Objective
from linviz.core.shading import Shading
from linviz.core.work import Subwork, Work

# Rows behind the preview of a large problem's surface.
SKETCH = 1500


@dataclass(frozen=True, eq=False)
class Surface:
    """values[row, column] is J at (x[column], y[row]). Over one parameter there is one row, and y is empty."""

    x: Array
    y: Array
    values: Array


def compute_surface(objective: Objective, axes: Indices, at: Array, x: Array, y: Array) -> Work[Surface]:
    """J over the parameters `axes`, on evenly spaced x and y, with the others at their values in `at`."""
    if isinstance(objective, LinearObjective):
        objective = objective.condensed()
        if objective.cost > 2 * SKETCH:
            yield Surface(x, y, (yield from _values(objective.sketch(SKETCH).fix(axes, at), x, y)))
    return Surface(x, y, (yield from _values(objective.fix(axes, at), x, y)))


def _values(plane: Objective, x: Array, y: Array) -> Subwork[Array]:
    if not len(y):
        return (yield from plane.values_in_turns(x[:, None]))[None]
    if isinstance(plane, LinearObjective):
        if plane.quadratic:
            return _quadratic(plane, x, y)
        if plane.flat:
            return (yield from _plateaus(plane, x, y))
        if min(len(x), len(y)) > 64:
            return (yield from _refined(plane, x, y))
    return (yield from _exact(plane, x, y))


def _exact(plane: Objective, x: Array, y: Array) -> Subwork[Array]:
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return (yield from plane.values_in_turns(points)).reshape(len(y), len(x))


def _penalties(plane: LinearObjective, x: Array, y: Array) -> Array:
    across, down = (plane.penalties(np.outer(values, unit)) for values, unit in zip((x, y), np.eye(2), strict=True))
    return across + down[:, None] - plane.constant


def _quadratic(plane: LinearObjective, x: Array, y: Array) -> Array:
    rows, total = plane.data.condensed, _penalties(plane, x, y)
    for (across, down), target in zip(rows.matrix, rows.targets, strict=True):
        # The rows form a triangle: all but the first are the same for every x.
        scores = down * y[:, None] + (across * x if across else 0.0)
        total += plane.factor * plane.loss.value(scores, target)
    return total


def _plateaus(plane: LinearObjective, x: Array, y: Array) -> Subwork[Array]:
    """Along a grid row each data row changes its loss at most once: add up those changes."""
    rows, changes = plane.data, np.zeros((len(y), len(x) + 1))
    assert rows.offset is not None
    across, down = rows.matrix.T
    turn = max(1, EFFORT // 16 // len(rows))
    for top in range(0, len(y), turn):
        base = y[top : top + turn, None] * down + rows.offset
        first, last = (plane.loss.value(across * end + base, rows.targets) for end in (x[0], x[-1]))
        crossing = np.nan_to_num((-base / across - x[0]) / (x[1] - x[0]))
        # The nearest cell is tested, so that rounding cannot put the change on its wrong side.
        column = np.rint(np.clip(crossing, 0, len(x) - 1)).astype(np.intp)
        column += plane.loss.value(across * x[column] + base, rows.targets) == first
        cells = (column + np.arange(len(base))[:, None] * (len(x) + 1)).ravel()
        block = changes[top : top + turn]
        block += np.bincount(cells, (last - first).ravel(), block.size).reshape(block.shape)
        block[:, 0] += first.sum(axis=1)
        yield
    return plane.factor * np.cumsum(changes[:, :-1], axis=1) + _penalties(plane, x, y)


def _refined(plane: Objective, x: Array, y: Array) -> Subwork[Array]:
    """Halve a coarse grid again and again, interpolating wherever that is right to well within a shade."""
    # A convex J cannot hide a valley between coarse points; any other needs a closer first look.
    stride = 2 ** int(np.log2(min(len(x), len(y)) / (16 if plane.convex else 64)))
    fine_x, fine_y = (
        axis[0] + (axis[-1] - axis[0]) / (len(axis) - 1) * np.arange(-(-(len(axis) - 1) // stride) * stride + 1)
        for axis in (x, y)
    )
    values = yield from _exact(plane, fine_x[::stride], fine_y[::stride])
    shading = Shading.of(values[: (len(y) - 1) // stride + 1, : (len(x) - 1) // stride + 1])
    while stride > 1:
        values = yield from _halved(plane, values, fine_y[:: stride // 2], fine_x[::stride], shading, -1)
        stride //= 2
        values = (yield from _halved(plane, values.T, fine_x[::stride], fine_y[::stride], shading, 1)).T
    return values[: len(y), : len(x)]


def _halved(
    plane: Objective, values: Array, along: Array, across: Array, shading: Shading, order: int
) -> Subwork[Array]:
    """`values` with a new row between every two. `order` is −1 if `along` is the second parameter, else 1."""
    before = 4 * values[0] - 6 * values[1] + 4 * values[2] - values[3]
    after = 4 * values[-1] - 6 * values[-2] + 4 * values[-3] - values[-4]
    padded = np.vstack([before, values, after])
    middle = np.maximum((9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16, 0)
    # A kink inside a cell, the worst case, leaves an error of 3/8 of the fourth difference.
    fourth = np.pad(np.abs(np.diff(values, 4, axis=0)), ((2, 2), (0, 0)), mode="edge")
    doubtful = ~(0.375 * np.maximum(fourth[:-1], fourth[1:]) <= shading.shade_at(middle) / 3)
    rows, columns = np.nonzero(doubtful)
    middle[doubtful] = yield from plane.values_in_turns(np.column_stack([along[1::2][rows], across[columns]][::order]))
    merged = np.empty((len(along), len(across)))
    merged[::2], merged[1::2] = values, middle
    return merged

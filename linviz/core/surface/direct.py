"""Surfaces that need no cleverness."""

import numpy as np

from linviz.core.arrays import Array
from linviz.core.linear import LinearObjective
from linviz.core.objective import Objective
from linviz.core.slices import Slice
from linviz.core.surface.oblique import Oblique, penalties_on
from linviz.core.work import Subwork


def every_cell(plane: Objective, x: Array, y: Array) -> Subwork[Array]:
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return (yield from plane.values_in_turns(points)).reshape(len(y), len(x))


def penalties(plane: LinearObjective, x: Array, y: Array) -> Array:
    if isinstance(plane, Oblique):
        return penalties_on(plane.whole, plane.plane, x, y)
    return penalties_on(plane, Slice.of_parameters(np.arange(2), np.zeros(2)), x, y)


def quadratic(plane: LinearObjective, x: Array, y: Array) -> Array:
    rows, total = plane.data.condensed, penalties(plane, x, y)
    for (across, down), target in zip(rows.matrix, rows.targets, strict=True):
        # The rows form a triangle: all but the first are the same for every x.
        scores = down * y[:, None] + (across * x if across else 0.0)
        total += plane.factor * plane.loss.value(scores, target)
    return total

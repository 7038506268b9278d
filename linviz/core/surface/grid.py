"""J on a grid over a line or a plane of model space."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork, Work
from linviz.core.objectives.base import Objective
from linviz.core.objectives.slices import Slice

# Rows behind the preview of a large problem's surface.
PREVIEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Surface:
    """values[row, column] is J at (x[column], y[row]). Over one parameter there is one row, and y is empty."""

    x: Array
    y: Array
    values: Array

    def at(self, points: Array) -> Array:
        """Between the cells of a surface over two parameters; beyond its edges, at the nearest edge."""
        columns, across = _located(points[:, 0], self.x)
        rows, up = _located(points[:, 1], self.y)
        lower, upper = (
            (1 - across) * self.values[row, columns] + across * self.values[row, columns + 1]
            for row in (rows, rows + 1)
        )
        return np.asarray((1 - up) * lower + up * upper)


def _located(values: Array, axis: Array) -> tuple[Indices, Array]:
    """The grid line before each value, and the share of the way to the next."""
    places = np.interp(np.nan_to_num(values), axis, np.arange(len(axis)))
    before = np.minimum(places.astype(int), len(axis) - 2)
    return before, places - before


def compute_surface(objective: Objective, plane: Slice, x: Array, y: Array, preview: bool = False) -> Work[Surface]:
    """x and y are evenly spaced."""
    objective = objective.condensed()
    if preview and objective.rows and objective.cost > 5 * PREVIEW_ROWS:
        yield (yield from _surface(objective.sketch(PREVIEW_ROWS).on(plane), x, y))
    return (yield from _surface(objective.on(plane), x, y))


def _surface(objective: Objective, x: Array, y: Array) -> Subwork[Surface]:
    if len(y):
        return Surface(x, y, (yield from objective.grid(x, y)))
    values = yield from objective.values_in_turns(x[:, None])
    return Surface(x, y, values[None])

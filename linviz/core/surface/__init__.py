"""J on a grid over one or two parameters, by the fastest method that the loss allows."""

from dataclasses import dataclass

from linviz.core.arrays import Array
from linviz.core.linear import LinearObjective
from linviz.core.objective import Objective
from linviz.core.slices import Slice
from linviz.core.surface.direct import every_cell, penalties, quadratic
from linviz.core.surface.oblique import Oblique
from linviz.core.surface.piecewise import piecewise
from linviz.core.surface.smooth import smooth
from linviz.core.work import Subwork, Work

# Rows behind the preview of a large problem's surface.
PREVIEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Surface:
    """values[row, column] is J at (x[column], y[row]). Over one parameter there is one row, and y is empty."""

    x: Array
    y: Array
    values: Array


def compute_surface(objective: Objective, plane: Slice, x: Array, y: Array, preview: bool = False) -> Work[Surface]:
    """J over `plane`, on evenly spaced x and y."""
    if isinstance(objective, LinearObjective):
        objective = objective.condensed()
        if preview and objective.cost > 5 * PREVIEW_ROWS:
            yield Surface(x, y, (yield from _values(_on(objective.sketch(PREVIEW_ROWS), plane), x, y)))
    return Surface(x, y, (yield from _values(_on(objective, plane), x, y)))


def _on(objective: Objective, plane: Slice) -> Objective:
    if plane.axes is not None:
        return objective.fix(plane.axes, plane.origin)
    assert isinstance(objective, LinearObjective)
    return Oblique.of(objective, plane)


def _values(plane: Objective, x: Array, y: Array) -> Subwork[Array]:
    if not len(y):
        return (yield from plane.values_in_turns(x[:, None]))[None]
    if not isinstance(plane, LinearObjective):
        return (yield from every_cell(plane, x, y))
    if plane.quadratic:
        return quadratic(plane, x, y)
    if plane.loss.shape == "smooth":
        return (yield from smooth(plane, x, y))
    return plane.factor * (yield from piecewise(plane.loss, plane.data, x, y)) + penalties(plane, x, y)

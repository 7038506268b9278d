"""A convex surface from few of its cells: a coarse grid is halved again and again, and J is computed where it bends."""

from collections.abc import Callable

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork

# Intervals along each side of the first grid.
COARSE = 16
# A cell is computed where a straight and a cubic guess at it differ by more than this share of the range of log J.
DOUBT = 1 / 700

# From (points, 2) to J at each.
ValuesAt = Callable[[Array], Subwork[Array]]


def refined(values_at: ValuesAt, x: Array, y: Array, coarse: Array | None = None) -> Subwork[Array]:
    """J at every (x[column], y[row]). It is never below zero. `coarse` is J on a square grid over the same range."""

    def computed(across: Array, up: Array) -> Subwork[Array]:
        points = np.column_stack([x[0] + (x[-1] - x[0]) * across, y[0] + (y[-1] - y[0]) * up])
        return _log((yield from values_at(points)))

    if coarse is None:
        shares = np.linspace(0, 1, COARSE + 1)
        logs = (yield from computed(*(axis.ravel() for axis in np.meshgrid(shares, shares)))).reshape(COARSE + 1, -1)
    else:
        logs = _log(coarse)
    # Colours span a factor of 1,000 at most.
    tolerance = DOUBT * min(float(np.ptp(logs)), 7.0)
    while len(logs) < max(len(x), len(y)):
        straight, cubic = (_doubled(_doubled(logs, bend).T, bend).T for bend in (False, True))
        rows, columns = np.nonzero(~(np.abs(cubic - straight) <= tolerance))
        cubic[rows, columns] = yield from computed(columns / (len(cubic) - 1), rows / (len(cubic) - 1))
        logs = cubic
    return np.asarray(np.exp(_resampled(_resampled(logs, len(y)).T, len(x)).T))


def _log(values: Array) -> Array:
    return np.log(np.maximum(values, 1e-300))


def _doubled(values: Array, bend: bool) -> Array:
    """With a row between each two: straight between them, or with `bend` on a cubic through four."""
    doubled = np.empty((2 * len(values) - 1, values.shape[1]))
    doubled[::2] = values
    between = (values[1:] + values[:-1]) / 2
    if bend:
        second = np.diff(values, 2, axis=0)
        second = np.concatenate([second[:1], second, second[-1:]])
        between -= (second[1:] + second[:-1]) / 16
    doubled[1::2] = between
    return doubled


def _resampled(values: Array, rows: int) -> Array:
    if rows == len(values):
        return values
    places = np.linspace(0, len(values) - 1, rows)
    below = np.minimum(places.astype(int), len(values) - 2)
    return np.asarray(values[below] + (places - below)[:, None] * (values[below + 1] - values[below]))

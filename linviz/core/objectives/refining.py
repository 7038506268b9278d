"""A convex surface from few of its cells: a coarse grid is halved again and again, and J is computed where it bends."""

from collections.abc import Callable

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork

# Intervals along each side of the first grid.
COARSE = 16
# A cell is computed where a straight and a cubic guess at it differ by more than this share of the range of log J.
DOUBT = 1 / 700


def refined(values_at: Callable[[Array], Subwork[Array]], x: Array, y: Array) -> Subwork[Array]:
    """J at every (x[column], y[row]). `values_at` gives it for (points, 2), and it is never below zero."""

    def computed(across: Array, up: Array) -> Subwork[Array]:
        points = np.column_stack([x[0] + (x[-1] - x[0]) * across, y[0] + (y[-1] - y[0]) * up])
        return np.log(np.maximum((yield from values_at(points)), 1e-300))

    shares = np.linspace(0, 1, COARSE + 1)
    logs = (yield from computed(*(axis.ravel() for axis in np.meshgrid(shares, shares)))).reshape(COARSE + 1, -1)
    # Colours span a factor of 1,000 at most.
    tolerance = DOUBT * min(float(np.ptp(logs)), 7.0)
    while len(logs) < max(len(x), len(y)):
        straight, cubic = (_doubled(_doubled(logs, bend).T, bend).T for bend in (0.0, 1.0))
        rows, columns = np.nonzero(~(np.abs(cubic - straight) <= tolerance))
        cubic[rows, columns] = yield from computed(columns / (len(cubic) - 1), rows / (len(cubic) - 1))
        logs = cubic
    return np.asarray(np.exp(_resampled(_resampled(logs, len(y)).T, len(x)).T))


def _doubled(values: Array, bend: float) -> Array:
    """With a row between each two: straight between them, or with `bend` 1 on a cubic through four."""
    second = np.diff(values, 2, axis=0)
    second = np.concatenate([second[:1], second, second[-1:]])
    doubled = np.empty((2 * len(values) - 1, values.shape[1]))
    doubled[::2] = values
    doubled[1::2] = (values[1:] + values[:-1]) / 2 - bend * (second[1:] + second[:-1]) / 16
    return doubled


def _resampled(values: Array, rows: int) -> Array:
    if rows == len(values):
        return values
    places = np.linspace(0, len(values) - 1, rows)
    below = np.minimum(places.astype(int), len(values) - 2)
    return np.asarray(values[below] + (places - below)[:, None] * (values[below + 1] - values[below]))

"""A large table's surface from few rows: those that score alike all over the view give way to their weighted mean."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import Rows
from linviz.core.objectives.base import Objective
from linviz.core.surface.colour_scale import DEPTH, SHADES

Plane = TypeVar("Plane", bound=Objective)

# With fewer rows, bundling them gains nothing.
BUNDLED_FROM = 30_000
# The share of a shade that the bundles may be off by where they are checked.
ERROR = 0.05
# Bins to a standard deviation of the scores, at first; and how often they may be made finer.
BINS, ATTEMPTS = 16, 3
# Cells along a side of the grid on which the bundles' lowest J and largest doubt are looked for.
LOOK = 9
_DENSE = 1 << 22


def bundled(
    whole: Plane,
    rows: Rows,
    scores: list[Array],
    by_class: bool,
    on_bundles: Callable[[Rows], Plane],
    x: Array,
    y: Array,
) -> Subwork[Plane]:
    """`whole`, or the same on bundles of its rows if that is found to be as good.

    Rows that are near each other in each of `scores` get about the same loss from every model in view.
    """
    scores = [each for each in scores if np.ptp(each)]
    width = max((float(each[:: len(rows) // 5000].std()) for each in scores), default=1.0) / BINS
    probes = exact = np.empty(0)
    for _ in range(ATTEMPTS):
        bins = yield from _bins(scores, width, rows.targets if by_class else None)
        if bins is None:
            break
        few = on_bundles((yield from _means(rows, bins)))
        if not len(probes):
            probes = yield from _probes(few, x, y)
            exact = yield from whole.values_in_turns(probes)
        # Below the darkest shade's J, all have one colour.
        floor = exact.max() / DEPTH
        shade = np.log(exact.max() / max(exact.min(), floor)) / SHADES
        miss = np.max(np.abs((yield from few.values_in_turns(probes)) - exact) / np.maximum(exact, floor))
        if miss <= ERROR * shade:
            return few
        # The error falls with the square of the width.
        width *= 0.8 * float(np.sqrt(ERROR * shade / miss))
    return whole


def _probes(few: Objective, x: Array, y: Array) -> Subwork[Array]:
    """The view's corners, and the lowest cell with its valley. Bundles err most where the loss bends most."""
    low = np.array([x[0], y[0]])
    high = np.array([x[-1], y[-1]])
    shares = np.stack(np.meshgrid(*2 * [np.linspace(0, 1, LOOK)]), axis=-1).reshape(-1, 2)
    found = [(across, up) for across in x[[0, -1]] for up in y[[0, -1]]]
    for _ in range(3):
        points = low + shares * (high - low)
        values = yield from few.values_in_turns(points)
        edge = ((shares == 0) | (shares == 1)).any(axis=1)
        lowest = points[values.argmin()]
        found += [tuple(lowest), tuple(points[edge][values[edge].argmin()])]
        reach = (high - low) / (LOOK - 1)
        low, high = np.maximum(lowest - reach, low), np.minimum(lowest + reach, high)
    return np.unique(found, axis=0)


def _bins(scores: list[Array], width: float, classes: Array | None) -> Subwork[Indices | None]:
    """A number from 0 for each row's bin. None if the bins would be too many to gain anything."""
    keys = [*(each / width for each in scores), *([] if classes is None else [classes])]
    if not keys:
        return None
    places = np.zeros(len(keys[0]))
    size = 1.0
    for key in keys:
        floors = np.floor(key - key.min())
        places += size * floors
        size *= floors.max() + 1
        yield
    if not size < 2**53:
        return None
    if size > _DENSE:
        bins = np.unique(places, return_inverse=True)[1]
    else:
        index = places.astype(np.intp)
        bins = (np.cumsum(np.bincount(index) > 0) - 1)[index]
    return bins if bins.max() < len(bins) / 3 else None


def _means(rows: Rows, bins: Indices) -> Subwork[Rows]:
    weights = np.bincount(bins, rows.weights).astype(float)
    means = []
    for values in (*rows.matrix.T, rows.targets, *([] if rows.offset is None else [rows.offset])):
        # Counting from a member keeps what is the same in a whole bundle, such as its class, exactly as it is.
        member = np.empty(len(weights))
        member[bins] = values
        means.append(member + np.bincount(bins, rows.weighted(values - member[bins])) / np.maximum(weights, 1e-300))
        yield
    columns = rows.matrix.shape[1]
    return Rows(np.array(means[:columns]).T, means[columns], None if rows.offset is None else means[-1], weights)

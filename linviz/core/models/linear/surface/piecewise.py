"""Exact sums of a loss that is made of polynomial pieces, without visiting every row for every cell.

Such a loss is a polynomial plus, for each knot, jump·(z − knot)ⁿ where z has passed it. Along a line of the grid a
row passes each knot once, so the sum is a running total of what changes in each cell.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import BLOCK, Rows
from linviz.core.losses import Loss
from linviz.core.models.linear.surface.classes import ValuesByClass, values_by_class

# n, by the loss's shape: the lowest derivative that jumps.
_ORDERS = {"step": 0, "linear": 1, "spline": 2}
# With fewer rows, sorting them gains nothing.
SORTED_FROM = 2000


def piecewise(loss: Loss, rows: Rows, x: Array, y: Array) -> Subwork[Array]:
    """Σ weight·ℓ on the grid."""
    sortable = _ORDERS[loss.shape] < 2 and len(rows) > SORTED_FROM
    if sortable and (classes := values_by_class(rows)) is not None:
        total = yield from _sorted_sums(loss, classes, x, y)
    else:
        total = np.zeros((len(y), len(x)))
        for block in rows.blocks():
            total += yield from _RunningSums(loss, block, x, y).total()
    # What is left of zero after the running totals cancel is rounding.
    return np.where(total > 1e-14 * total.max(), total, 0.0)


class _Pieces(NamedTuple):
    """A loss, for each of some targets."""

    # A score to the left of all knots, and the coefficients of the polynomial in (z − left) that holds there.
    left: Array
    taylor: list[Array]
    # Each knot with its jump.
    knots: list[tuple[Array, Array]]

    @classmethod
    def of(cls, loss: Loss, targets: Array) -> "_Pieces":
        knots = loss.knots(targets)
        order = _ORDERS[loss.shape]
        room = 1 + np.abs(knots[0]) + np.abs(knots[-1])
        between = [(low + high) / 2 for low, high in pairwise(knots)]
        # A score inside each piece.
        inside = [knots[0] - room, *between, knots[-1] + room]
        derivatives = (loss.value, loss.slope, loss.curvature)[: order + 1]
        taylor = [derivative(inside[0], targets) / math.factorial(n) for n, derivative in enumerate(derivatives)]
        levels = [derivatives[order](score, targets) / math.factorial(order) for score in inside]
        jumps = [high - low for low, high in pairwise(levels)]
        return cls(inside[0], taylor, list(zip(knots, jumps, strict=True)))


class _RunningSums:
    """For any rows. Positions count cells from the grid's corner, so that a deep zoom loses no digits."""

    def __init__(self, loss: Loss, rows: Rows, x: Array, y: Array) -> None:
        self._rows = rows
        self._x = x
        self._y = y
        self._order = _ORDERS[loss.shape]
        self._pieces = _Pieces.of(loss, rows.targets)
        self._columns = np.arange(len(x), dtype=float)
        self._lines = np.arange(len(y), dtype=float)
        # Each row's score at the corner, and what it gains from one column, and from one line, to the next.
        self._corner = rows.scores(np.array([x[0], y[0]]))
        self._across = rows.matrix[:, 0] * (np.ptp(x) / (len(x) - 1))
        self._up = rows.matrix[:, 1] * (np.ptp(y) / (len(y) - 1))
        # A row that does not depend on x still needs a side: it crosses far outside the grid.
        self._falls = self._across < 0
        least = 1e-40 * (np.abs(self._corner) + np.abs(self._up) + np.abs(self._pieces.left))
        self._slope = np.where(self._falls, np.minimum(self._across, -least), np.maximum(self._across, least))

    def total(self) -> Subwork[Array]:
        order = self._order
        total = np.zeros((len(self._y), len(self._x)))
        for power, coefficients in enumerate(self._pieces.taylor):
            if coefficients.any():
                total += self._power_sum(self._rows.weighted(coefficients), self._pieces.left, power)
        # For each power, Σ weight·crossing^power of the rows that cross in each cell. The last column is off the grid.
        changes = np.zeros((order + 1, len(self._y), len(self._x) + 1))
        for knot, unweighted in self._pieces.knots:
            jump = self._rows.weighted(unweighted)
            # A falling row starts beyond the knot, and leaves at its crossing.
            total += self._power_sum(jump * self._falls, knot, order)
            yield from self._add_crossings(changes, knot, np.where(self._falls, -jump, jump) * self._slope**order)
        # The binomial theorem gives Σ weight·(column − crossing)^order from those sums.
        for power, sums in enumerate(np.cumsum(changes[..., :-1], axis=2)):
            total += sums * ((-1) ** power * math.comb(order, power) * self._columns ** (order - power))
        return total

    def _power_sum(self, weights: Array, origin: Array, power: int) -> Array:
        """Σ weight·(score − origin)^power on the grid."""
        x = self._columns
        y = self._lines[:, None]
        if power == 0:
            return np.full((len(y), len(x)), weights.sum())
        parts = np.column_stack([self._across, self._up, self._corner - origin])
        if power == 1:
            per_x, per_y, constant = weights @ parts
            return np.asarray(per_x * x + (per_y * y + constant))
        (xx, xy, x1), (_, yy, y1), (_, _, constant) = (parts.T * weights) @ parts
        return np.asarray((xx * x + 2 * (xy * y + x1)) * x + ((yy * y + 2 * y1) * y + constant))

    def _add_crossings(self, changes: Array, knot: Array, weights: Array) -> Subwork[None]:
        lines_at_once = max(1, BLOCK // len(self._rows))
        tiled = np.tile(weights, (lines_at_once, 1))
        # Where each row crosses the knot on the first line, and how far that moves from line to line.
        first = np.nan_to_num((knot - self._corner) / self._slope).clip(-1e100, 1e100)
        drift = np.nan_to_num(-self._up / self._slope).clip(-1e100, 1e100)
        for top in range(0, len(self._y), lines_at_once):
            lines = slice(top, top + lines_at_once)
            crossings = first + self._lines[lines, None] * drift
            cells = self._first_cells_past(crossings, knot, lines)
            cells += np.arange(len(cells))[:, None] * changes.shape[2]
            moments = tiled[: len(cells)]
            for power, block in enumerate(changes[:, lines]):
                moments = moments * crossings if power else moments
                block += np.bincount(cells.ravel(), moments.ravel(), block.size).reshape(block.shape)
            yield

    def _first_cells_past(self, crossings: Array, knot: Array, lines: slice) -> Indices:
        if self._order:
            return np.clip(crossings + 1.0, 0, len(self._x)).astype(np.intp)
        # The nearest cell is tested, so that rounding cannot put a step on its wrong side.
        rows = self._rows
        assert rows.offset is not None
        nearest = np.clip(crossings + 0.5, 0, len(self._x) - 1).astype(np.intp)
        scores = rows.matrix[:, 0] * self._x[nearest] + (self._y[lines, None] * rows.matrix[:, 1] + rows.offset)
        nearest += (scores >= knot) == self._falls
        return nearest


def _sorted_sums(loss: Loss, classes: ValuesByClass, x: Array, y: Array) -> Subwork[Array]:
    """With one feature, the rows past a knot are one end of a sorted list, whose sums are known beforehand."""
    weights, biases = (x, y) if classes.axis == 0 else (y, x)
    total = np.zeros((len(weights), len(biases)))
    for target, values in classes.values.items():
        total += yield from _sums_of_one_class(loss, target, values, weights[:, None], biases)
    return total.T if classes.axis == 0 else total


def _sums_of_one_class(loss: Loss, target: float, values: Array, w: Array, b: Array) -> Subwork[Array]:
    steps = _ORDERS[loss.shape] == 0
    pieces = _Pieces.of(loss, np.array([target]))
    distinct, counts = np.unique(values, return_counts=True)
    # The rows below each distinct value, and the sum of their values. Those count from the middle, to keep digits.
    middle = distinct[len(distinct) // 2]
    rows_below = np.append(0.0, np.cumsum(counts))
    sum_below = np.append(0.0, np.cumsum(counts * (distinct - middle)))
    score_at_middle = w * middle + b
    falls = w < 0
    total = np.full(score_at_middle.shape, pieces.taylor[0] * len(values))
    if not steps:
        total += pieces.taylor[1] * (w * sum_below[-1] + (score_at_middle - pieces.left) * len(values))
    yield
    for knot, jump in pieces.knots:
        split = np.searchsorted(distinct, np.nan_to_num((knot - b) / (w + 0.0), nan=-np.inf))
        if steps:
            # The values on both sides are tested, so that rounding cannot put a step on its wrong side.
            below_has_passed = w * distinct[split - 1] + b >= knot
            split -= (split > 0) & (below_has_passed != falls)
            above_has_passed = w * distinct[np.minimum(split, len(distinct) - 1)] + b >= knot
            split += (split < len(distinct)) & (above_has_passed == falls)
        rows_past = np.where(falls, rows_below[split], len(values) - rows_below[split])
        if steps:
            total += jump * rows_past
        else:
            sum_past = np.where(falls, sum_below[split], sum_below[-1] - sum_below[split])
            total += jump * (w * sum_past + (score_at_middle - knot) * rows_past)
        yield
    return total

"""Exact sums of a loss that is made of polynomial pieces, without visiting every row for every cell.

Such a loss is a polynomial plus, for each knot, jump·(z − knot)ⁿ where z has passed it. Along a line of the grid a
row passes each knot once, so the sum is a running total of what changes in each cell.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from linviz.core.arrays import Array
from linviz.core.losses import Loss
from linviz.core.rows import BLOCK, Rows
from linviz.core.surface.classes import TwoClasses, two_classes
from linviz.core.work import Subwork

# n, by the loss's shape: the lowest derivative that jumps.
_ORDERS = {"step": 0, "linear": 1, "spline": 2}
# With fewer rows, sorting them gains nothing.
SORTED_FROM = 2000


def piecewise(loss: Loss, rows: Rows, x: Array, y: Array) -> Subwork[Array]:
    """Σ ℓ on the grid."""
    total = np.zeros((len(y), len(x)))
    if _ORDERS[loss.shape] < 2 and len(rows) > SORTED_FROM and (classes := two_classes(rows)) is not None:
        total = yield from _sorted_sums(loss, classes, x, y)
    else:
        for first in range(0, len(rows), BLOCK):
            total += yield from _running_sums(loss, rows[first : first + BLOCK], x, y)
    # What is left of zero after the running totals cancel is rounding.
    return np.where(total > 1e-14 * total.max(), total, 0.0)


def _pieces(loss: Loss, targets: Array) -> tuple[Array, list[Array], Iterator[tuple[Array, Array]]]:
    """A score left of all knots, the Taylor coefficients there, and each knot with its jump."""
    knots, order = loss.knots(targets), _ORDERS[loss.shape]
    room = 1 + np.abs(knots[0]) + np.abs(knots[-1])
    inside = [knots[0] - room, *((low + high) / 2 for low, high in pairwise(knots)), knots[-1] + room]
    derivatives = (loss.value, loss.slope, loss.curvature)[: order + 1]
    taylor = [derivative(inside[0], targets) / math.factorial(n) for n, derivative in enumerate(derivatives)]
    levels = [derivatives[order](z, targets) / math.factorial(order) for z in inside]
    return inside[0], taylor, zip(knots, (high - low for low, high in pairwise(levels)), strict=True)


def _power_sum(weights: Array, terms: Array, power: int, x: Array, y: Array) -> Array:
    """Σ weight·(terms · (x, y, 1))^power on the grid."""
    if power < 2:
        a, c, d = weights @ terms if power else (0.0, 0.0, weights.sum())
        return np.asarray(a * x + (c * y + d)[:, None])
    (aa, ac, ad), (_, cc, cd), (_, _, dd) = (terms.T * weights) @ terms
    return np.asarray((aa * x + 2 * (ac * y + ad)[:, None]) * x + ((cc * y + 2 * cd) * y + dd)[:, None])


def _running_sums(loss: Loss, rows: Rows, x: Array, y: Array) -> Subwork[Array]:
    assert rows.offset is not None
    order, width = _ORDERS[loss.shape], len(x) + 1
    left, taylor, knots = _pieces(loss, rows.targets)
    # In cells from the grid's corner, so that a deep zoom loses no digits.
    columns, lines = np.arange(len(x), dtype=float), np.arange(len(y), dtype=float)
    across, down = (rows.matrix * (np.ptp(x) / (len(x) - 1), np.ptp(y) / (len(y) - 1))).T
    corner = rows.scores(np.array([x[0], y[0]]))
    # A row that does not depend on x still needs a side: it crosses far outside the grid.
    falls, least = across < 0, 1e-40 * (np.abs(corner) + np.abs(down) + np.abs(left))
    slope = np.where(falls, np.minimum(across, -least), np.maximum(across, least))

    def polynomial(weights: Array, origin: Array, power: int) -> Array:
        return _power_sum(weights, np.column_stack([across, down, corner - origin]), power, columns, lines)

    total = np.zeros((len(y), len(x)))
    for power, weights in enumerate(taylor):
        total += polynomial(weights, left, power) if weights.any() else 0
    changes, turn = np.zeros((order + 1, len(y), width)), max(1, BLOCK // len(rows))
    for knot, jump in knots:
        # A falling row starts beyond the knot, and leaves at its crossing.
        total += polynomial(jump * falls, knot, order)
        weight = np.tile(np.where(falls, -jump, jump) * slope**order, (turn, 1))
        first, drift = (np.nan_to_num(part / slope).clip(-1e100, 1e100) for part in (knot - corner, -down))
        for top in range(0, len(y), turn):
            crossing = first + lines[top : top + turn, None] * drift
            cells = np.clip(crossing + (1.0 if order else 0.5), 0, len(x) - (not order)).astype(np.intp)
            if not order:
                # The nearest cell is tested, so that rounding cannot put a step on its wrong side.
                scores = rows.matrix[:, 0] * x[cells] + (y[top : top + turn, None] * rows.matrix[:, 1] + rows.offset)
                cells += (scores >= knot) == falls
            cells += np.arange(len(cells))[:, None] * width
            moment = weight[: len(cells)]
            for power, block in enumerate(changes[:, top : top + turn]):
                moment = moment * crossing if power else moment
                block += np.bincount(cells.ravel(), moment.ravel(), block.size).reshape(block.shape)
            yield
    for power, sums in enumerate(np.cumsum(changes[..., :-1], axis=2)):
        total += sums * ((-1) ** power * math.comb(order, power) * columns ** (order - power))
    return total


def _sorted_sums(loss: Loss, classes: TwoClasses, x: Array, y: Array) -> Subwork[Array]:
    """With one feature, the rows past a knot are one end of a sorted list, whose sums are known beforehand."""
    w, b = (x, y) if classes.axis == 0 else (y, x)
    total, order, falls = np.zeros((len(w), len(b))), _ORDERS[loss.shape], (w < 0)[:, None]
    w = w[:, None]
    for target, values in classes.values.items():
        distinct, counts = np.unique(values, return_counts=True)
        centre = distinct[len(distinct) // 2]
        rows, sums = (np.append(0.0, np.cumsum(part)) for part in (counts, counts * (distinct - centre)))
        left, taylor, knots = _pieces(loss, np.array([target]))
        total += taylor[0] * rows[-1] + (
            taylor[1] * (w * sums[-1] + (w * centre + b - left) * rows[-1]) if order else 0
        )
        yield
        for knot, jump in knots:
            split = np.searchsorted(distinct, np.nan_to_num((knot - b) / (w + 0.0), nan=-np.inf))
            if not order:
                split -= (split > 0) & ((w * distinct[split - 1] + b >= knot) != falls)
                split += (split < len(distinct)) & (
                    (w * distinct[np.minimum(split, len(distinct) - 1)] + b >= knot) == falls
                )
            passed = np.where(falls, rows[split], rows[-1] - rows[split])
            if order:
                passed = w * np.where(falls, sums[split], sums[-1] - sums[split]) + (w * centre + b - knot) * passed
            total += jump * passed
            yield
    return total.T if classes.axis == 0 else total

"""The rows that reach a node, summed up once, so that trying a split reads no rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.data.rows import Rows
from linviz.core.losses import Loss

# Rows that no cut parts are merged, if the grid of all cuts has at most so many cells.
MOST_CELLS = 2_000_000
# Below this share of the targets' whole variation, a leaf's is rounding.
ROUNDING = 1e-14


def candidate_cuts(values: Array, most: int) -> Array:
    """Midpoints between neighbouring values; of too many, those at evenly spaced quantiles."""
    distinct = np.unique(values)
    middles = distinct[:-1] + np.diff(distinct) / 2
    # Between two neighbouring floats there is no third.
    middles = np.where(middles > distinct[:-1], middles, distinct[1:])
    if len(middles) <= most:
        return middles
    return middles[np.arange(1, most + 1) * len(distinct) // (most + 1) - 1]


class Tally:
    """Rows by their place among the cuts. *Sums* have Σ1, Σy and Σy² of some rows along their first axis."""

    def __init__(self, rows: Rows, cuts: Sequence[Array], loss: Loss, classifies: bool) -> None:
        self.cuts = cuts
        self._loss = loss
        self._classifies = classifies
        # Numbers are centred, or their squares would round away how they differ.
        self._centre = 0.0 if classifies else float(rows.targets.mean())
        targets = rows.targets - self._centre
        sums = rows.weighted(np.array([np.ones(len(rows)), targets, targets**2]))
        self._rounding = ROUNDING * float(sums[2].sum())
        bins = [np.searchsorted(each, values, "right") for each, values in zip(cuts, rows.terms.T, strict=True)]
        # (features, groups): how many cuts lie at or below each group of rows. And each group's sums.
        self.bins, self.sums = _merged(np.array(bins, dtype=np.uint8), sums, [len(each) + 1 for each in cuts])
        # Numbers that regions hold, which says when to forget them.
        self.held = 0

    def whole(self) -> "Region":
        sums = self.sums.sum(axis=1)
        score = self.best_scores(sums)
        return Region(self, None, sums.tolist(), float(score), float(self.costs(sums, score)))

    def best_scores(self, sums: Array) -> Array:
        means = np.divide(sums[1], sums[0], out=np.zeros(sums.shape[1:]), where=sums[0] > 0)
        scores = self._loss.best_score(means + self._centre)
        assert scores is not None
        return scores

    def costs(self, sums: Array, scores: Array) -> Array:
        """Σℓ, if these rows all get one score."""
        if not self._classifies:
            return np.asarray(self._loss.value(np.ones(1), np.zeros(1))[0] * self.squared_errors(sums, scores))
        positive = (sums[0] + sums[1]) / 2
        of_positive, of_negative = (self._loss.value(scores, np.full_like(scores, label)) for label in (1, -1))
        return np.asarray(positive * of_positive + (sums[0] - positive) * of_negative)

    def squared_errors(self, sums: Array, scores: Array) -> Array:
        centred = scores - self._centre
        errors = sums[2] - 2 * centred * sums[1] + sums[0] * centred**2
        return np.where(errors > self._rounding, errors, 0.0)


def _merged(bins: Indices, sums: Array, shape: list[int]) -> tuple[Indices, Array]:
    if np.prod(shape, dtype=float) > min(MOST_CELLS, 10 * bins.shape[1]):
        return bins, sums
    cells = np.ravel_multi_index(tuple(bins), shape)
    totals = np.array([np.bincount(cells, each) for each in sums])
    filled = np.flatnonzero(totals[0])
    return np.array(np.unravel_index(filled, shape), dtype=np.uint8), np.asarray(totals[:, filled], dtype=float)


class Halves(NamedTuple):
    """What each cut of one feature makes of a region. The last two axes are (below or above, cuts)."""

    sums: Array
    scores: Array
    costs: Array


class Region:
    """The rows that pass the tests on the way to a node. It has their best score, and their Σℓ at that."""

    def __init__(
        self, tally: Tally, origin: "tuple[Region, int, int, int] | None", sums: list[float], score: float, cost: float
    ) -> None:
        """`origin` is its parent, with the feature, cut and side that lead here."""
        self._tally = tally
        self._origin = origin
        self.sums = sums
        self.score = score
        self.cost = cost
        self._halves: dict[int, Halves] = {}
        self._children: dict[tuple[int, int], tuple[Region, Region]] = {}
        tally.held += 100

    @cached_property
    def _groups(self) -> Indices:
        if self._origin is None:
            return np.arange(self._tally.bins.shape[1])
        parent, feature, cut, side = self._origin
        groups = parent._groups[(self._tally.bins[feature, parent._groups] > cut) == side]
        self._tally.held += len(groups)
        return np.asarray(groups)

    @cached_property
    def options(self) -> list[tuple[int, int]]:
        """The features and cuts that leave rows on both sides."""
        bins = self._tally.bins[:, self._groups]
        if not bins.size:
            return []
        ranges = zip(bins.min(axis=1).tolist(), bins.max(axis=1).tolist(), strict=True)
        options = [(feature, cut) for feature, (low, high) in enumerate(ranges) for cut in range(low, high)]
        self._tally.held += 8 * len(options)
        return options

    def halves(self, feature: int) -> Halves:
        if feature not in self._halves:
            tally = self._tally
            bins = tally.bins[feature, self._groups]
            size = len(tally.cuts[feature]) + 1
            by_bin = np.array([np.bincount(bins, each, size) for each in tally.sums[:, self._groups]])
            sums = np.empty((3, 2, size - 1))
            sums[:, 0] = by_bin[:, :-1].cumsum(axis=1)
            sums[:, 1] = by_bin[:, :0:-1].cumsum(axis=1)[:, ::-1]
            scores = tally.best_scores(sums)
            self._halves[feature] = Halves(sums, scores, tally.costs(sums, scores))
            tally.held += 10 * size
        return self._halves[feature]

    def split(self, feature: int, cut: int) -> "tuple[Region, Region]":
        """The regions below and above a cut."""
        if (children := self._children.get((feature, cut))) is None:
            halves = self.halves(feature)
            found = zip(*(part[..., cut].T.tolist() for part in halves), strict=True)
            below, above = (Region(self._tally, (self, feature, cut, side), *each) for side, each in enumerate(found))
            children = self._children[feature, cut] = (below, above)
        return children

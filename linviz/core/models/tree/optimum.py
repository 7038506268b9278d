"""The tree with the lowest Σℓ + λ·splits."""

from collections.abc import Generator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork
from linviz.core.models.tree.regions import Region, Tally
from linviz.core.models.tree.space import TreeSpace
from linviz.core.objectives.minimum import Minimum

# Even without a penalty a split costs this share of a single leaf's Σℓ, so the smallest of equal trees wins.
TIE = 1e-11
# With more than two features: how often a region's rows may be summed by a feature, and how many rows that may read.
MOST_SUMS, MOST_ROWS = 10_000, 30_000_000

# For a tree or a part of one, the feature and the cut of each node that is split.
Splits = dict[int, tuple[int, int]]


def best_tree(space: TreeSpace, lam: float) -> Subwork[Minimum]:
    price = max(lam, TIE * space.root.cost, 1e-300)
    if len(space.tally.cuts) <= 2:
        return Minimum((yield from _over_all_boxes(space, price)), proven=True)
    search = _Search(space, price)
    _, splits = yield from search.best(1, space.root)
    return Minimum(space.grown(lambda node, _: splits.get(node)), proven=search.complete)


def _over_all_boxes(space: TreeSpace, price: float) -> Subwork[Array]:
    """Dynamic programming. `lowest[d][left, right, bottom, top]` is the best that d levels of splits do in a box."""
    lowest = [(yield from _leaf_costs(space.tally))]
    for _ in range(space.numbering.depth - 1):
        lowest.append((yield from _one_level_more(lowest[0], lowest[-1], price)))
    boxes = {1: (0, lowest[0].shape[0] - 1, 0, lowest[0].shape[2] - 1)}

    def halves(node: int, option: tuple[int, int]) -> list[tuple[int, ...]]:
        feature, cut = option
        below = list(boxes[node])
        above = list(boxes[node])
        below[2 * feature + 1] = above[2 * feature] = cut + 1
        return [tuple(below), tuple(above)]

    def splitter(node: int, region: Region) -> tuple[int, int] | None:
        costs = lowest[space.numbering.depth - node.bit_length()]
        totals = {option: price + sum(costs[box] for box in halves(node, option)) for option in region.options}
        best = min(totals, key=totals.__getitem__, default=None)
        if best is None or totals[best] >= lowest[0][boxes[node]]:
            return None
        boxes[2 * node], boxes[2 * node + 1] = halves(node, best)  # type: ignore[assignment]
        return best

    return space.grown(splitter)


def _leaf_costs(tally: Tally) -> Subwork[Array]:
    """Of every box as one leaf. Its sides count the cuts from 1, and 0 lies before the first."""
    across, up = [*(len(cuts) + 2 for cuts in tally.cuts), 2][:2]
    columns, rows = [*tally.bins, np.zeros_like(tally.bins[0])][:2]
    totals = np.zeros((3, across, up))
    for total, sums in zip(totals, tally.sums, strict=True):
        np.add.at(total, (columns + 1, rows + 1), sums)
    totals = totals.cumsum(axis=1).cumsum(axis=2)
    strips = totals[:, :, None, :] - totals[:, :, :, None]
    costs = np.zeros((across, across, up, up))
    for left in range(across - 1):
        sums = strips[:, left + 1 :] - strips[:, left, None]
        costs[left, left + 1 :] = tally.costs(sums, tally.best_scores(sums))
        yield
    return costs


def _one_level_more(as_leaf: Array, below: Array, price: float) -> Subwork[Array]:
    lowest = as_leaf.copy()
    for axes in ((0, 1, 2, 3), (2, 3, 0, 1)):
        parts = np.ascontiguousarray(below.transpose(axes))
        best = np.ascontiguousarray(lowest.transpose(axes))
        for side in range(1, len(parts) - 1):
            spanning = best[:side, side + 1 :]
            np.minimum(spanning, parts[:side, side, None] + (parts[side, side + 1 :] + price), out=spanning)
            yield
        lowest = best.transpose(axes)
    return lowest


class _Search:
    """Tries the most promising splits of each node, as many as time allows, and all of those on the last level."""

    def __init__(self, space: TreeSpace, price: float) -> None:
        self._deepest = space.numbering.deepest
        self._price = price
        features, groups = space.tally.bins.shape
        regions = min(MOST_SUMS, MOST_ROWS / groups) / features
        self._width = max(int(regions ** (1 / max(space.numbering.depth - 1, 1)) / 2), 1)
        # Whether no split has been passed over.
        self.complete = True

    def best(self, node: int, region: Region) -> Generator[None, None, tuple[float, Splits]]:
        found: tuple[float, Splits] = (region.cost, {})
        if region.cost <= self._price or not region.options:
            return found
        halves = {}
        for feature in {feature for feature, _ in region.options}:
            halves[feature] = region.halves(feature)
            yield
        if 2 * node >= self._deepest:
            costs = {feature: each.costs.sum(axis=0).tolist() for feature, each in halves.items()}
            cost, option = min((costs[feature][cut] + self._price, (feature, cut)) for feature, cut in region.options)
            return (cost, {node: option}) if cost < region.cost else found
        # Ranked by the variation that they explain, since a count of mistakes is the same for most.
        gains = {f: (each.sums[1] ** 2 / np.maximum(each.sums[0], 1e-300)).sum(axis=0) for f, each in halves.items()}
        ranked = sorted(region.options, key=lambda option: -gains[option[0]][option[1]])
        self.complete &= len(ranked) <= self._width
        for option in ranked[: self._width]:
            below, above = region.split(*option)
            left, left_splits = yield from self.best(2 * node, below)
            right, right_splits = yield from self.best(2 * node + 1, above)
            if left + right + self._price < found[0]:
                found = (left + right + self._price, {node: option, **left_splits, **right_splits})
        return found

"""J of trees, from the sums of their leaves' rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import Pointwise, Rows
from linviz.core.models.tree.layout import Layout
from linviz.core.models.tree.optimum import best_tree
from linviz.core.models.tree.regions import Tally
from linviz.core.models.tree.space import TreeSpace
from linviz.core.objectives.minimum import Minimum
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.penalty_term import PenaltyTerm

# A tree takes about as long to score as so many rows do under a linear model.
COST = 1000


@dataclass(frozen=True, eq=False)
class PerSplit(PenaltyTerm):
    layout: Layout = field(kw_only=True)

    @cached_property
    def acts(self) -> bool:
        return bool(self.strength)

    def values(self, thetas: Array) -> Array:
        return self.strength * self.layout.splits(thetas)


@dataclass(eq=False)
class TreeObjective(DataObjective):
    layout: Layout
    # For each feature. They come from the training rows, whichever rows are scored.
    cuts: Sequence[Array]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.flat = True
        self.curved = False
        self.cost = COST

    @cached_property
    def discrete(self) -> TreeSpace:
        return self._space_on(self.data)

    @cached_property
    def _unweighted(self) -> TreeSpace:
        return self.discrete if self.data.weights is None else self._space_on(self.data.unweighted)

    def _space_on(self, rows: Rows) -> TreeSpace:
        return TreeSpace(self.layout, Tally(rows, self.cuts, self.loss, self.classifies), self.design)

    def value(self, theta: Array) -> float:
        shape = self.discrete.shape(theta)
        return self.factor * shape.cost + self.penalty.strength * (len(shape.leaves) - 1)

    def values(self, thetas: Array) -> Array:
        return np.array([self.value(theta) for theta in thetas])

    def total(self, pointwise: Pointwise, thetas: Array) -> Array:
        if not self.classifies:
            return super().total(pointwise, thetas)
        owners, sums, scores = self._leaves(thetas)
        positive = (sums[0] + sums[1]) / 2
        ones = np.ones(len(scores))
        totals = positive * pointwise(scores, ones) + (sums[0] - positive) * pointwise(scores, -ones)
        return np.asarray(np.bincount(owners, totals), dtype=float)

    def squared_errors(self, thetas: Array) -> Array:
        owners, sums, scores = self._leaves(thetas)
        return np.asarray(np.bincount(owners, self._unweighted.tally.squared_errors(sums, scores)), dtype=float)

    def _leaves(self, thetas: Array) -> tuple[Indices, Array, Array]:
        """Those of all these trees: whose each is, its sums and its score."""
        shapes = map(self._unweighted.shape, thetas)
        found = [(at, *region.sums, score) for at, shape in enumerate(shapes) for _, region, score in shape.leaves]
        table = np.array(found).T
        return table[0].astype(int), table[1:4], table[4]

    def sketch(self, rows: int) -> Self:
        return self

    def exact_minimum(self) -> Subwork[Minimum]:
        return best_tree(self.discrete, self.penalty.strength / self.factor)

"""J of trees, from the sums of their leaves' rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import count
from linviz.core.data.rows import Pointwise, Rows
from linviz.core.models.tree.numbering import Numbering
from linviz.core.models.tree.optimum import best_tree
from linviz.core.models.tree.regions import Tally
from linviz.core.models.tree.space import TreeSpace
from linviz.core.objectives.base import Objective
from linviz.core.objectives.minimum import Finding, Minimum
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.penalty_term import PenaltyTerm

# A tree takes about as long to score as so many rows do under a linear model.
COST = 1000
# So many rows show whether a feature has more places to cut than are used.
SEEN = 100_000


@dataclass(frozen=True, eq=False)
class PerSplit(PenaltyTerm):
    numbering: Numbering = field(kw_only=True)

    @cached_property
    def acts(self) -> bool:
        return bool(self.strength)

    def values(self, thetas: Array) -> Array:
        return self.strength * self.numbering.splits(thetas)


@dataclass(eq=False)
class TreeObjective(DataObjective):
    numbering: Numbering
    # For each feature. They come from the training rows, whichever rows are scored.
    cuts: Sequence[Array]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.flat = True
        self.curved = False
        self.cost = COST

    @cached_property
    def discrete(self) -> TreeSpace:
        def space(rows: Rows, counted: TreeSpace | None) -> TreeSpace:
            return TreeSpace(self.numbering, Tally(rows, self.cuts, self.loss, self.classifies), self.design, counted)

        return space(self.data, None if self.data.weights is None else space(self.data.unweighted, None))

    def value(self, theta: Array) -> float:
        anatomy = self.discrete.anatomy(theta)
        return self.factor * anatomy.cost + self.penalty.strength * (len(anatomy.leaves) - 1)

    def values(self, thetas: Array) -> Array:
        return np.array([self.value(theta) for theta in thetas])

    def total(self, pointwise: Pointwise, thetas: Array, threads: bool = False) -> Array:
        if not self.classifies:
            return super().total(pointwise, thetas)
        owners, sums, scores = self._leaves(thetas)
        positive = (sums[0] + sums[1]) / 2
        ones = np.ones(len(scores))
        totals = positive * pointwise(scores, ones) + (sums[0] - positive) * pointwise(scores, -ones)
        return np.asarray(np.bincount(owners, totals), dtype=float)

    def squared_errors(self, thetas: Array) -> Array:
        owners, sums, scores = self._leaves(thetas)
        return np.asarray(np.bincount(owners, self.discrete.counted.tally.squared_errors(sums, scores)), dtype=float)

    def _leaves(self, thetas: Array) -> tuple[Indices, Array, Array]:
        """Those of all these trees: whose each is, its sums and its score."""
        anatomies = map(self.discrete.counted.anatomy, thetas)
        found = [
            (at, *region.sums, score) for at, anatomy in enumerate(anatomies) for _, region, score in anatomy.leaves
        ]
        table = np.array(found).T
        return table[0].astype(int), table[1:4], table[4]

    def sketch(self, rows: int) -> Self:
        return self

    def review(self, restricted: Objective, free: Indices, minimum: Minimum) -> Subwork[Finding]:
        finding = yield from super().review(restricted, free, minimum)
        pairs = zip(self.cuts, self.data.terms.T, strict=True)
        if any(len(cuts) + 1 < len(np.unique(values[:SEEN])) for cuts, values in pairs):
            most = count(max(map(len, self.cuts)), "cut")
            return finding._replace(note=f"Only trees on {most} for each feature count; other cuts may do better.")
        return finding

    def exact_minimum(self) -> Subwork[Minimum]:
        return best_tree(self.discrete, self.penalty.strength / self.factor)

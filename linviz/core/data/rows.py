"""Rows of a design matrix with their targets, and sums over them for many linear models at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linviz.core.base.arrays import Array, Indices, triangle_of

# Scores computed at a time: few enough that the temporaries stay in the processor's cache.
BLOCK = 16_000
_ONES = np.ones(BLOCK)

# From scores and targets to a number for each row.
Pointwise = Callable[[Array, Array], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Rows:
    """A linear model's scores are `matrix @ theta + offset`; the offset is what fixed parameters contribute.

    As a design makes it, the matrix has a column for each term and then a column of ones.
    """

    matrix: Array
    targets: Array
    offset: Array | None = None
    # How many rows each counts for in J, if not one.
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Indices | slice) -> "Rows":
        offset = None if self.offset is None else self.offset[rows]
        weights = None if self.weights is None else self.weights[rows]
        return Rows(self.matrix[rows], self.targets[rows], offset, weights)

    @property
    def terms(self) -> Array:
        """(rows, terms): what a model reads."""
        return self.matrix[:, :-1]

    def weighted(self, values: Array) -> Array:
        """A value for each row, times the row's weight."""
        return values if self.weights is None else values * self.weights

    def scores(self, theta: Array) -> Array:
        """(parameters,) to (rows,), or (models, parameters) to (models, rows)."""
        scores = theta @ self.matrix.T
        return scores if self.offset is None else scores + self.offset

    def moved(self, origin: Array) -> "Rows":
        """These rows as seen by parameters that count from `origin`."""
        return Rows(self.matrix, self.targets, self.scores(origin), self.weights)

    def fix(self, free: Indices, theta: Array) -> "Rows":
        """These rows as seen by the `free` parameters, with the others held at their values in `theta`."""
        held = theta.copy()
        held[free] = 0
        unchanged = np.array_equal(free, np.arange(len(theta)))
        matrix = self.matrix if unchanged else np.asfortranarray(self.matrix[:, free])
        return Rows(matrix, self.targets, self.scores(held), self.weights)

    def blocks(self) -> Iterable["Rows"]:
        rows = len(self.targets)
        return (self,) if 0 < rows <= BLOCK else (self[first : first + BLOCK] for first in range(0, rows, BLOCK))

    def added(self, of_block: Callable[["Rows"], Array]) -> Array:
        """The sum of something over the blocks."""
        return reduce(np.add, map(of_block, self.blocks()))

    def sum(self, pointwise: Pointwise, thetas: Array, scores: Callable[["Rows", Array], Array] | None = None) -> Array:
        """Σ weight·pointwise(score, target) over the rows, for each model. By default the scores are linear."""
        scores = scores or Rows.scores
        sums = np.zeros(len(thetas))
        for block in self.blocks():
            weights = _ONES[: len(block)] if block.weights is None else block.weights
            models = BLOCK // len(block)
            for at in range(0, len(thetas), models):
                sums[at : at + models] += pointwise(scores(block, thetas[at : at + models]), block.targets) @ weights
        return sums

    @cached_property
    def unweighted(self) -> "Rows":
        return self if self.weights is None else Rows(self.matrix, self.targets, self.offset)

    @cached_property
    def condensed(self) -> "Rows":
        """At most parameters + 1 rows with the same Σ weight·(score − target)² for every linear model."""
        triangle = np.empty((0, self.matrix.shape[1] + 1))
        for block in self.blocks():
            targets = block.targets if block.offset is None else block.targets - block.offset
            columns = np.vstack([block.matrix.T, targets])
            if block.weights is not None:
                columns *= np.sqrt(block.weights)
            triangle = triangle_of(np.vstack([triangle, triangle_of(columns.T)]))
        return Rows(np.asfortranarray(triangle[:, :-1]), triangle[:, -1].copy())

    @cached_property
    def variation(self) -> float:
        """Σ (target − mean)²."""
        return float(self.targets.var() * len(self)) if np.ptp(self.targets) else 0.0

    @cached_property
    def longest(self) -> float:
        """The largest squared length of a row, times its weight."""
        return float(self.weighted(np.einsum("ij,ij->i", self.matrix, self.matrix)).max())


def sample(rows: int, most: int) -> Indices:
    """A fixed random choice of at most `most` row numbers, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))

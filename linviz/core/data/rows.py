"""Rows of a design matrix with their targets, and sums over them for many linear models at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linviz.core.base.arrays import Array, Indices, triangle_of
from linviz.core.base.cores import side_by_side

# Scores computed at a time: few enough that the temporaries stay in the processor's cache.
BLOCK = 16_000
# Rows that one of several threads takes at a time: enough that each call of numpy outlasts a change of thread.
PORTION = 4 * BLOCK
# Up to so many rows, starting threads costs more than it gains.
THREADED_FROM = 250_000
_ONES = np.ones(PORTION)

# From scores and targets to a number for each row.
Pointwise = Callable[[Array, Array], NDArray[Any]]
# From rows and (models, parameters) to (models, rows).
Scores = Callable[["Rows", Array], Array]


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
        return (self,) if rows <= BLOCK else (self[first : first + BLOCK] for first in range(0, rows, BLOCK))

    def added(self, of_block: Callable[["Rows"], Array], threads: bool = False) -> Array:
        """The sum of something over the blocks."""
        if len(self.targets) <= BLOCK:
            return of_block(self)
        return reduce(np.add, over_blocks(lambda part: of_block(self[part]), len(self), threads))

    def sum(self, pointwise: Pointwise, thetas: Array, scores: Scores | None = None, threads: bool = False) -> Array:
        """Σ weight·pointwise(score, target) over the rows, for each model. By default the scores are linear."""
        scores_of = scores or Rows.scores

        def of_block(block: Rows) -> Array:
            rows = len(block.targets)
            weights = _ONES[:rows] if block.weights is None else block.weights
            models = BLOCK // max(rows, 1) or 1
            sums = np.empty(len(thetas))
            for at in range(0, len(thetas), models):
                sums[at : at + models] = pointwise(scores_of(block, thetas[at : at + models]), block.targets) @ weights
            return sums

        return self.added(of_block, threads)

    @property
    def unweighted(self) -> "Rows":
        return self if self.weights is None else self._without_weights

    @cached_property
    def _without_weights(self) -> "Rows":
        return Rows(self.matrix, self.targets, self.offset)

    @cached_property
    def condensed(self) -> "Rows":
        """At most parameters + 1 rows with the same Σ weight·(score − target)² for every linear model."""
        triangles = over_blocks(lambda part: self[part]._triangle(), len(self), threads=True)
        triangle = triangles[0] if len(triangles) == 1 else triangle_of(np.vstack(triangles))
        return Rows(np.asfortranarray(triangle[:, :-1]), triangle[:, -1].copy())

    def _triangle(self) -> Array:
        columns = np.vstack([self.matrix.T, self.targets if self.offset is None else self.targets - self.offset])
        if self.weights is not None:
            columns *= np.sqrt(self.weights)
        return triangle_of(columns.T)

    @cached_property
    def variation(self) -> float:
        """Σ (target − mean)²."""
        if not np.ptp(self.targets):
            return 0.0
        mean = self.targets.mean()
        return float(self.added(lambda block: ((block.targets - mean) ** 2).sum()))

    @cached_property
    def longest(self) -> float:
        """The largest squared length of a row, times its weight."""
        return float(self.weighted(np.einsum("ij,ij->i", self.matrix, self.matrix)).max())


def over_blocks(of_part: Callable[[slice], Array], rows: int, threads: bool = False) -> list[Array]:
    """Something for each block of so many rows. `threads` allows several at once; how many never changes a digit."""
    spread = threads and rows > THREADED_FROM
    size = PORTION if spread else BLOCK
    parts = [slice(first, first + size) for first in range(0, rows, size)]
    return side_by_side(of_part, parts) if spread else list(map(of_part, parts))


def sample(rows: int, most: int) -> Indices:
    """A fixed random choice of at most `most` row numbers, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))

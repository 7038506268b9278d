"""Rows of a design matrix with their targets, and sums over them for many models at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linviz.core.arrays import Array, Indices, triangle_of

# Scores computed at a time: few enough that the temporaries stay in the processor's cache.
BLOCK = 16_000
_ONES = np.ones(BLOCK)


@dataclass(frozen=True, eq=False)
class Rows:
    """Scores are `matrix @ theta + offset`; the offset is what fixed parameters contribute."""

    matrix: Array
    targets: Array
    offset: Array | None = None
    # How many rows each stands for in `sum`, if not one.
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Indices | slice) -> "Rows":
        offset = None if self.offset is None else self.offset[rows]
        return Rows(self.matrix[rows], self.targets[rows], offset, None if self.weights is None else self.weights[rows])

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
        return Rows(
            self.matrix if unchanged else np.asfortranarray(self.matrix[:, free]), self.targets, self.scores(held)
        )

    def sum(self, pointwise: Callable[[Array, Array], NDArray[Any]], thetas: Array) -> Array:
        """Σ pointwise(score, target) over the rows, for each model in `thetas`."""
        sums = np.zeros(len(thetas))
        for first in range(0, len(self), BLOCK):
            part = self[first : first + BLOCK]
            weights, models = _ONES[: len(part)] if part.weights is None else part.weights, BLOCK // len(part)
            for at in range(0, len(thetas), models):
                sums[at : at + models] += pointwise(part.scores(thetas[at : at + models]), part.targets) @ weights
        return sums

    @cached_property
    def condensed(self) -> "Rows":
        """At most parameters + 1 rows with the same Σ (score − target)² for every model."""
        triangle = np.empty((0, self.matrix.shape[1] + 1))
        for first in range(0, len(self), BLOCK):
            part = self[first : first + BLOCK]
            targets = part.targets if part.offset is None else part.targets - part.offset
            triangle = triangle_of(np.vstack([triangle, triangle_of(np.vstack([part.matrix.T, targets]).T)]))
        return Rows(np.asfortranarray(triangle[:, :-1]), triangle[:, -1].copy())

    @cached_property
    def variation(self) -> float:
        """Σ (target − mean)²."""
        return float(self.targets.var() * len(self)) if np.ptp(self.targets) else 0.0

    @cached_property
    def longest(self) -> float:
        """The largest squared length of a row."""
        return float(np.einsum("ij,ij->i", self.matrix, self.matrix).max())


def sample(rows: int, most: int) -> Indices:
    """A fixed random choice of at most `most` row numbers, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))

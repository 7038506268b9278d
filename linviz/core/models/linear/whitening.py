"""Coordinates in which a linear objective is well scaled, whatever the features' units."""

from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array

# A direction that moves the scores by less than this share of its terms' sizes moves them by rounding alone.
ROUNDING = 1e-14


class Whitening(NamedTuple):
    # Columns T such that `matrix @ T` is orthonormal: one for each direction that the matrix tells apart.
    basis: Array
    # Columns that span the other directions.
    null: Array
    # For each column of the matrix, the size of the numbers whose rounding it carries.
    sizes: Array
    # How far the weakest direction of the basis moves the scores, as a share of those sizes.
    faintest: float

    @property
    def rank(self) -> int:
        return int(self.basis.shape[1])


def whiten(matrix: Array, removed: Array | float = 0.0) -> Whitening:
    """`removed` is the length of what centring took out of each column. Its rounding is still in there."""
    sizes = np.abs(matrix).max(axis=0) + removed
    sizes[sizes == 0] = 1.0
    _, strengths, axes = np.linalg.svd(matrix / sizes, full_matrices=len(matrix) < len(sizes))
    rank = int((strengths > ROUNDING * max(strengths[0], 1.0)).sum())
    basis = axes[:rank].T / strengths[:rank] / sizes[:, None]
    null = axes[rank:].T / sizes[:, None]
    return Whitening(basis, null, sizes, float(strengths[:rank].min(initial=1.0)))

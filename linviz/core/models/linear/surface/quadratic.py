"""The squared error on a grid, from a few condensed rows."""

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.rows import Rows
from linviz.core.losses import Loss


def quadratic(loss: Loss, rows: Rows, x: Array, y: Array) -> Array:
    """Σ ℓ on the grid."""
    total = np.zeros((len(y), len(x)))
    for (across, down), target in zip(rows.condensed.matrix, rows.condensed.targets, strict=True):
        # The rows form a triangle: all but the first are the same for every x.
        scores = down * y[:, None] + (across * x if across else 0.0)
        total += loss.value(scores, target)
    return total

"""Array types, and the one factorization that several modules need."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
# numpy guarantees this generator's stream across versions, so a seed gives the same picture everywhere.
Random: TypeAlias = np.random.RandomState


def triangle_of(matrix: Array) -> Array:
    """R of the QR factorization: RᵀR = matrixᵀ·matrix, without the loss of digits in forming that product."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))

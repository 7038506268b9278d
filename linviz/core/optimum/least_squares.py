"""The exact minimum of a quadratic objective, and coordinates in which any linear objective is well scaled."""

import numpy as np

from linviz.core.arrays import Array, triangle_of
from linviz.core.linear import LinearObjective

# Singular values below this share of the largest are rounding. The columns have equal norms by then.
RANK_TOLERANCE = 1e-14


def _stacked(objective: LinearObjective) -> tuple[Array, Array]:
    """A and y such that |Aθ − y|² is the squared error plus the L2 penalty, in the loss's proportions."""
    rows = objective.data.condensed
    ridge = np.sqrt(objective.l2 / objective.loss_stiffness)
    return np.vstack([rows.matrix, np.diag(ridge)]), np.append(rows.targets, np.zeros(len(ridge)))


def whitening(matrix: Array) -> tuple[Array, Array]:
    """T such that `matrix @ T` has orthonormal columns, one for each unit of rank; and a basis of the null space."""
    norms = np.abs(matrix).max(axis=0)
    norms[norms == 0] = 1.0
    _, sizes, axes = np.linalg.svd(matrix / norms, full_matrices=len(matrix) < len(norms))
    rank = int((sizes > RANK_TOLERANCE * sizes[0]).sum())
    return axes[:rank].T / sizes[:rank] / norms[:, None], axes[rank:].T / norms[:, None]


def least_squares(objective: LinearObjective) -> tuple[Array, bool]:
    """The least-squares parameters (the shortest, if there are many) and whether they are unique."""
    matrix, targets = _stacked(objective)
    basis, null = whitening(matrix)
    if not null.size:
        triangle = triangle_of(np.column_stack([matrix, targets]))[: matrix.shape[1]]
        return np.linalg.solve(triangle[:, :-1], triangle[:, -1]).astype(float), True
    theta = basis @ (targets @ (matrix @ basis))
    across = np.linalg.qr(null)[0]
    return theta - across @ (theta @ across), False


def natural_axes(objective: LinearObjective) -> Array:
    """Directions, as columns, that each change the scores by 1 in root mean square and do not overlap."""
    return whitening(_stacked(objective)[0])[0] * float(np.sqrt(objective.rows))

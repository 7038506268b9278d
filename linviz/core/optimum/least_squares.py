"""The exact minimum of a quadratic objective."""

from typing import NamedTuple

import numpy as np

from linviz.core.arrays import Array, triangle_of
from linviz.core.linear import LinearObjective

# The share of the targets' size by which choosing the shortest of many solutions may move the scores.
UNMOVED = 1e-10


class Solution(NamedTuple):
    theta: Array
    unique: bool
    # Whether no other solution is shorter, so that this is the pseudo-inverse's.
    shortest: bool


def least_squares(objective: LinearObjective) -> Solution:
    """The least-squares parameters. Of many, the shortest, unless its terms would cancel each other to rounding."""
    matrix = objective.ridged_matrix
    targets = np.append(objective.data.condensed.targets, np.zeros(len(objective.names)))
    basis, null, sizes, _ = objective.whitening
    if not null.size:
        triangle = triangle_of(np.column_stack([matrix, targets]))[: matrix.shape[1]]
        return Solution(np.linalg.solve(triangle[:, :-1], triangle[:, -1]).astype(float), True, True)
    theta = basis @ np.linalg.lstsq(matrix @ basis, targets)[0]
    across = np.linalg.qr(null)[0]
    shortest = theta - across @ (theta @ across)
    moved = np.abs(matrix @ (shortest - theta)).max()
    rounding = np.finfo(float).eps * (np.abs(shortest) @ sizes)
    if moved + rounding <= UNMOVED * np.abs(targets).max():
        return Solution(shortest, False, True)
    return Solution(theta, False, False)

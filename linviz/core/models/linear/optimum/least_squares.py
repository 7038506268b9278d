"""The exact minimum of a quadratic objective."""

import numpy as np

from linviz.core.base.arrays import triangle_of
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.objectives.minimum import ClosedForm

# The share of the targets' size by which choosing the shortest of many solutions may move the scores.
UNMOVED = 1e-10


def least_squares(objective: LinearObjective) -> ClosedForm:
    """The least-squares parameters. Of many, the shortest, unless its terms would cancel each other to rounding."""
    matrix = objective.ridged_matrix
    targets = np.append(objective.data.condensed.targets, np.zeros(len(objective.names)))
    basis, null, sizes, _ = objective.whitening
    if not null.size:
        triangle = triangle_of(np.column_stack([matrix, targets]))[: matrix.shape[1]]
        return ClosedForm(np.linalg.solve(triangle[:, :-1], triangle[:, -1]).astype(float), True, True)
    theta = basis @ np.linalg.lstsq(matrix @ basis, targets)[0]
    across = np.linalg.qr(null)[0]
    shortest = theta - across @ (theta @ across)
    moved = np.abs(matrix @ (shortest - theta)).max()
    rounding = np.finfo(float).eps * (np.abs(shortest) @ sizes)
    if moved + rounding <= UNMOVED * np.abs(targets).max():
        return ClosedForm(shortest, False, True)
    return ClosedForm(theta, False, False)

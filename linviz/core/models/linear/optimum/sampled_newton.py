"""A smooth minimum from the gradient on all rows and the curvature on a sample, which costs far less than on all."""

from collections.abc import Callable

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import sample
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.curvature.bfgs import corrected

# Rows of the sample for each parameter; the steps before which the curvature is measured; and the most steps.
ROWS_PER_PARAMETER, MEASURED_AT, STEPS = 20, (0, 2), 40
# A step that changes the scores by less than this has arrived.
ARRIVED = 1e-9
# A direction with less than this share of the largest curvature is level.
LEVEL = 1e-5


def sampled_newton(
    objective: Objective, theta: Array, hessian_on: Callable[[Indices, Array], Array]
) -> Subwork[Array | None]:
    """None if it does not get there quickly, as where there is no minimum. Secants correct the curvature, as in BFGS.

    `hessian_on` estimates the Hessian along the natural axes, from some rows and at a theta.
    """
    rows = sample(objective.rows, max(ROWS_PER_PARAMETER * len(objective.names), 500))
    axes = objective.natural_axes()
    gradient = objective.smooth_gradient(theta) @ axes
    for step in range(STEPS):
        if step in MEASURED_AT:
            bends, directions = np.linalg.eigh(hessian_on(rows, theta))
            bent = bends > LEVEL * bends[-1]
            if (~bent).sum() != objective.redundant:
                return None
            inverse = directions[:, bent] / bends[bent] @ directions[:, bent].T
        move = -inverse @ gradient
        theta = theta + axes @ move
        if (length := np.linalg.norm(move)) < ARRIVED:
            return np.asarray(theta)
        before, gradient = gradient, objective.smooth_gradient(theta) @ axes
        change = gradient - before
        if not (length < 100 and change @ move > 0):
            return None
        inverse = corrected(inverse, move, change)
        yield
    return None

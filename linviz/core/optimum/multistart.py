"""The best point that can be found on an objective that is not convex."""

from dataclasses import replace

import numpy as np

from linviz.core.arrays import Array, Random
from linviz.core.formula import EXTENT
from linviz.core.linear import LinearObjective
from linviz.core.losses.hinge import Hinge
from linviz.core.objective import Objective, shrink
from linviz.core.optimizers.newton import Newton, newton_direction
from linviz.core.optimizers.search import losses
from linviz.core.optimum.convex import Minimum, convex_minimum
from linviz.core.work import Subwork

STARTS_PER_SCALE = 3
# Rows that stand in for a large table where a rough answer will do.
SKETCH = 3000


def best_found(objective: Objective) -> Subwork[Minimum]:
    if not isinstance(objective, LinearObjective) or objective.cost <= SKETCH:
        return (yield from _from_many_starts(objective))
    # The basin is chosen on a sample, and only its bottom is found on every row.
    rough = yield from _from_many_starts(objective.sketch(SKETCH))
    theta = yield from _descend(objective, rough.theta, objective.natural_axes / 3, Random(0))
    return Minimum(theta) if objective.flat or is_minimum(objective, theta) else Minimum(rough.theta, attained=False)


def _descend(objective: Objective, start: Array, axes: Array, rng: Random) -> Subwork[Array]:
    return _climb(objective, start, axes, rng) if objective.flat else polish(objective, start)


def _from_many_starts(objective: Objective) -> Subwork[Minimum]:
    rng, size = Random(0), len(objective.names)
    axes, starts = EXTENT * np.eye(size), [np.zeros(size)]
    if isinstance(objective, LinearObjective):
        axes = objective.natural_axes
        if objective.classifies:
            # The hinge loss finds a separating model whenever there is one.
            starts.append((yield from convex_minimum(replace(objective, loss=Hinge()))).theta)
    for scale in (0.3, 1.0, 5.0):
        cloud = scale * rng.normal(size=(300, axes.shape[1])) @ axes.T
        values = np.nan_to_num((yield from objective.values_in_turns(cloud)), nan=np.inf)
        starts += list(cloud[np.argsort(values)[:STARTS_PER_SCALE]])
    ends = []
    for start in starts:
        ends.append((yield from _descend(objective, start, axes, rng)))
    values = losses(objective, np.array(ends))
    best = int(values.argmin())
    if np.isfinite(values[best]) and (objective.flat or is_minimum(objective, ends[best])):
        return Minimum(ends[best])
    return Minimum(starts[best] if objective.rows else starts[0], attained=False)


def polish(objective: Objective, theta: Array) -> Subwork[Array]:
    """Descend from `theta` to the bottom of its basin."""
    if objective.sparse:
        return (yield from _polish_sparse(objective, theta))
    newton, rng = Newton(), Random(0)
    for _ in range(60):
        step = newton.step(objective, theta, None, rng)
        if not np.isfinite(objective.value(step.theta)):
            break
        theta = step.theta
        if step.end:
            break
        yield
    return theta


def _polish_sparse(objective: Objective, theta: Array) -> Subwork[Array]:
    """A proximal step decides which weights are zero, and a Newton step moves the others up to their next zero."""
    eta = 1 / objective.stiffness(theta)
    for _ in range(100):
        before, theta = (
            objective.value(theta),
            shrink(theta - eta * objective.smooth_gradient(theta), eta * objective.l1),
        )
        moving, direction = (theta != 0) | (objective.l1 == 0), np.zeros_like(theta)
        if moving.any():
            bends = objective.hessian(theta)[np.ix_(moving, moving)]
            direction[moving] = newton_direction(objective.gradient(theta)[moving], bends, downhill=True)
        trials = theta + np.outer([0, *0.5 ** np.arange(20)], direction)
        trials[(trials * theta < 0) & (objective.l1 > 0)] = 0
        values = yield from objective.values_in_turns(trials)
        theta = trials[np.nan_to_num(values, nan=np.inf).argmin()]
        if not objective.value(theta) < before - 1e-15 * abs(before):
            break
    return theta


def is_minimum(objective: Objective, theta: Array) -> bool:
    """False where J still falls nearby, or goes on falling (or has faded to level) on the way out to infinity."""
    loss, size = objective.value(theta), len(theta)
    nudges = 1e-4 * (1 + np.abs(theta)) * np.vstack([np.eye(size), -np.eye(size)])
    slack = 1e-9 * abs(loss) + 1e-14
    if not -1e12 < loss < np.inf or (objective.values(theta + nudges) < loss - slack).any():
        return False
    if isinstance(objective, LinearObjective):
        saturated = np.abs(objective.data.scores(theta)).max() > 25
    else:
        saturated = np.abs(theta).max() > 10 * EXTENT
    return not (saturated and objective.value(1.5 * theta) <= loss + slack)


def _climb(objective: Objective, theta: Array, axes: Array, rng: Random) -> Subwork[Array]:
    """Search without derivatives, in shrinking clouds."""
    loss = objective.value(theta)
    for radius in np.geomspace(1.0, 0.003, 12):
        cloud = theta + radius * rng.normal(size=(80, axes.shape[1])) @ axes.T
        values = yield from objective.values_in_turns(cloud)
        if values.min() < loss:
            theta, loss = cloud[values.argmin()], float(values.min())
    return theta

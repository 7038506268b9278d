"""The best point that can be found on an objective that is not convex."""

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.base.jobs import Subwork
from linviz.core.objectives.base import SKETCH, Objective
from linviz.core.objectives.minimum import Minimum
from linviz.core.optimizers.curvature.newton import Newton
from linviz.core.optimizers.search.base import losses
from linviz.core.optimum.sparse import polish_sparse

STARTS_PER_SCALE = 3
# On a large table a cloud is tried on so many rows, and only so many of its best on all.
JUDGED_ROWS, SHORTLIST = 100_000, 10


def lowest(objective: Objective, guess: Array | None = None) -> Subwork[Minimum]:
    """The exact minimum if the objective offers one, and else the best that can be found. A guess only saves time."""
    exact = yield from objective.exact_minimum() if guess is None else objective.minimum_near(guess)
    return exact or (yield from best_found(objective))


def best_found(objective: Objective) -> Subwork[Minimum]:
    if not objective.rows or objective.cost <= SKETCH:
        return (yield from _from_many_starts(objective))
    # The basin is chosen on a sample, and only its bottom is found on every row.
    rough = yield from _from_many_starts(objective.sketch(SKETCH))
    theta = yield from _descend(objective, rough.theta, objective.natural_axes() / 3, Random(0))
    return Minimum(theta) if objective.flat or is_minimum(objective, theta) else Minimum(rough.theta, attained=False)


def _descend(objective: Objective, start: Array, axes: Array, rng: Random) -> Subwork[Array]:
    return _climb(objective, start, axes, rng) if objective.flat else polish(objective, start)


def _from_many_starts(objective: Objective) -> Subwork[Minimum]:
    rng = Random(0)
    axes = objective.natural_axes()
    starts = yield from objective.good_starts()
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
        return (yield from polish_sparse(objective, theta))
    newton = Newton()
    for _ in range(60):
        step = newton.step_from(objective, theta)
        if not np.isfinite(objective.value(step.theta)):
            break
        theta = step.theta
        if step.end:
            break
        yield
    return theta


def is_minimum(objective: Objective, theta: Array) -> bool:
    """False where J still falls nearby, or goes on falling (or has faded to level) on the way out to infinity."""
    loss = objective.value(theta)
    size = len(theta)
    nudges = 1e-4 * (1 + np.abs(theta)) * np.vstack([np.eye(size), -np.eye(size)])
    slack = 1e-9 * abs(loss) + 1e-14
    if not -1e12 < loss < np.inf or (objective.values(theta + nudges) < loss - slack).any():
        return False
    return not (objective.is_far_out(theta) and objective.value(1.5 * theta) <= loss + slack)


def _climb(objective: Objective, theta: Array, axes: Array, rng: Random) -> Subwork[Array]:
    """Search without derivatives, in shrinking clouds."""
    loss = objective.value(theta)
    judge = objective.sketch(JUDGED_ROWS) if objective.rows > 2 * JUDGED_ROWS else objective
    for radius in np.geomspace(1.0, 0.003, 12):
        cloud = theta + radius * rng.normal(size=(80, axes.shape[1])) @ axes.T
        if judge is not objective:
            cloud = cloud[np.argsort((yield from judge.values_in_turns(cloud)), kind="stable")[:SHORTLIST]]
        values = yield from objective.values_in_turns(cloud)
        if values.min() < loss:
            theta = cloud[values.argmin()]
            loss = float(values.min())
    return theta

"""The minimum of any convex linear objective, kinks included.

J is split into a smooth part and a sum of a·|u|, with u linear in theta: one term for each row of a kinked loss and
one for each L1-penalized weight. Each |u| is rounded off to √(u² + μ²). Newton's method follows the minimum as μ
falls towards zero, and the kinks that it ends up on are then solved exactly.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from linviz.core.base.arrays import Array, Indices, Mask, triangle_of
from linviz.core.base.cores import side_by_side
from linviz.core.base.jobs import Subwork
from linviz.core.base.roots import downhill_root
from linviz.core.data.rows import BLOCK, PORTION, sample
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.optimum.least_squares import least_squares
from linviz.core.models.linear.whitening import Whitening
from linviz.core.objectives.minimum import Minimum
from linviz.core.optimizers.curvature.newton import next_is_lost

# μ, as a share of the typical score.
ROUNDINGS = 10.0 ** -np.arange(0, 13)
NEWTON_STEPS = 60
# With more kinks, only those near the minimum are followed.
NARROWED_FROM = 30_000


def _term_sizes(objective: LinearObjective) -> Array:
    """Each column's root mean square."""
    lengths = np.linalg.norm(objective.data.condensed.matrix, axis=0) / np.sqrt(objective.rows)
    return np.where(lengths > 0, lengths, 1.0)


def _strongest_pull(objective: LinearObjective) -> float:
    """About the most that the rows together can pull on a term of size 1."""
    rows = objective.data
    slopes = objective.loss.slope(rows.scores(np.zeros(len(objective.names))), rows.targets)
    return len(rows) * (float(np.abs(rows.weighted(slopes)).max()) or 1.0)


def penalized_whitening(objective: LinearObjective) -> Whitening:
    """With the directions that the data cannot tell apart but an L1 penalty can."""
    if not objective.sparse:
        return objective.whitening
    sizes = _term_sizes(objective)
    # A penalty that is lost in the rounding of the rows' pull tells nothing apart.
    grip = np.minimum(objective.l1 / objective.factor / sizes / _strongest_pull(objective), 1.0)
    return objective.whiten(np.vstack([objective.ridged_matrix, np.diag(grip * sizes * np.sqrt(objective.rows))]))


def _penalty_kinks(objective: LinearObjective, basis: Array) -> tuple[Array, Array]:
    """The L1 penalty over the factor as Σ jumps·|normals @ v|, with normals of length 1."""
    sparse = np.flatnonzero(objective.l1)
    if not len(sparse):
        return basis[sparse], np.empty(0)
    sizes = _term_sizes(objective)[sparse]
    # Any kink that the rows cannot outpull holds its weight at zero. A tiny term's would drown all the others.
    jumps = np.minimum(objective.l1[sparse] / objective.factor / sizes, 100 * _strongest_pull(objective))
    normals = sizes[:, None] * basis[sparse]
    lengths = np.linalg.norm(normals, axis=1)
    return normals / np.where(lengths > 0, lengths, 1.0)[:, None], jumps * lengths


class _Split:
    """J / factor, in coordinates v with theta = basis @ v in which the columns are orthogonal."""

    def __init__(self, objective: LinearObjective) -> None:
        self.objective = objective
        self.loss = objective.loss
        rows = objective.summary
        ridge = np.sqrt(objective.penalty.l2 / objective.factor)
        self.basis = penalized_whitening(objective).basis * np.sqrt(objective.rows)
        self.matrix = (self.basis.T @ rows.matrix.T).T
        self.targets = rows.targets
        self.weights = rows.weighted(np.ones(len(rows)))
        self.offset = np.zeros(len(rows)) if rows.offset is None else rows.offset
        self.ridge = ridge[ridge > 0, None] * self.basis[ridge > 0]
        self.sparse = np.flatnonzero(objective.l1)
        # The kinks: u = normals @ v − levels, in units of the score.
        self.normals, self.jumps = _penalty_kinks(objective, self.basis)
        self.levels = np.zeros(len(self.sparse))
        self.tilt = np.zeros(self.basis.shape[1])
        if not objective.curved:
            (bend,) = self.loss.knots(self.targets)
            left, right = (self.loss.slope(bend + side * (1 + np.abs(bend)), self.targets) for side in (-1, 1))
            self.normals = np.hstack([self.normals.T, self.matrix.T]).T
            self.levels = np.append(self.levels, bend - self.offset)
            self.jumps = np.append(self.jumps, self.weights * (right - left) / 2)
            self.tilt = self.weights * (right + left) / 2 @ self.matrix

    def only(self, kinks: Indices) -> "_Split":
        part = copy(self)
        part.normals = np.asfortranarray(self.normals[kinks])
        part.levels = self.levels[kinks]
        part.jumps = self.jumps[kinks]
        return part

    def _of_blocks(self, of_part: Callable[[slice], Array], rows: int) -> list[Array]:
        """A large table is read in blocks, which keeps the temporaries small."""
        threads = self.objective.threads and rows > PORTION
        size = PORTION if threads else BLOCK
        parts = [slice(first, first + size) for first in range(0, rows, size)]
        return side_by_side(of_part, parts) if threads else list(map(of_part, parts))

    def _of_kinks(self, of_part: Callable[[slice], Array]) -> list[Array]:
        return self._of_blocks(of_part, len(self.levels))

    def _of_smooth_rows(self, of_part: Callable[[slice], Array]) -> list[Array]:
        return self._of_blocks(of_part, len(self.targets) if self.objective.curved else 0)

    def gradient(self, v: Array, mu: float, tether: float) -> Array:
        def of_kinks(part: slice) -> Array:
            u = self.normals[part] @ v - self.levels[part]
            return np.asarray((self.jumps[part] * u / _radius(u, mu)) @ self.normals[part])

        def of_rows(part: slice) -> Array:
            slopes = self.loss.slope(self.matrix[part] @ v + self.offset[part], self.targets[part])
            return np.asarray((self.weights[part] * slopes) @ self.matrix[part])

        rest: Array = self.tilt + tether * v + (self.ridge @ v) @ self.ridge
        return sum([*self._of_kinks(of_kinks), *self._of_smooth_rows(of_rows)], rest)

    def _bends(self, v: Array, part: slice) -> Array:
        return self.weights[part] * self.loss.curvature(self.matrix[part] @ v + self.offset[part], self.targets[part])

    def _smooth_hessian(self, v: Array) -> Array:
        of_rows = self._of_smooth_rows(lambda part: (self._bends(v, part) * self.matrix[part].T) @ self.matrix[part])
        return np.asarray(sum(of_rows) + self.ridge.T @ self.ridge)

    def newton(self, v: Array, gradient: Array, mu: float, tether: float) -> Array:
        if not len(self.levels):
            bends, axes = np.linalg.eigh(self._smooth_hessian(v))
            if bends[0] > 1e-6 * bends[-1] > 0:
                return np.asarray(-axes @ (gradient @ axes / bends))

        def of_kinks(part: slice) -> Array:
            radius = _radius(self.normals[part] @ v - self.levels[part], mu)
            return triangle_of((np.sqrt(self.jumps[part] / radius) * mu / radius * self.normals[part].T).T)

        def of_rows(part: slice) -> Array:
            return triangle_of((np.sqrt(np.maximum(self._bends(v, part), 0)) * self.matrix[part].T).T)

        # The Hessian's square root is factorized, since the Hessian itself spans too many orders of magnitude.
        floor = np.sqrt(max(tether, 1e-20 * self.objective.loss_stiffness / self.objective.factor))
        roots = [self.ridge, floor * np.eye(len(v)), *self._of_kinks(of_kinks), *self._of_smooth_rows(of_rows)]
        triangle = triangle_of(np.vstack(roots))
        return -np.linalg.solve(triangle, np.linalg.solve(triangle.T, gradient))

    def advance(self, v: Array, mu: float, tether: float) -> tuple[Array, float]:
        """The Newton step from v, cut or stretched to about the bottom of its line; and about what it gains."""
        gradient = self.gradient(v, mu, tether)
        direction = self.newton(v, gradient, mu, tether)
        first = float(gradient @ direction)

        @cache
        def slope(length: float) -> float:
            return float(self.gradient(v + length * direction, mu, tether) @ direction) if length else first

        length = downhill_root(slope, 0, 1, 0.4)
        # Far past the bottom the slope can be small too. By convexity, this makes sure of a gain.
        while slope(length) > 0 and slope(length) + slope(length / 2) > 0 and length > 1e-30:
            length /= 2
        return length * direction, -length * first


def _radius(u: Array, mu: float) -> Array:
    """√(u² + μ²), several times faster than np.hypot, and as safe at any scale of the data."""
    return mu * np.sqrt((u / mu) ** 2 + 1)


def convex_minimum(objective: LinearObjective) -> Subwork[Minimum]:
    covered = (objective.penalty.l1 > 0) | (objective.penalty.l2 > 0)
    if (escaping := (yield from _escape_from_the_penalty(objective, covered))) is not None:
        return escaping
    if objective.classifies or objective.loss.squashed or objective.names[-1] != "b" or covered[-1]:
        return (yield from _minimum(objective, float(np.abs(objective.data.targets).mean()) or 1.0))
    # The targets' level goes into the bias beforehand, or tolerances would follow it and not the targets' spread.
    level = np.zeros(len(objective.names))
    left_over = objective.data.targets - objective.data.scores(level)
    level[-1] = left_over.mean()
    data = objective.data.moved(level)
    summary = data if objective.summary is objective.data else objective.summary.moved(level)
    spread = float(np.abs(left_over - level[-1]).mean()) or abs(float(level[-1])) or 1.0
    found = yield from _minimum(replace(objective, data=data, summary=summary), spread)
    return Minimum(found.theta + level)


def _escape_from_the_penalty(objective: LinearObjective, covered: Mask) -> Subwork[Minimum | None]:
    """If the weights that the penalty leaves out can separate some rows by themselves, J falls for ever."""
    spared = np.flatnonzero(~covered)
    has_weights = any(objective.names[index] != "b" for index in spared.tolist())
    if not (covered.any() and has_weights and objective.classifies and _only_fades(objective)):
        return None
    found = yield from _minimum(objective.fix(spared, np.zeros(len(covered))), 1.0)
    if found.attained or found.escape is None:
        return None
    theta, escape = np.zeros((2, len(covered)))
    theta[spared] = found.theta
    escape[spared] = found.escape
    # Where some rows are left over, the covered weights could still help with those.
    return Minimum(theta, False, escape, found.floor if found.floor == objective.penalty.constant else None)


def _minimum(objective: LinearObjective, scale: float) -> Subwork[Minimum]:
    """`scale` is the size of a typical score."""
    split = _Split(objective)
    if not split.basis.size:
        return Minimum(np.zeros(len(objective.names)))
    # The start is the model whose scores are nearest to those of the least-squares fit.
    matrix = objective.ridged_matrix
    v = np.linalg.lstsq(matrix @ split.basis, matrix @ least_squares(objective).theta, rcond=1e-3)[0]
    if len(split.levels) > NARROWED_FROM and not objective.curved:
        near = yield from _among_the_near(split, scale)
        if near is not None:
            return Minimum(_snapped(split, near, scale))
    if len(split.levels):
        return Minimum(_snapped(split, (yield from _follow(split, v, scale)), scale))
    return (yield from _descend(split, v, scale))


def _among_the_near(split: _Split, scale: float) -> Subwork[Array | None]:
    """A sample's minimum tells on which side of its kink most rows end up. Only the others need to be followed.

    None if that guess turns out to be wrong for some row.
    """
    penalty = np.arange(len(split.sparse))
    rows = len(split.levels) - len(penalty)
    some = len(penalty) + sample(rows, int(2 * rows ** (2 / 3)))
    rough = split.only(np.append(penalty, some))
    rough.jumps[len(penalty) :] *= rows / len(some)
    v = yield from _follow(rough, np.zeros(len(split.tilt)), scale, stages=4)
    gaps = split.normals @ v - split.levels
    # A row far out moves more when v does.
    distances = np.abs(gaps) / np.sqrt(np.einsum("ij,ij->i", split.normals, split.normals) + 1e-300)
    distances[penalty] = 0
    for share in (4, 12):
        near = distances <= np.quantile(distances[some], min(share / np.sqrt(len(some)), 1))
        narrowed = split.only(np.flatnonzero(near))
        sides = np.sign(gaps) * ~near
        narrowed.tilt = split.tilt + (split.jumps * sides) @ split.normals
        found = yield from _follow(narrowed, v, scale, first=2)
        if (sides * (split.normals @ found - split.levels) >= 0).all():
            return found
    return None


def _descend(split: _Split, v: Array, scale: float) -> Subwork[Minimum]:
    objective = split.objective
    early = v
    last = 0.0
    may_escape = objective.classifies and not objective.penalty.l2.any() and _only_fades(objective)
    for step in range(5 * NEWTON_STEPS):
        move, _ = split.advance(v, 1.0, 0.0)
        v = v + move
        early = v if step < 4 else early
        for direction in (v, move) if may_escape and step >= 3 else ():
            if (floor := _floor_along(split, v, direction)) is not None:
                return Minimum(split.basis @ early, False, split.basis @ direction, floor)
        length = float(np.linalg.norm(move)) / max(scale, float(np.linalg.norm(v)))
        if length <= 1e-12 or (objective.loss.shape == "smooth" and next_is_lost(length, last)):
            break
        last = length
        yield
    return Minimum(split.basis @ v)


def _only_fades(objective: LinearObjective) -> bool:
    """Whether a row far on its right side still pulls, as under the log loss but not under the hinge."""
    classes = np.array([-1.0, 1.0])
    return bool((classes * objective.loss.slope(20 * classes, classes) < 0).all())


def _floor_along(split: _Split, v: Array, direction: Array) -> float | None:
    """If some margins grow along this direction and none shrinks, the loss falls for ever: then what is left of J."""
    margins = split.targets * (split.matrix @ direction)
    if not (margins.max() > 0 and margins.min() >= -1e-9 * margins.max()):
        return None
    unmoved = (margins <= 1e-6 * margins.max()) & (margins.min() <= 0)
    losses = split.loss.value(split.matrix[unmoved] @ v + split.offset[unmoved], split.targets[unmoved])
    return split.objective.factor * float(losses @ split.weights[unmoved]) + split.objective.penalty.constant


def _follow(split: _Split, v: Array, scale: float, first: int = 0, stages: int | None = None) -> Subwork[Array]:
    before = v
    for stage, rounding in enumerate(ROUNDINGS[first:stages]):
        # The tether keeps v finite where a whole region is optimal, as with the hinge loss on separable data.
        mu = rounding * scale
        jumps = split.jumps
        tether = max(1e-3 * rounding * float(jumps.min()), 1e-14 * float(jumps.sum())) / scale
        # The path of minima is nearly straight in μ.
        before, v = v, v + (v - before) / 10 if stage > 1 else v
        for _ in range(NEWTON_STEPS):
            move, gain = split.advance(v, mu, tether)
            v = v + move
            yield
            # Along a direction in which J is level, rounding keeps v moving but gains nothing.
            level = abs(gain) <= 1e-6 * mu * jumps.min()
            if level or np.linalg.norm(move) <= max(0.05 * mu, 1e-15 * float(np.linalg.norm(v))):
                break
    return v


def _snapped(split: _Split, v: Array, scale: float) -> Array:
    """Theta exactly on the kinks that v nearly touches, unless that is worse."""
    objective = split.objective
    gaps = split.normals @ v - split.levels
    theta: Array = split.basis @ v
    loss = objective.value(theta)
    for nearness in (1e-7, 1e-10):
        touching = np.abs(gaps) <= nearness * scale
        snapped = split.basis @ (v - np.linalg.lstsq(split.normals[touching], gaps[touching])[0])
        snapped[split.sparse[touching[: len(split.sparse)]]] = 0.0
        if objective.value(snapped) <= loss + 1e-13 * loss:
            theta = snapped
            break
    origin = np.zeros_like(theta)
    at_origin = np.linalg.norm(v) <= 1e-7 * scale and objective.value(origin) <= loss
    return origin if at_origin else theta

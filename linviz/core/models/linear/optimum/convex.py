"""The minimum of any convex linear objective with one score for each row, or that it has none."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array, Mask, triangle_of
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import over_blocks, sample
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.optimum.kinks import NEWTON_STEPS, Split, follow, snapped
from linviz.core.models.linear.optimum.least_squares import least_squares
from linviz.core.objectives.minimum import Minimum
from linviz.core.optimizers.curvature.newton import next_is_lost

# With more kinks, only those near the minimum are followed.
NARROWED_FROM = 30_000


class _Split(Split):
    objective: LinearObjective

    def __init__(self, objective: LinearObjective) -> None:
        super().__init__(objective, objective)
        self.loss = objective.loss
        rows = objective.summary
        self.matrix = (self.basis.T @ rows.matrix.T).T
        self.targets = rows.targets
        self.weights = rows.weighted(np.ones(len(rows)))
        self.offset = np.zeros(len(rows)) if rows.offset is None else rows.offset
        if not objective.curved:
            (bend,) = self.loss.knots(self.targets)
            left, right = (self.loss.slope(bend + side * (1 + np.abs(bend)), self.targets) for side in (-1, 1))
            self.normals = np.hstack([self.normals.T, self.matrix.T]).T
            self.levels = np.append(self.levels, bend - self.offset)
            self.jumps = np.append(self.jumps, self.weights * (right - left) / 2)
            self.tilt = self.weights * (right + left) / 2 @ self.matrix

    def _of_smooth_rows(self, of_part: Callable[[slice], Array]) -> list[Array]:
        return over_blocks(of_part, len(self.targets) if self.objective.curved else 0, self.objective.threads)

    def rows_gradient(self, v: Array) -> Array | float:
        def of_part(part: slice) -> Array:
            slopes = self.loss.slope(self.matrix[part] @ v + self.offset[part], self.targets[part])
            return np.asarray((self.weights[part] * slopes) @ self.matrix[part])

        return sum(self._of_smooth_rows(of_part))

    def _bends(self, v: Array, part: slice) -> Array:
        return self.weights[part] * self.loss.curvature(self.matrix[part] @ v + self.offset[part], self.targets[part])

    def rows_roots(self, v: Array) -> list[Array]:
        return self._of_smooth_rows(
            lambda part: triangle_of((np.sqrt(np.maximum(self._bends(v, part), 0)) * self.matrix[part].T).T)
        )

    def newton(self, v: Array, gradient: Array, mu: float, tether: float) -> Array:
        if not len(self.levels):
            parts = self._of_smooth_rows(lambda part: (self._bends(v, part) * self.matrix[part].T) @ self.matrix[part])
            bends, axes = np.linalg.eigh(sum(parts) + self.ridge.T @ self.ridge)
            if bends[0] > 1e-6 * bends[-1] > 0:
                return np.asarray(-axes @ (gradient @ axes / bends))
        return super().newton(v, gradient, mu, tether)


def convex_minimum(objective: LinearObjective, guess: Array | None = None) -> Subwork[Minimum]:
    covered = (objective.penalty.l1 > 0) | (objective.penalty.l2 > 0)
    if (escaping := (yield from _escape_from_the_penalty(objective, covered))) is not None:
        return escaping
    if objective.classifies or objective.loss.squashed or objective.names[-1] != "b" or covered[-1]:
        return (yield from _minimum(objective, float(np.abs(objective.data.targets).mean()) or 1.0, guess))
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


def _minimum(objective: LinearObjective, scale: float, guess: Array | None = None) -> Subwork[Minimum]:
    """`scale` is the size of a typical score."""
    split = _Split(objective)
    if not split.basis.size:
        return Minimum(np.zeros(len(objective.names)))
    # The start is the model whose scores are nearest to those of the guess, or else of the least-squares fit.
    guess = least_squares(objective).theta if guess is None else guess
    matrix = objective.ridged_matrix
    v = np.linalg.lstsq(matrix @ split.basis, matrix @ guess, rcond=1e-3)[0]
    if len(split.levels) > NARROWED_FROM and not objective.curved:
        near = yield from _among_the_near(split, scale)
        if near is not None:
            return Minimum(snapped(split, near, scale))
    if len(split.levels):
        return Minimum(snapped(split, (yield from follow(split, v, scale)), scale))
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
    v = yield from follow(rough, np.zeros(len(split.tilt)), scale, stages=4)
    gaps = split.normals @ v - split.levels
    # A row far out moves more when v does.
    distances = np.abs(gaps) / np.sqrt(np.einsum("ij,ij->i", split.normals, split.normals) + 1e-300)
    distances[penalty] = 0
    for share in (4, 12):
        near = distances <= np.quantile(distances[some], min(share / np.sqrt(len(some)), 1))
        narrowed = split.only(np.flatnonzero(near))
        sides = np.sign(gaps) * ~near
        narrowed.tilt = split.tilt + (split.jumps * sides) @ split.normals
        found = yield from follow(narrowed, v, scale, first=2)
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

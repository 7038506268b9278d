"""The linear model for many classes with what it offers beyond the general methods: its optimum and its surface."""

from dataclasses import replace
from typing import Self

import numpy as np

from linviz.core.base.advice import ANY_PENALTY, WIDER_PENALTY
from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import listing
from linviz.core.data.rows import Rows
from linviz.core.models.linear.optimum.kinks import Split, follow, snapped
from linviz.core.models.linear.optimum.sampled_newton import sampled_newton
from linviz.core.models.linear.softmax import SoftmaxObjective
from linviz.core.models.linear.surface.bundles import BUNDLED_FROM, bundled
from linviz.core.objectives.base import Objective, Restricted
from linviz.core.objectives.minimum import Finding, Minimum
from linviz.core.objectives.penalty_term import PenaltyTerm
from linviz.core.objectives.slices import Slice
from linviz.core.optimizers.curvature.newton import Newton, next_is_lost
from linviz.core.optimum.sparse import polish_sparse

NEWTON_STEPS = 200
# Rows × parameters², past which the Hessian is first tried on a sample.
COSTLY_HESSIAN = 2_000_000
# Where there is no optimum, the model after so many steps stands for the way down.
EARLY = 4
# A margin that shrinks by less than this share of the one that grows most is not shrinking.
LEVEL = 1e-9


class SolvedSoftmax(SoftmaxObjective):
    def on(self, plane: Slice) -> Objective:
        return _SoftmaxOnPlane(self, plane)

    def fix(self, free: Indices, theta: Array) -> Objective:
        return _Pinned(self, Slice.of_parameters(free, theta))

    def exact_minimum(self) -> Subwork[Minimum]:
        return self.minimum_near(np.zeros(len(self.names)))

    def minimum_near(self, guess: Array) -> Subwork[Minimum]:
        found = yield from self._sparse_minimum() if self.sparse else self._smooth_minimum(guess)
        return replace(found, theta=self._centred(found.theta))

    def pinned_minimum(self, plane: Slice) -> Subwork[Minimum]:
        """Over the plane's parameters."""
        assert plane.axes is not None
        start = np.zeros(len(plane.axes))
        smooth = self._ridged if self.sparse else self
        found = yield from smooth._descend(Restricted(smooth, plane), plane.axes, start)
        if not self.sparse:
            return found
        return (
            Minimum((yield from polish_sparse(Restricted(self, plane), start))) if found.attained else _unridged(found)
        )

    @property
    def _ridged(self) -> Self:
        """With L2 in place of L1. J falls for ever only along what a penalty spares, so both have a minimum or none."""
        return replace(self, penalty=PenaltyTerm(0 * self.l1, self.l1 + self.penalty.l2))

    def _sparse_minimum(self) -> Subwork[Minimum]:
        if not (smooth := (yield from self._ridged.exact_minimum())).attained:
            return _unridged(smooth)
        split = _Split(self)
        v = yield from follow(split, np.zeros(split.basis.shape[1]), 1.0)
        # That copes with terms that look alike, and this with a J that is almost level.
        return Minimum(self._sparsest((yield from polish_sparse(self, snapped(split, v, 1.0)))))

    def _sparsest(self, theta: Array) -> Array:
        """With an even number of classes, a term's weights can shift together at no cost until one of them is zero."""
        copies = self.scoring.copies(theta)
        nearest = copies[np.abs(copies).argmin(axis=0), np.arange(copies.shape[1])]
        shifted = copies - nearest
        l1, l2 = map(self.scoring.copies, (self.penalty.l1, self.penalty.l2))
        before, after = ((l1 * np.abs(each) + l2 * each**2 / 2).sum(axis=0) for each in (copies, shifted))
        return np.where(after <= before * (1 + 1e-12), shifted, copies).ravel()

    def _smooth_minimum(self, theta: Array) -> Subwork[Minimum]:
        if self.rows * len(theta) ** 2 > COSTLY_HESSIAN:
            found = yield from sampled_newton(self, theta, lambda rows, at: self.natural_hessian(self.data[rows], at))
            if found is not None:
                return Minimum(found)
        return (yield from self._descend(self, np.arange(len(theta)), theta))

    def _descend(self, objective: Objective, free: Indices, theta: Array) -> Subwork[Minimum]:
        """By Newton's method. `objective` is this one over its `free` parameters; an escape has all the parameters."""

        def widened(change: Array) -> Array:
            whole = np.zeros(len(self.names))
            whole[free] = change
            return whole

        early = theta
        spared = ~self.covered.ravel()
        newton = Newton()
        last = 0.0
        for taken in range(NEWTON_STEPS):
            step = newton.step_from(objective, theta)
            move = widened(step.theta - theta)
            theta = step.theta
            early = theta if taken < EARLY else early
            # The penalty would stop any other.
            for direction in (widened(theta) * spared, move * spared) if taken >= EARLY else ():
                if (margins := self._escaping(direction)) is not None:
                    separable = (margins > 0).sum() == margins.size - self.rows
                    return Minimum(early, False, direction, 0.0 if separable else objective.value(theta))
            length = float(np.linalg.norm(self.curvature_root(theta) @ move)) / float(np.sqrt(self.rows))
            if step.end or next_is_lost(length, last):
                break
            last = length
            yield
        return Minimum(theta)

    def _escaping(self, direction: Array) -> Array | None:
        """If J falls for ever along this direction: how fast each row's own class gains on each class."""
        scores = self.scores(self.data, direction)
        margins = scores[self.data.targets.astype(int), np.arange(self.rows)] - scores
        return np.asarray(margins) if margins.max() > 1e-3 and margins.min() >= -LEVEL * margins.max() else None

    def _centred(self, theta: Array) -> Array:
        """Of the models that predict the same and cost the same, the one that sums to zero over the classes."""
        copies = self.scoring.copies(theta)
        return np.asarray((copies - copies.mean(axis=0) * ~self.covered.any(axis=0)).ravel())

    def review(self, restricted: Objective, free: Indices, minimum: Minimum) -> Subwork[Finding]:
        margins = None if minimum.escape is None else self._escaping(minimum.escape)
        if margins is None:
            return (yield from super().review(restricted, free, minimum))
        return Finding("none", minimum.theta, f"No finite optimum: {self._why_none(margins)}", minimum.floor)

    def _why_none(self, margins: Array) -> str:
        classes = self.design.classes or ()
        labels = self.data.targets.astype(int)
        if absent := [name for label, name in enumerate(classes) if label not in labels]:
            return f"no training row is {listing(absent, 3)}, so the loss keeps falling as that class is ruled out."
        gaining = margins > 1e3 * LEVEL * margins.max()
        apart = [name for label, name in enumerate(classes) if gaining[label, labels != label].all()]
        subject = "some rows can be told from a rival class without fail"
        if apart:
            subject = (
                "the classes are separable"
                if len(apart) == len(classes)
                else f"{listing(apart, 3)} can be separated from the rest"
            )
        cure = WIDER_PENALTY if self.penalty.acts else ANY_PENALTY
        return f"{subject}, so the loss keeps falling as the weights grow. {cure}"


def _unridged(escaping: Minimum) -> Minimum:
    """What J falls towards under one penalty says nothing of another, unless it is zero."""
    return replace(escaping, floor=0.0 if escaping.floor == 0 else None)


class _Pinned(Restricted):
    _whole: SolvedSoftmax

    def exact_minimum(self) -> Subwork[Minimum]:
        return self._whole.pinned_minimum(self._plane)

    def sketch(self, rows: int) -> Objective:
        return _Pinned(self._whole.sketch(rows), self._plane)


class _Split(Split):
    objective: SoftmaxObjective

    def __init__(self, objective: SoftmaxObjective) -> None:
        super().__init__(objective, objective.columns)
        classes = objective.scoring.classes
        self._of_rows = objective.without_penalty()
        self._axes = self.basis[: len(self.basis) // classes, : self.basis.shape[1] // classes]
        # Nothing else would keep a spared parameter from drifting in all classes together.
        together = np.tile(self._axes[~objective.covered.any(axis=0)], classes)
        lengths = np.linalg.norm(together, axis=1, keepdims=True)
        self.ridge = np.vstack([self.ridge, np.sqrt(objective.rows) * together / np.where(lengths > 0, lengths, 1.0)])

    def rows_gradient(self, v: Array) -> Array:
        return np.asarray(self._of_rows.smooth_gradient(self.basis @ v) @ self.basis / self.objective.factor)

    def rows_roots(self, v: Array) -> list[Array]:
        objective = self.objective
        bends, axes = np.linalg.eigh(objective.curvature_along(objective.data, self.basis @ v, self._axes))
        return [np.sqrt(np.maximum(bends, 0) / objective.factor)[:, None] * axes.T]


class _SoftmaxOnPlane(Restricted):
    _whole: SoftmaxObjective

    def grid(self, x: Array, y: Array) -> Subwork[Array]:
        whole = self._whole
        few: Restricted = self
        if whole.rows >= BUNDLED_FROM:
            corners = self._plane.thetas(np.array([(across, up) for across in x[[0, -1]] for up in y[[0, -1]]]))
            # How far each term can move one class's score against another's.
            sway = np.max([np.ptp(whole.scoring.copies(corner), axis=0) for corner in corners], axis=0)
            scores = list(whole.data.matrix.T * sway[:, None])
            few = yield from bundled(few, whole.data, scores, True, self._on_bundles, x, y)
        return (yield from Restricted.grid(few, x, y))

    def _on_bundles(self, rows: Rows) -> Restricted:
        return Restricted(replace(self._whole, data=rows), self._plane)

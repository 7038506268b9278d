"""The linear model for many classes: exact derivatives, and the optimum by Newton's method."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from linviz.core.base.advice import ANY_PENALTY, WIDER_PENALTY
from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import listing
from linviz.core.data.rows import Rows
from linviz.core.losses.squared import Squared
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.optimum.sampled_newton import sampled_newton
from linviz.core.models.linear.surface.bundles import BUNDLED_FROM, bundled
from linviz.core.models.per_class import PerClassObjective
from linviz.core.objectives.base import Objective, Parabola, Restricted
from linviz.core.objectives.minimum import Finding, Minimum
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.penalty_term import PenaltyTerm
from linviz.core.objectives.slices import Slice
from linviz.core.optimizers.curvature.newton import Newton, next_is_lost
from linviz.core.optimum.multistart import polish

NEWTON_STEPS = 200
# Rows × parameters², past which the Hessian is first tried on a sample.
COSTLY_HESSIAN = 2_000_000
# Where there is no optimum, the model after so many steps stands for the way down.
EARLY = 4
# A margin that shrinks by less than this share of the one that grows most is not shrinking.
LEVEL = 1e-9


class SoftmaxObjective(PerClassObjective):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.linear = True
        # Adding the same to every class's parameter changes no probability.
        self.redundant = int((~self._covered.any(axis=0)).sum())

    @cached_property
    def _covered(self) -> Array:
        return self.scoring.copies(self.penalty.l1 + self.penalty.l2) > 0  # type: ignore[return-value]

    @cached_property
    def _columns(self) -> LinearObjective:
        """Least squares on the same terms, which knows how they are scaled."""
        ridge = self.scoring.copies(self.penalty.l2).max(axis=0) * 2 / self.loss.stiffness(self.data.targets)
        shared = {field.name: getattr(self, field.name) for field in fields(DataObjective)}
        changed = {"names": self.names[: len(ridge)], "loss": Squared(), "penalty": PenaltyTerm(0 * ridge, ridge)}
        return LinearObjective.of(DataObjective(**{**shared, **changed}))

    def scores(self, rows: Rows, thetas: Array) -> Array:
        scores = rows.scores(thetas.reshape(-1, rows.matrix.shape[1]))
        return scores.reshape(*thetas.shape[:-1], self.scoring.classes, len(rows))

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        rows = self.data if batch is None else self.data[batch]
        copies = self.scoring.copies(theta)
        gradient = rows.added(
            lambda block: block.weighted(self.loss.slope(block.scores(copies), block.targets)) @ block.matrix,
            self.threads,
        ).ravel()
        gradient *= self.factor * self.rows / len(rows)
        return gradient + self.penalty_gradient(theta) if self.penalty.acts else gradient

    def on(self, plane: Slice) -> Objective:
        return _SoftmaxOnPlane(self, plane)

    def hessian(self, theta: Array) -> Array:
        return self._curvature(self.data, theta, np.eye(len(theta) // self.scoring.classes)) + np.diag(self.penalty.l2)

    def _curvature(self, rows: Rows, theta: Array, axes: Array) -> Array:
        """The data's, along these axes of each class's parameters."""
        classes = self.scoring.classes
        size = axes.shape[1]
        hessian = np.zeros((classes, size, classes, size))
        for block in rows.blocks():
            matrix = axes.T @ block.matrix.T
            chances = self.loss.predict(block.scores(self.scoring.copies(theta)))
            for first in range(classes):
                for second in range(first):
                    # Built up from pairs of classes, since 1 − p would round to nothing for a class that is sure.
                    pair = (matrix * block.weighted(chances[first] * chances[second])) @ matrix.T
                    for one, other in ((first, second), (second, first)):
                        hessian[one, :, one] += pair
                        hessian[one, :, other] -= pair
        return self.factor * self.rows / len(rows) * hessian.reshape(classes * size, -1)

    def parabola(self, theta: Array) -> Parabola:
        axes = self.natural_axes()
        return Parabola(axes, self.smooth_gradient(theta) @ axes, self._natural_hessian(self.data, theta))

    def _natural_hessian(self, rows: Rows, theta: Array) -> Array:
        axes = self.natural_axes()
        return np.asarray(self._curvature(rows, theta, self._column_axes) + (axes.T * self.penalty.l2) @ axes)

    def natural_axes(self) -> Array:
        return self._natural_axes

    @cached_property
    def _column_axes(self) -> Array:
        return self._columns.natural_axes()

    @cached_property
    def _natural_axes(self) -> Array:
        return np.kron(np.eye(self.scoring.classes), self._column_axes).astype(float)

    def curvature_root(self, theta: Array) -> Array:
        return self._curvature_root

    @cached_property
    def _curvature_root(self) -> Array:
        of_rows = np.kron(np.eye(self.scoring.classes), self.data.condensed.matrix)
        return np.vstack([of_rows, np.diag(np.sqrt(self.penalty.l2 / self.loss_stiffness))])

    def steepest(self) -> float:
        return self._steepest

    @cached_property
    def _steepest(self) -> float:
        of_rows = self.loss_stiffness * np.linalg.norm(self.data.condensed.matrix, 2) ** 2
        return float(of_rows + self.penalty.l2.max())

    def _table_stiffness(self, theta: Array) -> float:
        return self.steepest()

    def _longest_row(self, theta: Array) -> float:
        return self.data.longest

    def conditions(self, theta: Array) -> tuple[float, float]:
        return self._columns.conditions(theta)

    def exact_minimum(self) -> Subwork[Minimum]:
        theta = early = np.zeros(len(self.names))
        if self.sparse:
            return Minimum(self._centred((yield from polish(self, theta))))
        if self.rows * len(theta) ** 2 > COSTLY_HESSIAN:
            found = yield from sampled_newton(self, lambda rows, at: self._natural_hessian(self.data[rows], at))
            if found is not None:
                return Minimum(self._centred(found))
        newton = Newton()
        last = 0.0
        for taken in range(NEWTON_STEPS):
            step = newton.step_from(self, theta)
            move = step.theta - theta
            theta = step.theta
            early = theta if taken < EARLY else early
            for direction in (theta, move) if taken >= EARLY else ():
                if (margins := self._escaping(direction)) is not None:
                    floor = 0.0 if (margins > 0).sum() == margins.size - self.rows else self.value(theta)
                    return Minimum(self._centred(early), False, direction, floor)
            length = float(np.linalg.norm(self.curvature_root(theta) @ move)) / float(np.sqrt(self.rows))
            if step.end or next_is_lost(length, last):
                break
            last = length
            yield
        return Minimum(self._centred(theta))

    def _escaping(self, direction: Array) -> Array | None:
        """If J falls for ever along this direction: how fast each row's own class gains on each class."""
        if np.abs(direction[self._covered.ravel() > 0]).max(initial=0) > 1e3 * LEVEL * np.abs(direction).max():
            return None
        scores = self.scores(self.data, direction)
        margins = scores[self.data.targets.astype(int), np.arange(self.rows)] - scores
        return np.asarray(margins) if margins.max() > 1e-3 and margins.min() >= -LEVEL * margins.max() else None

    def _centred(self, theta: Array) -> Array:
        """Of the models that predict the same and cost the same, the one that sums to zero over the classes."""
        copies = self.scoring.copies(theta)
        return np.asarray((copies - copies.mean(axis=0) * ~self._covered.any(axis=0)).ravel())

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

"""The linear model for many classes: its exact derivatives and scales."""

from dataclasses import fields
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array, Indices, Mask
from linviz.core.data.rows import Rows
from linviz.core.losses.squared import Squared
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.per_class import PerClassObjective
from linviz.core.objectives.base import Parabola
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.penalty_term import PenaltyTerm


class SoftmaxObjective(PerClassObjective):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.linear = True
        # Adding the same to every class's parameter changes no probability.
        self.redundant = int((~self.covered.any(axis=0)).sum())

    @cached_property
    def covered(self) -> Mask:
        return self.scoring.copies(self.penalty.l1 + self.penalty.l2) > 0

    @cached_property
    def columns(self) -> LinearObjective:
        """Least squares on the same terms, which knows how they are scaled."""
        ridge = self.scoring.copies(self.penalty.l2).max(axis=0) * 2 / self.loss.stiffness(self.data.targets)
        shared = {field.name: getattr(self, field.name) for field in fields(DataObjective)}
        penalty = PenaltyTerm(self.scoring.copies(self.l1).max(axis=0), ridge)
        changed = {"names": self.names[: len(ridge)], "loss": Squared(), "penalty": penalty}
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

    def hessian(self, theta: Array) -> Array:
        return self.curvature_along(self.data, theta, np.eye(len(theta) // self.scoring.classes)) + np.diag(
            self.penalty.l2
        )

    def curvature_along(self, rows: Rows, theta: Array, axes: Array) -> Array:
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
        return Parabola(axes, self.smooth_gradient(theta) @ axes, self.natural_hessian(self.data, theta))

    def natural_hessian(self, rows: Rows, theta: Array) -> Array:
        axes = self.natural_axes()
        return np.asarray(self.curvature_along(rows, theta, self._column_axes) + (axes.T * self.penalty.l2) @ axes)

    def natural_axes(self) -> Array:
        return self._natural_axes

    @cached_property
    def _column_axes(self) -> Array:
        return self.columns.natural_axes()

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
        return self.columns.conditions(theta)

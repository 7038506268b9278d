"""The objective of a linear model: its sums are matrix products, and its curvature is known beforehand."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import Rows
from linviz.core.models.linear.surface.bundles import BUNDLED_FROM, bundled
from linviz.core.models.linear.whitening import Whitening, whiten
from linviz.core.objectives.base import Parabola
from linviz.core.objectives.interpolation import interpolated
from linviz.core.objectives.on_data import DataObjective

# Up to here every sum runs over the rows themselves, so that what is exact by hand comes out exact.
HAND_SIZED = 500


@dataclass(eq=False)
class LinearObjective(DataObjective):
    """Each parameter has a column of the rows' matrix. The penalty is L1 and L2 only."""

    # Rows with the same Σ ℓ as `data`, for any model: far fewer, if the loss is quadratic.
    summary: Rows
    # What centring has taken from each column.
    shift: Array

    def __post_init__(self) -> None:
        super().__post_init__()
        self.linear = True
        self.cost = len(self.summary)
        self.quadratic = self.loss.shape == "quadratic"

    @classmethod
    def of(cls, general: DataObjective) -> Self:
        shared = {field.name: getattr(general, field.name) for field in fields(DataObjective)}
        summary = _summary(general.data, general.loss.shape == "quadratic")
        return cls(**shared, summary=summary, shift=general.design.feature_map.shift)

    def scores(self, rows: Rows, thetas: Array) -> Array:
        return rows.scores(thetas)

    def jacobian(self, rows: Rows, theta: Array) -> Array:
        return rows.matrix

    def squared_errors(self, thetas: Array) -> Array:
        if self.loss.squashed:
            return super().squared_errors(thetas)
        return _summary(self.data.unweighted, True).sum(lambda scores, targets: (scores - targets) ** 2, thetas)

    def values(self, thetas: Array) -> Array:
        return self.factor * self.summary.sum(self.loss.value, thetas, threads=self.threads) + self.penalty.values(
            thetas
        )

    def values_along(self, thetas: Array) -> Array:
        if self.loss.shape != "smooth":
            return self.values(thetas)
        return interpolated(self.without_penalty().values, thetas) + self.penalty.values(thetas)

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        rows = self.summary if batch is None else self.data[batch]
        factor = self.factor if batch is None else self.factor * self.rows / len(batch)
        gradient = factor * rows.added(partial(self._pull, theta), self.threads)
        return gradient + self.penalty.l2 * theta if self.penalty.acts else gradient

    def _pull(self, theta: Array, rows: Rows) -> Array:
        return np.asarray(rows.weighted(self.loss.slope(rows.scores(theta), rows.targets)) @ rows.matrix)

    def hessian(self, theta: Array) -> Array:
        def of_block(rows: Rows) -> Array:
            curvatures = rows.weighted(self.loss.curvature(rows.scores(theta), rows.targets))
            return np.asarray((rows.matrix.T * curvatures) @ rows.matrix)

        return self.factor * self.summary.added(of_block, self.threads) + np.diag(self.penalty.l2)

    def parabola(self, theta: Array) -> Parabola:
        axes = self.natural_axes()

        def of_block(rows: Rows) -> Array:
            """The gradient, and below it the Hessian."""
            scores = rows.scores(theta)
            slopes, curvatures = (
                rows.weighted(each(scores, rows.targets)) for each in (self.loss.slope, self.loss.curvature)
            )
            # Forming the Hessian squares the columns' condition number, so they are made orthogonal first.
            columns = axes.T @ rows.matrix.T
            return np.vstack([columns @ slopes, (columns * curvatures) @ columns.T])

        of_data = self.factor * self.summary.added(of_block, self.threads)
        ridge = np.sqrt(self.penalty.l2)[:, None] * axes
        return Parabola(axes, of_data[0] + self.penalty_gradient(theta) @ axes, of_data[1:] + ridge.T @ ridge)

    @cached_property
    def ridged_matrix(self) -> Array:
        """The condensed rows, and below them a row for each weight's L2 penalty, in the loss's proportions."""
        return np.vstack([self.data.condensed.matrix, np.diag(np.sqrt(self.penalty.l2 / self.loss_stiffness))])

    def curvature_root(self, theta: Array) -> Array:
        return self.ridged_matrix

    def whiten(self, matrix: Array) -> Whitening:
        """For a matrix whose columns carry the rounding of this objective's."""
        return whiten(matrix, np.sqrt(self.rows) * np.abs(self.shift))

    @cached_property
    def whitening(self) -> Whitening:
        return self.whiten(self.ridged_matrix)

    def natural_axes(self) -> Array:
        """Each changes the scores by 1 in root mean square."""
        return self.whitening.basis * float(np.sqrt(self.rows))

    @cached_property
    def _gram(self) -> Array:
        matrix = self.summary.matrix
        return self.summary.weighted(matrix.T) @ matrix

    def _largest_curvature(self, of_loss: float) -> float:
        return float(np.linalg.eigvalsh(of_loss * self._gram + np.diag(self.penalty.l2))[-1])

    def _table_stiffness(self, theta: Array) -> float:
        return self._largest_curvature(self.loss_stiffness)

    def _longest_row(self, theta: Array) -> float:
        return self.data.longest

    def steepest(self) -> float | None:
        of_loss = self.loss.steepest()
        return None if of_loss is None else self._largest_curvature(self.factor * of_loss)

    def conditions(self, theta: Array) -> tuple[float, float]:
        """Those of the terms. Directions that change no score slow nothing down, and are left out."""
        matrix = self.design.train.rows.condensed.matrix
        ones = matrix[:, -1]
        centred = matrix - np.outer(ones, ones @ matrix / (ones @ ones))
        centred[:, -1] = ones
        lengths = np.abs(centred).max(axis=0)
        varying = lengths > 1e-14 * np.abs(matrix).max(axis=0)
        standardized = centred[:, varying] / lengths[varying]
        standardized /= np.linalg.norm(standardized, axis=0)
        rank = int((np.linalg.svd(standardized, compute_uv=False) > 1e-8).sum())
        return _condition(matrix, rank), _condition(standardized, rank)

    def fix(self, free: Indices, theta: Array) -> Self:
        data = self.data.fix(free, theta)
        return replace(
            self,
            names=tuple(self.names[index] for index in free),
            data=data,
            summary=data if self.summary is self.data else self.summary.fix(free, theta),
            penalty=self.penalty.fix(free, theta),
            shift=self.shift[free],
        )

    def on_rows(self, rows: Rows) -> Self:
        factor = self.factor * self.rows / len(rows)
        return replace(self, data=rows, summary=_summary(rows, self.quadratic), factor=factor)

    def bundled(self, x: Array, y: Array) -> Subwork[Self]:
        """Of two parameters: with a summary that serves for the surface on this grid."""
        rows = self.summary
        if len(rows) < BUNDLED_FROM:
            return self
        in_the_middle = rows.scores(np.array([x.mean(), y.mean()]))
        scores = [rows.matrix[:, 0] * np.ptp(x) / 2, rows.matrix[:, 1] * np.ptp(y) / 2]
        if self.loss.targets == "numbers":
            scores.append(in_the_middle - rows.targets)
        else:
            scores += [in_the_middle, *([] if self.classifies else [rows.targets * in_the_middle.std()])]
        return (yield from bundled(self, rows, scores, self.classifies, lambda few: replace(self, summary=few), x, y))

    def condensed(self) -> Self:
        return replace(self, data=self.data.condensed, summary=self.data.condensed) if self.quadratic else self

    def separates(self, theta: Array) -> bool:
        return self.classifies and bool((self.data.targets * self.data.scores(theta) > 0).all())

    def labelled_rows(self) -> Rows | None:
        return self.data if self.classifies else None


def _summary(rows: Rows, quadratic: bool) -> Rows:
    return rows.condensed if quadratic and len(rows) > HAND_SIZED else rows


def _condition(matrix: Array, rank: int) -> float:
    strengths = np.linalg.svd(matrix / np.abs(matrix).max(), compute_uv=False)
    return float(strengths[0] / max(strengths[rank - 1], 1e-100)) ** 2

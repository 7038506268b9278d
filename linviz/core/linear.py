"""The objective of a linear model on data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from linviz.core.arrays import Array, Indices
from linviz.core.design import Design
from linviz.core.losses import Loss
from linviz.core.objective import Objective, Parabola
from linviz.core.penalties import Penalty
from linviz.core.rows import Rows, sample
from linviz.core.whitening import Whitening, whiten
from linviz.core.wording import figure

Reduction = Literal["mean", "sum"]

# Up to here every sum runs over the rows themselves, so that what is exact by hand comes out exact.
HAND_SIZED = 500
# Up to here a gradient is written out row by row.
WRITTEN_OUT = 10


@dataclass(eq=False)
class LinearObjective(Objective):
    """J = factor·Σ ℓ(score, target) + Σ l1·|theta| + ½ Σ l2·theta² + constant."""

    names: tuple[str, ...]
    data: Rows
    # Rows with the same Σ ℓ as `data`, for any model: far fewer, if the loss is quadratic.
    summary: Rows
    loss: Loss
    factor: float
    l1: Array
    l2: Array
    # What centring has taken from each column.
    shift: Array
    # The penalty on fixed parameters.
    constant: float = 0.0
    classifies: bool = False

    def __post_init__(self) -> None:
        self.rows, self.cost = len(self.data), len(self.summary)
        self.convex = self.loss.convex
        self.quadratic = self.loss.shape == "quadratic"
        self.curved = self.loss.shape not in ("step", "linear")
        self.flat = self.loss.shape == "step"
        self.sparse = bool(self.l1.any())
        self.penalized = self.sparse or bool(self.l2.any())

    @classmethod
    def make(
        cls,
        names: tuple[str, ...],
        design: Design,
        loss: Loss,
        reduction: Reduction,
        penalty: Penalty,
        lam: float,
    ) -> Self:
        data, shift, classifies = design.train.rows, design.feature_map.shift, design.classes is not None
        factor = 1 / len(data) if reduction == "mean" else 1.0
        weights = np.append(np.full(len(names) - 1, factor * lam), 0.0)
        summary = data.condensed if loss.shape == "quadratic" and len(data) > HAND_SIZED else data
        l1, l2 = penalty.mix()
        return cls(names, data, summary, loss, factor, l1 * weights, l2 * weights, shift, classifies=classifies)

    def values(self, thetas: Array) -> Array:
        return self.factor * self.summary.sum(self.loss.value, thetas) + self.penalties(thetas)

    def penalties(self, thetas: Array) -> Array:
        if not self.penalized:
            return np.full(thetas.shape[:-1], self.constant)
        return np.abs(thetas) @ self.l1 + thetas**2 @ self.l2 / 2 + self.constant

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        rows, factor = self.summary, self.factor
        if batch is not None:
            rows, factor = self.data[batch], factor * self.rows / len(batch)
        gradient = factor * (self.loss.slope(rows.scores(theta), rows.targets) @ rows.matrix)
        return gradient + self.ridge_gradient(theta) if self.penalized else gradient

    def gradient_sums(self, theta: Array, batch: Indices | None) -> list[str] | None:
        rows = self.data if batch is None else self.data[batch]
        if len(rows) > WRITTEN_OUT:
            return None
        slopes, factor = self.loss.slope(rows.scores(theta), rows.targets), self.factor * self.rows / len(rows)
        scaling = f" / {len(rows)}" if np.isclose(factor * len(rows), 1) else f" × {figure(factor)}" * (factor != 1)
        sums = []
        for inputs, value, weight in zip(rows.matrix.T, theta, self.l2, strict=True):
            terms = [
                figure(s) + ("" if (inputs == 1).all() else f" × {figure(x)}")
                for s, x in zip(slopes, inputs, strict=True)
            ]
            sums.append(
                f"({' + '.join(terms)}){scaling}" + (f" + {figure(weight)} × {figure(value)}" if weight else "")
            )
        return sums

    def ridge_gradient(self, theta: Array) -> Array:
        return self.l2 * theta

    def hessian(self, theta: Array) -> Array:
        rows = self.summary
        curvature = self.loss.curvature(rows.scores(theta), rows.targets)
        return self.factor * (rows.matrix.T * curvature) @ rows.matrix + np.diag(self.l2)

    def parabola(self, theta: Array) -> Parabola:
        # Forming the Hessian squares the columns' condition number, so they are made orthogonal first.
        rows, axes, matrix = self.summary, self.natural_axes, self._natural_matrix
        scores = rows.scores(theta)
        gradient = self.factor * self.loss.slope(scores, rows.targets) @ matrix + self.ridge_gradient(theta) @ axes
        hessian = self.factor * (matrix.T * self.loss.curvature(scores, rows.targets)) @ matrix
        ridge = np.sqrt(self.l2)[:, None] * axes
        return Parabola(axes, gradient, hessian + ridge.T @ ridge)

    @cached_property
    def ridged_matrix(self) -> Array:
        """The condensed rows, and below them a row for each weight's L2 penalty, in the loss's proportions."""
        return np.vstack([self.data.condensed.matrix, np.diag(np.sqrt(self.l2 / self.loss_stiffness))])

    def ruler(self) -> Array:
        # A change that moves no score, between dependent columns, is still not nothing.
        return np.vstack([self.ridged_matrix, np.diag(1e-9 * self.whitening.sizes)])

    def whiten(self, matrix: Array) -> Whitening:
        """For a matrix whose columns carry the rounding of this objective's."""
        return whiten(matrix, np.sqrt(self.rows) * np.abs(self.shift))

    @cached_property
    def whitening(self) -> Whitening:
        return self.whiten(self.ridged_matrix)

    @cached_property
    def natural_axes(self) -> Array:
        """Directions, as columns, that each change the scores by 1 in root mean square and do not overlap."""
        return self.whitening.basis * float(np.sqrt(self.rows))

    @cached_property
    def _natural_matrix(self) -> Array:
        return (self.natural_axes.T @ self.summary.matrix.T).T

    @cached_property
    def baseline(self) -> float:
        """About the J of a model that ignores the features: the scale against which a J is large or small."""
        targets = self.data.targets
        level = 0.0 if self.classifies or self.loss.squashed or not self.data.variation else float(targets.mean())
        some = targets[sample(len(targets), 10_000)]
        return self.factor * self.rows * float(self.loss.value(np.full_like(some, level), some).mean())

    @property
    def negligible(self) -> float:
        """A J that an exact fit can be left with by rounding."""
        return 1e-9 * abs(self.baseline)

    def fix(self, free: Indices, theta: Array) -> Self:
        held = theta.copy()
        held[free] = 0
        data = self.data.fix(free, theta)
        return replace(
            self,
            names=tuple(self.names[index] for index in free),
            data=data,
            summary=data if self.summary is self.data else self.summary.fix(free, theta),
            l1=self.l1[free],
            l2=self.l2[free],
            shift=self.shift[free],
            constant=float(self.penalties(held)),
        )

    def condensed(self) -> Self:
        """The same J from as few rows as possible. Only its values and derivatives keep their meaning."""
        return replace(self, data=self.data.condensed, summary=self.data.condensed) if self.quadratic else self

    def sketch(self, rows: int) -> Self:
        """An estimate of J that costs at most `rows` rows."""
        return self if self.cost <= rows else self.on_batch(sample(self.rows, rows))

    def on_batch(self, batch: Indices) -> Self:
        """The unbiased estimate of J from these rows."""
        data = self.data[batch]
        return replace(self, data=data, summary=data, factor=self.factor * self.rows / len(batch))

    @cached_property
    def loss_stiffness(self) -> float:
        return self.factor * self.loss.stiffness(self.data.targets)

    @cached_property
    def envelope(self) -> Array:
        """The Hessian if the loss had its stiffest curvature at every row."""
        matrix = self.summary.matrix
        return self.loss_stiffness * matrix.T @ matrix + np.diag(self.l2)

    def stiffness(self, theta: Array, batch: int | None = None) -> float:
        whole = float(np.linalg.eigvalsh(self.envelope)[-1]) or 1.0
        if batch is None or batch >= self.rows:
            return whole
        # The expected smoothness of a batch drawn without replacement lies between the table's and the stiffest row's.
        single = self.loss_stiffness * self.rows * self.data.longest + float(self.l2.max())
        share = (self.rows - batch) / (batch * (self.rows - 1))
        return whole + share * max(single - whole, 0.0)

    def reach(self, theta: Array) -> float:
        if self.flat:
            # Plateaus are as wide as it takes to change the scores by their own size.
            scores = max(1.0, float(np.sqrt(np.mean(self.data.scores(theta) ** 2))))
            return 10 * scores * float(np.sqrt(self.factor * self.rows / self.stiffness(theta)))
        height = max(self.value(theta), self.value(np.zeros_like(theta))) or self.factor * self.rows
        return float(np.sqrt(2 * height / self.stiffness(theta)))

"""The objective of any model on data."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from linviz.core.base.arrays import Array, Indices, triangle_of
from linviz.core.base.text import number, operand
from linviz.core.data.design import Design
from linviz.core.data.rows import Pointwise, Rows, sample
from linviz.core.losses import Loss
from linviz.core.objectives.base import SKETCH, Objective
from linviz.core.objectives.penalty_term import PenaltyTerm
from linviz.core.objectives.scoring import Scoring

Reduction = Literal["mean", "sum"]

# Up to here a gradient is written out row by row.
WRITTEN_OUT = 10
# Past this score, σ is 0 or 1 to ten digits.
SATURATED = 25


@dataclass(eq=False)
class DataObjective(Objective):
    """J = factor·Σ weight·ℓ(score, target) + the penalty."""

    names: Sequence[str]
    scoring: Scoring
    design: Design
    data: Rows
    loss: Loss
    factor: float
    penalty: PenaltyTerm
    # Whether the scores are linear in the parameters.
    linear_scores: bool

    def __post_init__(self) -> None:
        self.rows = len(self.data)
        self.cost = self.rows
        self.convex = self.linear_scores and self.loss.convex and self.penalty.convex
        self.curved = self.loss.shape not in ("step", "linear")
        self.flat = self.loss.shape == "step"
        self.l1 = self.penalty.l1
        self.sparse = bool(self.l1.any())

    @classmethod
    def of(cls, general: "DataObjective") -> Self:
        return cls(**{field.name: getattr(general, field.name) for field in fields(DataObjective)})

    @property
    def classifies(self) -> bool:
        return self.design.classes is not None

    @property
    def penalized(self) -> bool:
        return self.penalty.acts

    @cached_property
    def threads(self) -> bool:
        """Whether several threads may work out scores and losses at once. The user's own code is never asked to."""
        return self.linear and self.loss.built_in()

    def scores(self, rows: Rows, thetas: Array) -> Array:
        """(parameters,) to (rows,), or (models, parameters) to (models, rows)."""
        scores = self.scoring.scores(np.atleast_2d(thetas), rows.terms)
        return scores[0] if thetas.ndim == 1 else scores

    def jacobian(self, rows: Rows, theta: Array) -> Array:
        return self.scoring.jacobian(theta, rows.terms)

    def total(self, pointwise: Pointwise, thetas: Array, threads: bool = False) -> Array:
        """Σ pointwise(score, target) for each model, with every row counting once. It may allow `threads`."""
        return self.data.unweighted.sum(pointwise, thetas, self.scores, threads and self.threads)

    def squared_errors(self, thetas: Array) -> Array:
        return self.total(lambda scores, targets: (self.loss.predict(scores) - targets) ** 2, thetas)

    def values(self, thetas: Array) -> Array:
        total = self.data.sum(self.loss.value, thetas, self.scores, self.threads)
        return self.factor * total + self.penalty.values(thetas)

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        rows = self.data if batch is None else self.data[batch]
        gradient = np.zeros(len(theta))
        for block in rows.blocks():
            slopes = block.weighted(self.loss.slope(self.scores(block, theta), block.targets))
            gradient += self.scoring.pull_back(theta, block.terms, slopes)
        return self.factor * self.rows / len(rows) * gradient + self.penalty_gradient(theta)

    def penalty_gradient(self, theta: Array) -> Array:
        return self.penalty.gradient(theta)

    def gradient_sums(self, theta: Array, batch: Indices | None) -> list[str] | None:
        rows = self.data if batch is None else self.data[batch]
        if len(rows) > WRITTEN_OUT:
            return None
        slopes = rows.weighted(self.loss.slope(self.scores(rows, theta), rows.targets))
        return [
            self.written_sum(theta, index, slopes, inputs) for index, inputs in enumerate(self.jacobian(rows, theta).T)
        ]

    def written_passes(self, theta: Array, batch: Indices | None) -> list[tuple[str, list[str]]]:
        written = (self.rows if batch is None else len(batch)) <= WRITTEN_OUT and self.linear
        return [("Each row adds the slope of its loss times its input.", [])] if written else []

    def written_sum(self, theta: Array, index: int, slopes: Array, inputs: Array) -> str:
        """One parameter's gradient, from each row's ∂ℓ/∂z and ∂z by that parameter."""
        factor = self.factor * self.rows / len(slopes)
        if np.isclose(factor * len(slopes), 1):
            scaling = f" / {len(slopes)}"
        else:
            scaling = "" if factor == 1 else f" × {operand(factor)}"
        products = [f"{operand(slope)} × {operand(each)}" for slope, each in zip(slopes, inputs, strict=True)]
        terms = map(operand, slopes) if (inputs == 1).all() else products
        if len(slopes) == 1 and factor == 1:
            return f"{' '.join(terms)}{self._written_penalty(theta, index)}"
        return f"({' + '.join(terms)}){scaling}{self._written_penalty(theta, index)}"

    def written_value(self, theta: Array) -> str:
        value = self.value(theta)
        penalty = float(self.penalty.values(theta)) / self.factor
        total = operand(value / self.factor - penalty, bare=True) + (f" + {operand(penalty)}" if penalty else "")
        if self.factor != 1:
            total = f"({total}) / {self.rows}" if penalty else f"{total} / {self.rows}"
        return f"{total} = {number(value)}" if penalty or self.factor != 1 else total

    def written_decay(self, parameter: int) -> str | None:
        strength = self.penalty.l2[parameter] / self.factor
        return operand(strength) + ("" if self.factor == 1 else f" / {self.rows}") if strength else None

    def _written_penalty(self, theta: Array, index: int) -> str:
        if strength := self.penalty.l2[index]:
            return f" + {operand(strength)} × {operand(theta[index])}"
        pull = self.penalty_gradient(theta)[index]
        return f" + {operand(pull)}" if pull else ""

    def on_rows(self, rows: Rows) -> Self:
        """The same J on other rows, scaled to stand for as many as there are now."""
        return replace(self, data=rows, factor=self.factor * self.rows / len(rows))

    def on_batch(self, batch: Indices) -> Self:
        """The unbiased estimate of J from these rows."""
        return self.on_rows(self.data[batch])

    def without_penalty(self) -> Self:
        return replace(self, penalty=PenaltyTerm.none(len(self.names)))

    def sketch(self, rows: int) -> Self:
        return self if min(self.cost, self.rows) <= rows else self.on_batch(sample(self.rows, rows))

    @cached_property
    def loss_stiffness(self) -> float:
        return self.factor * self.loss.stiffness(self.data.targets)

    def curvature_root(self, theta: Array) -> Array:
        """R such that `loss_stiffness`·RᵀR is about the Hessian, with the loss at its stiffest in every row."""
        rows = self.data[sample(self.rows, SKETCH)]
        weights = self.per_score(rows, np.full(len(rows), self.rows / len(rows)))
        of_rows = triangle_of(np.nan_to_num(self.jacobian(rows, theta)) * np.sqrt(weights)[:, None])
        of_penalty = np.abs(np.diag(self.penalty.hessian(theta)))
        return np.vstack([of_rows, np.diag(np.sqrt(of_penalty / self.loss_stiffness))])

    def per_score(self, rows: Rows, values: Array) -> Array:
        """A value for each row, weighted, as one for each row of the Jacobian."""
        return np.tile(rows.weighted(values), self.outputs)

    @property
    def outputs(self) -> int:
        """The scores that each row has."""
        return len(self.design.classes or ()) if self.loss.targets == "many" else 1

    def _longest_row(self, theta: Array) -> float:
        rows = self.data[sample(self.rows, SKETCH)]
        return float((self.per_score(rows, np.ones(len(rows))) * (self.jacobian(rows, theta) ** 2).sum(axis=1)).max())

    def _table_stiffness(self, theta: Array) -> float:
        of_slopes = self.loss_stiffness * float(np.linalg.norm(self.curvature_root(theta), 2)) ** 2
        # Scores that bend add curvature of their own.
        of_scores = np.linalg.norm(np.nan_to_num(self.sketch(SKETCH).hessian(theta)), 2) if self.curved else 0.0
        return max(of_slopes, float(of_scores))

    def stiffness(self, theta: Array, batch: int | None = None) -> float:
        whole = self._table_stiffness(theta) or 1.0
        if batch is None or batch >= self.rows:
            return whole
        # The expected smoothness of a batch drawn without replacement lies between the table's and the stiffest row's.
        single = self.loss_stiffness * self.rows * self._longest_row(theta) + float(self.penalty.l2.max())
        share = (self.rows - batch) / (batch * (self.rows - 1))
        return whole + share * max(single - whole, 0.0)

    def reach(self, theta: Array) -> float:
        if self.flat:
            # Plateaus are as wide as it takes to change the scores by their own size.
            size = max(1.0, float(np.sqrt(np.mean(self.scores(self.data, theta) ** 2))))
            return 10 * size * float(np.sqrt(self.factor * self.rows / self.stiffness(theta)))
        height = float(np.fmax(self.value(theta), self.value(np.zeros_like(theta)))) or self.factor * self.rows
        return float(np.sqrt(2 * height / self.stiffness(theta)))

    @cached_property
    def baseline(self) -> float:
        """About the J of a model that ignores the features."""
        if self.outputs > 1:
            return self.factor * self.rows * float(np.log(self.outputs))
        targets = self.data.targets
        centred = self.classifies or self.loss.squashed or not self.data.variation
        some = targets[sample(len(targets), 10_000)]
        scores = np.full_like(some, 0.0 if centred else targets.mean())
        return self.factor * self.rows * float(self.loss.value(scores, some).mean())

    def ruler(self, theta: Array) -> Array:
        root = self.curvature_root(theta)
        # A change that moves no score, as between dependent columns, is still not nothing.
        sizes = np.abs(root).max(axis=0)
        return np.vstack([root, np.diag(1e-9 * np.where(sizes > 0, sizes, 1.0))])

    def bends(self, theta: Array, directions: Array) -> Array:
        return np.asarray(self.loss_stiffness * ((self.curvature_root(theta) @ directions) ** 2).sum(axis=0))

    def is_far_out(self, theta: Array) -> bool:
        return bool(np.abs(self.scores(self.data, theta)).max() > SATURATED)

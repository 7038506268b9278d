from collections.abc import Sequence

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.notation import Notation
from linviz.core.data.design import Design
from linviz.core.data.features import FeatureMap, as_factor
from linviz.core.losses import Loss
from linviz.core.losses.softmax import Softmax
from linviz.core.models.base import Model, Parameter
from linviz.core.models.linear.solved import SolvedObjective
from linviz.core.models.linear.solved_softmax import SolvedSoftmax
from linviz.core.objectives.on_data import DataObjective, Reduction
from linviz.core.penalties import Penalty

# With more terms, the equation would crowd out everything around it.
WRITTEN_TERMS = 6
# What is left of a sum, as a share of its terms, when they cancel but for rounding.
ROUNDING = 4 * np.finfo(float).eps


class Linear(Model):
    """z = w·φ(x) + b: a weight for each term, and a bias that is not penalized."""

    name, title, rank = "linear", "Linear", 1
    linear = True

    def parameters(self, terms: int) -> list[Parameter]:
        weights = [Parameter(f"w{term + 1}", term=term) for term in range(terms)]
        return [*weights, Parameter("b", penalized=False, role="bias")]

    def scores(self, thetas: Array, terms: Array) -> Array:
        return thetas[:, :-1] @ terms.T + thetas[:, -1:]

    def jacobian(self, theta: Array, terms: Array) -> Array:
        return np.column_stack([terms, np.ones(len(terms))])

    def objective(
        self, design: Design, loss: Loss, reduction: Reduction, penalty: Penalty, lam: float, covered: Sequence[bool]
    ) -> DataObjective:
        general = super().objective(design, loss, reduction, penalty, lam, covered)
        # The fast methods know L1 and L2 only.
        return general if general.penalty.other is not None else SolvedObjective.of(general)

    def for_many_classes(self, general: DataObjective) -> DataObjective:
        fast = isinstance(general.loss, Softmax) and general.penalty.other is None
        return SolvedSoftmax.of(general) if fast else general

    def to_raw(self, theta: Array, feature_map: FeatureMap) -> Array:
        weights = theta[:-1] / feature_map.spread
        return np.append(weights, theta[-1] - weights @ feature_map.centre)

    def from_raw(self, raw: Array, feature_map: FeatureMap) -> Array:
        return np.append(raw[:-1] * feature_map.spread, raw[-1] + raw[:-1] @ feature_map.centre)

    def rescaled(self, theta: Array, old: FeatureMap, new: FeatureMap) -> Array:
        # Nothing is rounded: on timestamps the line is a small difference between large terms.
        after = self.from_raw(self.to_raw(theta, old), new)
        # But a bias of 0 should come back as 0, and not as 1e-13.
        cancelled = np.abs(theta) @ np.abs(old.shift) + np.abs(after) @ np.abs(new.shift)
        if abs(after[-1]) < ROUNDING * cancelled:
            after[-1] = 0.0
        return after

    def latex(self, inputs: str, terms: int, notation: Notation) -> str:
        if notation.theta:
            return (
                rf"z_i = \theta_0 + \theta_1 {inputs}"
                if terms == 1
                else rf"z_i = \theta_0 + \theta_{{1:{terms}}} \cdot {inputs}"
            )
        return f"z_i = w {inputs} + b" if terms == 1 else rf"z_i = w \cdot {inputs} + b"

    def equation(self, raw: Sequence[str], terms: Sequence[str]) -> str | None:
        if len(terms) > WRITTEN_TERMS:
            return None
        *weights, bias = raw
        first, *others = [f"{weight}·{as_factor(term)}" for weight, term in zip(weights, terms, strict=True)]
        signed = [f"− {part[1:]}" if part.startswith("−") else f"+ {part}" for part in [*others, bias]]
        return " ".join([first, *signed])

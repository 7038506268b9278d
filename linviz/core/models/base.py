"""What every model provides."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.base.limits import MAX_PARAMETERS
from linviz.core.base.notation import Notation
from linviz.core.base.registry import Member, Registry
from linviz.core.data.design import Design
from linviz.core.data.features import FeatureMap
from linviz.core.losses import Loss
from linviz.core.objectives.on_data import DataObjective, Reduction
from linviz.core.objectives.penalty_term import PenaltyTerm
from linviz.core.objectives.scoring import Scoring
from linviz.core.penalties import Penalty

MODELS: Registry["Model"] = Registry("model", "linviz.core.models")


class Parameter(NamedTuple):
    name: str
    penalized: bool = True
    # The position of the term that it multiplies, if there is one. That term's name then goes with it everywhere.
    term: int | None = None
    # Else a word for what it does, such as "bias".
    role: str = ""
    # With many classes, the position of the one whose score it serves.
    label: int | None = None


class Model(Member, Scoring):
    """A score for each row, from its terms and the parameters. A subclass gives `parameters` and `scores`."""

    family = MODELS
    # Whether the scores are linear in the parameters, and also in the terms.
    linear: ClassVar[bool] = False
    # Whether its objective has a `DiscreteSpace`. It then takes no powers, scaling, pins or choice of penalty.
    discrete: ClassVar[bool] = False
    # Whether it is made of layers, which have a diagram. It then wants terms of about unit size.
    layered: ClassVar[bool] = False
    most_parameters: ClassVar[int] = MAX_PARAMETERS
    # What λ is the price of, if not of the scene's penalty on the parameters.
    penalizes: ClassVar[str] = ""

    @abstractmethod
    def parameters(self, terms: int) -> Sequence[Parameter]:
        """In the order of every theta, for rows with so many terms."""

    def first_values(self, terms: int, rng: Random) -> Array:
        """Where parameters start that the scene's start leaves out."""
        return np.zeros(len(self.parameters(terms)))

    def for_targets(self, mean: float, deviation: float) -> "Model":
        """A `layered` model is asked for one that suits targets far from unit size."""
        return self

    def for_classes(self, classes: int) -> "Model | None":
        """The same with a score for each of so many classes. None takes a copy of it for each."""
        return None

    def usual_settings(self, loss: str) -> dict[str, Any]:
        """The loss and the optimizer, and perhaps the steps and the degree, that a scene gets unless they are given.

        `loss` is the one that the target suggests: "squared", "log" or "softmax".
        """
        return {"loss": loss, "optimizer": "gd"}

    def objection(self, loss: Loss, classifies: bool) -> str | None:
        """Why it cannot be fitted under this loss."""
        return None

    def objective(
        self, design: Design, loss: Loss, reduction: Reduction, penalty: Penalty, lam: float, covered: Sequence[bool]
    ) -> DataObjective:
        """J on the training rows, with the penalty on the `covered` parameters.

        A model that has faster surfaces or exact optima returns a subclass with them.
        """
        parameters = self.parameters(len(design.feature_map.terms))
        names = tuple(parameter.name for parameter in parameters)
        rows = design.train.rows
        factor = 1 / len(rows) if reduction == "mean" else 1.0
        term = PenaltyTerm.of(penalty, factor * lam, np.array(covered))
        return DataObjective(names, self, design, rows, loss, factor, term, self.linear)

    def for_many_classes(self, general: DataObjective) -> DataObjective:
        """J of a copy of it for each class. A model that has faster ways returns a subclass with them."""
        return general

    def to_raw(self, theta: Array, feature_map: FeatureMap) -> Array | None:
        """The parameters of the same model on unscaled terms; None if there are none."""
        return None if feature_map.scales else theta

    def from_raw(self, raw: Array, feature_map: FeatureMap) -> Array | None:
        """The inverse of `to_raw`."""
        return None if feature_map.scales else raw

    def rescaled(self, theta: Array, old: FeatureMap, new: FeatureMap) -> Array | None:
        """The same model under another scaling."""
        raw = self.to_raw(theta, old)
        return None if raw is None else self.from_raw(raw, new)

    def latex(self, inputs: str, terms: int, notation: Notation) -> str:
        """The score of row i, whose terms are written as `inputs`."""
        return f"z_i = f({inputs})"

    def equation(self, raw: Sequence[str], terms: Sequence[str]) -> str | None:
        """The score written out, from the raw parameters and the terms' names as text; None if that is too long."""
        return None

"""A model for many classes: one copy of a model for each, whose scores compete."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.notation import Notation
from linviz.core.data.design import Design
from linviz.core.data.features import FeatureMap
from linviz.core.losses import Loss
from linviz.core.models.base import Model, Parameter
from linviz.core.objectives.on_data import WRITTEN_OUT, DataObjective, Reduction
from linviz.core.penalties import Penalty


class PerClass(Model):
    """Its scores are (models, classes, rows). It is no choice of the user's, so it has no name."""

    single: Model
    classes: int

    def parameters(self, terms: int) -> list[Parameter]:
        def numbered(name: str, label: int) -> str:
            return re.sub(r"^(\D*)(\d*)", lambda parts: f"{parts[1]}{label + 1}{'_' * bool(parts[2])}{parts[2]}", name)

        own = self.single.parameters(terms)
        return [
            each._replace(name=numbered(each.name, label), label=label) for label in range(self.classes) for each in own
        ]

    def first_values(self, terms: int, rng: Random) -> Array:
        return np.concatenate([self.single.first_values(terms, rng) for _ in range(self.classes)])

    def copies(self, theta: Array) -> Array:
        """(classes, one copy's parameters)."""
        return theta.reshape(self.classes, -1)

    def scores(self, thetas: Array, terms: Array) -> Array:
        each = thetas.reshape(len(thetas) * self.classes, -1)
        return self.single.scores(each, terms).reshape(len(thetas), self.classes, len(terms))

    def jacobian(self, theta: Array, terms: Array) -> Array:
        """(classes · rows, parameters)."""
        copies = self.copies(theta)
        whole = np.zeros((self.classes, len(terms), *copies.shape))
        for label, own in enumerate(copies):
            whole[label, :, label] = self.single.jacobian(own, terms)
        return whole.reshape(-1, len(theta))

    def pull_back(self, theta: Array, terms: Array, slopes: Array) -> Array:
        pairs = zip(self.copies(theta), slopes, strict=True)
        return np.concatenate([self.single.pull_back(own, terms, pull) for own, pull in pairs])

    def objective(
        self, design: Design, loss: Loss, reduction: Reduction, penalty: Penalty, lam: float, covered: Sequence[bool]
    ) -> DataObjective:
        general = PerClassObjective.of(super().objective(design, loss, reduction, penalty, lam, covered))
        return self.single.for_many_classes(general)

    def _each(self, convert: Callable[[Array], Array | None], theta: Array) -> Array | None:
        converted = [found for own in self.copies(theta) if (found := convert(own)) is not None]
        return np.concatenate(converted) if converted else None

    def to_raw(self, theta: Array, feature_map: FeatureMap) -> Array | None:
        return self._each(lambda own: self.single.to_raw(own, feature_map), theta)

    def from_raw(self, raw: Array, feature_map: FeatureMap) -> Array | None:
        return self._each(lambda own: self.single.from_raw(own, feature_map), raw)

    def rescaled(self, theta: Array, old: FeatureMap, new: FeatureMap) -> Array | None:
        return self._each(lambda own: self.single.rescaled(own, old, new), theta)

    def latex(self, inputs: str, terms: int, notation: Notation) -> str:
        return rf"z_{{ik}} = w_k \cdot {inputs} + b_k" if self.single.linear else f"z_{{ik}} = f_k({inputs})"


class PerClassObjective(DataObjective):
    scoring: PerClass

    def __post_init__(self) -> None:
        self.linear_scores = self.scoring.single.linear
        super().__post_init__()
        self.cost = self.rows * self.scoring.classes

    def gradient_sums(self, theta: Array, batch: Indices | None) -> list[str] | None:
        rows = self.data if batch is None else self.data[batch]
        if len(rows) > WRITTEN_OUT:
            return None
        slopes = rows.weighted(self.loss.slope(self.scores(rows, theta), rows.targets))
        inputs = [self.scoring.single.jacobian(own, rows.terms).T for own in self.scoring.copies(theta)]
        pairs = [(pull, column) for pull, columns in zip(slopes, inputs, strict=True) for column in columns]
        return [self.written_sum(theta, index, *pair) for index, pair in enumerate(pairs)]

    def separates(self, theta: Array) -> bool:
        return bool((self.scores(self.data, theta).argmax(axis=0) == self.data.targets).all())

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from linviz.core.base.arrays import Array, Random
from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_HIDDEN_LAYERS, MAX_NETWORK_PARAMETERS, MAX_UNITS
from linviz.core.base.notation import Notation
from linviz.core.base.settings import Hint
from linviz.core.data.design import Design
from linviz.core.data.features import FeatureMap
from linviz.core.losses import Loss
from linviz.core.models.base import Model, Parameter
from linviz.core.models.network.layers import ActivationName, Layers, with_ones
from linviz.core.models.network.objective import NetworkObjective
from linviz.core.objectives.on_data import Reduction
from linviz.core.penalties import Penalty

_layers = lru_cache(maxsize=64)(Layers)


def _sizes(given: Any) -> str:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    sizes = [str(each) for each in given] if several else re.findall(r"[^\s,;x×-]+", str(given))
    if not (0 < len(sizes) <= MAX_HIDDEN_LAYERS and all(size in map(str, range(1, MAX_UNITS + 1)) for size in sizes)):
        limits = f"up to {MAX_HIDDEN_LAYERS} layers of 1 to {MAX_UNITS} units"
        raise InputError(f"Give each hidden layer's units, as in “4 2”: {limits}.")
    return " ".join(sizes)


class Network(Model):
    """A small neural network: layers of units that each bend a weighted sum, and a linear model on the last."""

    name, title, rank = "network", "Neural network", 3
    layered = True
    most_parameters = MAX_NETWORK_PARAMETERS

    hidden: Annotated[
        str, BeforeValidator(_sizes), Hint("Hidden", "Each hidden layer's units, as in 4 2.", others=("2", "8 8", "4"))
    ] = "6 4"
    activation: Annotated[ActivationName, Hint("Activation", "What bends each hidden unit's sum.")] = "tanh"

    @property
    def units(self) -> tuple[int, ...]:
        return tuple(map(int, self.hidden.split()))

    @property
    def outputs(self) -> int:
        return 1

    def layers(self, terms: int) -> Layers:
        return _layers((terms, *self.units, self.outputs), self.activation, *self.stretch)

    @property
    def stretch(self) -> tuple[float, float]:
        """What the last layer's sum is added to, and what it is multiplied by first."""
        return 0.0, 1.0

    def for_targets(self, mean: float, deviation: float) -> "Network":
        return StretchedNetwork(hidden=self.hidden, activation=self.activation, mean=mean, deviation=deviation)

    def for_classes(self, classes: int) -> "Network":
        return NetworkForClasses(hidden=self.hidden, activation=self.activation, classes=classes)

    def parameters(self, terms: int) -> list[Parameter]:
        found = []
        for layer, (units, columns) in enumerate(self.layers(terms).shapes, 1):
            for unit in range(1, units + 1):
                for source in range(1, columns):
                    found.append(Parameter(f"w{layer}_{unit}_{source}", term=source - 1 if layer == 1 else None))
                found.append(Parameter(f"b{layer}_{unit}", penalized=False, role="bias"))
        return found

    def first_values(self, terms: int, rng: Random) -> Array:
        """Glorot's uniform weights, or for ReLU He's; and no biases."""
        layers = self.layers(terms)
        theta = np.zeros(layers.size)
        for matrix in layers.matrices(theta):
            units, inputs = matrix[:, :-1].shape
            bound = np.sqrt(6 / (inputs if self.activation == "relu" else inputs + units))
            matrix[:, :-1] = rng.uniform(-bound, bound, (units, inputs))
        return theta

    def scores(self, thetas: Array, terms: Array) -> Array:
        layers = self.layers(terms.shape[1])
        scores = layers.forward(layers.matrices(thetas), with_ones(terms))[-1]
        return scores if self.outputs > 1 else scores[:, 0]

    def pull_back(self, theta: Array, terms: Array, slopes: Array) -> Array:
        layers = self.layers(terms.shape[1])
        matrices = layers.matrices(theta)
        signals = layers.forward(matrices, with_ones(terms))
        return layers.gradient(signals, layers.backward(matrices, signals, np.atleast_2d(slopes)))

    def jacobian(self, theta: Array, terms: Array) -> Array:
        """(outputs · rows, parameters)."""
        layers = self.layers(terms.shape[1])
        matrices = layers.matrices(theta)
        signals = layers.forward(matrices, with_ones(terms))
        blocks = []
        for output in np.eye(self.outputs):
            deltas = layers.backward(matrices, signals, np.outer(output, np.ones(len(terms))))
            products = [delta[:, None] * inputs for delta, inputs in zip(deltas, signals, strict=False)]
            blocks.append(np.vstack([each.reshape(-1, len(terms)) for each in products]).T)
        return np.vstack(blocks)

    def usual_settings(self, loss: str) -> dict[str, Any]:
        return {"loss": loss, "optimizer": "adam", "steps": 300, "degree": 1}

    def objection(self, loss: Loss, classifies: bool) -> str | None:
        if loss.shape == "step":
            return f"A network learns from the slope of its loss, and {loss.title} has none."
        return None

    def objective(
        self, design: Design, loss: Loss, reduction: Reduction, penalty: Penalty, lam: float, covered: Sequence[bool]
    ) -> NetworkObjective:
        return NetworkObjective.of(super().objective(design, loss, reduction, penalty, lam, covered))

    def to_raw(self, theta: Array, feature_map: FeatureMap) -> Array:
        raw = theta.copy()
        layers = self.layers(len(feature_map.terms))
        first, *_, last = layers.matrices(raw)
        last[:] = layers.stretched(last)
        first[:, :-1] /= feature_map.spread
        first[:, -1] -= (first[:, :-1] * feature_map.centre).sum(axis=1)
        return raw

    def from_raw(self, raw: Array, feature_map: FeatureMap) -> Array:
        theta = raw.copy()
        first, *_, last = self.layers(len(feature_map.terms)).matrices(theta)
        last[:, -1] -= self.stretch[0]
        last /= self.stretch[1]
        first[:, -1] += (first[:, :-1] * feature_map.centre).sum(axis=1)
        first[:, :-1] *= feature_map.spread
        return theta

    def rescaled(self, theta: Array, old: FeatureMap, new: FeatureMap) -> None:
        """Its weights stay, since they are scaled to suit the activation and not the data."""

    def latex(self, inputs: str, terms: int, notation: Notation) -> str:
        bend = {"tanh": r"\tanh", "relu": r"\mathrm{ReLU}", "sigmoid": r"\sigma", "linear": ""}[self.activation]
        depth = len(self.units)
        hidden = rf"a_l = {bend}(W_l a_{{l-1}} + b_l), \; a_0 = {inputs}"
        last = f"W_{depth + 1} a_{depth} + b_{depth + 1}"
        last = last if self.stretch == (0, 1) else rf"\bar{{y}} + s_y ({last})"
        return rf"z_i = {last}, \; {hidden}"


class NetworkForClasses(Network):
    """Its scores are (models, classes, rows). It is no choice of the user's, so it has no name."""

    classes: int

    @property
    def outputs(self) -> int:
        return self.classes


class StretchedNetwork(Network):
    """For a target far from unit size. No step that suits the hidden layers would carry the last one so far."""

    mean: float
    deviation: float

    @property
    def stretch(self) -> tuple[float, float]:
        return self.mean, self.deviation

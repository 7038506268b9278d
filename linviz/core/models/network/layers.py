"""The arithmetic of fully connected layers, forwards and backwards."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array

ActivationName = Literal["tanh", "relu", "sigmoid", "linear"]


class Activation(NamedTuple):
    # Changes sums into outputs, in place.
    apply: Callable[[Array], object]
    # Its derivative, from its output; and the same as one would write it, with {0} for that.
    slope: Callable[[Array], Array]
    written_slope: str
    # How it is written, and the outputs that a picture of a unit has at the two ends of its colours, if it has bounds.
    symbol: str
    bounds: tuple[float, float] | None = None


def _sigmoid(sums: Array) -> None:
    # By way of tanh, which cannot overflow.
    sums *= 0.5
    np.tanh(sums, out=sums)
    sums += 1
    sums *= 0.5


ACTIVATIONS: dict[ActivationName, Activation] = {
    "tanh": Activation(lambda sums: np.tanh(sums, out=sums), lambda a: 1 - a * a, "(1 − {0}²)", "tanh", (-1, 1)),
    "relu": Activation(lambda sums: np.maximum(sums, 0, out=sums), np.sign, "sign({0})", "ReLU"),
    "sigmoid": Activation(_sigmoid, lambda a: a * (1 - a), "{0} × (1 − {0})", "σ", (0, 1)),
    "linear": Activation(lambda sums: None, np.ones_like, "1", ""),
}


class Layers:
    """A theta holds one layer after the other, and in a layer each unit's weights and then its bias.

    So a layer is a matrix of (units, inputs + 1), and its inputs are (inputs + 1, rows) with ones in the last line.
    """

    def __init__(self, sizes: Sequence[int], activation: ActivationName, level: float, unit: float) -> None:
        """`sizes` has the inputs, each hidden layer's units, and the outputs. A score is level + unit × its sum."""
        self.level = level
        self.unit = unit
        self.is_stretched = (level, unit) != (0, 1)
        self.sizes = tuple(sizes)
        self.activation = ACTIVATIONS[activation]
        self.shapes = [(units, inputs + 1) for inputs, units in pairwise(sizes)]
        edges = [0, *accumulate(units * columns for units, columns in self.shapes)]
        self.size = edges[-1]
        self._parts = [(slice(*ends), shape) for ends, shape in zip(pairwise(edges), self.shapes, strict=True)]

    def matrices(self, thetas: Array) -> list[Array]:
        """Views, for one theta or for (models, parameters)."""
        if thetas.ndim == 1:
            return [thetas[part].reshape(shape) for part, shape in self._parts]
        return [thetas[:, part].reshape(len(thetas), *shape) for part, shape in self._parts]

    def forward(self, matrices: Sequence[Array], inputs: Array) -> list[Array]:
        """Each layer's inputs, and last the scores: (outputs, rows), or that for each model."""
        signals = [inputs]
        for matrix in matrices[:-1]:
            outputs = np.empty((*matrix.shape[:-2], matrix.shape[-2] + 1, inputs.shape[-1]))
            outputs[..., -1, :] = 1
            self.activation.apply(np.matmul(matrix, signals[-1], out=outputs[..., :-1, :]))
            signals.append(outputs)
        return [*signals, self.stretched(matrices[-1]) @ signals[-1]]

    def stretched(self, last: Array) -> Array:
        """The last layer in the target's units."""
        if self.is_stretched:
            last = last * self.unit
            last[..., -1] += self.level
        return last

    def backward(self, matrices: Sequence[Array], signals: Sequence[Array], slopes: Array) -> list[Array]:
        """For one theta, each layer's δ: the derivative by each unit's sum, from `slopes`, that by the scores."""
        deltas = [slopes * self.unit if self.is_stretched else slopes]
        for layer in range(len(matrices) - 1, 0, -1):
            pulled = matrices[layer].T @ deltas[-1]
            pulled *= self.activation.slope(signals[layer])
            deltas.append(pulled[:-1])
        return deltas[::-1]

    def gradient(self, signals: Sequence[Array], deltas: Sequence[Array]) -> Array:
        """Summed over the rows."""
        return np.concatenate([delta @ inputs.T for delta, inputs in zip(deltas, signals, strict=False)], axis=None)


def with_ones(terms: Array) -> Array:
    """From (rows, terms) to a first layer's inputs."""
    inputs = np.ones((terms.shape[1] + 1, len(terms)))
    inputs[:-1] = terms.T
    return inputs

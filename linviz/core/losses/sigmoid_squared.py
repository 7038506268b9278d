import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Half, Loss, halved, log_odds, sigmoid


class SigmoidSquared(Loss):
    """(σ(z) − y)², for 0/1 classes or numbers in [0, 1]. Not convex."""

    name, title, rank = "sigmoid-squared", "Sigmoid, squared error", 103
    targets = "fractions"
    convex = False
    squashed = True

    half: Half = False

    def value(self, z: Array, y: Array) -> Array:
        return self._factor * _residual(sigmoid(z), y) ** 2

    def slope(self, z: Array, y: Array) -> Array:
        p = sigmoid(z)
        return 2 * self._factor * _residual(p, y) * p * (1 - p)

    def curvature(self, z: Array, y: Array) -> Array:
        p = sigmoid(z)
        return 2 * self._factor * p * (1 - p) * (p * (1 - p) + _residual(p, y) * (1 - 2 * p))

    def steepest(self) -> float:
        # The curvature is largest where σ(z) is 0.386 from a target of 0 or 1.
        return 0.1541 * self._factor

    def best_score(self, means: Array) -> Array:
        return log_odds(means)

    def latex(self) -> str:
        return halved(r"(\sigma(z_i) - y_i)^2", self.half)

    @property
    def _factor(self) -> float:
        return 0.5 if self.half else 1.0


def _residual(p: Array, y: Array) -> Array:
    # The negative class arrives as −1 and counts as 0.
    return p - np.maximum(y, 0)

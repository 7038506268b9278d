import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Loss


class PerceptronLoss(Loss):
    """max(0, −tz) with t = ±1: how far each mistake lies on the wrong side."""

    name, title, rank = "perceptron", "Perceptron loss", 105
    targets = "classes"
    shape = "linear"

    def value(self, z: Array, y: Array) -> Array:
        return np.maximum(z * -y, 0)

    def slope(self, z: Array, y: Array) -> Array:
        # A row on the boundary pulls too, or descent would never leave zero.
        return np.asarray(0.0 - y * (y * z <= 0))

    def knots(self, y: Array) -> list[Array]:
        return [np.zeros_like(y)]

    def latex(self) -> str:
        return r"\max(0, -t_i z_i)"

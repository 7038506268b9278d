import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Half, Loss, halved


class Squared(Loss):
    """(z − y)²: ordinary least-squares regression."""

    name, title, rank = "squared", "Squared error", 1
    shape = "quadratic"

    half: Half = False

    def value(self, z: Array, y: Array) -> Array:
        square = (z - y) ** 2
        return square / 2 if self.half else square

    def slope(self, z: Array, y: Array) -> Array:
        return z - y if self.half else 2 * (z - y)

    def curvature(self, z: Array, y: Array) -> Array:
        return np.full_like(z, 1.0 if self.half else 2.0)

    def steepest(self) -> float:
        return 1.0 if self.half else 2.0

    def latex(self) -> str:
        return halved("(z_i - y_i)^2", self.half)

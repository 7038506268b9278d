import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Loss, deviation


class Absolute(Loss):
    """|z − y|: regression that outliers barely move."""

    name, title, rank = "absolute", "Absolute error", 2
    shape = "linear"

    def value(self, z: Array, y: Array) -> Array:
        return np.abs(z - y)

    def slope(self, z: Array, y: Array) -> Array:
        return np.sign(z - y)

    def stiffness(self, y: Array) -> float:
        return 3 / deviation(y)

    def latex(self) -> str:
        return r"|z_i - y_i|"

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Loss, majority


class Hinge(Loss):
    """max(0, 1 − tz) with t = ±1: the support vector machine's loss."""

    name, title, rank = "hinge", "Hinge", 104
    targets = "classes"
    shape = "linear"

    def value(self, z: Array, y: Array) -> Array:
        return np.maximum(1 - y * z, 0)

    def slope(self, z: Array, y: Array) -> Array:
        return np.asarray(0.0 - y * (y * z < 1))

    def best_score(self, means: Array) -> Array:
        return majority(means)

    def latex(self) -> str:
        return r"\max(0, 1 - t_i z_i)"

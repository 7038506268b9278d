import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Loss, majority


class ZeroOne(Loss):
    """1 for each wrong class, where z ≥ 0 predicts the positive one."""

    name, title, rank = "zero-one", "0-1 loss", 106
    targets = "classes"
    shape = "step"
    convex = False

    def value(self, z: Array, y: Array) -> Array:
        return np.not_equal(z >= 0, y > 0).astype(float)

    def slope(self, z: Array, y: Array) -> Array:
        return np.zeros_like(z)

    def knots(self, y: Array) -> list[Array]:
        return [np.zeros_like(y)]

    def best_score(self, means: Array) -> Array:
        return majority(means)

    def latex(self) -> str:
        return r"[\mathrm{sign}(z_i) \neq t_i]"

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Loss


class Softmax(Loss):
    """−log softmax(z) of the true class: logistic regression for up to ten classes, each with a score of its own."""

    name, title, rank = "softmax", "Softmax, all classes", 107
    targets = "many"

    def value(self, z: Array, y: Array) -> Array:
        below_the_top = z - z.max(axis=-2, keepdims=True)
        own = below_the_top[..., y.astype(int), np.arange(len(y))]
        return np.asarray(np.log(_exponentials(below_the_top).sum(axis=-2)) - own)

    def slope(self, z: Array, y: Array) -> Array:
        return self.predict(z) - (y == np.arange(z.shape[-2])[:, None])  # type: ignore[no-any-return]

    def predict(self, z: Array) -> Array:
        odds = _exponentials(z - z.max(axis=-2, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-2, keepdims=True))

    def stiffness(self, y: Array) -> float:
        return 0.5

    def steepest(self) -> float:
        return 0.5

    def latex(self) -> str:
        return r"\left(-\log \mathrm{softmax}(z_i)_{y_i}\right)"


def _exponentials(values: Array) -> Array:
    # The floor keeps exp off its slow path for denormal results.
    return np.exp(np.maximum(values, -700.0))

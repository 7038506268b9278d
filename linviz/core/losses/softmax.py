import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.limits import MAX_CLASSES
from linviz.core.losses.base import Loss

_LABELS = np.arange(float(MAX_CLASSES))[:, None]


class Softmax(Loss):
    """−log softmax(z) of the true class: logistic regression for up to ten classes, each with a score of its own."""

    name, title, rank = "softmax", "Softmax, all classes", 107
    targets = "many"

    def value(self, z: Array, y: Array) -> Array:
        below_the_top = _below_the_top(z)
        own = below_the_top.reshape(*z.shape[:-2], -1).take(y.astype(int) * len(y) + np.arange(len(y)), axis=-1)
        return np.asarray(np.log(np.add.reduce(_exponentials(below_the_top), -2)) - own)

    def slope(self, z: Array, y: Array) -> Array:
        slopes = self.predict(z)
        slopes -= y == _LABELS[: z.shape[-2]]
        return slopes

    def predict(self, z: Array) -> Array:
        odds = _exponentials(_below_the_top(z))
        odds /= np.add.reduce(odds, -2, keepdims=True)
        return odds

    def stiffness(self, y: Array) -> float:
        return 0.5

    def steepest(self) -> float:
        return 0.5

    def latex(self) -> str:
        return r"\left(-\log \mathrm{softmax}(z_i)_{y_i}\right)"


def _below_the_top(z: Array) -> Array:
    return np.asarray(z - np.maximum.reduce(z, -2, keepdims=True))


def _exponentials(values: Array) -> Array:
    # The floor keeps exp off its slow path for denormal results.
    floored = np.maximum(values, -700.0)
    return np.exp(floored, out=floored)

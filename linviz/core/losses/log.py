import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses.base import Loss, log_odds, sigmoid


class Log(Loss):
    """log(1 + e^(−tz)) with t = ±1: logistic regression's cross-entropy."""

    name, title, rank = "log", "Log loss", 101
    targets = "classes"
    squashed = True
    curve_names = ("−log(1 − p)", "−log p")

    def value(self, z: Array, y: Array) -> Array:
        # Several times faster than np.logaddexp. The cap keeps exp off its slow path for denormal results.
        against = z * -y
        return np.maximum(np.log1p(np.exp(np.clip(against, -700.0, 700.0))), against)

    def slope(self, z: Array, y: Array) -> Array:
        return np.asarray(y / (-1 - np.exp(np.minimum(y * z, 700.0))))

    def curvature(self, z: Array, y: Array) -> Array:
        p = sigmoid(-np.abs(z))
        return p * (1 - p)

    def stiffness(self, y: Array) -> float:
        return 0.25

    def steepest(self) -> float:
        return 0.25

    def best_score(self, means: Array) -> Array:
        return log_odds(means)

    def latex(self) -> str:
        return r"\log(1 + e^{-t_i z_i})"

    def latex_for_0_and_1(self) -> str:
        return r"\left(-y_i \log p_i - (1 - y_i) \log(1 - p_i)\right)"

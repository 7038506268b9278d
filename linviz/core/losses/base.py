"""What every loss provides."""

import math
from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.registry import Member, Registry
from linviz.core.base.settings import Hint

LOSSES: Registry["Loss"] = Registry("loss", "linviz.core.losses", ("Regression", "Classification"))

Half = Annotated[bool, Hint("Halve (½)", "Halve the loss, so that its derivative has no factor 2.", advanced=True)]


class Loss(Member):
    """ℓ(z, y) of a score z and a target y, which is ±1 for classes.

    Methods work elementwise: z is (rows,) or (models, rows), and y is (rows,).
    """

    family = LOSSES
    # "fractions" takes classes, or numbers in [0, 1]. Under "many" y is 0, 1, 2, … and z has a row for each class.
    targets: ClassVar[Literal["numbers", "classes", "fractions", "many"]] = "numbers"
    # "quadratic" is a multiple of (z − y)². Between its `knots` a "step" is level, a "linear" loss is straight and
    # joined, and a "spline" is quadratic with a continuous slope. "smooth" is anything else with a continuous slope.
    shape: ClassVar[Literal["quadratic", "step", "linear", "spline", "smooth"]] = "smooth"
    convex: ClassVar[bool] = True
    # Whether the model predicts σ(z) rather than z.
    squashed: ClassVar[bool] = False
    # If so, how its curves over p = σ(z) are written, for the classes 0 and 1.
    curve_names: ClassVar[tuple[str, str]] = ("", "")

    @abstractmethod
    def value(self, z: Array, y: Array) -> Array: ...

    @abstractmethod
    def slope(self, z: Array, y: Array) -> Array:
        """∂ℓ/∂z; at a kink, one subgradient."""

    def curvature(self, z: Array, y: Array) -> Array:
        """∂²ℓ/∂z². This default takes differences of the slope."""
        if self.shape in ("linear", "step"):
            return np.zeros_like(z)
        nudge = 1e-5 * (1 + np.abs(z))
        return np.asarray((self.slope(z + nudge, y) - self.slope(z - nudge, y)) / (2 * nudge))

    def knots(self, y: Array) -> list[Array]:
        """The scores at which the pieces meet, from the lowest up. A "linear" loss has one."""
        return [y]

    def stiffness(self, y: Array) -> float:
        """The curvature that a step size must allow for: the largest there is, or a stand-in where there are kinks."""
        around = y[:100] + np.linspace(-4, 4, 33)[:, None]
        return float(np.abs(self.curvature(around, y[:100])).max()) or 1.0

    def steepest(self) -> float | None:
        """A bound on |∂²ℓ/∂z²| over all scores and targets, if one is known."""
        return None

    def best_score(self, means: Array) -> Array | None:
        """The one score with the lowest Σℓ over rows whose targets have this mean; None if the mean does not say."""
        return means if self.shape == "quadratic" else None

    def predict(self, z: Array) -> Array:
        return sigmoid(z) if self.squashed else z

    def latex(self) -> str:
        """The loss of row i."""
        return r"\ell(z_i, y_i)"

    def latex_for_0_and_1(self) -> str | None:
        """The same in terms of y and p = σ(z), if courses that number the classes 0 and 1 write it in another way."""
        return None


def majority(means: Array) -> Array:
    """A tie goes to the positive class, as a score of 0 does."""
    return np.where(means >= 0, 1.0, -1.0)


def log_odds(means: Array) -> Array:
    """Of the positive class. Rows that all agree get ±20, where σ is 0 or 1 to eight digits."""
    return np.asarray(np.clip(2 * np.arctanh(np.clip(means, -1 + 1e-12, 1 - 1e-12)), -20, 20))


def halved(latex: str, half: bool) -> str:
    return r"\tfrac{1}{2}" + latex if half else latex


def sigmoid(z: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(-z, 700.0))))


def logit(p: float) -> float:
    """The score at which σ is p; NaN unless 0 < p < 1."""
    return math.log(p / (1 - p)) if 0 < p < 1 else math.nan


def deviation(y: Array) -> float:
    """The mean absolute deviation, or 1 for a constant."""
    return float(np.abs(y - y.mean()).mean()) or 1.0

from typing import Annotated

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array
from linviz.core.base.settings import Hint
from linviz.core.losses.base import Loss, deviation


class Huber(Loss):
    """½r² up to |r| = δ, then δ(|r| − ½δ), with r = z − y."""

    name, title, rank = "huber", "Huber", 3
    shape = "spline"

    delta: Annotated[float, Field(gt=0), Hint("δ", "The residual at which squared turns linear.", (0.01, 1000))] = 1.0

    def value(self, z: Array, y: Array) -> Array:
        slope = self.slope(z, y)
        return slope * (z - y - slope / 2)

    def slope(self, z: Array, y: Array) -> Array:
        return np.clip(z - y, -self.delta, self.delta)

    def curvature(self, z: Array, y: Array) -> Array:
        return (np.abs(z - y) <= self.delta).astype(float)

    def knots(self, y: Array) -> list[Array]:
        return [y - self.delta, y + self.delta]

    def stiffness(self, y: Array) -> float:
        # With δ far below the residuals, this is the absolute loss times δ.
        return min(1.0, 3 * self.delta / deviation(y))

    def steepest(self) -> float:
        return 1.0

    def latex(self) -> str:
        return r"H_\delta(z_i - y_i)"

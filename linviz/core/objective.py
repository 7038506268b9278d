"""The function J that optimizers minimize and model space shows."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from linviz.core.arrays import Array, Indices
from linviz.core.work import Subwork

# Row evaluations between two yields: a few milliseconds.
EFFORT = 500_000


class Parabola(NamedTuple):
    """J near a point, to second order, as a function of v in `point + axes @ v`."""

    axes: Array
    gradient: Array
    hessian: Array


class Objective(ABC):
    """J(theta) = a smooth part + Σ l1·|theta|."""

    names: tuple[str, ...]
    l1: Array
    # Training rows; 0 for a formula.
    rows: int
    # Rows that one evaluation reads.
    cost: int
    convex: bool
    # Whether the smooth part is exactly quadratic.
    quadratic: bool
    # Whether it has second derivatives worth using.
    curved: bool
    # Whether its data term is made of plateaus.
    flat: bool
    # Whether any of `l1` is above zero.
    sparse: bool

    @abstractmethod
    def values(self, thetas: Array) -> Array:
        """(models, parameters) to (models,)."""

    @abstractmethod
    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        """The gradient without the L1 part; with `batch`, its unbiased estimate from those rows."""

    @abstractmethod
    def hessian(self, theta: Array) -> Array: ...

    @abstractmethod
    def fix(self, free: Indices, theta: Array) -> Self:
        """J as a function of the `free` parameters, with the others held at their values in `theta`."""

    @abstractmethod
    def stiffness(self, theta: Array, batch: int | None = None) -> float:
        """The curvature L to allow for when descending from `theta`: a step size below 2/L is stable."""

    @abstractmethod
    def reach(self, theta: Array) -> float:
        """A distance from `theta` over which J changes by about its own size."""

    def value(self, theta: Array) -> float:
        return float(self.values(theta[None])[0])

    def parabola(self, theta: Array) -> Parabola:
        """The smooth part's derivatives, along axes on which they lose the fewest digits."""
        return Parabola(np.eye(len(theta)), self.smooth_gradient(theta), self.hessian(theta))

    def ruler(self) -> Array:
        """A matrix R such that a change δ of the parameters matters to J about as much as `|R @ δ|` is long."""
        return np.eye(len(self.names))

    def gradient_sums(self, theta: Array, batch: Indices | None) -> list[str] | None:
        """For each parameter, the sum that gives `smooth_gradient`, if it is short enough to write out."""
        return None

    def ridge_gradient(self, theta: Array) -> Array:
        """The L2 penalty's part of the gradient."""
        return np.zeros_like(theta)

    def gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        """∇J. Where an L1-penalized weight is zero, the shortest subgradient."""
        smooth = self.smooth_gradient(theta, batch)
        return np.where(theta == 0, shrink(smooth, self.l1), smooth + self.l1 * np.sign(theta))

    def values_in_turns(self, thetas: Array) -> Subwork[Array]:
        """`values`, giving way every few milliseconds."""
        values, turn = np.empty(len(thetas)), max(1, EFFORT // self.cost)
        for at in range(0, len(thetas), turn):
            values[at : at + turn] = self.values(thetas[at : at + turn])
            yield
        return values


def shrink(values: Array, amount: Array | float) -> Array:
    """Move towards zero by `amount`, stopping at zero: the proximal step of the L1 norm."""
    return values - np.clip(values, -amount, amount)

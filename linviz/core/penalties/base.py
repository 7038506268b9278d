"""What every penalty provides."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.differences import derivatives, second_derivatives
from linviz.core.base.registry import Member, Registry

PENALTIES: Registry["Penalty"] = Registry("penalty", "linviz.core.penalties")


class Penalty(Member):
    """R(w): any differentiable function of the penalized parameters. A subclass gives `value`."""

    family = PENALTIES
    convex: ClassVar[bool] = True

    @abstractmethod
    def value(self, w: Array) -> Array | float:
        """R of the weights along the last axis. One that can take only a single model works too, but slowly."""

    def values(self, w: Array) -> Array:
        """`value` for any number of models."""
        if w.ndim > 1 and self._takes_many(w.shape[-1]):
            return np.asarray(self.value(w), dtype=float)
        return np.apply_along_axis(lambda one: float(self.value(one)), -1, w)

    def _takes_many(self, weights: int) -> bool:
        trial = np.linspace(0.5, 1.5, 3 * weights).reshape(3, weights)
        try:
            together = np.asarray(self.value(trial))
        except (ValueError, TypeError, IndexError):
            return False
        return together.shape == (3,) and np.allclose(together, [float(self.value(one)) for one in trial])

    def gradient(self, w: Array) -> Array:
        """This default takes differences."""
        return derivatives(self.values, w)

    def hessian(self, w: Array) -> Array:
        return second_derivatives(self.gradient, w)

    def mix(self) -> tuple[float, float] | None:
        """The shares (a, b), if R is a·Σ|w| + b·½Σw². Only those have exact zeros, exact optima and fast surfaces."""
        return None

    def latex(self, summed: Callable[[str], str]) -> str:
        """R, as a factor after λ. `summed("#^2")` gives that term's sum over the penalized parameters."""
        return "R(w)"


class Mixture(Penalty):
    """A penalty made of L1 and L2."""

    @abstractmethod
    def mix(self) -> tuple[float, float]: ...

    def value(self, w: Array) -> Array:
        l1, l2 = self.mix()
        return np.asarray(l1 * np.abs(w).sum(axis=-1) + l2 / 2 * (w**2).sum(axis=-1))

    def latex(self, summed: Callable[[str], str]) -> str:
        l1, l2 = self.mix()
        parts = [_coefficient(share) + summed(term) for share, term in ((l1, "|#|"), (l2 / 2, "#^2")) if share]
        return parts[0] if len(parts) == 1 else rf"\left({' + '.join(parts)}\right)"


def _coefficient(share: float) -> str:
    if share == 1:
        return ""
    return r"\tfrac{1}{2}" if share == 0.5 else f"{share:.6f}".rstrip("0")

"""A penalty as it enters J: with its strength, and on the parameters that it applies to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array, Indices, Mask
from linviz.core.penalties import Penalty


@dataclass(frozen=True, eq=False)
class PenaltyTerm:
    """Σ l1·|theta| + ½ Σ l2·theta² + constant; or, for any other penalty, strength·R(theta[applies])."""

    l1: Array
    l2: Array
    # The penalty on parameters that have been fixed.
    constant: float = 0.0
    other: Penalty | None = None
    strength: float = 0.0
    applies: Mask | None = None

    @classmethod
    def of(cls, penalty: Penalty, strength: float, applies: Mask) -> "PenaltyTerm":
        mix = penalty.mix()
        if mix is not None:
            return cls(np.where(applies, mix[0] * strength, 0.0), np.where(applies, mix[1] * strength, 0.0))
        nothing = np.zeros(len(applies))
        if not (strength and applies.any()):
            return cls(nothing, nothing)
        return cls(nothing, nothing, other=penalty, strength=strength, applies=applies)

    @classmethod
    def none(cls, parameters: int) -> "PenaltyTerm":
        return cls(np.zeros(parameters), np.zeros(parameters))

    @cached_property
    def acts(self) -> bool:
        return bool(self.other is not None or self.l1.any() or self.l2.any())

    @property
    def convex(self) -> bool:
        return self.other is None or self.other.convex

    def values(self, thetas: Array) -> Array:
        """For parameters along the last axis."""
        if self.other is not None:
            return self.strength * self.other.values(thetas[..., self.applies])
        if not self.acts:
            return np.full(thetas.shape[:-1], self.constant)
        return np.abs(thetas) @ self.l1 + thetas**2 @ self.l2 / 2 + self.constant

    def gradient(self, theta: Array) -> Array:
        """Without the L1 part."""
        gradient = self.l2 * theta
        if self.other is not None:
            gradient[self.applies] = self.strength * self.other.gradient(theta[self.applies])
        return gradient

    def hessian(self, theta: Array) -> Array:
        hessian = np.diag(self.l2)
        if self.other is not None and self.applies is not None:
            hessian[np.ix_(self.applies, self.applies)] = self.strength * self.other.hessian(theta[self.applies])
        return hessian

    def fix(self, free: Indices, theta: Array) -> "PenaltyTerm":
        """Over the `free` parameters. Only L1 and L2 are sums over parameters, and can be split so."""
        assert self.other is None
        held = theta.copy()
        held[free] = 0
        return PenaltyTerm(self.l1[free], self.l2[free], float(self.values(held)))

    def grid(self, origin: Array, basis: Array, x: Array, y: Array) -> Array:
        """At every `origin + basis @ (x[column], y[row])`."""
        if self.other is not None:
            return np.array([self.values(origin + np.outer(x, basis[:, 0]) + up * basis[:, 1]) for up in y])
        total = np.full((len(y), len(x)), self.constant)
        for (across, up), at, l1, l2 in zip(basis, origin, self.l1, self.l2, strict=True):
            # A weight that stays the same along an axis needs no row or column of its own.
            weights = at + (across * x if across else 0.0) + (up * y[:, None] if up else 0.0)
            if l1:
                total += l1 * np.abs(weights)
            if l2:
                total += l2 / 2 * weights**2
        return total

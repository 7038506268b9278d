"""A typed formula as the objective, in place of data."""

import copy
from functools import lru_cache
from typing import Any, Self

import numpy as np

from linviz.core.arrays import Array, Indices, Random
from linviz.core.expression import Expression
from linviz.core.objective import Objective

# The half-width of the region around the origin in which a formula is assumed to be interesting.
EXTENT = 3.0


class FormulaObjective(Objective):
    rows = 0
    cost = 20
    flat = sparse = False
    curved = True

    def __init__(self, text: str) -> None:
        expression = Expression(text)
        self.names = expression.variables
        slopes = [expression.derivative(expression.root, name) for name in self.names]
        bends = [expression.derivative(slope, name) for slope in slopes for name in self.names]
        self._value, self._slopes, self._bends = map(expression.evaluator, ([expression.root], slopes, bends))
        self._held = np.zeros(len(self.names))
        self._free = np.arange(len(self.names))
        self.l1 = np.zeros(len(self.names))
        hessian = self.hessian(self._held)
        constant = all(map(expression.is_constant, bends)) and bool(np.isfinite(hessian).all())
        # Only a bowl counts as quadratic: a saddle or a plane has no minimum to solve for.
        self.convex = self.quadratic = constant and not expression.has_corners and np.linalg.eigvalsh(hessian)[0] > 0

    def _variables(self, theta: Array) -> list[Array]:
        variables: list[Any] = list(self._held)
        for index, values in zip(self._free, theta.T, strict=True):
            variables[index] = values
        return variables

    def values(self, thetas: Array) -> Array:
        return np.full(len(thetas), self._value(self._variables(thetas))[0], dtype=float)

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        return np.array(self._slopes(self._variables(theta)))[self._free]

    def hessian(self, theta: Array) -> Array:
        whole = np.reshape(self._bends(self._variables(theta)), (len(self._held), -1))
        return whole[np.ix_(self._free, self._free)]

    def fix(self, free: Indices, theta: Array) -> Self:
        fixed = copy.copy(self)
        fixed._held, fixed._free = np.array(self._variables(theta)), self._free[free]
        fixed.names, fixed.l1 = tuple(self.names[index] for index in free), self.l1[free]
        return fixed

    def stiffness(self, theta: Array, batch: int | None = None) -> float:
        if self.quadratic:
            return float(np.linalg.eigvalsh(self.hessian(theta))[-1])
        # Descent only visits points below its start, so only their curvature counts.
        around = theta + self.reach(theta) * Random(0).uniform(-1, 1, (60, len(theta)))
        below = np.vstack([theta, around[self.values(around) <= self.value(theta)]])
        bends = np.array([np.linalg.norm(self.hessian(point)) for point in below])
        bends = bends[np.isfinite(bends)]
        return (float(bends.max()) if len(bends) else 0.0) or 10.0

    def reach(self, theta: Array) -> float:
        return max(EXTENT, float(np.abs(theta).max()))


@lru_cache(maxsize=16)
def formula_objective(text: str) -> FormulaObjective:
    return FormulaObjective(text)

"""A linear objective on a plane that is not spanned by two of its parameters."""

from dataclasses import dataclass, field

import numpy as np

from linviz.core.arrays import Array
from linviz.core.linear import LinearObjective
from linviz.core.rows import Rows
from linviz.core.slices import Slice


@dataclass(eq=False)
class Oblique(LinearObjective):
    """Its scores are still linear in the two coordinates. Its penalty is no sum over them, so only values hold."""

    whole: LinearObjective = field(kw_only=True)
    plane: Slice = field(kw_only=True)

    @classmethod
    def of(cls, whole: LinearObjective, plane: Slice) -> "Oblique":
        matrix = (plane.basis.T @ whole.data.matrix.T).T
        rows = Rows(matrix, whole.data.targets, whole.data.scores(plane.origin))
        nothing = np.zeros(2)
        names = ("across", "up")
        return cls(names, rows, rows, whole.loss, whole.factor, nothing, nothing, nothing, whole=whole, plane=plane)

    def penalties(self, thetas: Array) -> Array:
        if not self.whole.penalized:
            return super().penalties(thetas)
        return self.whole.penalties(self.plane.origin + thetas @ self.plane.basis.T)


def penalties_on(objective: LinearObjective, plane: Slice, x: Array, y: Array) -> Array:
    """The penalty on a grid over any plane."""
    total = np.full((len(y), len(x)), objective.constant)
    for (across, up), at, l1, l2 in zip(plane.basis, plane.origin, objective.l1, objective.l2, strict=True):
        # A weight that stays the same along an axis needs no row or column of its own.
        weights = at + (across * x if across else 0.0) + (up * y[:, None] if up else 0.0)
        if l1:
            total += l1 * np.abs(weights)
        if l2:
            total += l2 / 2 * weights**2
    return total

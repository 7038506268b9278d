"""An objective without data: a typed formula, or a class of the user's own."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, cast

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.base.expression import Expression
from linviz.core.base.limits import MAX_PARAMETERS
from linviz.core.base.text import listing, no_such
from linviz.core.objectives.base import OWN_OBJECTIVES, Objective

# In a scene's formula, this and a name stand for a class of the user's own. No typed formula starts with it.
OWN = "@"


class FormulaObjective(Objective):
    cost = 20

    def __init__(self, text: str) -> None:
        expression = Expression(text)
        self.names = expression.variables
        if not 1 <= len(self.names) <= 2:
            raise InputError(f"A formula needs one or two variables; this one has {listing(self.names) or 'none'}.")
        slopes = [expression.derivative(expression.root, name) for name in self.names]
        bends = [expression.derivative(slope, name) for slope in slopes for name in self.names]
        self._value = expression.evaluator([expression.root])
        self._slopes = expression.evaluator(slopes)
        self._bends = expression.evaluator(bends)
        hessian = self.hessian(np.zeros(len(self.names)))
        constant = all(map(expression.is_constant, bends)) and bool(np.isfinite(hessian).all())
        # Only a bowl counts as quadratic: a saddle or a plane has no minimum to solve for.
        self.quadratic = constant and not expression.has_corners and bool(np.linalg.eigvalsh(hessian)[0] > 0)
        self.convex = self.quadratic

    def values(self, thetas: Array) -> Array:
        return np.full(len(thetas), self._value(list(thetas.T))[0], dtype=float)

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        return np.array(self._slopes(list(theta)))

    def hessian(self, theta: Array) -> Array:
        return np.reshape(self._bends(list(theta)), (len(theta), -1))


def formula_objective(text: str) -> Objective:
    if not text.startswith(OWN):
        return _typed(text)
    name = text.removeprefix(OWN)
    if name not in OWN_OBJECTIVES:
        raise InputError(no_such("objective", name, OWN_OBJECTIVES))
    return _own(cast(Hashable, OWN_OBJECTIVES[name]))


def is_objective(given: object) -> bool:
    return isinstance(given, Objective) or (isinstance(given, type) and issubclass(given, Objective))


def formula_for(given: Objective | type[Objective]) -> str:
    """What stands for a class of the user's own in a scene."""
    name = getattr(given, "name", None)
    if name is None:
        raise InputError("An objective of your own needs a `name`.")
    if isinstance(given, Objective) and vars(given):
        raise InputError("Give the objective's class. A scene can keep its name, but not the state of an instance.")
    return f"{OWN}{name}"


@lru_cache(maxsize=16)
def _typed(text: str) -> Objective:
    return FormulaObjective(text)


@lru_cache(maxsize=16)
def _own(kind: Any) -> Objective:
    if kind.value is Objective.value and kind.values is Objective.values:
        raise InputError(f"{kind.__name__} needs a `value` method.")
    objective: Objective = kind()
    if not 1 <= len(set(getattr(objective, "names", ()))) <= MAX_PARAMETERS:
        raise InputError(f"{kind.__name__} needs `names` for its parameters, from 1 to {MAX_PARAMETERS} of them.")
    return objective

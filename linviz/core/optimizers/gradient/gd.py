from typing import Any

from linviz.core.base.arrays import Array
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.gradient.descent import Descent


class GradientDescent(Descent):
    """θ ← θ − η∇J."""

    name, title, rank = "gd", "Gradient descent", 1

    def update(self, gradient: Array, memory: Any, t: int) -> tuple[Array, float, None]:
        return gradient, 1.0, None

    def limit(self, objective: Objective, start: Array) -> float | None:
        exact = objective.quadratic and not self.recorded(objective)
        return 2 / objective.stiffness(start) if exact else None

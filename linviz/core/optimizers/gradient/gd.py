from typing import Any

from linviz.core.base.arrays import Array
from linviz.core.base.text import operand
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.gradient.descent import Descent
from linviz.core.optimizers.step_report import Move, update


class GradientDescent(Descent):
    """θ ← θ − η∇J."""

    name, title, rank = "gd", "Gradient descent", 1

    def update(self, gradient: Array, memory: Any, t: int) -> tuple[Array, float, None]:
        return gradient, 1.0, None

    def rule(self, objective: Objective) -> str:
        rule = "# ← # − η × ∂J/∂#"
        decays = [objective.written_decay(position) for position in range(len(objective.names))]
        if objective.sparse or not any(decays):
            return rule
        factor = "ηλ / m" if any(decay and "/" in decay for decay in decays) else "ηλ"
        return f"{rule} = # × (1 − {factor}) − η × (the data's gradient)"

    def as_decay(self, objective: Objective, move: Move, position: int, gradient: float) -> list[str]:
        if (decay := objective.written_decay(position)) is None:
            return []
        eta = operand(self.rate(move.t))
        of_data = gradient - objective.penalty_gradient(move.before)[position]
        return [update(move, position, f"× (1 − {eta} × {decay}) − {eta} × {operand(of_data)}")]

    def limit(self, objective: Objective, start: Array) -> float | None:
        exact = objective.quadratic and not self.recorded(objective)
        return 2 / objective.stiffness(start) if exact else None

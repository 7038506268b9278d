from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.gradient.momentum import Momentum
from linviz.core.optimizers.step_report import equation


class Nesterov(Momentum):
    """v ← μv + ∇J, then θ ← θ − η(∇J + μv): momentum that looks ahead."""

    name, title, rank = "nesterov", "Nesterov", 4

    def update(self, gradient: Array, memory: Array | None, t: int) -> tuple[Array, float, Array]:
        velocity, gain, _ = super().update(gradient, memory, t)
        return gradient + self.momentum * velocity, 1 + self.momentum * gain, velocity

    def immediate(self, t: int) -> float:
        return (1 + self.momentum) * super().immediate(t + 1)

    def rule(self, objective: Objective) -> str:
        return "v ← μ × v + ∂J/∂#;  # ← # − η × (∂J/∂# + μ × v)"

    def worked(self, g: float, memory: Any, t: int) -> list[str]:
        direction, _, velocity = self.update(np.array(g), memory, t)
        return [*super().worked(g, memory, t), equation("d = {} + {} × {}", g, self.momentum, velocity, direction)]

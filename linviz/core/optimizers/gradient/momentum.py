from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array
from linviz.core.base.settings import Hint
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.gradient.descent import Descent
from linviz.core.optimizers.step_report import equation


class Momentum(Descent):
    """v ← μv + ∇J, then θ ← θ − ηv."""

    name, title, rank = "momentum", "Momentum", 3
    pace = 0.1

    momentum: Annotated[
        float, Field(ge=0, lt=1), Hint("μ", "How much of the last velocity is kept.", (0, 0.99), log=False)
    ] = 0.9

    def update(self, gradient: Array, memory: Array | None, t: int) -> tuple[Array, float, Array]:
        velocity = gradient if memory is None else self.momentum * memory + gradient
        return velocity, (1 - self.momentum**t) / (1 - self.momentum), velocity

    def immediate(self, t: int) -> float:
        return (1 - self.momentum) / (1 - self.momentum**t)

    def rule(self, objective: Objective) -> str:
        return "v ← μ × v + ∂J/∂#;  # ← # − η × v"

    def worked(self, g: float, memory: Any, t: int) -> list[str]:
        velocity = self.update(np.array(g), memory, t)[2]
        return [equation("v ← {} × {} + {}", self.momentum, memory or 0, g, velocity)]

from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.optimizers.gradient.descent import Descent, Epsilon
from linviz.core.optimizers.step_report import equation


class Adagrad(Descent):
    """Divides each parameter's gradient by the root of the sum of its past squares."""

    name, title, rank = "adagrad", "Adagrad", 5
    normalized = True
    pace = 0.2

    epsilon: Epsilon = 1e-10

    def update(self, gradient: Array, memory: Array | None, t: int) -> tuple[Array, Array, Array]:
        squares = gradient**2 if memory is None else memory + gradient**2
        gain = 1 / (np.sqrt(squares) + self.epsilon)
        return gain * gradient, gain, squares

    def worked(self, g: float, memory: Any, t: int) -> list[str]:
        direction, _, squares = self.update(np.array(g), memory, t)
        return [
            equation("s ← {} + {}²", memory or 0, g, squares),
            equation("d = {} / (√{} + {})", g, squares, self.epsilon, direction),
        ]

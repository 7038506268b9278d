from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array
from linviz.core.base.settings import Hint
from linviz.core.optimizers.gradient.descent import Descent, Epsilon
from linviz.core.optimizers.step_report import equation


class Adam(Descent):
    """A moving average of the gradient over the root of one of its squares, both corrected for their start at zero."""

    name, title, rank = "adam", "Adam", 7
    normalized = True
    pace = 0.05

    beta1: Annotated[
        float, Field(ge=0, lt=1), Hint("β₁", "How much of the gradient's average is kept.", (0, 0.99), log=False)
    ] = 0.9
    beta2: Annotated[
        float, Field(ge=0, lt=1), Hint("β₂", "How much of the squares' average is kept.", (0.9, 0.999), log=False)
    ] = 0.999
    epsilon: Epsilon = 1e-8

    def update(self, gradient: Array, memory: Any, t: int) -> tuple[Array, Array, tuple[Array, Array]]:
        mean, squares = (0.0, 0.0) if memory is None else memory
        mean = self.beta1 * mean + (1 - self.beta1) * gradient
        squares = self.beta2 * squares + (1 - self.beta2) * gradient**2
        gain = 1 / (np.sqrt(squares / (1 - self.beta2**t)) + self.epsilon)
        return gain * mean / (1 - self.beta1**t), gain, (mean, squares)

    def immediate(self, t: int) -> float:
        return (1 - self.beta1) / (1 - self.beta1**t)

    def worked(self, g: float, memory: Any, t: int) -> list[str]:
        before = (0.0, 0.0) if memory is None else memory
        direction, _, (mean, squares) = self.update(np.array(g), memory, t)
        corrected = (mean, 1 - self.beta1**t, squares, 1 - self.beta2**t)
        return [
            equation("m ← {} × {} + {} × {}", self.beta1, before[0], 1 - self.beta1, g, mean),
            equation("s ← {} × {} + {} × {}²", self.beta2, before[1], 1 - self.beta2, g, squares),
            equation("d = ({} / {}) / (√({} / {}) + {})", *corrected, self.epsilon, direction),
        ]

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array
from linviz.core.base.settings import Hint
from linviz.core.optimizers.gradient.descent import Descent, Epsilon
from linviz.core.optimizers.step_report import equation


class RMSProp(Descent):
    """Divides each parameter's gradient by the root of a moving average of its squares."""

    name, title, rank = "rmsprop", "RMSProp", 6
    normalized = True
    pace = 0.02

    alpha: Annotated[
        float, Field(ge=0, lt=1), Hint("α", "How much of the average is kept.", (0.5, 0.999), log=False)
    ] = 0.99
    epsilon: Epsilon = 1e-8

    def update(self, gradient: Array, memory: Array | None, t: int) -> tuple[Array, Array, Array]:
        squares = self.alpha * (0.0 if memory is None else memory) + (1 - self.alpha) * gradient**2
        gain = 1 / (np.sqrt(squares) + self.epsilon)
        return gain * gradient, gain, squares

    def worked(self, g: float, memory: Any, t: int) -> list[str]:
        direction, _, squares = self.update(np.array(g), memory, t)
        return [
            equation("s ← {} × {} + {} × {}²", self.alpha, memory or 0, 1 - self.alpha, g, squares),
            equation("d = {} / (√{} + {})", g, squares, self.epsilon, direction),
        ]

from linviz.core.arrays import Array
from linviz.core.optimizers.momentum import Momentum


class Nesterov(Momentum):
    """v ← μv + ∇J, then θ ← θ − η(∇J + μv): momentum that looks ahead."""

    name, title, rank = "nesterov", "Nesterov", 4

    def update(self, gradient: Array, memory: Array | None, t: int) -> tuple[Array, float, Array]:
        velocity, gain, _ = super().update(gradient, memory, t)
        return gradient + self.momentum * velocity, 1 + self.momentum * gain, velocity

from typing import Annotated, Any

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.curvature.line_search import SETTLED, SecondOrder
from linviz.core.optimizers.remedy import Cause, Remedy


class Newton(SecondOrder):
    """θ ← θ − H⁻¹∇J: jumps to the bottom of the local parabola."""

    name, title, rank = "newton", "Newton's method", 101
    feels_scaling = False

    line_search: Annotated[
        bool, Hint("Line search", "Change the length of a step that would not help, and never head uphill.")
    ] = True

    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        return self.step_from(objective, theta)

    def step_from(self, objective: Objective, theta: Array) -> Step:
        axes, gradient, hessian = objective.parabola(theta)
        if not np.isfinite(hessian).all():
            return Step(theta * np.nan)
        move = newton_direction(gradient, hessian, downhill=self.line_search)
        direction = axes @ move
        if self.line_search:
            return self.search(objective, theta, float(gradient @ move), direction)
        unmoved = np.allclose(theta + direction, theta, rtol=1e-14, atol=0)
        return Step(theta + direction, end=SETTLED if unmoved else None)

    def advice(self, objective: Objective, start: Array) -> str:
        if self.line_search:
            return super().advice(objective, start)
        return "Where J is nearly straight, the full Newton step overshoots; turn the line search on."

    def steadied(self, objective: Objective, start: Array) -> Remedy | None:
        return None if self.line_search else Remedy("Turn the line search on", optimizer={"line_search": True})

    def unsettled(self, objective: Objective, steps: int) -> Cause | None:
        remedy = self.steadied(objective, np.empty(0))
        return None if remedy is None else Cause("the full Newton step overshoots, so it bounces.", remedy)


def equilibrated(hessian: Array) -> tuple[Array, Array]:
    """The Hessian in units where "no curvature" does not depend on the features' sizes, and those units."""
    unit = np.sqrt(np.abs(np.diag(hessian)))
    unit[unit == 0] = 1.0
    return hessian / unit / unit[:, None], unit


def newton_direction(gradient: Array, hessian: Array, downhill: bool) -> Array:
    """−H⁻¹g. With `downhill`, negative curvature counts as positive and level directions follow the gradient."""
    scaled, unit = equilibrated(hessian)
    if not np.abs(scaled).max(initial=0) < 1e150:
        scaled = np.clip(np.nan_to_num(scaled), -1e150, 1e150)
    bends, axes = np.linalg.eigh(scaled)
    level = np.abs(bends) <= 1e-14 * np.abs(bends).max(initial=0)
    bends = np.where(level, 1.0, np.abs(bends)) if downhill else np.where(level, np.inf, bends)
    return np.asarray(-(axes @ ((gradient / unit) @ axes / bends)) / unit)


def next_is_lost(length: float, last: float) -> bool:
    """Near a smooth minimum each step squares the error. After two of these lengths, the next is only rounding."""
    return length <= 1e-3 * last and length**3 <= 1e-15 * last**2

from typing import Any

from linviz.core.arrays import Array, Random
from linviz.core.linear import LinearObjective
from linviz.core.objective import Objective
from linviz.core.optimizers.base import Optimizer, Step
from linviz.core.optimum.least_squares import least_squares


class NormalEquation(Optimizer):
    """Solves ∇J = 0 in one step."""

    name, title, rank = "normal-equation", "Normal equation", 105
    claims_minimum = True
    feels_scaling = False

    def refusal(self, objective: Objective) -> str | None:
        if not (objective.quadratic and objective.rows):
            return "solves squared losses on data only; use Newton's method or gradient descent"
        if objective.sparse:
            return "has no form for an L1 penalty; use coordinate descent"
        return None

    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        assert isinstance(objective, LinearObjective)
        theta, unique, shortest = least_squares(objective)
        if unique:
            return Step(theta, end="Solved exactly, in one step.")
        choice = "the pseudo-inverse gives the shortest" if shortest else "this one loses the fewest digits"
        return Step(theta, end=f"XᵀX is singular, so many models are equally good; {choice}.")

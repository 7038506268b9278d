from typing import Any

from linviz.core.base.arrays import Array, Random
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer, Step


class NormalEquation(Optimizer):
    """Solves ∇J = 0 in one step."""

    name, title, rank = "normal-equation", "Normal equation", 105
    claims_minimum = True
    feels_scaling = False

    def refusal(self, objective: Objective) -> str | None:
        if objective.rows and not objective.linear:
            return "solves linear models with an L2 penalty at most; use Newton's method or gradient descent"
        if not (objective.quadratic and objective.rows):
            return "solves squared losses on data only; use Newton's method or gradient descent"
        if objective.sparse:
            return "has no form for an L1 penalty; use coordinate descent"
        return None

    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        solved = objective.closed_form()
        assert solved is not None
        theta, unique, shortest = solved
        if unique:
            return Step(theta, end="Solved exactly, in one step.")
        choice = "the pseudo-inverse gives the shortest" if shortest else "this one loses the fewest digits"
        return Step(theta, end=f"XᵀX is singular, so many models are equally good; {choice}.")

from typing import Any

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer, Step
from linviz.core.optimizers.step_report import Move, WorkedLine, Working

# Up to so many rows X is written out, and up to so many columns XᵀX.
MOST_ROWS, MOST_COLUMNS = 10, 5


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

    def discrete_refusal(self, models: str) -> str:
        return (
            f"solves ∇J = 0, and nothing lies between two {models}, so there is no ∇J. Use random search or annealing"
        )

    def planned(self) -> int:
        return 1

    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        solved = objective.closed_form()
        assert solved is not None
        theta, unique, shortest = solved
        if unique:
            return Step(theta, end="Solved exactly, in one step.")
        choice = "the pseudo-inverse gives the shortest" if shortest else "this one loses the fewest digits"
        return Step(theta, end=f"XᵀX is singular, so many models are equally good; {choice}.")

    def working(self, objective: Objective, move: Move) -> Working:
        system = objective.normal_system()
        solved = objective.closed_form()
        if system is None or solved is None or len(move.order) > MOST_COLUMNS:
            return super().working(objective, move)
        order = list(move.order)
        square = (system.gram + np.diag(system.ridge))[np.ix_(order, order)]
        name = "XᵀX + Λ" if system.ridge.any() else "XᵀX"
        inverse_name = f"({name}){'⁻¹' if solved.unique else '⁺'}"
        # Scaled first, or a column in large units would pass for the only one.
        sizes = np.sqrt(np.diag(square))
        inverse: Any = (
            np.linalg.inv(square / sizes / sizes[:, None]) / sizes / sizes[:, None]
            if solved.unique
            else np.linalg.pinv(square, 1e-12)
        )
        lines: list[WorkedLine] = []
        if len(system.targets) <= MOST_ROWS:
            lines += [("X =", system.matrix[:, order]), ("y =", system.targets[:, None])]
        if system.ridge.any():
            lines.append(("Λ =", np.diag(system.ridge[order])))
        lines += [
            (f"{name} =", _clean(square)),
            (f"{inverse_name} =", _clean(inverse)),
            ("Xᵀy =", system.moments[order, None]),
        ]
        symbols = ", ".join(move.symbols[position] for position in order)
        lines.append((f"({symbols}) = {inverse_name} Xᵀy =", move.after[order, None]))
        return Working([[line] for line in lines])


def _clean(symmetric: Array) -> Array:
    """With zeros where rounding alone has left something."""
    sizes = np.sqrt(np.abs(np.diag(symmetric)))
    return np.where(np.abs(symmetric) < 1e-13 * np.outer(sizes, sizes), 0.0, symmetric)

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint
from linviz.core.base.text import operand
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer, Step
from linviz.core.optimizers.step_report import Move, Seen, Working, update


class Round(NamedTuple):
    weights: Array
    # Rows visited so far, and the sum of the weights after each visit.
    visits: int
    total: Array


class Perceptron(Optimizer):
    """Goes round the rows in order; at each mistake, θ ← θ + η·t·x. A step is one such correction."""

    name, title, rank = "perceptron", "Perceptron", 301
    minimizes = False

    eta: Annotated[float, Field(gt=0), Hint("η", "The size of a correction.", (1e-3, 10), has_units=True)] = 1.0

    def refusal(self, objective: Objective) -> str | None:
        if objective.penalized:
            return "has no penalty in its rule; set λ to 0"
        if objective.rows and not objective.linear:
            return "has a rule for linear models only; use gradient descent"
        return "needs two classes; choose a classification loss" if objective.labelled_rows() is None else None

    def discrete_refusal(self, models: str) -> str:
        return f"adds a row to the weights, and {models} have no weights. Use random search or annealing"

    def init(self, objective: Objective, theta: Array, rng: Random) -> Round:
        return Round(theta, 0, np.zeros_like(theta))

    def step(self, objective: Objective, theta: Array, state: Round, rng: Random) -> Step:
        data = objective.labelled_rows()
        assert data is not None
        weights, visits, total = state
        done = "Converged: the perceptron has every row on its right side."
        wrong = np.flatnonzero(data.targets * data.scores(weights) <= 0)
        if not len(wrong):
            return Step(theta, state, end=done)
        passed = int(((wrong - visits) % len(data)).min())
        row = (visits + passed) % len(data)
        corrected = weights + self.eta * data.targets[row] * data.matrix[row]
        state = Round(corrected, visits + passed + 1, total + passed * weights + corrected)
        separates = (data.targets * data.scores(corrected) > 0).all()
        if separates:
            # The round that finds no mistake counts towards an average too.
            state = Round(corrected, state.visits + len(data), state.total + len(data) * corrected)
        seen = Seen(rows=np.array([row]))
        return Step(self.model(state), state, seen, passed + 1, 1 / len(data), done if separates else None)

    def model(self, state: Round) -> Array:
        return state.weights

    def remark(self, objective: Objective) -> str:
        return "The perceptron corrects mistakes and ignores J. It ends only once every row is on its right side."

    def working(self, objective: Objective, move: Move) -> Working:
        data = objective.labelled_rows()
        if move.seen is None or move.seen.rows is None or data is None:
            return super().working(objective, move)
        row = data[move.seen.rows]
        label = operand(row.targets[0])
        score = operand(row.scores(move.before)[0], bare=True)
        lines = [update(move, i, f"+ {operand(self.eta)} × {label} × {operand(row.matrix[0, i])}") for i in move.order]
        return Working([[f"row {move.origin[move.seen.rows[0]] + 1} has class {label} but score {score}"], lines])

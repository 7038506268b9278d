"""The known mistakes in a gradient. Each function here suspects one kind, in every form that it can take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices, Mask
from linviz.core.objectives.base import Objective, shrink

GradientOnRows = Callable[[Array, Indices | None], Array]
# With more parameters than this, mistakes in a single one of them are not tried.
FEW = 12
_PROXIMAL = "After each step, move each weight towards 0 by η times its L1 strength in J, and stop at 0."


@dataclass(frozen=True, eq=False)
class Assignment:
    """What was to be computed, over the free parameters."""

    objective: Objective
    symbols: Sequence[str]
    biases: Mask
    # Whether J is a mean over its rows.
    averaged: bool
    # Whether the terms are standardized.
    standardized: bool = False
    # The classes that have parameters of their own, if none of those is pinned.
    classes: int = 1
    # The learning rate, if there is one.
    eta: float | None = None

    @property
    def bias_first(self) -> Indices:
        """The parameters' positions, in the order of those who write the bias first."""
        return np.argsort(~self.biases, kind="stable")

    @property
    def from_bias_first(self) -> Indices:
        """Where each parameter stands in that order."""
        return np.argsort(self.bias_first)

    @property
    def layouts(self) -> list[Indices]:
        """For each other usual way to write a model in a row: where each parameter stands in it."""
        orders = [self.bias_first] if 0 < self.biases.sum() < len(self.biases) else []
        if self.classes > 1 and self.biases.sum() == self.classes:
            table = np.arange(len(self.symbols)).reshape(self.classes, -1)
            weights, biases, turned = table[:, :-1], table[:, -1], np.roll(table, 1, axis=1)
            orders += [turned.ravel(), turned.T.ravel(), table.T.ravel(), np.append(weights, biases)]
        return [np.argsort(order) for order in orders]

    @property
    def penalized(self) -> bool:
        objective = self.objective
        return bool(objective.sparse or objective.penalty_gradient(np.ones(len(self.symbols))).any())


class Suspect(NamedTuple):
    cause: str
    # What is wrong, and what to do about it.
    sentence: str
    gradient: GradientOnRows
    # The strength of the L1 part on each parameter.
    l1: Any


def _scaled(assignment: Assignment, cause: str, sentence: str, data: Any = 1.0, penalty: Any = 1.0) -> Suspect:
    """With the data's and the penalty's part of the gradient multiplied by these."""
    objective = assignment.objective

    def gradient(theta: Array, rows: Indices | None) -> Array:
        pull = objective.penalty_gradient(theta)
        return np.asarray(data * (objective.smooth_gradient(theta, rows) - pull) + penalty * pull)

    return Suspect(cause, sentence, gradient, np.abs(penalty) * objective.l1)


def reductions(assignment: Assignment) -> Iterator[Suspect]:
    rows = assignment.objective.rows
    if rows < 2:
        return
    if assignment.averaged:
        cause, factor = "sum-not-mean", float(rows)
        sentence = f"You add up the rows where J takes their mean. Divide by the number of rows, {rows:,}."
    else:
        cause, factor = "mean-not-sum", 1 / rows
        sentence = f"You take the mean of the rows where J adds them up. Do not divide by {rows:,}."
    yield _scaled(assignment, cause, sentence, factor, factor)
    # Textbooks that differ in the reduction mostly differ in the square's ½ too.
    for more, words in ((0.5, "lacks the 2 from the square"), (2.0, "has a 2 that the ½ in J cancels")):
        if assignment.objective.quadratic:
            yield _scaled(assignment, cause, f"{sentence} Your gradient also {words}.", factor * more, factor * more)
    if assignment.penalized:
        yield _scaled(assignment, cause, sentence, data=factor)
        advice = "Divide λ by" if assignment.averaged else "Do not divide λ by"
        strength = "strong" if assignment.averaged else "weak"
        sentence = f"Your penalty is {rows:,} times too {strength}. {advice} the number of rows, like the rest of J."
        yield _scaled(assignment, "penalty-scale", sentence, penalty=factor)


def factors_of_two(assignment: Assignment) -> Iterator[Suspect]:
    for factor, size, hint in (
        (
            0.5,
            "half",
            "The derivative of a square has a 2: is it missing, or does your J have a ½ that this one lacks?",
        ),
        (2.0, "twice", "A ½ in J cancels the 2 from the square: look for a 2 too many."),
    ):
        yield _scaled(assignment, "factor-of-two", f"Your gradient is {size} the right one. {hint}", factor, factor)
        if assignment.penalized:
            yield _scaled(
                assignment, "factor-of-two", f"The data's part of your gradient is {size} its size. {hint}", factor
            )
            sentence = f"The penalty's part of your gradient is {size} its size. Compare your penalty with J's."
            yield _scaled(assignment, "factor-of-two", sentence, penalty=factor)


def signs(assignment: Assignment) -> Iterator[Suspect]:
    sentence = "Your sign is wrong, so you climb. Subtract η times the gradient, and take the error as prediction − y."
    yield _scaled(assignment, "sign", sentence, -1.0, -1.0)
    if assignment.penalized:
        yield _scaled(assignment, "sign", sentence, data=-1.0)
        yield _scaled(
            assignment, "sign", "Your penalty pushes the weights away from zero. Turn its sign.", penalty=-1.0
        )
    count = len(assignment.symbols)
    groups = {symbol: np.arange(count) == at for at, symbol in enumerate(assignment.symbols) if 1 < count <= FEW}
    groups |= {"the weights": ~assignment.biases} if assignment.biases.any() and (~assignment.biases).sum() > 1 else {}
    for name, wrong in groups.items():
        flipped = np.where(wrong, -1.0, 1.0)
        yield _scaled(
            assignment, "sign", f"The gradient for {name} has the wrong sign; the rest is right.", flipped, flipped
        )


def updates_in_turn(assignment: Assignment) -> Iterator[Suspect]:
    count = len(assignment.symbols)
    if (eta := assignment.eta) is None or count < 2:
        return

    def gradient(turns: Sequence[Mask], theta: Array, rows: Indices | None) -> Array:
        found = np.zeros(count)
        moved = theta
        for turn in turns:
            found[turn] = assignment.objective.smooth_gradient(moved, rows)[turn]
            moved = np.where(turn, shrink(theta - eta * found, abs(eta) * assignment.objective.l1), moved)
        return found

    singly = list(np.eye(count, dtype=bool)) if count <= FEW else []
    orders = [
        [~assignment.biases, assignment.biases],
        [assignment.biases, ~assignment.biases],
        singly,
        singly[-1:] + singly[:-1],
    ]
    sentence = (
        "You change one parameter and then use its new value in the next one's gradient. "
        "Work out all the gradients first, and then update."
    )
    for turns in filter(None, orders):
        yield Suspect("not-simultaneous", sentence, partial(gradient, turns), assignment.objective.l1)


def biases(assignment: Assignment) -> Iterator[Suspect]:
    if not assignment.biases.any():
        return
    objective = assignment.objective
    sentence = "Your bias never moves. It has a gradient too, as if it were the weight of a feature that is always 1."
    yield _scaled(assignment, "bias-not-updated", sentence, ~assignment.biases * 1.0, ~assignment.biases * 1.0)
    if assignment.penalized:
        ridge = objective.penalty_gradient(np.ones(len(assignment.symbols)))
        extra = assignment.biases * (ridge.max() - ridge)
        yield Suspect(
            "bias-penalized",
            "You penalize the bias too. Leave it out of the penalty.",
            lambda theta, rows: objective.smooth_gradient(theta, rows) + extra * theta,
            np.where(assignment.biases, np.max(objective.l1), objective.l1),
        )


def penalties(assignment: Assignment) -> Iterator[Suspect]:
    objective = assignment.objective
    if assignment.penalized:
        cure = _PROXIMAL if objective.sparse and assignment.eta is not None else "Add its derivative."
        yield _scaled(assignment, "no-penalty", f"Your gradient leaves out the penalty. {cure}", penalty=0.0)
    if objective.sparse and assignment.eta is not None:
        yield Suspect(
            "subgradient",
            f"You add λ·sign(w) to the gradient. That descends too, but leaves no weight at exactly 0. {_PROXIMAL}",
            lambda theta, rows: objective.smooth_gradient(theta, rows) + objective.l1 * np.sign(theta),
            0 * objective.l1,
        )


def deviations(assignment: Assignment) -> Iterator[Suspect]:
    objective = assignment.objective
    if not (assignment.standardized and objective.linear and objective.rows > 1):
        return
    shrunk = np.where(assignment.biases, 1.0, np.sqrt(1 - 1 / objective.rows))

    def gradient(theta: Array, rows: Indices | None) -> Array:
        of_data = objective.smooth_gradient(shrunk * theta, rows) - objective.penalty_gradient(shrunk * theta)
        return np.asarray(shrunk * of_data + objective.penalty_gradient(theta))

    sentence = "You standardize with the deviation over m − 1, as pandas does. Take that over m, with ddof=0."
    yield Suspect("sample-deviation", sentence, gradient, objective.l1)


MISTAKES = (reductions, factors_of_two, signs, updates_in_turn, biases, penalties, deviations)


def suspects(assignment: Assignment) -> Iterator[Suspect]:
    for mistake in MISTAKES:
        yield from mistake(assignment)


class Mistaken:
    """An objective as a descent sees it, with a suspect's gradient."""

    def __init__(self, objective: Objective, suspect: Suspect) -> None:
        self._objective = objective
        self.smooth_gradient = suspect.gradient
        self.l1 = suspect.l1

    def __getattr__(self, name: str) -> Any:
        return getattr(self._objective, name)

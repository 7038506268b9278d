"""A student's own loss or gradient against the true one, at a few seeded models."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from linviz.core.base.advice import START_ELSEWHERE
from linviz.core.base.arrays import Array, Random
from linviz.core.base.errors import InputError
from linviz.core.base.text import listing, number
from linviz.core.checking.check import Check, advice_on
from linviz.core.checking.mistakes import Assignment, suspects

Function = Callable[[Array], Any]
MODELS = 8
# The share by which a value may be off. It allows for float32.
CLOSE = 2e-5


def check_gradient(function: Function, assignment: Assignment, start: Array) -> Check:
    objective = assignment.objective
    models = _models(assignment, start)
    theirs = _values(function, models, "gradient", len(start))

    def whole(gradient: Callable[[Array, None], Array], l1: Any) -> Array:
        return np.array([gradient(theta, None) + l1 * np.sign(theta) for theta in models])

    true = whole(objective.smooth_gradient, objective.l1)
    if _agree(theirs, true).all():
        return Check(True, None, (), (f"Your gradient matches ∇J at all {MODELS} models that were tried.",))
    causes: dict[str, str] = {}
    for suspect in suspects(assignment):
        if _agree(theirs, whole(suspect.gradient, suspect.l1)).all():
            causes.setdefault(suspect.cause, suspect.sentence)
    reordered = _values(function, models[:, assignment.bias_first], "gradient", len(start))
    if _agree(reordered[:, assignment.from_bias_first], true).all():
        causes["column-order"] = _other_order(assignment)
    model = int(_agree(theirs, true).all(axis=1).argmin())
    wrong = np.flatnonzero(~_agree(theirs, true)[model])[:3]
    lines = [
        f"∂J/∂{assignment.symbols[at]} is {number(true[model, at], 7)}; yours is {number(theirs[model, at], 7)}."
        for at in wrong
    ]
    findings = (f"Your gradient differs from ∇J at {_where(assignment, models[model])}.", *lines)
    return Check(False, None, tuple(causes), findings, advice_on(causes))


def check_loss(function: Function, assignment: Assignment, start: Array, penalty: Function) -> Check:
    """`penalty` gives that part of J."""
    models = _models(assignment, start)
    theirs = _values(function, models, "loss", 1)
    true = assignment.objective.values(models)[:, None]
    if _agree(theirs, true).all():
        return Check(True, None, (), (f"Your loss matches J at all {MODELS} models that were tried.",))
    penalties = np.array([[penalty(theta)] for theta in models])
    causes: dict[str, str] = {}
    for cause, sentence, values in _wrong_losses(assignment, true - penalties, penalties):
        if _agree(theirs, values).all():
            causes.setdefault(cause, sentence)
    if _agree(_values(function, models[:, assignment.bias_first], "loss", 1), true).all():
        causes["column-order"] = _other_order(assignment)
    model = int(_agree(theirs, true).argmin())
    both = f"J is {number(true[model, 0], 7)}; yours is {number(theirs[model, 0], 7)}."
    return Check(False, None, tuple(causes), (f"At {_where(assignment, models[model])}, {both}",), advice_on(causes))


def _wrong_losses(assignment: Assignment, data: Array, penalty: Array) -> Iterator[tuple[str, str, Array]]:
    rows = assignment.objective.rows
    factors = [
        ("factor-of-two", "Your loss has a ½ that J does not have.", 0.5),
        ("factor-of-two", "Your loss lacks a ½ that J has.", 2.0),
        ("sign", "Your loss has the wrong sign.", -1.0),
    ]
    if rows > 1 and assignment.averaged:
        factors.append(("sum-not-mean", f"You add up the rows where J takes their mean. Divide by {rows:,}.", rows))
    elif rows > 1:
        factors.append(("mean-not-sum", f"You take the mean where J adds up. Do not divide by {rows:,}.", 1 / rows))
    for cause, sentence, factor in factors:
        yield cause, sentence, factor * (data + penalty)
        yield cause, sentence, factor * data + penalty
    if rows > 1:
        strength, factor = ("strong", rows) if assignment.averaged else ("weak", 1 / rows)
        yield "penalty-scale", f"Your penalty is {rows:,} times too {strength}.", data + factor * penalty
    yield "no-penalty", "Your loss leaves out the penalty.", data
    yield "factor-of-two", "Your penalty is twice J's, which has a ½.", data + 2 * penalty


def _other_order(assignment: Assignment) -> str:
    return f"Your function takes the bias first. Here the order is {listing(assignment.symbols)}."


def _models(assignment: Assignment, start: Array) -> Array:
    """Near enough to the start that no σ is saturated, with no weight at a corner, and where J is defined."""
    objective = assignment.objective
    offsets = objective.reach(start) * Random(0).normal(size=(MODELS, len(start)))
    models = []
    for offset in offsets:
        nearer = (start + share * offset for share in 0.3 * 0.5 ** np.arange(30))
        with np.errstate(all="ignore"):
            sound = (each for each in nearer if np.isfinite(objective.value(each) + objective.gradient(each).sum()))
            models.append(next(sound, None))
    if any(model is None for model in models):
        raise InputError(f"J is not finite around the start, so nothing can be compared there. {START_ELSEWHERE}")
    return np.array(models)


def _values(function: Function, models: Array, what: str, size: int) -> Array:
    if not callable(function):
        raise InputError(f"Give your {what} as a function of the parameters, not as {function!r:.60}.")
    found = [function(theta.copy()) for theta in models]
    try:
        return np.array([np.hstack(each) if isinstance(each, tuple) else each for each in found], dtype=float).reshape(
            len(models), size
        )
    except (TypeError, ValueError):
        wanted = "one number" if size == 1 else f"{size} numbers, one for each free parameter"
        raise InputError(f"Your {what} must return {wanted}, not {found[0]!r:.60}.") from None


def _agree(theirs: Array, true: Array) -> Any:
    """A value that happens to be small is measured by the usual one, and by the largest beside it."""
    sizes = np.maximum(np.abs(true), np.median(np.abs(true), axis=0))
    return np.abs(theirs - true) <= CLOSE * np.maximum(sizes, 1e-3 * sizes.max(axis=1, keepdims=True))


def _where(assignment: Assignment, theta: Array) -> str:
    return listing((f"{symbol} = {number(value)}" for symbol, value in zip(assignment.symbols, theta, strict=True)), 4)

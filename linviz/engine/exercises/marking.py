"""Whether a page's task is solved, in words for the student."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.core.base.errors import InputError
from linviz.core.base.expression import Expression
from linviz.core.base.jobs import Work, quietly
from linviz.core.base.settings import points_field
from linviz.core.base.text import count, listing, number
from linviz.core.training.recording import train
from linviz.core.training.reference import Optimum
from linviz.core.training.trace import Trace
from linviz.engine.exercises.quantities import Quantities
from linviz.scene import Scene
from linviz.scene.exercise import BEST, ETA_LIMIT, SLOPE, Condition, Exercise, formula, quantity

# Within this share two numbers are equal, whatever the tolerance: that much is rounding.
ROUNDING = 1e-9
_SYMBOLS = {"eta": "η", "lam": "λ", ETA_LIMIT: "the limit of η", "zeros": "number of zero weights"}


@dataclass(frozen=True)
class Mark:
    """`state` is "open" while nothing has been tried, and "void" where the task cannot be judged."""

    state: Literal["open", "right", "wrong", "void"]
    # What is wanted, and how the student stands.
    task: str
    verdict: str
    hint: str = ""
    # The step from which on a student who cannot see the future knows the verdict.
    known_from: int = 0

    @property
    def solved(self) -> bool:
        return self.state == "right"

    def __repr__(self) -> str:
        return " ".join(filter(None, [self.task, self.verdict, self.hint and f"Hint: {self.hint}"]))


def judged_run(scene: Scene) -> int:
    """The last that is no recorded path; or the selected one, where students may add runs of their own."""
    chosen = [scene.view.run] if scene.exercise is not None and "method" in scene.exercise.free else []
    offered = [at for at in (*range(len(scene.runs)), *chosen) if scene.runs[at].optimizer.offered]
    return offered[-1] if offered else 0


def marked(scene: Scene, trace: Trace, optimum: Optimum) -> Work[Mark]:
    """`trace` is the judged run's, and complete."""
    exercise = scene.exercise
    assert exercise is not None
    if exercise.personal and not scene.student.strip():
        return Mark("open", "", "Type your name first: it decides your data.")
    if exercise.goal:
        return _goal_mark(scene, exercise, trace, optimum)
    if exercise.at > trace.steps and trace.status == "finished":
        # A page that asks for the next step need not let the student take it.
        optimizer = scene.runs[judged_run(scene)].optimizer
        trace = yield from quietly(train(trace.problem, optimizer, trace.thetas[0], exercise.at, scene.seed))
    row = trace.at(exercise.at)
    (right,) = Quantities(trace, slice(row, row + 1), optimum, scene.lam).values(exercise.ask)
    if not math.isfinite(right) or (row < exercise.at and trace.status in ("diverged", "refused")):
        return Mark("void", "", f"There is no answer with these settings: “{exercise.ask}” has no value.")
    return _answer_mark(scene, exercise, float(right))


def read_answer(text: str) -> float:
    """From digits with a decimal point or comma, or from arithmetic such as 3/8."""
    if re.fullmatch(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*", text):
        raise InputError(f"“{text}” can be read in two ways. Write it with a decimal point, or without the comma.")
    try:
        expression = Expression(re.sub(r"%\s*$", " / 100", text.replace(",", ".")))
        (value,) = [math.nan] if expression.variables else expression.evaluator([expression.root])([])
    except InputError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text}” is not a number. Type one such as 0.375, or 3/8.")
    return float(value)


def _answer_mark(scene: Scene, exercise: Exercise, right: float) -> Mark:
    task = f"The answer is {number(right, 5)}." if scene.view.revealed else ""
    if not scene.answer.strip():
        leeway = f", to within {number(100 * exercise.tolerance, 3)}%" if exercise.tolerance else ""
        return Mark("open", task, "" if task else f"Work it out, and give your answer{leeway}.")
    try:
        answer = read_answer(scene.answer)
    except InputError as error:
        return Mark("wrong", task, str(error))
    # An answer of zero may come out of the arithmetic as 10⁻¹⁷.
    if abs(answer - right) <= (exercise.tolerance + ROUNDING) * abs(right) or (answer == 0 and abs(right) < 1e-12):
        return Mark("right", task, f"{number(answer, 8)} is right.")
    return Mark("wrong", task, f"{number(answer, 8)} is not right.", exercise.hint)


def _goal_mark(scene: Scene, exercise: Exercise, trace: Trace, optimum: Optimum) -> Mark:
    guessing = points_field(trace.optimizer) is not None
    last = trace.steps if exercise.within is None else trace.at(exercise.within)
    quantities = Quantities(trace, slice(0, last + 1), optimum, scene.lam)
    conditions = exercise.conditions
    sides = [(quantities.values(each.left), quantities.values(each.right)) for each in conditions]
    wanted = " and ".join(_stated(scene, each, right) for each, (_, right) in zip(conditions, sides, strict=True))
    allowed = count(exercise.within or 0, "guess", "guesses") if guessing else count(exercise.within or 0, "step")
    task = f"Goal: {wanted}{f', within {allowed}' if exercise.within else ''}."
    if not trace.optimizer.offered or any(np.isnan(side).all() for both in sides for side in both):
        return Mark("void", task, "That cannot be measured with these settings.")
    met = np.all([_holds(each.relation, *both) for each, both in zip(conditions, sides, strict=True)], axis=0)
    shown = int(met.argmax()) if met.any() else _closest(conditions, sides)
    readings = {
        _spoken(scene, each.left): left[shown]
        for each, (left, _) in zip(conditions, sides, strict=True)
        if formula(each.left).variables and not _is_secret(scene, each.left)
    }
    reading = listing(f"{name} = {number(value, 4)}" for name, value in readings.items())
    moved = guessing or not all(_is_steady(side) for each in conditions for side in each[::2])
    when = (f" with guess {shown:,}" if guessing else f" at step {shown:,}") if shown and moved else ""
    if met.any():
        return Mark("right", task, f"Reached{when}{reading and f': {reading}'}.", known_from=shown)
    if guessing and not trace.steps:
        return Mark("open", task, "Click in model space to make a guess.")
    spent = guessing and exercise.within is not None and last == exercise.within
    verdict = "Not reached, and no guess is left; Reset This Page starts over" if spent else "Not yet"
    closest = reading and (f". The closest is {reading}{when or ' at the start'}" if last and moved else f": {reading}")
    return Mark("wrong", task, f"{verdict}{closest}.", exercise.hint, last if moved else 0)


def _holds(relation: str, left: Array, right: Array) -> Mask:
    equal = np.isclose(left, right, rtol=ROUNDING, atol=0)
    if relation == "=":
        return np.asarray(equal)
    beyond = left < right if relation in "<≤" else left > right
    return np.asarray(beyond | equal if relation in "≤≥" else beyond & ~equal)


def _closest(conditions: Sequence[Condition], sides: Sequence[tuple[Array, Array]]) -> int:
    """The step whose worst miss is the least, each as a share of its bound."""
    misses = []
    for condition, (left, right) in zip(conditions, sides, strict=True):
        gaps = {"=": np.abs(left - right), "<": left - right, "≤": left - right}.get(condition.relation, right - left)
        misses.append(np.nan_to_num(gaps, nan=np.inf) / (np.abs(right[np.isfinite(right)]).max(initial=0) or 1.0))
    return int(np.max(misses, axis=0).argmin())


def _stated(scene: Scene, condition: Condition, bounds: Array) -> str:
    """With the bound as a number, unless that moves with the step or would give a secret away."""
    as_number = _is_steady(condition.right) and not _is_secret(scene, condition.right) and np.isfinite(bounds[0])
    bound = number(float(bounds[0]), 4) if as_number else _spoken(scene, condition.right)
    return f"{_spoken(scene, condition.left)} {condition.relation} {bound}"


def _is_steady(text: str) -> bool:
    return all(name in ("eta", "lam", ETA_LIMIT) or name.startswith(BEST) for name in formula(text).variables)


def _is_secret(scene: Scene, text: str) -> bool:
    """Where the optimum lies is a secret. How good it is cannot be one, since goals are measured by that."""
    names = {quantity(name, scene.names) for name in formula(text).variables}
    located = names & {BEST + name for name in scene.names}
    return bool((located and scene.hides("optimum")) or (ETA_LIMIT in names and scene.hides("limit")))


def _spoken(scene: Scene, text: str) -> str:
    """A formula in the scene's letters."""
    symbols = _SYMBOLS | dict(zip(scene.names, scene.symbols, strict=True))

    def word(name: str) -> str:
        if name not in symbols and name.startswith(BEST):
            return f"the optimum's {word(name.removeprefix(BEST))}"
        if name not in symbols and name.startswith(SLOPE):
            return f"∂J/∂{word(name.removeprefix(SLOPE))}"
        return symbols.get(name, name.replace("test_", "held-out "))

    named = re.sub(r"\b[A-Za-z]\w*", lambda found: word(found[0]), text)
    return scene.letters.spelled(re.sub(r"\s*\*\s*", " × ", named.replace("**", "^")))

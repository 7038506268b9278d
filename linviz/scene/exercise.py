"""What a page keeps from its students, and what it asks of them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from linviz.core.base.errors import InputError
from linviz.core.base.expression import Expression
from linviz.core.base.limits import MAX_STEPS
from linviz.core.base.notation import parameter_called
from linviz.core.base.settings import Hint, Settings
from linviz.core.base.text import no_such
from linviz.core.metrics import METRICS
from linviz.core.training.fitting import HELD_OUT
from linviz.scene.controls import CONTROL_TITLES, Control

Secret = Literal["optimum", "surface", "future", "limit"]

# Before a quantity's name: its value at the optimum; and before a parameter's, J's derivative by it.
BEST, SLOPE = "best_", "grad_"
ETA_LIMIT = "eta_limit"
_RELATION = re.compile(r"(<=|>=|==|[<>=≤≥])")
_RELATIONS = {"<=": "≤", ">=": "≥", "==": "="}


def _words(given: object) -> object:
    return given.replace(",", " ").split() if isinstance(given, str) else given


class Condition(NamedTuple):
    """Two formulas, and one of < ≤ = ≥ > between them."""

    left: str
    relation: str
    right: str


class Exercise(Settings):
    """With neither `goal` nor `ask`, it only hides."""

    hide: Annotated[tuple[Secret, ...], BeforeValidator(_words)] = ()
    goal: Annotated[str, Field(max_length=400), Hint("Goal")] = ""
    # The steps or guesses that the goal may take. None allows all of the run.
    within: Annotated[int | None, Field(ge=0, le=MAX_STEPS), Hint("Within")] = None
    # A formula for the number that is asked for, the step at which it is taken, and the share that it may be off by.
    ask: Annotated[str, Field(max_length=400), Hint("Answer")] = ""
    at: Annotated[int, Field(ge=0, le=10_000), Hint("At step")] = 0
    tolerance: Annotated[float, Field(ge=0, le=1), Hint("Tolerance")] = 0.01
    hint: Annotated[str, Field(max_length=500), Hint("Hint")] = ""
    # What a student may change while there is a task.
    free: Annotated[tuple[Control, ...], BeforeValidator(_words)] = ()
    # Whether the student's name decides the data.
    personal: bool = False

    @property
    def has_task(self) -> bool:
        return bool(self.goal or self.ask)

    @property
    def conditions(self) -> list[Condition]:
        return [_condition(part) for part in re.split(r"\band\b", self.goal)] if self.goal else []

    @property
    def locked(self) -> set[Control]:
        # Another optimizer has other settings.
        free = {*self.free, *(["optimizer"] if "method" in self.free else [])}
        return {control for control in CONTROL_TITLES if control not in free} if self.has_task else set()

    def check_quantities(self, parameters: Sequence[str]) -> None:
        """Raise InputError if a formula reads something that a scene with these parameters does not have."""
        measures = [prefix + name for prefix in ("", HELD_OUT) for name in ("loss", *(each.name for each in METRICS))]
        of_a_model = ["J", *parameters, "zeros", *measures]
        derived = [*(BEST + name for name in of_a_model), *(SLOPE + name for name in parameters)]
        known = [*of_a_model, "eta", "lam", ETA_LIMIT, *derived]
        for text in filter(None, [self.ask, *(side for each in self.conditions for side in each[::2])]):
            if unknown := [name for name in formula(text).variables if quantity(name, parameters) not in known]:
                raise InputError(no_such("quantity", unknown[0], known))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.goal and self.ask:
            raise InputError("A page sets a goal or asks for a number, not both. Give each a page of its own.")
        if self.personal and (not self.has_task or "data" in self.free):
            raise InputError("A name can decide the data only on a page with a task, and where the data is fixed.")
        return self


@lru_cache(maxsize=64)
def formula(text: str) -> Expression:
    return Expression(text.replace("η", "eta").replace("λ", "lam").replace("lambda", "lam"))


def quantity(name: str, parameters: Sequence[str]) -> str:
    """With w for the only weight, or theta0 for the bias, as the scene calls it."""
    prefix = next((each for each in (BEST, SLOPE) if name.startswith(each)), "")
    return prefix + parameter_called(name.removeprefix(prefix), parameters)


def _condition(text: str) -> Condition:
    parts = [part.strip() for part in _RELATION.split(text)]
    if len(parts) != 3 or not all(parts):
        raise InputError(f"“{text.strip()}” must compare two things, as in J < 1.05 * best_J. Join several with “and”.")
    left, relation, right = parts
    return Condition(left, _RELATIONS.get(relation, relation), right)

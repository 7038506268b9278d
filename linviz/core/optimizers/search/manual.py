import re
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint, Points
from linviz.core.base.text import listing
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Optimizer, Step


def _split(given: Any) -> Any:
    """`0.5 0; 1 -1` or `0.5/0;1/-1` as rows."""
    if not isinstance(given, str):
        return given
    return [re.split(r"[\s/]+", guess.strip()) for guess in given.split(";") if guess.strip()]


class Manual(Optimizer):
    """You are the optimizer: type guesses, or click them in model space."""

    name, title, rank = "manual", "Guessing by hand", 201
    minimizes = False

    guesses: Annotated[
        Points, BeforeValidator(_split), Hint("Guesses", "One value for each free parameter.", has_units=True)
    ] = ()

    def refusal(self, objective: Objective) -> str | None:
        if any(len(guess) != len(objective.names) for guess in self.guesses):
            return f"needs a value for each of {listing(objective.names)} in every guess"
        return None

    def discrete_refusal(self, models: str) -> None:
        return None

    def planned(self) -> int:
        return len(self.guesses)

    def cut_short(self, steps: int) -> str | None:
        planned = len(self.guesses)
        if steps >= planned:
            return None
        return f"It stops after {steps:,} of its {planned:,} guesses. Set the steps to {planned:,} to see them all."

    def step(self, objective: Objective, theta: Array, state: int | None, rng: Random) -> Step:
        taken = state or 0
        guess = np.array(self.guesses[taken])
        space = objective.discrete
        return Step(guess if space is None else space.nearest(guess), taken + 1)

    def remark(self, objective: Objective) -> str | None:
        if objective.discrete is not None and not self.guesses:
            return "Click on a neighbour in model space to make a guess."
        return None if self.guesses else "Click in model space, or type in the table, to make a guess."

    def advice(self, objective: Objective, start: Array) -> str:
        return "J is huge or undefined at the next guess."

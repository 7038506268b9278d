"""What a check comes back with."""

from dataclasses import dataclass, field

import numpy as np

from linviz.core.base.arrays import Array

NO_CAUSE = "None of the mistakes that linviz knows gives these numbers."


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """It prints as a few sentences."""

    matches: bool
    # The first step that differs; 0 is the start. None for a match, and for a function.
    step: int | None
    # The names of the known mistakes that reproduce it, the most specific first.
    causes: tuple[str, ...]
    # The verdict and the numbers behind it; and a sentence for each cause, or one that there is none.
    findings: tuple[str, ...]
    advice: tuple[str, ...] = ()
    # For each step: the largest difference in a parameter, and what rounding could account for.
    gaps: Array = field(default_factory=lambda: np.empty(0))
    allowed: Array = field(default_factory=lambda: np.empty(0))

    def __repr__(self) -> str:
        return "\n".join([*self.findings, *self.advice])


def advice_on(causes: dict[str, str]) -> tuple[str, ...]:
    """From each cause's sentence. Several that give the same numbers cannot be told apart."""
    first, *others = causes.values() or [NO_CAUSE]
    return (first, *(f"Or, with the same result: {other[0].lower()}{other[1:]}" for other in others))

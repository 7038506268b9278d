"""Why a run fell short, and what would mend it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linviz.core.base.limits import MAX_RUNS, MAX_TOTAL_STEPS

# As many as a scene allows, however many runs it has.
MOST_STEPS = MAX_TOTAL_STEPS // MAX_RUNS


@dataclass(frozen=True)
class Remedy:
    """A change to a run or its scene. The window offers it as one click."""

    # A button's text.
    label: str
    # New values for the optimizer's settings; with a "name", another optimizer.
    optimizer: Mapping[str, Any] = field(default_factory=dict)
    # How many times as many steps to take, as far as the limits allow. Smaller steps need more of them.
    longer: int = 1
    start: Mapping[str, float] | None = None
    standardize: bool = False


class Cause(NamedTuple):
    # The rest of a sentence that says how far above the optimum a run ends.
    reason: str
    remedy: Remedy | None = None

"""What a search for the lowest J comes back with."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from linviz.core.base.arrays import Array

OptimumKind = Literal["optimum", "best found", "none"]


@dataclass(frozen=True)
class Minimum:
    # If none is attained, a point well along the way down.
    theta: Array
    attained: bool = True
    # Then also, if they are known: a direction along which J falls for ever, and what it falls towards.
    escape: Array | None = None
    floor: float | None = None
    # Whether it is known to be the lowest, although J is not convex.
    proven: bool = False


class Finding(NamedTuple):
    """A minimum, once it has been reviewed."""

    kind: OptimumKind
    theta: Array
    note: str | None = None
    # The lowest J that models approach, if that is known and is not the J of `theta`.
    floor: float | None = None


class ClosedForm(NamedTuple):
    """The minimum of a quadratic objective."""

    theta: Array
    unique: bool
    # Whether no other solution is shorter, so that this is the pseudo-inverse's.
    shortest: bool


class NormalSystem(NamedTuple):
    """(XᵀX + diag(ridge))·theta = Xᵀy."""

    matrix: Array
    targets: Array
    ridge: Array
    # XᵀX and Xᵀy.
    gram: Array
    moments: Array

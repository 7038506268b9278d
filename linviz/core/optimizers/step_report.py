"""What a step tells about itself: what it looked at, and its arithmetic."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.text import operand, symbols


class Seen(NamedTuple):
    """What a step looked at, for the views to draw. Points are (n, parameters), segments (n, 2, parameters)."""

    # The training rows that it used.
    rows: Indices | None = None
    # Segments to proposals that it turned down, and segments that other members of its population moved along.
    rejected: Array | None = None
    walked: Array | None = None
    # Points: the members of its population, and the best so far.
    kept: Array | None = None
    dropped: Array | None = None
    new: Array | None = None
    best: Array | None = None


class Move(NamedTuple):
    """Step t = 1, 2, … as it was recorded."""

    t: int
    before: Array
    after: Array
    state: Any
    seen: Seen | None
    # Where each training row stands in the table.
    origin: Indices


class Working(NamedTuple):
    # Lines of arithmetic, in blocks that belong together.
    blocks: Sequence[Sequence[str]]
    # Named vectors that add up to the step.
    parts: Mapping[str, Array] | None = None


def equation(template: str, *values: Any) -> str:
    """`template` with the values put in, and the last of them as its result."""
    return f"{template.format(*map(operand, values[:-1]))} = {operand(values[-1], bare=True)}"


def sums(names: Sequence[str], move: Move, change: Callable[[int], str]) -> list[str]:
    """`w ← before change = after` for each parameter."""
    return [
        f"{name} ← {operand(move.before[i], bare=True)} {change(i)} = {operand(move.after[i], bare=True)}"
        for i, name in enumerate(symbols(names))
    ]

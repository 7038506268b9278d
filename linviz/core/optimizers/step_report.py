"""What a step tells about itself: what it looked at, and its arithmetic."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.text import number, operand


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
    # What the parameters are called, and their positions in the order in which they are listed.
    symbols: Sequence[str]
    order: Sequence[int]


class Prose(str):
    """A part of a line that is never read as mathematics, as a column's name must not be."""


# Arithmetic as one would type it, with brackets, ×, / and √; or that in parts, among words and matrices.
WorkedLine = str | tuple[str | Array, ...]


class Working(NamedTuple):
    # Lines in blocks that belong together.
    blocks: Sequence[Sequence[WorkedLine]]
    # Named vectors that add up to the step.
    parts: Mapping[str, Array] | None = None
    # The rule in letters, with # for any parameter.
    rule: str = ""


def plain(line: WorkedLine) -> str:
    """A line as text. A matrix has semicolons between its rows."""

    def part_text(part: str | Array) -> str:
        if isinstance(part, str):
            return part
        return "[" + "; ".join(", ".join(number(value, 6) for value in row) for row in part) + "]"

    return line if isinstance(line, str) else " ".join(map(part_text, line))


def equation(template: str, *values: Any) -> str:
    """`template` with the values put in, and the last of them as its result."""
    return f"{template.format(*map(operand, values[:-1]))} = {operand(values[-1], bare=True)}"


def update(move: Move, position: int, change: str) -> str:
    """`w ← before change = after` for one parameter."""
    before, after = (operand(theta[position], bare=True) for theta in (move.before, move.after))
    return f"{move.symbols[position]} ← {before} {change} = {after}"

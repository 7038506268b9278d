"""Lines of arithmetic, typeset: fractions, roots, matrices and slanted letters, as text and rules.

A worked step changes with every frame, which is too often for a LaTeX engine; and these stay text in an SVG.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import isolated, number
from linviz.core.optimizers.step_report import Prose, WorkedLine
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Lines, Shape, Text

_TOKEN = re.compile(r"[()√]| +|[^()√ ]+")
_DERIVATIVE = re.compile(r"(∂[^/]+)/(∂[^;]+)(;?)")
# A Latin letter by itself or in a product such as XᵀX, or any Greek one.
_VARIABLE = re.compile(r"((?<![A-Za-z'])[A-Za-z](?![A-Za-z'])|[α-ω]+)")
# A line that is too long is broken before one of these.
_BREAKS = ("+", "−", "=")
# As shares of the font's size: half a line's height, a space, and the room between a matrix's columns.
HALF_LINE, SPACE, COLUMN_GAP = 0.66, 0.32, 0.9


class Piece(NamedTuple):
    """Something set, measured from its left end at the height of a fraction's bar."""

    width: float
    above: float
    below: float
    shapes: Callable[[float, float], Iterator[Shape]]

    @property
    def height(self) -> float:
        return self.above + self.below


# What stands between two spaces: text, and brackets around more of the same.
Summand = list["str | list[Summand]"]


def _parsed(tokens: Iterator[str]) -> list[Summand]:
    """Up to the closing bracket."""
    terms: list[Summand] = [[]]
    for token in tokens:
        if token == ")":
            break
        if token.isspace():
            terms.append([])
        else:
            terms[-1].append(_parsed(tokens) if token == "(" else token)
    return [term for term in terms if term]


class Typesetter:
    def __init__(self, measure: TextMeasure, size: int, colour: str) -> None:
        self._measure = measure
        self._size = size
        self._colour = colour

    def blocks(self, blocks: Sequence[Sequence[WorkedLine]], width: float) -> Iterator[Piece]:
        """Rows of blocks, from the top down, set only as they are asked for. Narrow blocks stand side by side."""
        gap = 1.6 * self._size
        row: list[Piece] = []
        for block in blocks:
            piece = stacked([part for line in block for part in self.line(line, width)], 0.15 * self._size)
            if row and beside([*row, piece], gap).width > width:
                yield beside(row, gap)
                row = []
            row.append(piece)
        if row:
            yield beside(row, gap)

    def line(self, line: WorkedLine, width: float) -> list[Piece]:
        """In as many parts as it takes to fit."""
        pieces: list[tuple[Piece, bool]] = []
        for part in (line,) if isinstance(line, str) else line:
            if isinstance(part, Prose):
                pieces.append((self.text(self._measure.elided(isolated(part), width, self._size)), True))
            elif isinstance(part, str):
                found = self._sequence(_parsed(iter(_TOKEN.findall(part))), 0.8 * width)
                pieces += [(piece, breaks or not at) for at, (piece, breaks) in enumerate(found)]
            else:
                pieces.append((self._matrix(part), False))
        return self._broken(pieces, width)

    def _broken(self, pieces: list[tuple[Piece, bool]], width: float) -> list[Piece]:
        space = SPACE * self._size
        runs: list[list[Piece]] = []
        for piece, breaks in pieces:
            runs += [[]] if breaks or not runs else []
            runs[-1].append(piece)
        rows: list[list[Piece]] = [[]]
        for run in runs:
            if rows[-1] and beside([*rows[-1], *run], space).width > width:
                rows.append([Piece(2.0 * self._size, 0, 0, lambda x, y: iter(()))])
            rows[-1] += run
        return [beside(row, space) for row in rows]

    def _sequence(self, terms: list[Summand], widest: float) -> list[tuple[Piece, bool]]:
        """Each with whether the line may be broken before it."""
        found: list[tuple[Piece, bool]] = []
        at = 0
        while at < len(terms):
            term = terms[at]
            if terms[at + 1 : at + 2] == [["/"]] and at + 2 < len(terms):
                top, bottom = self._bare(term), self._bare(terms[at + 2])
                if top.width <= widest:
                    found.append((self.fraction(top, bottom), False))
                else:
                    found += [(self.fraction(self.text("1"), bottom), False), *self._spread(term, widest)]
                at += 3
            else:
                found += self._spread(term, widest)
                at += 1
        return found

    def _spread(self, term: Summand, widest: float) -> list[tuple[Piece, bool]]:
        """A long sum in brackets can be broken inside them."""
        whole = self._term(term)
        if whole.width <= widest or len(term) > 1 or isinstance(term[0], str):
            return [(whole, term[0] in _BREAKS)]
        (first, _), *rest = self._sequence(term[0], widest)
        *middle, (last, breaks) = [(beside([self.text("("), first]), False), *rest]
        return [*middle, (beside([last, self.text(")")]), breaks)]

    def _inside(self, terms: list[Summand]) -> Piece:
        return beside([piece for piece, _ in self._sequence(terms, np.inf)], SPACE * self._size)

    def _bare(self, term: Summand) -> Piece:
        """Without the brackets that a bar makes needless."""
        return self._inside(term[0]) if len(term) == 1 and not isinstance(term[0], str) else self._term(term)

    def _term(self, term: Summand) -> Piece:
        if not term:
            return self.text("")
        if term[0] == "√":
            return self.root(self._bare(term[1:]))
        pieces = []
        for part in term:
            if not isinstance(part, str):
                pieces += [self.text("("), self._inside(part), self.text(")")]
            elif derivative := _DERIVATIVE.fullmatch(part):
                top, bottom, rest = map(self._word, derivative.groups())
                pieces += [self.fraction(top, bottom), rest]
            else:
                pieces.append(self._word(part))
        return beside(pieces)

    def _word(self, word: str) -> Piece:
        parts = enumerate(_VARIABLE.split(word))
        return beside([self.text(part, italic=at % 2 == 1) for at, part in parts if part])

    def text(self, text: str, italic: bool = False, bold: bool = False) -> Piece:
        width = self._measure.width(text, self._size, bold)
        half = HALF_LINE * self._size

        def shapes(x: float, y: float) -> Iterator[Shape]:
            place = Rect(x, y - half, width + 1, 2 * half)
            yield Text(place, text, self._colour, self._size, bold=bold, italic=italic, role="term")

        return Piece(width, half, half, shapes)

    def _rule(self, corners: list[tuple[float, float]], role: str) -> Lines:
        return Lines(np.array(corners), self._colour, max(self._size / 15, 1.0), role=role)

    def fraction(self, top: Piece, bottom: Piece) -> Piece:
        width = max(top.width, bottom.width) + 0.3 * self._size

        def shapes(x: float, y: float) -> Iterator[Shape]:
            yield from top.shapes(x + (width - top.width) / 2, y - top.below - 1)
            yield self._rule([(x, y), (x + width, y)], "bar")
            yield from bottom.shapes(x + (width - bottom.width) / 2, y + bottom.above + 1)

        return Piece(width, top.height + 1, bottom.height + 1, shapes)

    def root(self, inside: Piece) -> Piece:
        hook = 0.75 * self._size

        def shapes(x: float, y: float) -> Iterator[Shape]:
            top = y - inside.above
            foot = y + inside.below - 0.15 * self._size
            corners = [(x, foot - 0.4 * hook), (x + 0.2 * hook, foot - 0.5 * hook), (x + 0.45 * hook, foot)]
            yield self._rule([*corners, (x + 0.85 * hook, top), (x + hook + inside.width + 2, top)], "root")
            yield from inside.shapes(x + hook, y)

        return Piece(hook + inside.width + 2, inside.above + 2, inside.below, shapes)

    def _matrix(self, values: Array) -> Piece:
        columns = [[self.text(number(value, 5)) for value in column] for column in values.T.tolist()]
        widths = [max(cell.width for cell in column) for column in columns]
        gap = COLUMN_GAP * self._size
        line = 2 * HALF_LINE * self._size
        width = sum(widths) + gap * len(widths)
        half = line * len(values) / 2

        def shapes(x: float, y: float) -> Iterator[Shape]:
            for side, serif in ((x, 0.3 * gap), (x + width, -0.3 * gap)):
                corners = [(side + serif, y - half), (side, y - half), (side, y + half), (side + serif, y + half)]
                yield self._rule(corners, "bracket")
            right = x - gap / 2
            for column, room in zip(columns, widths, strict=True):
                right += room + gap
                for row, cell in enumerate(column):
                    yield from cell.shapes(right - cell.width, y - half + line * (row + 0.5))

        return Piece(width, half + 1, half + 1, shapes)


def beside(pieces: Sequence[Piece], gap: float = 0.0) -> Piece:
    def shapes(x: float, y: float) -> Iterator[Shape]:
        for piece in pieces:
            yield from piece.shapes(x, y)
            x += piece.width + gap

    width = sum(piece.width for piece in pieces) + gap * max(len(pieces) - 1, 0)
    above = max((piece.above for piece in pieces), default=0.0)
    return Piece(width, above, max((piece.below for piece in pieces), default=0.0), shapes)


def stacked(pieces: Sequence[Piece], gap: float) -> Piece:
    """Measured from the first."""

    def shapes(x: float, y: float) -> Iterator[Shape]:
        y -= pieces[0].above
        for piece in pieces:
            yield from piece.shapes(x, y + piece.above)
            y += piece.height + gap

    height = sum(piece.height for piece in pieces) + gap * (len(pieces) - 1)
    return Piece(max(piece.width for piece in pieces), pieces[0].above, height - pieces[0].above, shapes)

"""An author's text in lines that fit, with its line breaks, and with mathematics between dollar signs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from linviz.panels.drawing.arithmetic import Piece, beside, stacked
from linviz.panels.drawing.latex import LatexSetter, parsed
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Shape, Text

# As a share of the font's size.
LINE_HEIGHT = 1.4
# No space lies just inside the signs, and no digit just outside: so $5 to $10, 5$ or 7$ and US$5 stay prices.
_MATHEMATICS = re.compile(r"(?<![\w\\$])(\$\$?)(?![\s$])([^$\n]*[^\s\\$])\1(?![\d$])")
# What lies between the signs in "$5, or about 4$".
_BETWEEN_PRICES = re.compile(r"\d[^\\]* [^\W\d]{2,} [^\\]*\d$")

# What stands between two spaces: text, and mathematics that is already set.
_Word = list[str | Piece]


class Prose:
    def __init__(self, measure: TextMeasure, size: int, colour: str, width: float) -> None:
        self._measure = measure
        self._size = size
        self._colour = colour
        self._width = width

    def set(self, text: str, most_lines: int) -> Piece | None:
        """Measured from its first line. The last line takes whatever is left, and is cut short. None for no text."""
        lines = [line for paragraph in text.splitlines() for line in self._lines(self._words(paragraph))]
        if len(lines) > most_lines:
            lines[most_lines - 1 :] = [[word for line in lines[most_lines - 1 :] for word in line]]
        return stacked([self._line(line) for line in lines], 0) if lines else None

    def _words(self, paragraph: str) -> list[_Word]:
        words: list[_Word] = [[]]
        for part in self._parts(paragraph):
            if isinstance(part, Piece):
                words[-1].append(part)
            else:
                first, *others = re.split(r"[^\S\u00a0]+", part.replace("\\$", "$"))
                words[-1] += [first] if first else []
                words += [[other] if other else [] for other in others]
        return [word for word in words if word]

    def _parts(self, paragraph: str) -> Iterator[str | Piece]:
        done = 0
        for found in _MATHEMATICS.finditer(paragraph):
            if not _BETWEEN_PRICES.match(found[2]) and (tree := parsed(found[2])) is not None:
                yield paragraph[done : found.start()]
                yield LatexSetter(self._measure, self._size, self._colour).set(tree)
                done = found.end()
        yield paragraph[done:]

    def _lines(self, words: Sequence[_Word]) -> list[list[_Word]]:
        lines: list[list[_Word]] = []
        taken = 0.0
        space = self._part_width(" ")
        for word in words:
            width = sum(map(self._part_width, word))
            if not lines or taken + width > self._width:
                lines.append([])
                taken = 0.0
            lines[-1].append(word)
            taken += width + space
        return lines

    def _part_width(self, part: str | Piece) -> float:
        return part.width if isinstance(part, Piece) else self._measure.width(part, self._size)

    def _line(self, words: Sequence[_Word]) -> Piece:
        spaced = [part for word in words for part in (" ", *word)][1:]
        # Text stays in one piece as far as it can, so that it can be searched, and may run from right to left.
        parts: list[str | Piece] = []
        for is_text, group in groupby(spaced, lambda part: isinstance(part, str)):
            run = list(group)
            parts += ["".join(map(str, run))] if is_text else run
        pieces = [self._text("", 0)]
        room = self._width + 4
        for part in parts:
            if (width := self._part_width(part)) > room:
                pieces.append(self._text(part if isinstance(part, str) else "…", room))
                break
            pieces.append(part if isinstance(part, Piece) else self._text(part, width))
            room -= width
        return beside(pieces)

    def _text(self, text: str, width: float) -> Piece:
        half = LINE_HEIGHT * self._size / 2

        def shapes(x: float, y: float) -> Iterator[Shape]:
            if text:
                yield Text(Rect(x, y - half, width + 1, 2 * half), text, self._colour, self._size, role="prose")

        return Piece(width, half, half, shapes)

"""A line of LaTeX's mathematics, set in the figure's own font, so that it stays text in an SVG."""

import html
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from linviz.panels.drawing.arithmetic import HALF_LINE, Piece, Typesetter, beside, stacked
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.shapes import Shape

LONGEST = 400
# As shares of the font's size: the size of scripts and of a fraction's parts, and how far scripts are moved.
SCRIPT, FRACTION, RAISED, LOWERED = 0.72, 0.85, 0.36, 0.3
SMALLEST = 8
# Operators with room on both sides, as shares of the font's size.
_ROOM = dict.fromkeys("=<>≤≥≈≠∈←→⇒∝∼≡", 0.28) | dict.fromkeys("+−±×·⋅∘", 0.2)
# What is set over a letter, as the mark that combines with it.
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303", "˙": "\u0307", "→": "\u20d7"}
# Unicode's bold and italic alphabets start here. The font has none of them.
_STYLED = "\U0001d400"


@lru_cache(maxsize=256)
def parsed(latex: str) -> Element | None:
    """As MathML; None if it is not LaTeX."""
    from latex2mathml.converter import convert_to_element

    try:
        return convert_to_element(latex) if len(latex) <= LONGEST else None
    except Exception:
        # The converter's errors have no class in common.
        return None


class LatexSetter:
    def __init__(self, measure: TextMeasure, size: int, colour: str, scripted: bool = False) -> None:
        self._measure = measure
        self._size = size
        self._colour = colour
        self._scripted = scripted
        self._type = Typesetter(measure, size, colour)

    def set(self, node: Element) -> Piece:
        parts = list(node)
        match node.tag, len(parts):
            case (("mi" | "mn" | "mo" | "mtext"), _):
                return self._letters(node)
            case "mspace", _:
                return _space(0.2 * self._size if node.get("width", "").startswith("0.") else self._size / 2)
            case "mfrac", 2:
                return self._type.fraction(*map(self._smaller(FRACTION).set, parts))
            case "msqrt", _:
                return self._type.root(self._row(parts))
            case "mroot", 2:
                return beside([self._scripts(None, None, parts[1]), self._type.root(self.set(parts[0]))])
            case "mover", 2 if _text(parts[1]) in _ACCENTS and len(_text(parts[0])) == 1:
                return self._type.text(_text(parts[0]) + _ACCENTS[_text(parts[1])], italic=True)
            case (("msup" | "mover"), 2):
                return self._scripts(parts[0], None, parts[1])
            case (("msub" | "munder"), 2):
                return self._scripts(parts[0], parts[1], None)
            case (("msubsup" | "munderover"), 3):
                return self._scripts(*parts)
            case "mtable", rows if rows:
                table = stacked([beside([self.set(cell) for cell in row], self._size) for row in parts], 0)
                return _moved(table, table.above - table.height / 2)
        return self._row(parts)

    def _row(self, parts: Sequence[Element]) -> Piece:
        pieces = []
        before = "("
        for part in parts:
            text = _text(part) if not len(part) else "x"
            # A sign that follows no operand belongs to what comes next.
            binary = before not in _ROOM and before not in "([{,"
            room = _ROOM.get(text, 0.0) * self._size * (binary and not self._scripted)
            is_function = part.tag in ("mi", "mo") and len(text) > 1 and text.isalpha()
            after = 0.2 * self._size if text in (",", ";", ":") or is_function else room
            pieces += [_space(room), self.set(part), _space(after)]
            before = text
        return beside(pieces)

    def _letters(self, node: Element) -> Piece:
        given = html.unescape(node.text or "")
        text = _text(node)
        names = " ".join(unicodedata.name(letter, "") for letter in given)
        bold = "BOLD" in names or "bold" in node.get("mathvariant", "")
        variable = node.tag == "mi" and len(text) == 1 and text.isalpha() and node.get("mathvariant") != "normal"
        return self._type.text(text, italic=variable and not bold, bold=bold)

    def _smaller(self, share: float, scripted: bool = False) -> "LatexSetter":
        size = max(round(share * self._size), SMALLEST)
        return LatexSetter(self._measure, size, self._colour, scripted or self._scripted)

    def _scripts(self, base: Element | None, lower: Element | None, upper: Element | None) -> Piece:
        main = _space(0) if base is None else self.set(base)
        # A tall base moves its scripts further out.
        beyond = max(main.height / 2 - HALF_LINE * self._size, 0)
        shifts = ((lower, LOWERED * self._size + beyond), (upper, -RAISED * self._size - beyond))
        scripts = [_moved(self._smaller(SCRIPT, True).set(node), down) for node, down in shifts if node is not None]

        def shapes(x: float, y: float) -> Iterator[Shape]:
            for script in scripts:
                yield from script.shapes(x + 0.05 * self._size, y)

        width = max(script.width for script in scripts) + 0.1 * self._size
        return beside([main, beside(scripts)._replace(width=width, shapes=shapes)])


def _text(node: Element) -> str:
    given = html.unescape("".join(node.itertext())).replace("-", "−" if node.tag == "mo" else "-")
    return "".join(unicodedata.normalize("NFKC", letter) if letter >= _STYLED else letter for letter in given)


def _space(width: float) -> Piece:
    return Piece(width, 0, 0, lambda x, y: iter(()))


def _moved(piece: Piece, down: float) -> Piece:
    return Piece(piece.width, piece.above - down, piece.below + down, lambda x, y: piece.shapes(x, y + down))

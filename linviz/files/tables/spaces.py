"""Text whose cells are set apart by spaces.

A single space may part two cells, or stand inside one as in "New York". The rows of data settle how many cells a
line has, and every other line is then split in whichever way gives that many.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from linviz.files.tables.layout import RowOfCells, is_comment, usual_width
from linviz.files.tables.numbers import read_number

_QUOTED = r"""(?:(?:"[^"]*")+|'[^'"]*')(?!\S)"""
_SINGLE_QUOTED = re.compile(r"""'[^'"]*'""")
_WORD = re.compile(rf"{_QUOTED}|[^ \t]+")
_PHRASE = re.compile(rf"{_QUOTED}|[^ \t]+(?: [^ \t]+)*")


def words(line: str) -> RowOfCells:
    """The cells, if every space or tab outside quotes parts two."""
    return _split(_WORD, line)


def _phrases(line: str) -> RowOfCells:
    """The cells, if only tabs and runs of spaces part them."""
    return _split(_PHRASE, line)


def _split(cell: re.Pattern[str], line: str) -> RowOfCells:
    """Cells keep their quotes, as double ones: the parsers know no others."""
    cells = cell.findall(line.strip())
    if "'" not in line:
        return cells
    return [f'"{text[1:-1]}"' if _SINGLE_QUOTED.fullmatch(text) else text for text in cells]


def has_number(row: RowOfCells) -> bool:
    return any(read_number(cell.strip('"')) for cell in row)


def is_crammed(cell: str) -> bool:
    """Whether two numbers stand side by side in it, so that it is really several cells."""
    return any(read_number(left) and read_number(right) for left, right in pairwise(cell.split()))


def is_even(rows: Sequence[RowOfCells]) -> bool:
    return len({len(row) for row in rows}) == 1


class Spacing:
    """How the lines of one file are split, judged by its first `lines`."""

    def __init__(self, lines: Sequence[str]) -> None:
        above, data = above_and_data(lines)
        by_word = [words(line) for line in data]
        by_phrase = [_phrases(line) for line in data]
        word_count = usual_width(by_word)
        phrase_count = usual_width(by_phrase)
        crammed_rows = sum(any(map(is_crammed, row)) for row in by_phrase)
        lined_up = phrase_count > 1 and 2 * crammed_rows < len(data)

        # Rules and units may stand between the header and the data.
        name_counts = {len(split(line)) for line in above[-3:] for split in (words, _phrases)}
        named_by_word = word_count in name_counts and phrase_count not in name_counts
        words_suffice = is_even(by_word) and (word_count == phrase_count or named_by_word or not is_even(by_phrase))

        # Whether a single space in a row of data belongs to its cell.
        self.wide = lined_up and not words_suffice
        # Whether a parser that splits at any space can read the rows as they stand.
        self.plain = not self.wide and not any("'" in line for line in data)
        self._width = phrase_count if self.wide else word_count
        # The first line with numbers may still be a header, with years for names.
        self._data = set(data[1:])
        rows = by_phrase if self.wide else by_word
        first_cell_ends = [line.index(row[0]) + len(row[0]) for line, row in zip(data, rows, strict=True)]
        self._first_column_end = max(first_cell_ends, default=0)

    def data_cells(self, line: str) -> RowOfCells:
        if not self.wide:
            return words(line)
        cells = _phrases(line)
        if len(cells) >= self._width:
            return cells
        # Long numbers can fill their columns until one space is left between them.
        return [part for cell in cells for part in (cell.split() if is_crammed(cell) else [cell])]

    def cells(self, line: str) -> RowOfCells:
        """Of any line, which may be the header."""
        if line in self._data or not line.strip():
            return self.data_cells(line)
        if line.count('"') % 2:
            # A quotation that runs over the end of a line of prose must not swallow the table.
            line = line.replace('"', "")
        splits = [_phrases(line), words(line)]
        indent = len(line) - len(line.lstrip(" "))
        if indent >= self._first_column_end > 0:
            # Nothing stands above the first column, as when R or pandas prints its row names.
            splits = [["", *cells] for cells in splits] + splits
        return next((cells for cells in splits if len(cells) == self._width), words(line))


def above_and_data(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """The longest run of lines with numbers in them, and the lines before it."""
    filled = [line for line in lines if line.strip() and not is_comment([line.strip()])]
    above: list[str] = []
    data: list[str] = []
    position = 0
    for numeric, group in groupby(filled, key=lambda line: has_number(words(line))):
        run = list(group)
        if numeric and len(run) >= len(data):
            above = filled[:position]
            data = run
        position += len(run)
    return above, data

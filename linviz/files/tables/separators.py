"""Finding the mark that parts a text's cells, and splitting its first lines there."""

import csv
import re
from itertools import islice

from linviz.core.base.errors import ChoiceNeeded
from linviz.files.reading import HEAD_ROWS, SEPARATORS
from linviz.files.tables.layout import RowOfCells, is_comment, usual_width
from linviz.files.tables.numbers import read_number
from linviz.files.tables.spaces import above_and_data, has_number, is_crammed, is_even, words


def split(lines: list[str], mark: str, most: int | None = HEAD_ROWS) -> tuple[list[RowOfCells], list[int]]:
    """The rows, and how many lines have been used by the end of each."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=mark, skipinitialspace=True)
    try:
        found = [([cell.strip() for cell in row], reader.line_num) for row in islice(reader, most)]
    except csv.Error:
        raise ChoiceNeeded(f"Line {reader.line_num:,} has a quote that is never closed, or a huge cell.") from None
    return [row for row, _ in found], [end for _, end in found]


def find_separator(lines: list[str]) -> str:
    # The data's own lines decide: titles and comments above them hold all kinds of punctuation.
    filled = [line for line in lines if line.strip() and not is_comment([line])]
    sample = filled[len(filled) // 2 :][:30] if len(filled) > 6 else filled[-3:]
    if not sample:
        return " "
    marks = [mark for mark in SEPARATORS.values() if mark != " "]
    detected = _commonest(marks, sample)
    # Where two marks stand in every row, as in "May 3, 2020;7", the header shows which one parts the cells.
    likeliest_first = sorted(marks, key=lambda mark: mark != detected)
    found = next((mark for mark in likeliest_first if _parts_header_too(mark, filled, sample)), detected)
    # A comma or tab in every row may still be a stray one, in a table that is aligned with spaces.
    return " " if found == " " or _spaces_fit_better(found, filled) else found


def _commonest(marks: list[str], lines: list[str]) -> str:
    """The mark that parts most lines, or else a space. Of equals, the one that leaves fewest digits among text.

    A comma comes last, since it may be a decimal mark.
    """
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    shares = {mark: sum(mark in line for line in unquoted) / len(lines) for mark in marks}
    scraps = {mark: sum(map(_is_scrap, unquoted[-1][:2000].split(mark))) for mark in marks}
    likeliest = max(marks, key=lambda mark: (shares[mark], -scraps[mark], mark != ","))
    return likeliest if shares[likeliest] > 0.5 else " "


def _is_scrap(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not read_number(cell.strip())


def _parts_header_too(mark: str, lines: list[str], sample: list[str]) -> bool:
    width = usual_width(split(sample, mark)[0])
    return _has_header(split(_lines_of_names(lines), mark)[0], width)


def _spaces_fit_better(mark: str, lines: list[str]) -> bool:
    _, run = above_and_data(lines)
    marked_rows = split(lines, mark)[0]
    rows_with_numbers = sum(map(has_number, marked_rows))
    # A few lines with numbers between spaces are titles or notes, if the mark finds numbers in many more.
    if not run or 2 * len(run) < rows_with_numbers:
        return False
    data = run[len(run) // 2 :][:30]
    by_mark = split(data, mark)[0]
    by_spaces = [words(line) for line in data]
    names = _lines_of_names(lines)
    named_by_mark = _has_header(split(names, mark)[0], usual_width(by_mark))
    named_by_spaces = _has_header([words(line) for line in names], usual_width(by_spaces))
    if mark == "\t" and is_even(by_spaces):
        # Tabs that merely stand in for spaces part the lines unevenly.
        whole_lines = [line for line in run if len(words(line)) == len(by_spaces[0])]
        if not is_even(split(whole_lines, mark)[0]) or (named_by_spaces and not named_by_mark):
            return True
    if named_by_mark and not named_by_spaces:
        return False
    numberless_rows = sum(not has_number(row) for row in by_mark)
    crammed_rows = sum(any(is_crammed(cell) and not read_number(cell) for cell in row) for row in by_mark)
    if 2 * numberless_rows > len(by_mark) and len(run) > rows_with_numbers:
        return True
    return is_even(by_spaces) and (2 * crammed_rows > len(by_mark) or _cuts_numbers(by_mark, by_spaces))


def _lines_of_names(lines: list[str]) -> list[str]:
    """Those that could be a header, since no separator finds a number in them."""
    return [line for line in lines if not has_number(re.split(r"[\s,;|]", line))]


def _has_header(rows: list[RowOfCells], width: int) -> bool:
    return width > 1 and any(len(row) == width for row in rows)


def _cuts_numbers(by_mark: list[RowOfCells], by_spaces: list[RowOfCells]) -> bool:
    """Whether the mark leaves scraps such as "5 10" of lines such as "1,5 10,2"."""
    whole = all(read_number(cell) for row in by_spaces for cell in row)
    return whole and not all(read_number(cell) for row in by_mark for cell in row if cell)

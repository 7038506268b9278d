"""Finding the header and the first row of data among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.core.base.text import count
from linviz.core.data.table import distinct_names
from linviz.files.tables.dates import looks_like_date
from linviz.files.tables.numbers import is_gap, read_number

RowOfCells = list[str]

_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)|//|%(?:\s|%|$)")
_UNIT = re.compile(r"[(\[].*[)\]]|.*[/²³°%$€£].*|[kcm]?[mgsl]|min|h|hours|days|years|lbs?|in|ft|mpg|EUR|USD|-+")


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    # The header's row, from 1; 0 for none.
    header: int
    # The position of the first row of data.
    first: int
    # The columns that the header spans. A cell beyond them means that a row has slipped.
    named: int
    # Whether a row that starts with # and no space is data: it is where the first column holds names.
    hashes: bool
    notes: tuple[str, ...]
    # The columns that the file itself declares to hold classes.
    categorical: frozenset[str] = frozenset()


def is_comment(row: RowOfCells, hashes: bool = False) -> bool:
    return bool(row) and _COMMENT.match(row[0]) is not None and not (hashes and re.match("#[^# ]", row[0]))


def find_layout(head: list[RowOfCells], header: int | None, separator: str | None, quoted: bool) -> Layout:
    rows = {index: row for index, row in enumerate(head) if any(row)}
    if not rows:
        raise InputError("The table is empty.")
    if header and header - 1 not in rows:
        raise ChoiceNeeded(f"Row {header} is empty, so it cannot be the header.")
    numeric = [row for row in rows.values() if _numbers(row)]
    hashes = 2 * sum(0 in _words(row) for row in numeric) > len(numeric)
    plain = {index: row for index, row in rows.items() if not is_comment(row, hashes) and index >= (header or 0)}
    if not plain:
        raise InputError("The table has no rows of data.")
    first = _first_data(plain, after_header=header is not None)
    body = [row for index, row in plain.items() if index >= first]
    width = usual_width(body)
    spaced = separator == " "
    if header is None:
        above = {index: row for index, row in rows.items() if index < first}
        header = _nearest_header(above, width, head) if spaced else _header(above, width)
    names = _names(rows[header - 1], body, width) if header else []
    unnamed_first = bool(names) and _has_row_names(names, body, separator, quoted)
    if unnamed_first:
        names = ["row names", *names]
    if spaced and names and len(names) != width:
        mismatch = f"Line {header} has {count(len(names), 'name')}, but the rows below have {count(width, 'cell')}"
        remedy = "Give each column one name, in quotes if it holds a space; or set the header row, to 0 for none."
        raise ChoiceNeeded(f"{mismatch}. {remedy}")
    widest = max(len(names), *map(len, body))
    skipped = sum(index < first and index != header - 1 for index in rows)
    notes = [f"Passed over {count(skipped, 'row')} of titles, comments or units above the data."] if skipped else []
    if unnamed_first:
        notes.append("The header is one name short, so the first column is taken for row names.")
    if not header:
        notes.append("The table has no header, so its columns are numbered.")
    padded = distinct_names(names + [""] * (widest - len(names)))
    return Layout(tuple(padded), header, first, len(names) or width, hashes, tuple(notes))


def _numbers(row: RowOfCells) -> set[int]:
    return {index for index, cell in enumerate(row) if read_number(cell)}


def _words(row: RowOfCells) -> set[int]:
    return {index for index, cell in enumerate(row) if not is_gap(cell)} - _numbers(row)


def _extent(row: RowOfCells) -> int:
    return max(index for index, cell in enumerate(row) if cell) + 1


def usual_width(rows: Sequence[RowOfCells]) -> int:
    widths = Counter(len(row) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_rule(row: RowOfCells) -> bool:
    return all(set(cell) <= set("-=–") for cell in row)


def _first_data(rows: dict[int, RowOfCells], after_header: bool) -> int:
    """The first row with numbers where the table has numbers, and no more words there than a stray one."""
    order = list(rows)
    with_numbers = [row for row in rows.values() if _numbers(row)]
    if not with_numbers:
        if len(order) == 1 and not after_header:
            raise InputError("The table has a header but no rows of data.")
        return order[0 if after_header else 1]
    # A longer row is more likely a sentence, and says nothing about the columns.
    width = usual_width(with_numbers)
    with_numbers = [row for row in with_numbers if len(row) <= width]
    numbers = Counter(index for row in with_numbers for index in _numbers(row))
    words = Counter(index for row in with_numbers for index in _words(row))
    numeric = {index for index, times in numbers.items() if times >= words[index]}
    extent = Counter(map(_extent, with_numbers)).most_common(1)[0][0]
    named = after_header
    for position, (index, row) in enumerate(rows.items()):
        figures = _numbers(row) & numeric
        names = _words(row) & numeric
        later = [rows[other] for other in order[position + 1 :]]
        if len(names) > len(figures) and _extent(row) > width:
            # A sentence that happens to hold a number.
            named = True
        elif named and (figures or _is_dated(row, later) or not (_words(row) or _is_rule(row))):
            # Below a header even a flawed row is data, so that its flaw is reported and not passed over.
            if not _header_follows(row, later, numeric, extent):
                return index
        elif figures and not names and not _header_follows(row, later, numeric, extent):
            if not (later and _numbered_names(row, later)):
                return index
            named = True
        named = named or (bool(names) and _extent(row) >= extent - 1 and (len(_words(row)) > 1 or bool(figures)))
    return order[-1]


def _is_dated(row: RowOfCells, later: list[RowOfCells]) -> bool:
    """Whether it has a date where the next row has one."""
    below = later[0] if later else []
    return any(looks_like_date(cell) and looks_like_date(other) for cell, other in zip(row, below, strict=False))


def _header_follows(row: RowOfCells, later: list[RowOfCells], numeric: set[int], extent: int) -> bool:
    """Whether `row` is a line such as "Rows, 150" above the real header."""
    aside = _extent(row) < extent or bool(_words(row) & numeric)
    # Prose can run on for long. Anything else is more likely a flawed row, with a repeated header further down.
    prose = len(_words(row) & numeric) > len(_numbers(row) & numeric)
    nearby = later if prose else later[:10]
    return aside and any(numeric <= _words(other) and _extent(other) >= extent for other in nearby)


def _numbered_names(row: RowOfCells, later: list[RowOfCells]) -> bool:
    """Whether numbers in the first row are names: years in a run, or the 0, 1, 2 that pandas writes."""
    positions = sorted(_numbers(row))
    if len(positions) < 2 or not all(row[index].isdecimal() for index in positions):
        return False
    values = [int(row[index]) for index in positions]
    below = [other[index] for other in later for index in positions if index < len(other)]
    if values == list(range(len(values))):
        return not any(cell.isdecimal() for cell in below)
    years = values == sorted(set(values)) and values[0] >= 1800 and values[-1] <= 2100
    return years and not any(cell.isdecimal() and 1800 <= int(cell) <= 2100 for cell in below[: len(positions)])


def _header(above: dict[int, RowOfCells], width: int) -> int:
    """The fullest row above the data. Of equals it is the first, since units follow names, unless that is prose."""
    plain = {index: row for index, row in above.items() if not is_comment(row)}
    if above and len(_uncommented(above[max(above)])) == width and not any(len(r) >= width for r in plain.values()):
        return max(above) + 1
    # A header may start with a column called "#".
    plain |= {index: row for index, row in above.items() if row[0] == "#" and len(row) == width}
    filled = {index: sum(map(bool, row)) for index, row in sorted(plain.items())}
    if not filled or (max(filled.values()) == 1 and (width > 2 or len(plain[max(filled)]) < width - 1)):
        return 0
    fitting = [index for index in filled if _extent(plain[index]) <= width] or list(filled)
    fullest = [index for index in fitting if filled[index] == max(filled[other] for other in fitting)]
    for index in fullest[:-1]:
        prose = any(":" in cell or len(cell) > 30 for cell in plain[index]) or _numbers(plain[index])
        if index + 1 in fullest and not prose:
            return index + 1
    return fullest[-1] + 1


def _nearest_header(above: dict[int, RowOfCells], width: int, head: list[RowOfCells]) -> int:
    """The line next above space-separated data. Any sentence splits into cells there, so fullness says nothing."""
    lines = [index for index, row in above.items() if not _is_rule(row)]
    plain = [index for index in lines if not is_comment(above[index])]
    if len(plain) > 1 and len(above[plain[-2]]) == width and _are_units(above[plain[-1]]):
        plain.pop()
    if plain and len(above[plain[-1]]) == width:
        return plain[-1] + 1
    if lines:
        last = above[lines[-1]]
        # numpy writes its header as a comment, and a header may start with a column called "#".
        if len(_uncommented(last)) == width or (last[0] == "#" and len(last) == width):
            return lines[-1] + 1
    if not plain:
        return 0
    nearest = above[plain[-1]]
    set_apart = not any(head[plain[-1] + 1])
    title = len(nearest) == 1 < width - 1 or nearest[-1].endswith((".", ":")) or set_apart
    return 0 if title else plain[-1] + 1


def _are_units(row: RowOfCells) -> bool:
    return 2 * sum(_UNIT.fullmatch(cell) is not None for cell in row) > len(row)


def _uncommented(row: RowOfCells) -> RowOfCells:
    if not is_comment(row):
        return row
    rest = row[0].lstrip("#/% ")
    return [rest, *row[1:]] if rest else row[1:]


def _names(header: RowOfCells, body: list[RowOfCells], width: int) -> list[str]:
    if len(_uncommented(header)) == width and (len(header) != width or not header[0].startswith(("# of", "% "))):
        header = _uncommented(header)
    if len(header) == width + 1 and header[0].endswith(":"):
        # As in "Data:  y  x".
        header = header[1:]
    names = [" ".join(cell.split()) for cell in header]
    firsts = [row[0] for row in body]
    return ["row names", *names[1:]] if names[0] == "" and all(firsts) and len(set(firsts)) == len(firsts) else names


def _has_row_names(names: list[str], body: list[RowOfCells], separator: str | None, quoted: bool) -> bool:
    """R writes no name above its row names. Taking measurements for those would shift every name by one."""
    firsts = [row[0] for row in body]
    one_more = all(len(row) == len(names) + 1 for row in body) and any(row[-1] for row in body)
    if not one_more or len(set(firsts)) < len(firsts):
        return False
    if not all(map(read_number, firsts)):
        return True
    if not all(first.isdecimal() for first in firsts):
        return False
    row_numbers = [int(first) for first in firsts]
    rising = row_numbers == sorted(row_numbers)
    counting = rising and row_numbers[0] < 1000 and row_numbers[-1] - row_numbers[0] < 2 * len(row_numbers)
    # Between bare commas, the extra cell may as well come from a decimal comma.
    return quoted or (counting and separator != ",")

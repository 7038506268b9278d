"""Tables as people save them: delimited or space-aligned text, and workbooks.

A grid gives a file's first rows and then its body in frames; `layout` finds the header in the former, `gathering`
drops totals and notes from the latter, and `columns` turns what is left into numbers and labels.
"""

from dataclasses import dataclass
from pathlib import Path

from linviz.core.errors import InputError
from linviz.core.table import Table, check_rows
from linviz.core.work import Progress, Work
from linviz.files.disk import read_bytes
from linviz.files.reading import Reading
from linviz.files.tables.gathering import Gatherer
from linviz.files.tables.grid import Grid
from linviz.files.tables.layout import Layout, find_layout
from linviz.files.tables.numbers import Marks
from linviz.files.tables.text import TextGrid, decode
from linviz.files.tables.workbook import WorkbookGrid, is_workbook


@dataclass(frozen=True)
class Read:
    """A table, with how it was read."""

    table: Table
    grid: Grid
    layout: Layout


def read_table(source: Path | str, reading: Reading) -> Work[Read]:
    """`source` is a file, or pasted text."""
    grid, title = _grid(source, reading), source.stem if isinstance(source, Path) else "Pasted cells"
    layout = find_layout(grid.head, reading.header, grid.separator, grid.quoted)
    marks = Marks.of(grid.head[layout.first :], grid.separator, reading.decimal)
    gatherer = Gatherer(layout)
    for frame, fraction in grid.body(layout, marks):
        gatherer.add(frame)
        check_rows(gatherer.rows - Gatherer.FOOTER_ROWS)
        yield Progress(fraction)
    columns, notes = yield from gatherer.columns(marks)
    if not columns:
        raise InputError("The table has no rows of data.")
    return Read(Table(title, columns, notes=(*grid.notes, *layout.notes, *notes)), grid, layout)


def _grid(source: Path | str, reading: Reading) -> Grid:
    if isinstance(source, str):
        return TextGrid(source, reading.separator)
    data = read_bytes(source)
    if is_workbook(data):
        return WorkbookGrid(data, source.name, reading.sheet)
    if reading.sheet is not None:
        raise InputError(f"{source.name} is a text file, so it has no sheets.")
    return TextGrid(decode(data, source.name), reading.separator)

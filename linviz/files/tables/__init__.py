"""Tables as people save them: text, workbooks, and the files of Weka, Stata and MATLAB.

`formats` picks a file's grid, which gives its first rows and then its body in frames. `layout` finds the header in the
former, `gathering` drops totals and notes from the latter, and `columns` turns what is left into numbers and labels.
"""

from dataclasses import dataclass
from pathlib import Path

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Progress, Work
from linviz.core.data.table import Table, as_borrowed, check_rows
from linviz.files.disk import read_bytes
from linviz.files.reading import Reading
from linviz.files.tables.formats import open_grid
from linviz.files.tables.gathering import Gatherer
from linviz.files.tables.grid import Grid, GridSource
from linviz.files.tables.layout import Layout
from linviz.files.tables.numbers import DecimalMarks


@dataclass(frozen=True)
class Read:
    """A table, with how it was read."""

    table: Table
    grid: Grid
    layout: Layout


def read_table(source: Path | str, reading: Reading) -> Work[Read]:
    """`source` is a file, or pasted text."""
    if isinstance(source, Path):
        title = source.stem
        grid = open_grid(GridSource(source.name, read_bytes(source)), reading)
    else:
        title = "Pasted cells"
        grid = open_grid(GridSource("The pasted text", source.encode(errors="replace")), reading)
    layout = grid.layout(reading.header)
    marks = DecimalMarks.of(grid.head[layout.first :], grid.separator, reading.decimal)
    gatherer = Gatherer(layout, grid.has_asides)
    for frame, fraction in grid.body(layout, marks):
        gatherer.add(frame)
        check_rows(gatherer.rows - Gatherer.FOOTER_ROWS)
        yield Progress(fraction)
    columns, notes = yield from gatherer.columns(marks)
    if not columns:
        raise InputError("The table has no rows of data.")
    # Pasted cells are not borrowed: the clipboard will soon hold something else.
    if isinstance(source, Path):
        columns = as_borrowed(columns)
    return Read(Table(title, columns, notes=(*grid.notes, *layout.notes, *notes)), grid, layout)

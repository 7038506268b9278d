"""xlsx, xlsb, xls and ods."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from xml.parsers.expat import ExpatError

from linviz.core.base.errors import InputError
from linviz.core.base.text import listing
from linviz.files.reading import HEAD_ROWS, Reading
from linviz.files.tables.grid import Grid, GridSource, named_sheet
from linviz.files.tables.layout import Layout, is_comment
from linviz.files.tables.numbers import DecimalMarks
from linviz.files.tables.sheet_sizes import check_area, check_size

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS = 5000


class WorkbookGrid(Grid):
    kind = "a workbook"
    endings = ("xlsx", "xlsm", "xlsb", "xls", "ods")
    has_sheets = True

    @classmethod
    def recognizes(cls, source: GridSource) -> bool:
        # A zip archive, or an OLE file.
        return source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    def __init__(self, source: GridSource, reading: Reading) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        name = source.name
        sheet = reading.sheet
        self._rows: list[list[Any]] = []
        try:
            check_size(source)
            book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
            self.sheets = tuple(book.sheet_names)
            shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
            # Unless one is named, the first sheet with rows of numbers: a cover sheet often comes before it.
            for title in shown if sheet is None else [named_sheet(sheet, self.sheets)]:
                cells = book.get_sheet_by_name(title, load_merged_cells=False)
                last_row, last_column = cells.end or (0, 0)
                check_area((last_row + 1, last_column + 1), name)
                self.sheet = title
                self._rows = cells.to_python(skip_empty_area=False)
                self.head = [[_text(cell) for cell in row] for row in self._rows[:HEAD_ROWS]]
                if sum(any(cell[-1:].isdigit() for cell in row) and sum(map(bool, row)) > 1 for row in self.head) > 1:
                    break
        except InputError:
            raise
        except (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, ValueError, RuntimeError) as error:
            raise InputError(f"{name} cannot be read as a workbook: {error}.") from None
        if not self._rows:
            raise InputError(f"{name} has no cells to read" + (f" in “{sheet}”." if sheet else "."))
        if sheet is None and len(self.sheets) > 1:
            self.notes = (f"Read the sheet “{self.sheet}”; the workbook has {listing(self.sheets)}.",)

    def body(self, layout: Layout, marks: DecimalMarks) -> Iterator[tuple["DataFrame", float]]:
        import pandas as pd

        for first in range(layout.first, len(self._rows), _ROWS):
            rows = [
                [None if cell == "" else cell if type(cell) in (int, float) else _text(cell) for cell in row]
                for row in self._rows[first : first + _ROWS]
                if any(cell != "" for cell in row) and not is_comment([_text(row[0])], layout.hashes)
            ]
            yield pd.DataFrame(rows, columns=range(len(layout.names))), first / len(self._rows)


def _text(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()

"""xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from linviz.core.errors import InputError
from linviz.core.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS
from linviz.core.wording import listing, no_such
from linviz.files.reading import HEAD_ROWS
from linviz.files.tables.grid import Grid
from linviz.files.tables.layout import Layout, is_comment
from linviz.files.tables.numbers import Marks

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS = 5000


def is_workbook(data: bytes) -> bool:
    """By the first bytes (a zip archive or an OLE file), since a ".xls" is often text."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


class WorkbookGrid(Grid):
    def __init__(self, data: bytes, name: str, sheet: str | None) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        self._rows: list[list[Any]] = []
        try:
            _check_size(data, name)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            self.sheets = tuple(book.sheet_names)
            shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
            # Unless one is named, the first sheet with rows of numbers: a cover sheet often comes before it.
            for title in shown if sheet is None else [self._named(sheet)]:
                cells = book.get_sheet_by_name(title, load_merged_cells=False)
                last_row, last_column = cells.end or (0, 0)
                _check_area(last_row + 1, last_column + 1, name)
                self.sheet, self._rows = title, cells.to_python(skip_empty_area=False)
                self.head = [[_text(cell) for cell in row] for row in self._rows[:HEAD_ROWS]]
                if sum(any(cell[-1:].isdigit() for cell in row) and sum(map(bool, row)) > 1 for row in self.head) > 1:
                    break
        except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
            raise InputError(f"{name} cannot be read as a workbook: {error}.") from None
        if not self._rows:
            raise InputError(f"{name} has no cells to read" + (f" in “{sheet}”." if sheet else "."))
        if sheet is None and len(self.sheets) > 1:
            self.notes = (f"Read the sheet “{self.sheet}”; the workbook has {listing(self.sheets)}.",)

    def _named(self, wanted: str) -> str:
        for position, sheet in enumerate(self.sheets, 1):
            if wanted.casefold() == sheet.casefold() or (wanted == str(position) and wanted not in self.sheets):
                return sheet
        raise InputError(no_such("sheet", wanted, self.sheets))

    def body(self, layout: Layout, marks: Marks) -> Iterator[tuple["DataFrame", float]]:
        import pandas as pd

        for first in range(layout.first, len(self._rows), _ROWS):
            rows = [
                [None if cell == "" else cell if type(cell) in (int, float) else _text(cell) for cell in row]
                for row in self._rows[first : first + _ROWS]
                if any(cell != "" for cell in row) and not is_comment([_text(row[0])], layout.hashes)
            ]
            yield pd.DataFrame(rows, columns=range(len(layout.names))), first / len(self._rows)


def _check_size(data: bytes, name: str) -> None:
    """The reader unfolds a sheet into a full rectangle, and one stray cell far away would take all the memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{name} unpacks to more than 1 GB, which is the limit. Save the sheet as CSV.")
        for entry in archive.namelist():
            xml = archive.read(entry) if re.fullmatch(r"xl/worksheets/[^/]+", entry) else b""
            # Up to column Z, no sheet is large enough to matter.
            if wide := {letters for letters, _ in _filled(xml, rb"[A-Z]{2,3}")}:
                width = max(sum(26**place * (code - 64) for place, code in enumerate(word[::-1])) for word in wide)
                _check_area(max(int(row) for _, row in _filled(xml, rb"[A-Z]{1,3}")), width, name)


def _filled(xml: bytes, letters: bytes) -> Iterator[tuple[bytes, ...]]:
    """The column and row of each cell that is not just a format."""
    return (cell.groups() for cell in re.finditer(rb'c r="(%b)(\d{1,9})"[^>]*(?<!/)>' % letters, xml))


def _check_area(rows: int, columns: int, name: str) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        size = f"{rows:,} rows and {columns:,} columns, past the limit of {MAX_SHEET_CELLS:,} cells"
        raise InputError(f"A sheet of {name} spans {size}. Delete stray cells, or save it as CSV.")


def _text(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()

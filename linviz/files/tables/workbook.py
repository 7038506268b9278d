"""xlsx, xls and ods."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from linviz.core.errors import InputError
from linviz.core.wording import listing, no_such
from linviz.files.reading import HEAD_ROWS
from linviz.files.tables.grid import Grid
from linviz.files.tables.layout import Layout, is_comment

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
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            self.sheets = tuple(book.sheet_names)
            shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
            # Unless one is named, the first sheet with rows of numbers: a cover sheet often comes before it.
            for title in shown if sheet is None else [self._named(sheet)]:
                self.sheet, self._rows = title, book.get_sheet_by_name(title).to_python(skip_empty_area=False)
                self.head = [[_text(cell) for cell in row] for row in self._rows[:HEAD_ROWS]]
                if sum(any(cell[-1:].isdigit() for cell in row) and sum(map(bool, row)) > 1 for row in self.head) > 1:
                    break
        except CalamineError as error:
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

    def body(self, layout: Layout, decimal: str | None) -> Iterator[tuple["DataFrame", float]]:
        import pandas as pd

        for first in range(layout.first, len(self._rows), _ROWS):
            rows = [
                [None if cell == "" else cell if type(cell) in (int, float) else _text(cell) for cell in row]
                for row in self._rows[first : first + _ROWS]
                if any(cell != "" for cell in row) and (layout.hashes or not is_comment([_text(row[0])]))
            ]
            yield pd.DataFrame(rows, columns=range(len(layout.names))), first / len(self._rows)


def _text(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()

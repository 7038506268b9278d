"""Measuring a zipped workbook before it is read.

The reader unfolds a sheet into a full rectangle, so one stray cell far away would take all the memory.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS
from linviz.files.tables.grid import GridSource

# The rows and columns that a sheet's filled cells span.
Span = tuple[int, int]

_XLSB_ROW = 0
# Constants, formulas' results and rich text. Record 1 is a cell that has only a format.
_XLSB_FILLED_CELLS = {*range(2, 12), 62}
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")


def check_size(source: GridSource) -> None:
    # The sheets of an xls, which is no zip archive, end at 65,536 rows and 256 columns.
    if not source.data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{source.name} unpacks to more than 1 GB, which is the limit. Save the sheet as CSV.")
        for entry in archive.namelist():
            if entry == "content.xml":
                _check_ods(archive.read(entry), source.name)
            elif re.fullmatch(r"xl/worksheets/[^/]+", entry):
                measure = _xlsb_span if entry.endswith(".bin") else _xlsx_span
                check_area(measure(archive.read(entry)), source.name)


def check_area(span: Span, name: str) -> None:
    rows, columns = span
    if rows * columns > MAX_SHEET_CELLS:
        size = f"{rows:,} rows and {columns:,} columns, past the limit of {MAX_SHEET_CELLS:,} cells"
        raise InputError(f"A sheet of {name} spans {size}. Delete stray cells, or save it as CSV.")


def _xlsx_span(xml: bytes) -> Span:
    # Up to column Z, no sheet is large enough to matter.
    wide = {letters for letters, _ in _xlsx_cells(xml, rb"[A-Z]{2,3}")}
    if not wide:
        return 0, 0
    columns = max(sum(26**place * (code - 64) for place, code in enumerate(word[::-1])) for word in wide)
    rows = max(int(row) for _, row in _xlsx_cells(xml, rb"[A-Z]{1,3}"))
    return rows, columns


def _xlsx_cells(xml: bytes, letters: bytes) -> Iterator[tuple[bytes, ...]]:
    """The column and row of each cell that is not just a format."""
    return (cell.groups() for cell in re.finditer(rb'c r="(%b)(\d{1,9})"[^>]*(?<!/)>' % letters, xml))


def _xlsb_span(data: bytes) -> Span:
    """A run of records, each with a kind and a length. Those of rows and cells start with their position."""
    row = rows = columns = at = 0
    while at < len(data):
        kind, at = _seven_bit_number(data, at)
        length, at = _seven_bit_number(data, at)
        position = int.from_bytes(data[at : at + 4], "little")
        if kind == _XLSB_ROW:
            row = position
        elif kind in _XLSB_FILLED_CELLS:
            rows = max(rows, row + 1)
            columns = max(columns, position + 1)
        at += length
    return rows, columns


def _seven_bit_number(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends. The high bit of each of its up to four bytes says whether another follows."""
    number = 0
    for place, byte in enumerate(data[at : at + 4]):
        number |= (byte & 0x7F) << (7 * place)
        at += 1
        if byte < 0x80:
            break
    return number, at


def _check_ods(xml: bytes, name: str) -> None:
    sheets = _OdsSpans()
    parser = expat.ParserCreate()
    parser.StartElementHandler = sheets.start
    parser.Parse(xml, True)
    for span in sheets.spans:
        check_area(span, name)
    # All sheets of an ods are unfolded on opening, whichever is wanted.
    if sum(rows * columns for rows, columns in sheets.spans) > MAX_SHEET_CELLS:
        limit = f"more than {MAX_SHEET_CELLS:,} cells together, which is the limit"
        raise InputError(f"The sheets of {name} span {limit}. Save the one that you need as CSV.")


class _OdsSpans:
    """Adds up repeat counts. LibreOffice pads sheets with a million empty rows, which count only before a value."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self._row = 0
        self._column = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.spans.append((0, 0))
            self._row = 0
        elif tag == "table:table-row":
            self._row += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._column = 0
        elif tag in _ODS_CELLS and self.spans:
            self._column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                self.spans[-1] = self._row, max(self.spans[-1][1], self._column)

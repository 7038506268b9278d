"""Text tables for where there is no pandas, as in an exported page. The result is the same, but comes more slowly."""

from collections.abc import Iterator
from itertools import zip_longest

from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.files.reading import Reading
from linviz.files.tables.grid import Frame, GridSource
from linviz.files.tables.layout import Layout
from linviz.files.tables.numbers import DecimalMarks
from linviz.files.tables.separators import split
from linviz.files.tables.text import TextGrid, without_asides

LARGEST = 5_000_000


class PlainGrid(TextGrid):
    def __init__(self, source: GridSource, reading: Reading) -> None:
        if len(source.data) > LARGEST:
            raise InputError(
                f"A page reads tables of up to {LARGEST // 10**6} MB. Open {source.name} in linviz itself."
            )
        if b"\0\0\0" in source.data[:4000] or source.data.startswith(b"PK"):
            raise InputError(f"A page reads only plain tables. Save {source.name} as CSV, or copy and paste its cells.")
        super().__init__(source, reading)

    def body(self, layout: Layout, marks: DecimalMarks) -> Iterator[tuple[Frame, float]]:
        start = self._body_start(layout)
        if fault := self._slipped(start, len(self._text), layout):
            raise ChoiceNeeded(fault)
        text = self._text[start:]
        mark = self._mark
        if self._spacing is not None:
            text, mark = self._with_tabs(text), "\t"
        lines = without_asides(f"\n{text}".encode(errors="replace"), mark, layout.hashes).decode().split("\n")
        *rows, after_the_last = split([*lines, ""], mark, most=None)[0]
        if after_the_last:
            raise ChoiceNeeded(self._fault(start, len(self._text), layout))
        rows = [row for row in rows if any(row)]
        columns = list(zip_longest(*rows, fillvalue=""))
        yield [list(columns[at]) if at < len(columns) else [""] * len(rows) for at in range(len(layout.names))], 1.0

"""Putting a table's frames together, without its totals, notes and repeated headers."""

import re

import numpy as np

from linviz.core.base.arrays import Mask
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import count
from linviz.core.data.table import Column
from linviz.files.tables.columns import Cells, column_notes
from linviz.files.tables.grid import Frame
from linviz.files.tables.layout import Layout
from linviz.files.tables.numbers import DecimalMarks, is_gap, read_number
from linviz.files.tables.totals import find_totals

_STATISTIC = re.compile(r"sum|mean|average|avg|median|min(imum)?|max(imum)?|s\.?d\.?|std\.?( ?dev\.?)?|var|count", re.I)


class Gatherer:
    # How many rows at the end may be statistics or notes.
    FOOTER_ROWS = 12

    def __init__(self, layout: Layout, has_asides: bool) -> None:
        self._columns = [Cells(name, categorical=name in layout.categorical) for name in layout.names]
        self._named = layout.named
        self._has_asides = has_asides
        self.rows = 0

    def add(self, frame: Frame) -> None:
        for position, cells in enumerate(self._columns):
            cells.add(frame[position])
        self.rows += len(frame[0])

    def columns(self, marks: DecimalMarks) -> Subwork[tuple[tuple[Column, ...], list[str]]]:
        keep = np.ones(self.rows, dtype=bool)
        if self._has_asides:
            keep = ~(self._repeated_headers() | find_totals(self._columns, self.rows, marks))
            keep[self.rows - self._footer(keep) :] = False
        asides = self.rows - int(keep.sum())
        notes = [f"Passed over {count(asides, 'row')} of totals, notes or repeated names."] if asides else []
        columns = []
        for cells in self._columns:
            column = yield from cells.column(marks, keep if asides else slice(None))
            if column.doubt or column.missing < len(column.values) or not re.fullmatch(r"column \d+", column.name):
                columns.append(column)
            yield
        return tuple(columns) if keep.any() else (), notes + column_notes(columns)

    def _repeated_headers(self) -> Mask:
        matches = [cells.where([cells.name]) for cells in self._columns if cells.name in cells.texts]
        return np.asarray(np.sum(matches, axis=0) >= 2) if len(matches) > 1 else np.zeros(self.rows, dtype=bool)

    def _footer(self, keep: Mask) -> int:
        for length in range(min(self.FOOTER_ROWS, self.rows)):
            row = self.rows - 1 - length
            filled = [(cells, text) for cells in self._columns if (text := cells.text(row))]
            wordy = bool(filled) and not any(read_number(text) or is_gap(text) for _, text in filled)
            # A note fills fewer cells than a row of labels would; or more, where spaces part its words.
            note = wordy and (len(filled) < max(len(self._columns), 3) or len(filled) > self._named)
            if keep[row] and not note and not (filled and _names_a_statistic(*filled[0])):
                return length
        return 0


def _names_a_statistic(cells: Cells, text: str) -> bool:
    """A word such as "average" that stands in other rows too is a class."""
    return _STATISTIC.fullmatch(text.rstrip(" :")) is not None and int(cells.where([text]).sum()) == 1

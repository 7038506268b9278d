"""Formats that name their columns, so that nothing has to be searched for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from linviz.core.base.errors import InputError
from linviz.core.data.table import check_rows, distinct_names
from linviz.files.reading import HEAD_ROWS
from linviz.files.tables.grid import Grid
from linviz.files.tables.layout import Layout
from linviz.files.tables.numbers import DecimalMarks

if TYPE_CHECKING:
    from pandas import DataFrame


class FrameGrid(Grid):
    """A library reads the whole file into a data frame, which the subclass hands to `hold`."""

    has_asides = False

    def hold(self, frame: "DataFrame") -> None:
        check_rows(len(frame))
        self._frame = frame
        self.head = [[str(cell) for cell in row] for row in frame.head(HEAD_ROWS).itertuples(index=False)]

    def layout(self, header: int | None) -> Layout:
        if header is not None:
            raise InputError(f"This is {self.kind}, which names its columns itself, so it has no header row.")
        names = distinct_names(str(name) for name in self._frame.columns)
        kinds = zip(names, self._frame.dtypes, strict=True)
        categorical = frozenset(name for name, dtype in kinds if dtype.name == "category")
        return Layout(tuple(names), 0, 0, len(names), hashes=True, notes=(), categorical=categorical)

    def body(self, layout: Layout, marks: DecimalMarks) -> Iterator[tuple["DataFrame", float]]:
        yield self._frame.set_axis(range(len(layout.names)), axis="columns"), 1.0

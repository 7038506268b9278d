"""What every kind of table file provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from linviz.files.tables.layout import Layout
from linviz.files.tables.numbers import Marks

if TYPE_CHECKING:
    from pandas import DataFrame


class Grid(ABC):
    # The first rows, as stripped text.
    head: list[list[str]]
    separator: str | None = None
    # Whether any of the first rows has a cell in quotes.
    quoted = False
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: tuple[str, ...] = ()

    @abstractmethod
    def body(self, layout: Layout, marks: Marks) -> Iterator[tuple["DataFrame", float]]:
        """The rows from `layout.first` on, without blank ones, in frames; each with the share read so far."""

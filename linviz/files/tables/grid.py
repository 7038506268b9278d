"""What every kind of table file provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.core.base.text import no_such
from linviz.files.reading import Reading
from linviz.files.tables.layout import Layout, find_layout
from linviz.files.tables.numbers import DecimalMarks

if TYPE_CHECKING:
    from pandas import DataFrame

# Some rows, whose columns are numbered from 0: in a data frame, or each as a list of texts.
Frame: TypeAlias = "DataFrame | list[list[str]]"


@dataclass(frozen=True)
class GridSource:
    """A file's name and bytes."""

    name: str
    data: bytes

    @property
    def ending(self) -> str:
        return PurePath(self.name).suffix.lower().removeprefix(".")

    def text(self, encoding: str | None) -> tuple[str, tuple[str, ...]]:
        """Its text, and a notice if that was taken to be something other than UTF-8."""
        if encoding is not None:
            try:
                return self.data.decode(encoding).removeprefix("\ufeff"), ()
            except UnicodeError:
                raise ChoiceNeeded(f"{self.name} is not {encoding} text. Set another encoding.") from None
        if not self.data:
            return "", ()
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"])
        if decoded.unicode_markup is None:
            raise ChoiceNeeded(f"{self.name} is not UTF-8 text. Set its encoding.")
        used = decoded.original_encoding
        notice = f"The text is not UTF-8, and was read as {used}. If letters look wrong, set the encoding."
        return decoded.unicode_markup, () if used == "utf-8" else (notice,)


class Grid(ABC):
    """One format's view of a file. A subclass that is listed in `formats.FORMATS` can be opened everywhere."""

    # What the format is called in a sentence, and how its files' names usually end.
    kind: ClassVar[str]
    endings: ClassVar[tuple[str, ...]]
    # Whether totals and notes may stand among the rows, as where people type them.
    has_asides: ClassVar[bool] = True
    has_sheets: ClassVar[bool] = False
    has_encoding: ClassVar[bool] = False

    # The first rows, as stripped text.
    head: list[list[str]]
    separator: str | None = None
    # Whether any of the first rows has a cell in quotes.
    quoted = False
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: tuple[str, ...] = ()

    @abstractmethod
    def __init__(self, source: GridSource, reading: Reading) -> None: ...

    @classmethod
    @abstractmethod
    def recognizes(cls, source: GridSource) -> bool:
        """By the first bytes where possible, since endings mislead: a ".xls" is often text."""

    def layout(self, header: int | None) -> Layout:
        return find_layout(self.head, header, self.separator, self.quoted)

    @abstractmethod
    def body(self, layout: Layout, marks: DecimalMarks) -> Iterator[tuple[Frame, float]]:
        """The rows from `layout.first` on, without blank ones, in frames; each with the share read so far."""


def named_sheet(wanted: str, sheets: Sequence[str]) -> str:
    """The sheet with this name, in any case, or with this number from 1."""
    for position, sheet in enumerate(sheets, 1):
        if wanted.casefold() == sheet.casefold() or (wanted == str(position) and wanted not in sheets):
            return sheet
    raise InputError(no_such("sheet", wanted, sheets))

"""Controls as plain descriptions. Two that are equal look the same, whatever they do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

# Takes the new value and the gesture that it is part of. False means that the value was refused.
Act = Callable[[Any, object], Any]


@dataclass(frozen=True)
class Part:
    # What a screen reader calls it. No two in a row have the same.
    name: str
    act: Act = field(default=lambda value, gesture: None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Button(Part):
    text: str
    # None for one that does not stay down.
    down: bool | None = None
    enabled: bool = True
    tip: str = ""
    # A dot in this colour stands for the text.
    dot: str = ""


class Option(NamedTuple):
    text: str
    tip: str = ""
    enabled: bool = True
    heading: bool = False
    # In a list of ticks.
    ticked: bool | None = None


@dataclass(frozen=True)
class Choice(Part):
    """Its value is the position of an option."""

    options: tuple[Option, ...]
    # −1 for none, and then the placeholder shows.
    selected: int = -1
    placeholder: str = ""
    tip: str = ""


@dataclass(frozen=True)
class Ticks(Part):
    """Shows `text`, and opens a list. Its value is the position of an option."""

    options: tuple[Option, ...]
    text: str


@dataclass(frozen=True)
class Entry(Part):
    text: str
    placeholder: str = ""
    tip: str = ""
    # Whether it stands beside a slider.
    narrow: bool = False
    # The tip of a button that empties it, if it has one.
    reset: str = ""


@dataclass(frozen=True)
class Slider(Part):
    """Its value is a notch, from 0."""

    notch: int
    last: int
    # The notches that an arrow key moves.
    stride: int = 1
    # Each underlines the groove in a colour, from a share of the way on.
    dangers: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True)
class Switch(Part):
    on: bool
    text: str = ""


@dataclass(frozen=True)
class Note(Part):
    text: str
    kind: Literal["note", "alarm", "muted", ""] = "note"


@dataclass(frozen=True)
class Sheet:
    """A table of text that is computed on demand, so that its length costs nothing."""

    headings: Sequence[str] = ()
    rows: int = 0
    # Text, or a bool for a tick box.
    cell: Callable[[int, int], str | bool] = lambda row, column: ""
    row_name: Callable[[int], str] = lambda row: str(row + 1)
    # The columns that can be changed, and what takes the row, the column and the new text or tick and says if it could.
    editable: Sequence[int] = ()
    edit: Callable[[int, int, Any], bool] = lambda row, column, value: False


@dataclass(frozen=True)
class Table(Part):
    sheet: Sheet
    # It scrolls from so many rows on.
    most_rows: int
    # Whether rows are added at its end, which then stays in view.
    grows: bool = False


@dataclass(frozen=True)
class Row:
    # The same for as long as it is the same control.
    key: str
    # Empty for parts that take the whole width.
    label: str
    parts: tuple[Part, ...]
    tip: str = ""
    # Whether its parts share the room, which else goes to the first.
    even: bool = False
    # The setting that it stands for, and the button that compares values of that.
    setting: str = ""
    compare: Button | None = None
    # Whether that button shows without the pointer on the row.
    pinned: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    buttons: tuple[Button, ...]
    rows: tuple[Row, ...]


def button(name: str, text: str, press: Callable[[], Any], **more: Any) -> Button:
    return Button(name, text, act=lambda value, gesture: press(), **more)


def entry(name: str, text: str, enter: Callable[[str], Any], **more: Any) -> Entry:
    return Entry(name, text, act=lambda value, gesture: enter(value), **more)


def choice(
    name: str, items: Sequence[tuple[Option | str, Any]], current: Any, choose: Callable[[Any], Any], **more: Any
) -> Choice:
    """From options with their values. One whose value is `...` is a heading."""
    options = tuple(
        Option(option, enabled=value is not ..., heading=value is ...) if isinstance(option, str) else option
        for option, value in items
    )
    values = [value for _, value in items]
    selected = values.index(current) if current is not ... and current in values else -1
    return Choice(name, options, selected, act=lambda position, gesture: choose(values[position]), **more)

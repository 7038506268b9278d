"""Named columns of numbers or labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from unicodedata import normalize

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_ROWS
from linviz.core.base.text import no_such

# A column of numbers with more distinct values than this is not offered as classes.
MAX_NUMBERED_CLASSES = 12
# A text column with more different values is names or comments, which no model here can use.
MAX_LABELS = 1000


@dataclass(frozen=True, eq=False)
class Column:
    """NaN in `values` is a missing cell. A text column has `labels`, and its values are positions in them."""

    name: str
    values: Array = field(repr=False)
    labels: tuple[str, ...] | None = None
    # Why a column that may look numeric was not read as numbers: a sentence for whoever tries to use it so.
    doubt: str | None = None
    # Whether it would be numbers but for that.
    flawed: bool = False
    # Whether the numbers are dates, in years.
    dates: bool = False
    # Whether the source says that the numbers stand for classes, as a pandas category does.
    categorical: bool = False
    # Among labels, the rows of each way in which a gap was written. "NA" may turn out to be North America.
    gap_rows: Mapping[str, Indices] = field(default_factory=dict, repr=False)
    # Whether it is an unedited copy of a column that lives on outside linviz: in a table's file, or in Python.
    borrowed: bool = False

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @classmethod
    def of(cls, name: str, cells: Sequence[str | float | None]) -> "Column":
        """A column of labels if any cell is a string, else of numbers. None is a missing cell."""
        if not any(isinstance(cell, str) for cell in cells):
            return cls(name, np.array(cells, dtype=float))
        labels = tuple(sorted({str(cell) for cell in cells if cell is not None}))
        position = {label: index for index, label in enumerate(labels)}
        return cls(name, np.array([np.nan if cell is None else position[str(cell)] for cell in cells], float), labels)

    def cells(self, rows: slice = slice(None)) -> list[str | float | None]:
        """The inverse of `of`."""
        labels = self.labels
        values = self.values[rows].tolist()
        return [None if value != value else value if labels is None else labels[int(value)] for value in values]

    def with_gap_as_label(self, spelling: str) -> "Column":
        """This column, with the gaps that were written as `spelling` as one more class."""
        old_labels = self.labels or ()
        labels = tuple(sorted([*old_labels, spelling]))
        new_position = np.array([labels.index(label) for label in old_labels], dtype=float)
        filled = ~np.isnan(self.values)
        values = np.full(len(self.values), np.nan)
        values[filled] = new_position[self.values[filled].astype(int)]
        values[self.gap_rows[spelling]] = labels.index(spelling)
        other_gaps = {other: rows for other, rows in self.gap_rows.items() if other != spelling}
        return Column(self.name, values, labels, gap_rows=other_gaps, borrowed=self.borrowed)

    @property
    def numeric(self) -> bool:
        return self.labels is None

    @property
    def can_be_feature(self) -> bool:
        return self.labels is None or (len(self.labels) >= 2 and not self.doubt)

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def classes(self) -> dict[str, float]:
        """Each class's label and its value in `values`; empty for a column of many different numbers."""
        if self.labels is not None:
            return {label: float(index) for index, label in enumerate(self.labels)}
        present = self.values[~np.isnan(self.values)]
        for part in (present[:1000], present):
            distinct = np.unique(part)
            if len(distinct) > (MAX_LABELS if self.categorical else MAX_NUMBERED_CLASSES):
                return {}
        return {repr(value + 0.0).removesuffix(".0"): value for value in distinct.tolist()}

    @property
    def all_ones(self) -> bool:
        """Whether this is the column that some courses add to their data, to stand for the bias."""
        return self.numeric and len(self.values) > 1 and self.values[0] == 1 and bool((self.values == 1).all())

    @cached_property
    def fractions(self) -> bool:
        """Whether these are numbers in [0, 1], some strictly inside: probabilities rather than classes."""
        present = self.values[~np.isnan(self.values)]
        return self.numeric and bool(((present >= 0) & (present <= 1)).all() and (present % 1).any())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Column) or (self.name, self.labels) != (other.name, other.labels):
            return False
        ours = self.values
        theirs = other.values
        if ours is theirs or len(ours) != len(theirs):
            return ours is theirs
        unequal = np.flatnonzero(ours != theirs)
        return bool(np.isnan(ours[unequal]).all() and np.isnan(theirs[unequal]).all())

    def __hash__(self) -> int:
        return hash((self.name, len(self.values)))


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    credit: str = ""
    # What the reader passed over or assumed.
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if len({len(column.values) for column in self.columns}) != 1:
            raise InputError("A table needs columns, all of the same length.")
        if len(set(self.names)) < len(self.columns):
            raise InputError("Two columns of the table have the same name.")
        check_rows(self.rows)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(no_such("column", name, self.names))

    def find(self, wanted: str | int) -> Column:
        """The column with this name, in any case and with or without its unit; or with this number from 1."""
        name = str(wanted)
        if isinstance(wanted, str):
            for spelled in (str, _loosely, _without_unit):
                sought = name if spelled is str else _loosely(name)
                if len(found := [column for column in self.columns if spelled(column.name) == sought]) == 1:
                    return found[0]
        if name.isdecimal():
            if not 1 <= int(name) <= len(self.columns):
                raise InputError(f"There is no column {name}: they are numbered from 1 to {len(self.columns)}.")
            return self.columns[int(name) - 1]
        return self[name]


def as_borrowed(columns: Iterable[Column]) -> tuple[Column, ...]:
    return tuple(replace(column, borrowed=True) for column in columns)


def _loosely(name: str) -> str:
    return " ".join(normalize("NFKC", name).replace("_", " ").casefold().split())


def _without_unit(name: str) -> str:
    return _loosely(re.sub(r" [(\[][^()\[\]]*[)\]]$", "", name))


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit. Use a sample of it.")


def distinct_names(names: Iterable[str]) -> list[str]:
    """Blank names become `column 3`, and repeats `x (2)`."""
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = base = given or f"column {position}"
        copy = 1
        while name in taken:
            copy += 1
            name = f"{base} ({copy})"
        taken[name] = None
    return list(taken)

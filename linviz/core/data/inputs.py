"""Features: a column of numbers, a column of labels, or a formula over columns."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.expression import CONSTANTS, Expression
from linviz.core.base.text import listing, no_such
from linviz.core.data.table import Column, Table

# What tells a formula from a column's name that is misspelled.
_OPERATION = re.compile(r"[+*/^`²³×·]|\w\(|\w\s*[-−]\s*\w")
# A number, a function's name, a name in backticks, or a plain one.
_NAME = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?>\w+)\s*\(|`([^`]*)`|([^\W\d²³](?:[^\W²³]|\.)*)")


@dataclass(frozen=True)
class Feature:
    name: str
    # The columns that it reads.
    columns: tuple[str, ...]
    # If it is a formula: that, with v0, v1, … for those columns.
    formula: str | None = None
    # If it is a category of three or more: their labels in sorted order, and their values in the column.
    labels: tuple[str, ...] = ()
    codes: tuple[float, ...] = ()

    def values(self, columns: Mapping[str, Array]) -> Array:
        if self.formula is None:
            return columns[self.name]
        variables, evaluate = _compiled(self.formula)
        return np.asarray(evaluate([columns[self.columns[int(name[1:])]] for name in variables])[0], dtype=float)

    @property
    def inputs(self) -> list[str]:
        """The names of the numbers that a model gets from it."""
        return [f"{self.name}={label}" for label in self.labels[1:]] or [self.name]


def feature_name(wanted: str | int, table: Table) -> str:
    """The column that is meant, by its exact name; or else the formula."""
    try:
        return table.find(wanted).name
    except InputError:
        if not isinstance(wanted, str) or not _OPERATION.search(wanted):
            raise
        return wanted.strip()


def feature_of(name: str, table: Table) -> Feature:
    if name in table.names or not _OPERATION.search(name):
        column = _usable(table[name])
        if not is_category(column):
            return Feature(name, (name,))
        return Feature(name, (name,), None, tuple(column.classes), tuple(column.classes.values()))
    used: dict[str, str] = {}

    def renamed(found: re.Match[str]) -> str:
        word = found[1] or found[2]
        if word is None or (word in CONSTANTS and word not in table.names and found[2]):
            return found[0]
        column = _usable(table.find(word))
        if is_category(column):
            raise InputError(f"“{column.name}” holds labels, so a formula cannot calculate with it.")
        return used.setdefault(column.name, f"v{len(used)}")

    formula = _NAME.sub(renamed, name)
    try:
        _compiled(formula)
    except InputError as error:
        reason = str(error).replace(f"“{formula}”", "It")
        raise InputError(f"“{name:.80}” is no column, and no formula over columns either. {reason}") from None
    return Feature(name, tuple(used), formula)


def is_category(column: Column) -> bool:
    """Two labels are simply 0 and 1."""
    return (not column.numeric or column.categorical) and len(column.classes) > 2


def _usable(column: Column) -> Column:
    if not column.can_be_feature:
        raise InputError(column.doubt or f"“{column.name}” holds one label only, so it says nothing.")
    return column


@lru_cache(maxsize=256)
def _compiled(formula: str) -> tuple[Sequence[str], Callable[[Sequence[Any]], list[Any]]]:
    expression = Expression(formula)
    if not expression.variables:
        raise InputError("It names no column.")
    return expression.variables, expression.evaluator([expression.root])


def aligned(other: Table, like: Column, what: str) -> Column:
    """The column of that name in another table, with its labels numbered as they are in `like`."""
    try:
        column = other.find(like.name) if not like.name.isdecimal() else other[like.name]
    except InputError:
        raise InputError(f"{what} has no column “{like.name}”. It has {listing(other.names)}.") from None
    if column.missing == len(column.values) and not column.doubt:
        return replace(like, values=column.values, gap_rows={})
    if column.doubt or (like.numeric and not column.numeric):
        raise InputError(
            f"{what}: " + (column.doubt or f"“{like.name}” must hold numbers, not {listing(column.classes, 3)}.")
        )
    if like.numeric and not is_category(like):
        return replace(column, name=like.name)
    known = {**{label.casefold(): code for label, code in like.classes.items()}, **like.classes}
    values = np.full(len(column.values), np.nan)
    for label, code in replace(column, categorical=True).classes.items():
        rows = column.values == code
        if rows.any():
            if (found := known.get(label, known.get(label.casefold()))) is None:
                raise InputError(
                    f"{what}: " + no_such(f"label of “{like.name}” in the training data called", label, like.classes)
                )
            values[rows] = found
    return replace(like, values=values, gap_rows={})

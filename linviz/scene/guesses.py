"""First choices for a table's columns and loss."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from linviz.core.classes import looks_like_classes
from linviz.core.errors import InputError
from linviz.core.table import MAX_NUMBERED_CLASSES, Column, Table

_INDEX_NAME = re.compile(r"(?i:(.*[\s_.-])?id|index|idx|row ?(names?)?|unnamed.*|n[or]\.?|#)|.*[a-z]I[dD]")
_TARGET_NAMES = ("y", "target", "label", "class", "outcome", "response", "species")


def is_index(column: Column, table: Table) -> bool:
    """Named like an index, or counting the rows while two other columns could be fitted instead."""
    head = column.values[:1000]
    if _INDEX_NAME.fullmatch(column.name) and column.name != "NO" and not np.nan_to_num(head % 1).any():
        return True
    others = sum(_usable(other) for other in table.columns) - 1
    counts = len(head) > 2 and head[0] in (0, 1) and bool((np.diff(head) == 1).all())
    return column.numeric and counts and others >= 2 and not re.fullmatch(r"x\d*", column.name)


def guess_target(table: Table, features: Sequence[str]) -> str:
    """The column named like a target, or else two labels in the first column, or else the last that could be one."""
    named = [name for name in table.names if name.casefold() in _TARGET_NAMES and name not in features]
    if named:
        return named[-1]
    candidates = _candidates(table, features, _usable, least=1 if features else 2)
    two_labels = [column for column in candidates[:1] if not column.numeric and len(column.classes) == 2 < table.rows]
    return (two_labels or candidates)[-1].name


def guess_features(table: Table, target: str) -> tuple[str, ...]:
    """The first numeric columns, as many as make the clearest picture."""
    candidates = _candidates(table, [target], lambda column: column.numeric)
    most = 2 if len(candidates) == 2 or looks_like_classes(table[target]) else 1
    return tuple(column.name for column in candidates[:most])


def guess_loss(target: Column, positive: str | None) -> str:
    return "log" if positive is not None or looks_like_classes(target) else "squared"


def _usable(column: Column) -> bool:
    return column.missing < len(column.values) and (column.numeric or 1 <= len(column.classes) <= MAX_NUMBERED_CLASSES)


def _candidates(table: Table, taken: Sequence[str], suits: Callable[[Column], bool], least: int = 1) -> list[Column]:
    free = [column for column in table.columns if column.name not in taken and not is_index(column, table)]
    # Passing over a column of numbers with one bad cell would quietly fit other columns than the user expects.
    if flawed := [column for column in free if column.flawed]:
        raise InputError(f"{flawed[0].doubt} Or name the columns to use.")
    usable = [column for column in free if suits(column) and _usable(column)]
    if not usable:
        doubts = [column.doubt for column in free if column.doubt]
        raise InputError(doubts[0] if doubts else "The table needs a column of numbers, and another as the target.")
    # Constants and dates are a last resort: they count only if too few other columns are left.
    better = [column for column in usable if len(column.classes) != 1 and not column.dates]
    return better if len(better) >= least else usable

"""First choices for a table's columns and loss."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from linviz.core.base.errors import ChoiceNeeded
from linviz.core.base.limits import MAX_CLASSES
from linviz.core.data.classes import has_class, looks_like_classes, one_class_only
from linviz.core.data.table import MAX_NUMBERED_CLASSES, Column, Table

_INDEX_NAME = re.compile(r"(?i:(.*[\s_.-])?id|index|idx|row ?(names?)?|unnamed.*|n[or]\.?|#)|.*[a-z]I[dD]")
_TARGET_NAMES = ("y", "target", "label", "class", "outcome", "response", "species", "survived")


def is_index(column: Column, table: Table) -> bool:
    """Named like an index; or looking like one, while two other columns could be fitted instead."""
    head = column.values[:1000]
    if _INDEX_NAME.fullmatch(column.name) and column.name != "NO" and not np.nan_to_num(head % 1).any():
        return True
    if not column.numeric or re.fullmatch(r"x\d*|X\d+", column.name):
        return False
    counts = len(head) > 2 and head[0] in (0, 1) and bool((np.diff(head) == 1).all())
    if not (counts or _is_unnamed_id(column)):
        return False
    return sum(_usable(other) for other in table.columns) - 1 >= 2


def _is_unnamed_id(column: Column) -> bool:
    """A nameless first column of whole numbers that count on from 101, say, or are long and nearly all differ."""
    head = column.values[:1000]
    if column.name != "column 1" or len(head) < 3 or (head % 1 != 0).any():
        return False
    years = 1500 <= head[0] <= 2100
    counting = head[0] >= 100 and not years and (np.diff(head) == 1).all()
    different = len(np.unique(head)) >= 0.9 * len(head)
    # Prices and populations are long too, but are mostly rounded.
    rounded = np.mean(head % 10 == 0) > 0.5
    return bool(counting or (np.median(head) >= 10_000 and different and not rounded))


def guess_target(table: Table, features: Sequence[str], positive: str | None = None) -> str:
    """The column named like a target; else the last that could be one, unless only the first holds classes."""
    free = [column for column in table.columns if column.name not in features]
    named = [column for column in free if column.name.casefold() in _TARGET_NAMES]
    if positive is not None:
        # Naming a class says much about the column. Numbers are no proof: many columns hold a 1.
        holders = [column for column in free if not column.numeric and has_class(column, positive)]
        if holders and not any(has_class(column, positive) for column in named):
            return holders[-1].name
    if named:
        return _sound_target(named[-1], positive).name
    candidates = _candidates(table, features, _usable, least=1 if features else 2)
    first, last = candidates[0], candidates[-1]
    labels_first = not first.numeric and len(first.classes) == 2 < table.rows
    classes_last = not last.flawed and looks_like_classes(last)
    # A last column of 0 and 1 with a typo in it would have won, had it been read.
    if labels_first and not classes_last and not last.flawed:
        return first.name
    return _sound_target(last, positive).name


def guess_features(table: Table, target: str) -> tuple[str, ...]:
    """The first numeric columns, as many as make the clearest picture."""
    has_numbers = any(
        (each.numeric or each.flawed) and each.name != target and not is_index(each, table) for each in table.columns
    )
    candidates = _candidates(
        table, [target], lambda column: column.numeric or (not has_numbers and column.can_be_feature)
    )
    most = 2 if len(candidates) == 2 or looks_like_classes(table[target]) else 1
    return tuple(_sound(column).name for column in candidates[:most])


def every_feature(table: Table, target: str) -> tuple[str, ...]:
    """All the columns that could say something: no ids, names, constants, long lists of labels or mostly gaps."""
    free = [column for column in table.columns if column.name != target and not is_index(column, table)]
    usable = [column for column in free if column.flawed or (_usable(column) and len(column.classes) != 1)]
    usable = [column for column in usable if column.flawed or 2 * column.missing <= table.rows] or usable
    return tuple(_sound(column).name for column in usable)


def guess_loss(target: Column, positive: str | None) -> str:
    if positive is None and not looks_like_classes(target):
        return "squared"
    return "softmax" if positive is None and 3 <= len(target.classes) <= MAX_CLASSES else "log"


def _sound(column: Column) -> Column:
    if column.flawed:
        raise ChoiceNeeded(f"{column.doubt} Or name the columns to use.")
    return column


def _sound_target(column: Column, positive: str | None) -> Column:
    if not column.numeric and len(column.classes) == 1 and positive is None:
        raise ChoiceNeeded(one_class_only(column))
    return _sound(column)


def _usable(column: Column) -> bool:
    filled = len(column.values) - column.missing
    if column.numeric:
        return filled > 0
    classes = len(column.classes)
    # Labels that hardly ever repeat name the rows, as towns or people do.
    names = classes > max(2, 0.75 * filled)
    return 1 <= classes <= MAX_NUMBERED_CLASSES and not names


def _candidates(table: Table, taken: Sequence[str], suits: Callable[[Column], bool], least: int = 1) -> list[Column]:
    """A column of numbers with a bad cell keeps its place among these.

    So it stops a guess that falls on it, and no other. Leaving it out would quietly fit other columns than expected.
    """
    free = [column for column in table.columns if column.name not in taken and not is_index(column, table)]
    usable = [column for column in free if column.flawed or (suits(column) and _usable(column))]
    if not usable:
        doubts = [column.doubt for column in free if column.doubt]
        raise ChoiceNeeded(doubts[0] if doubts else "The table needs a column of numbers, and another as the target.")
    # Dates, and after them constants, are a last resort: they count only if too few other columns are left.
    varying = [column for column in usable if len(column.classes) != 1]
    undated = [column for column in varying if not column.dates]
    return next((columns for columns in (undated, varying) if len(columns) >= least), usable)

"""Which values of a target column make the positive class."""

import re

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_CLASSES
from linviz.core.base.text import listing, no_such
from linviz.core.data.table import Column

_POSITIVE_WORDS = {"yes", "y", "true", "t", "positive", "pos", "pass", "passed", "spam", "+", "ja", "oui", "wahr"}
_NEGATING_WORD = re.compile(r"\b(not?|non|none|never|without|nicht|keine?)\b|n['’]t\b")
_NEGATING_PREFIXES = ("un", "non", "not", "no", "in", "im", "il", "ir", "dis")


def looks_like_classes(column: Column) -> bool:
    """Labels, a category, 0 and 1, ±1, or two whole numbers that both repeat, such as 2 and 4."""
    if not column.numeric or column.categorical or set(column.classes) in ({"0", "1"}, {"-1", "1"}):
        return True
    codes = column.classes.values()
    if len(codes) != 2 or column.dates:
        return False
    return all(code.is_integer() and np.count_nonzero(column.values == code) > 1 for code in codes)


def may_be_classes(column: Column) -> bool:
    """A few small whole numbers that all repeat. They may be counts or grades, or the numbers of classes."""
    codes = list(column.classes.values())
    small = all(code.is_integer() and abs(code) <= 2 * MAX_CLASSES for code in codes)
    few = 3 <= len(codes) <= min(MAX_CLASSES, (len(column.values) - column.missing) / 3)
    return column.numeric and not column.categorical and few and small


def positive_class(column: Column, chosen: str | None) -> str:
    """The label of the positive class: the chosen one, however it is spelled, or else the natural one."""
    labels = list(column.classes)
    if len(labels) == 1:
        raise InputError(one_class_only(column))
    if not labels or (column.numeric and not column.categorical and len(labels) > 2 and chosen is None):
        remedy = f"name the positive class ({listing(labels)}), or " if labels else "choose a column of labels, or "
        raise InputError(f"“{column.name}” holds more than two different numbers: {remedy}use a regression loss.")
    if chosen is not None:
        if (label := spelling(column, chosen)) is None:
            raise InputError(no_such(f"class of “{column.name}” called", chosen, labels))
        return label
    words = [label for label in labels if label.casefold() in _POSITIVE_WORDS]
    if len(words) == 1:
        return words[0]
    affirmed = [label for label in labels if not _is_negation(label, labels)] or labels
    return affirmed[-1] if len(labels) == 2 else affirmed[0]


def one_class_only(column: Column) -> str:
    sentence = f"“{column.name}” holds one class only ({listing(column.classes)}), and a classifier needs two."
    if column.gap_rows:
        return f"{sentence} If {next(iter(column.gap_rows))} is no gap, name it as the positive class."
    return sentence


def _is_negation(label: str, labels: list[str]) -> bool:
    """As "not admitted" is; or "unpaid" beside "paid", though not "union" beside "private"."""
    if _NEGATING_WORD.search(label.casefold().replace("_", " ")):
        return True
    letters = _letters(label)
    stems = {letters.removeprefix(prefix) for prefix in _NEGATING_PREFIXES if letters.startswith(prefix)}
    return any(_letters(other) in stems for other in labels) if stems else False


def _letters(label: str) -> str:
    return re.sub(r"[\W_]", "", label.casefold())


def has_class(column: Column, chosen: str) -> bool:
    """Whether `chosen` can be the positive class of this column."""
    return spelling(with_class(column, chosen), chosen) is not None


def with_class(column: Column, chosen: str) -> Column:
    """The column itself, unless `chosen` names what was taken for a gap, such as NA. Then that is a class."""
    if chosen in column.classes:
        return column
    alike = [gap for gap in column.gap_rows if gap.casefold() == chosen.strip().casefold()]
    if not alike:
        return column
    return column.with_gap_as_label(chosen if chosen in alike else alike[0])


def class_names(column: Column, positive: str) -> tuple[str, str]:
    """What to call the negative and the positive class."""
    others = [label for label in column.classes if label != positive]
    return others[0] if len(others) == 1 else f"not {positive}", positive


def spelling(column: Column, chosen: str) -> str | None:
    if chosen in column.classes:
        return chosen
    for label in column.classes:
        if label.casefold() == chosen.strip().casefold() or (column.numeric and _same_number(label, chosen)):
            return label
    return None


def _same_number(label: str, chosen: str) -> bool:
    try:
        return float(label) == float(chosen)
    except ValueError:
        return False

"""Which values of a target column make the positive class."""

from linviz.core.errors import InputError
from linviz.core.table import Column
from linviz.core.wording import listing, no_such

_POSITIVE_WORDS = {"yes", "y", "true", "t", "positive", "pos", "pass", "passed", "spam", "+", "ja", "oui", "wahr"}


def looks_like_classes(column: Column) -> bool:
    """Labels, 0 and 1, or ±1."""
    return not column.numeric or set(column.classes) in ({"0", "1"}, {"-1", "1"})


def positive_class(column: Column, chosen: str | None) -> str:
    """The label of the positive class: the chosen one, however it is spelled, or else the natural one."""
    labels = list(column.classes)
    if len(labels) == 1:
        raise InputError(f"“{column.name}” holds one class only ({labels[0]}), and a classifier needs two.")
    if not labels or (column.numeric and len(labels) > 2 and chosen is None):
        remedy = f"name the positive class ({listing(labels)}), or " if labels else "choose a column of labels, or "
        raise InputError(f"“{column.name}” holds more than two different numbers: {remedy}use a regression loss.")
    if chosen is not None:
        return _spelling(column, chosen)
    words = [label for label in labels if label.casefold() in _POSITIVE_WORDS]
    return words[0] if len(words) == 1 else labels[-1] if len(labels) == 2 else labels[0]


def class_names(column: Column, positive: str) -> tuple[str, str]:
    """What to call the negative and the positive class."""
    others = [label for label in column.classes if label != positive]
    return others[0] if len(others) == 1 else f"not {positive}", positive


def _spelling(column: Column, chosen: str) -> str:
    if chosen in column.classes:
        return chosen
    for label in column.classes:
        if label.casefold() == chosen.strip().casefold() or (column.numeric and _same_number(label, chosen)):
            return label
    raise InputError(no_such(f"class of “{column.name}” called", chosen, column.classes))


def _same_number(label: str, chosen: str) -> bool:
    try:
        return float(label) == float(chosen)
    except ValueError:
        return False

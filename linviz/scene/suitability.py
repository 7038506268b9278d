"""Which losses suit which targets."""

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_CLASSES
from linviz.core.base.text import count, listing
from linviz.core.data.classes import one_class_only, positive_class
from linviz.core.data.table import Column
from linviz.core.losses import Loss


def classifies(loss: Loss, target: Column) -> bool:
    return loss.targets in ("classes", "many") or (loss.targets == "fractions" and not target.fractions)


def target_objection(loss: Loss, target: Column, positive: str | None) -> str | None:
    """Why `loss` cannot be used on this target."""
    if target.doubt:
        return target.doubt
    if not classifies(loss, target):
        labels = f"“{target.name}” holds labels ({listing(target.classes, 4)})"
        return None if target.numeric else f"{labels}, and {loss.title} needs numbers. Use a classification loss."
    if loss.targets == "many":
        return _objection_to_many(loss, target, positive)
    try:
        positive_class(target, positive)
    except InputError as error:
        return str(error)
    return None


def _objection_to_many(loss: Loss, target: Column, positive: str | None) -> str | None:
    if positive is not None:
        return f"{loss.title} tells all the classes apart, so it takes no positive one."
    if len(target.classes) == 1:
        return one_class_only(target)
    if not 2 <= len(target.classes) <= MAX_CLASSES:
        holds = count(len(target.classes), "label") if target.classes else "many different numbers"
        return f"“{target.name}” holds {holds}, and at most {MAX_CLASSES} classes can be told apart at once."
    return None

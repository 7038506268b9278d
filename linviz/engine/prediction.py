"""What a model says about new rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import isolated, number
from linviz.core.data.table import Table
from linviz.core.objectives.targets import Target
from linviz.core.training.fitting import Fitting
from linviz.files.arrays import table_of_row
from linviz.scene import Scene


def new_rows(fitting: Fitting, table: Table) -> tuple[dict[str, Array], Array]:
    """Their values by name, and their terms."""
    with np.errstate(all="ignore"):
        return fitting.design.new_rows(table, "The row to predict" if table.rows == 1 else "The table to predict")


def asked_row(scene: Scene) -> Table | None:
    """The row that the scene asks about, if any."""
    return (
        None if scene.predict is None else table_of_row({name: scene.predict.get(name) for name in scene.column_names})
    )


def predictions(fitting: Fitting, scores: Array) -> np.ndarray[Any, Any]:
    """Numbers; or labels, which are numbers or truth values if the target's are."""
    target = fitting.target
    if not target.classes:
        return target.outputs(scores)
    column = fitting.design.recipe.target
    labels = np.array(target.classes)
    if set(target.classes) == {"False", "True"}:
        labels = labels == "True"
    elif column.numeric and set(target.classes) <= set(column.classes):
        labels = np.array([column.classes[name] for name in target.classes])
        labels = labels if (labels % 1).any() or np.abs(labels).max() > 2**53 else labels.astype(int)
    return labels[target.predicted(scores)]


def prediction_report(fitting: Fitting, scores: Array) -> dict[str, Any]:
    """Of one row, for the JSON."""
    target = fitting.target
    if not np.isfinite(scores).all():
        return {"value": None}
    chances = target.probabilities(scores)
    by_class: Mapping[str, Any] = (
        {} if chances is None else {"probabilities": dict(zip(target.classes, chances[:, 0].tolist(), strict=True))}
    )
    return {"value": predictions(fitting, scores)[0].item(), **by_class}


def prediction_text(target: Target, scores: Array) -> str:
    """Of one row, in a few words."""
    if not np.isfinite(scores).all():
        return "undefined"
    if not target.classes:
        return f"ŷ = {number(target.outputs(scores)[0], 5)}"
    names = [isolated(name) for name in target.classes]
    chances = target.probabilities(scores)
    if chances is None:
        return f"z = {number(scores[0], 4)}: {names[target.predicted(scores)[0]]}"
    if scores.ndim == 1:
        return f"P({names[1]}) = {chances[1, 0]:.3f}"
    likeliest = np.argsort(-chances[:, 0], kind="stable")[:3]
    return " · ".join(f"{names[label]} {chances[label, 0]:.1%}" for label in likeliest)

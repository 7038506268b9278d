"""Edits of a scene's rows. A row is given by its position in the table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.data.generators import Generator
from linviz.core.data.inputs import is_category
from linviz.core.data.table import Column, Table
from linviz.scene.edits import with_view
from linviz.scene.scene import Scene
from linviz.scene.view import MAX_EARLIER, Box, View

_EDITED = " (edited)"
OWN_POINTS = "Your points"


def blank_scene(classes: int) -> Scene:
    """No rows yet, on a canvas from 0 to 10. Without classes, the target is a number."""
    nothing = np.empty(0)
    columns = [Column("x1", nothing), Column("x2", nothing), Column("class", nothing, tuple("ABCDEFGHIJ"[:classes]))]
    table = Table(OWN_POINTS, tuple(columns if classes else [Column("x", nothing), Column("y", nothing)]))
    task = {0: {"loss": "squared"}, 2: {"loss": "log", "positive": "A"}}.get(classes, {"loss": "softmax", "lam": 0.1})
    chosen = {"features": table.names[:-1], "target": table.names[-1], **task}
    return Scene.make({"data": table, **chosen, "view": View(feature_box=Box(0, 10, 0, 10))})


def _with_values(scene: Scene, change: Callable[[Column], Array], written: Collection[str] = ()) -> Scene:
    """`written` names the columns that get a value of the user's, and so exist nowhere else from now on."""

    def changed(column: Column) -> Column:
        values = change(column)
        if values is column.values:
            return column
        borrowed = column.borrowed and column.name not in written
        return replace(column, values=values, gap_rows={}, borrowed=borrowed)

    table = scene.table
    columns = tuple(map(changed, table.columns))
    title = table.title if table.title == OWN_POINTS else table.title.removesuffix(_EDITED) + _EDITED
    # Said outright, or a new class could become the natural positive one.
    edited = scene.edit(data=replace(table, title=title, columns=columns, notes=()), positive=scene.positive_label)
    return with_view(edited, earlier=())


def _held(column: Column, value: float) -> float:
    """A column of labels takes the nearest."""
    if is_category(column) and column.numeric:
        return min(column.classes.values(), key=lambda code: abs(code - value)) if value == value else value
    return value if column.labels is None else float(np.clip(np.rint(value), 0, len(column.labels) - 1))


def set_cells(scene: Scene, row: int, cells: Mapping[str, float]) -> Scene:
    def change(column: Column) -> Array:
        if column.name not in cells:
            return column.values
        values = column.values.copy()
        values[row] = _held(column, cells[column.name])
        return values

    return _with_values(scene, change, written=cells)


def add_row(scene: Scene, cells: Mapping[str, float]) -> Scene:
    """Columns that are not given get a gap."""

    def change(column: Column) -> Array:
        value = _held(column, cells.get(column.name, np.nan))
        return np.append(column.values, value)

    return _with_values(scene, change, written=cells)


def delete_rows(scene: Scene, rows: Sequence[int] | Indices) -> Scene:
    return _with_values(scene, lambda column: np.delete(column.values, rows))


def class_value(scene: Scene, positive: bool) -> float:
    """What the target column holds for the positive class, or for a negative one."""
    classes = scene.table[scene.target].classes
    label = scene.positive_label
    return next(value for name, value in classes.items() if (name == label) == positive)


def value_of_class(scene: Scene, label: int) -> float:
    """What the target column holds for a class, by its position in `class_names`."""
    return list(scene.table[scene.target].classes.values())[label] if scene.many else class_value(scene, bool(label))


def labels_of(scene: Scene) -> Array:
    """Each row's class, likewise; NaN for a gap."""
    values = scene.table[scene.target].values
    codes = list(scene.table[scene.target].classes.values())
    return np.where(
        np.isnan(values), np.nan, np.searchsorted(codes, values) if scene.many else values == class_value(scene, True)
    )


def relabel(scene: Scene, row: int, label: int | None = None) -> Scene:
    """By default to the next class."""
    label = (int(labels_of(scene)[row]) + 1) % len(scene.class_names) if label is None else label
    return set_cells(scene, row, {scene.target: value_of_class(scene, label)})


def resample(scene: Scene) -> Scene:
    """Draw another sample, and keep this one's fit on screen."""
    if not isinstance(scene.data, Generator):
        raise InputError("Only a generated data set can be sampled again.")
    earlier = (*scene.view.earlier, scene.data.seed)[-MAX_EARLIER:]
    return with_view(scene.edit(data=scene.data.edit(seed=(scene.data.seed + 1) % 2**32)), earlier=earlier)

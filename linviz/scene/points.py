"""Edits of a scene's rows. A row is given by its position in the table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.data.generators import Generator
from linviz.core.data.table import Column, Table
from linviz.scene.edits import with_view
from linviz.scene.scene import Scene
from linviz.scene.view import MAX_EARLIER, Box, View

_EDITED = " (edited)"
OWN_POINTS = "Your points"


def blank_scene(classes: bool) -> Scene:
    """No rows yet, on a canvas from 0 to 10."""
    nothing = np.empty(0)
    columns = [Column("x1", nothing), Column("x2", nothing), Column("class", nothing, ("A", "B"))]
    table = Table(OWN_POINTS, tuple(columns if classes else [Column("x", nothing), Column("y", nothing)]))
    chosen = {"features": table.names[:-1], "target": table.names[-1], "loss": "log" if classes else "squared"}
    return Scene.make(
        {"data": table, **chosen, "positive": "A" if classes else None, "view": View(feature_box=Box(0, 10, 0, 10))}
    )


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


def relabel(scene: Scene, row: int) -> Scene:
    was_positive = scene.table[scene.target].values[row] == class_value(scene, True)
    return set_cells(scene, row, {scene.target: class_value(scene, not was_positive)})


def resample(scene: Scene) -> Scene:
    """Draw another sample, and keep this one's fit on screen."""
    if not isinstance(scene.data, Generator):
        raise InputError("Only a generated data set can be sampled again.")
    earlier = (*scene.view.earlier, scene.data.seed)[-MAX_EARLIER:]
    return with_view(scene.edit(data=scene.data.edit(seed=(scene.data.seed + 1) % 2**32)), earlier=earlier)

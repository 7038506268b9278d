"""Scene files (*.linviz): versioned JSON that holds a lesson's scenes and their data."""

import base64
import binascii
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.settings import Settings
from linviz.core.data.table import Column, Table
from linviz.files.disk import read_bytes, replacing
from linviz.scene import Lesson, Scene
from linviz.scene.edits import with_view
from linviz.scene.variants import variants

SUFFIX = ".linviz"
FORMAT = 2
# Longer columns are packed: a million numbers as JSON would hold the interpreter, and so the window, for seconds.
LISTED_ROWS = 10_000
# Part of what old files mean, so this list must not follow the one in core.classes.
_FORMAT_1_POSITIVE_WORDS = (
    "+",
    "ja",
    "oui",
    "pass",
    "passed",
    "pos",
    "positive",
    "spam",
    "t",
    "true",
    "wahr",
    "y",
    "yes",
)


class _SavedColumn(Settings):
    name: str
    labels: tuple[str, ...] | None = None
    # Numbers or positions in `labels`, with null for a gap; or the same as base64 of little-endian float64, with NaN.
    values: list[float | None] | str
    dates: bool = False
    categorical: bool = False
    # Why the column is unusable, if it is.
    doubt: str | None = None
    flawed: bool = False

    @classmethod
    def of(cls, column: Column) -> "_SavedColumn":
        values: list[float | None] | str
        if len(column.values) > LISTED_ROWS:
            values = base64.b64encode(column.values.astype("<f8").tobytes()).decode()
        else:
            values = [None if value != value else value for value in column.values.tolist()]
        return cls(
            name=column.name,
            labels=column.labels,
            values=values,
            dates=column.dates,
            categorical=column.categorical,
            doubt=column.doubt,
            flawed=column.flawed,
        )

    def column(self) -> Column:
        try:
            packed = isinstance(self.values, str) and base64.b64decode(self.values, validate=True)
            values = np.array(self.values, dtype=float) if packed is False else np.frombuffer(packed, "<f8")
        except (binascii.Error, ValueError):
            raise InputError(f"The values of “{self.name}” cannot be unpacked.") from None
        present = values[~np.isnan(values)]
        if self.labels is not None and not np.isin(present, np.arange(len(set(self.labels)))).all():
            raise InputError(f"“{self.name}” has a value without a label.")
        values = values.astype(float, copy=False)
        return Column(
            self.name, values, self.labels, self.doubt, self.flawed, dates=self.dates, categorical=self.categorical
        )


class _SavedTable(Settings):
    title: str
    credit: str = ""
    columns: tuple[_SavedColumn, ...]


def _table_to_save(scene: Scene, table: Table) -> Table:
    """A file that is handed out must not carry the rest of a spreadsheet, but it may be the only home of other data."""
    chosen = set()
    for name in (*scene.column_names, scene.target):
        with suppress(InputError):
            chosen.add(name if name in table.names else table.find(name).name)
    kept = tuple(column for column in table.columns if column.name in chosen or not column.borrowed)
    return replace(table, columns=kept or table.columns[:1])


def columns_left_out(lesson: Lesson) -> list[str]:
    """Those that no page's table will have."""
    tables = [(scene, scene.data) for scene in lesson.scenes if isinstance(scene.data, Table)]
    saved = {name for scene, table in tables for name in _table_to_save(scene, table).names}
    return list(dict.fromkeys(name for _, table in tables for name in table.names if name not in saved))


def write_lesson(lesson: Lesson, path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        json.dump(file_content(lesson), file, allow_nan=False, indent=1)


def file_content(lesson: Lesson) -> dict[str, Any]:
    tables: list[Table] = []
    scenes = []

    def position(scene: Scene, whole: Table) -> int:
        table = _table_to_save(scene, whole)
        if table not in tables:
            tables.append(table)
        return tables.index(table)

    for scene in lesson.scenes:
        data = position(scene, scene.data) if isinstance(scene.data, Table) else scene.data and scene.data.as_dict()
        test = None if scene.test is None else position(scene, scene.test)
        scenes.append({"data": data, "test": test, **scene.model_dump(mode="json")})
    saved = [
        _SavedTable(title=table.title, credit=table.credit, columns=tuple(map(_SavedColumn.of, table.columns)))
        for table in tables
    ]
    about = lesson.model_dump(mode="json", exclude={"scenes"})
    return {"linviz": FORMAT, **about, "scenes": scenes, "tables": [table.model_dump() for table in saved]}


def read_lesson(path: Path) -> Lesson:
    return parse_lesson(read_bytes(path), path.name)


def parse_lesson(data: bytes | str, name: str) -> Lesson:
    """`name` is the file's."""
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a scene file: {error}.") from None
    if not isinstance(content, dict) or type(version := content.pop("linviz", None)) is not int or version < 1:
        raise InputError(f"{name} is not a linviz scene file.")
    if version > FORMAT:
        raise InputError(f"{name} has format {version}, from a newer linviz than this one. Upgrade to open it.")
    try:
        return _lesson(content, version)
    except InputError as error:
        raise InputError(f"{name} cannot be opened. {error}") from None


class _Body(Settings):
    tables: tuple[_SavedTable, ...] = ()
    scenes: tuple[dict[str, Any], ...]


def _lesson(content: dict[str, Any], version: int) -> Lesson:
    body = _Body.make({part: content.pop(part) for part in _Body.model_fields if part in content})
    tables = [Table(t.title, tuple(column.column() for column in t.columns), t.credit) for t in body.tables]
    scenes = []
    for saved in body.scenes:
        for field in ("data", "test"):
            if isinstance(position := saved.get(field), int):
                if not 0 <= position < len(tables):
                    raise InputError("A scene's table is missing.")
                saved = {**saved, field: tables[position]}
        scene = Scene.make(saved)
        variants(scene)
        if scene.step > scene.steps:
            scene = scene.edit(step=scene.steps)
        scenes.append(_from_format_1(scene) if version == 1 else scene)
    return Lesson.make({**content, "scenes": scenes})


def _from_format_1(scene: Scene) -> Scene:
    if scene.classifies and scene.test_fraction:
        scene = scene.edit(stratified=False)
    if scene.showing.groups is not None:
        # Two labels were an axis of 0 and 1.
        scene = with_view(scene, axes=scene.features) if len(scene.features) == 2 else scene
    if scene.along_path:
        # A plane of null meant the first two free parameters.
        scene = with_view(scene, plane=scene.free_names[:2])
    if "feature" in scene.view.solid and scene.probabilistic:
        scene = with_view(scene, height="probability")
    return _with_positive_of_format_1(scene)


def _with_positive_of_format_1(scene: Scene) -> Scene:
    """Name the class that a `positive` of null meant in format 1, which did not know negations."""
    if scene.positive is not None or not scene.classifies or scene.table[scene.target].numeric:
        return scene
    labels = list(scene.table[scene.target].classes)
    affirming = [label for label in labels if label.casefold() in _FORMAT_1_POSITIVE_WORDS]
    by_position = labels[-1] if len(labels) == 2 else labels[0]
    meant = affirming[0] if len(affirming) == 1 else by_position
    return scene if meant == scene.positive_label else scene.edit(positive=meant)

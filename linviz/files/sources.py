"""What a SOURCE names: a file, or something built in."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import finish
from linviz.core.base.text import no_such
from linviz.core.data.table import Table
from linviz.files.arrays import table_from
from linviz.files.datasets import dataset_scene, datasets, is_dataset, welcome_scene
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.reading import Reading
from linviz.files.scene_file import SUFFIX, read_lesson
from linviz.scene import Lesson, Scene
from linviz.scene.arrival import arriving
from linviz.scene.options import scene_from_words


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def is_table_file(source: object) -> bool:
    is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113 (as below)
    return is_file and not is_scene_file(Path(str(source)))


def split_words(words: Mapping[str, Any]) -> tuple[Reading, dict[str, Any]]:
    """How to read a table, and the other words that are given."""
    given = {word: value for word, value in words.items() if value is not None}
    reading = Reading.make({word: given.pop(word) for word in Reading.model_fields if word in given})
    if "test" in given:
        given["test"] = _test_table(given["test"], reading)
    return reading, given


def _test_table(given: Any, reading: Reading) -> Table:
    """A file is read as the training table is, apart from its sheet."""
    if isinstance(given, Table):
        return given
    if isinstance(given, str | os.PathLike):
        from linviz.files.tables import read_table

        return finish(read_table(Path(given), reading.edit(sheet=None))).table
    is_pair = isinstance(given, tuple) and len(given) == 2
    return table_from(*given) if is_pair else table_from(given)


def check_nothing_to_read(reading: Reading) -> None:
    """For a source that is not a table's file."""
    if reading != Reading():
        raise InputError("The sheet, separator, decimal mark, encoding and header apply only to a table's file.")


def open_source(source: str | Path | None, words: Mapping[str, Any]) -> Lesson:
    """The scenes that `source` names, with `words` overriding each."""
    reading, given = split_words(words)
    if source is None:
        found: Lesson | Scene | Table | None = None if "formula" in given else welcome_scene()
    else:
        found = _find(source, reading)
    if not isinstance(found, Table):
        check_nothing_to_read(reading)
    number = given.pop("scene", None)
    if isinstance(found, Lesson):
        lesson = found if number is None else found.edit(scenes=[found.scene(number)], cover=0)
        return lesson.edit(scenes=[scene_from_words(scene, given) for scene in lesson.scenes])
    scene = scene_from_words(found, given)
    return Lesson(scenes=(finish(arriving(scene, given)) if isinstance(found, Table) else scene,))


def _find(source: str | Path, reading: Reading) -> Lesson | Scene | Table:
    path = Path(source)
    name = str(source)
    # A folder called "penguins", perhaps full of exported frames, must not hide the data set.
    if isinstance(source, str) and not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
        if name in (entry.name for entry in lessons()):
            return built_in_lesson(name)
        if is_dataset(name):
            return dataset_scene(name)
        if name == path.stem and not os.path.lexists(path):
            raise InputError(
                no_such("file or built-in called", name, [entry.name for entry in (*datasets(), *lessons())])
            )
    if is_scene_file(path):
        return read_lesson(path)
    from linviz.files.tables import read_table

    return finish(read_table(path, reading)).table

"""The built-in lessons: one TOML file each, written in the command line's words."""

import tomllib
from functools import cache
from typing import Any

from linviz.core.data.table import Column, Table
from linviz.files.datasets import Listing, dataset_scene
from linviz.files.resources import RESOURCES
from linviz.scene import Lesson, Scene
from linviz.scene.options import scene_from_words

_FOLDER = RESOURCES / "lessons"


@cache
def _files() -> dict[str, dict[str, Any]]:
    """By name, in the order of the numbers that start the files' names."""
    paths = sorted(_FOLDER.glob("*.toml"))
    return {path.stem.partition("-")[2]: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


def lessons() -> list[Listing]:
    return [Listing(name, file["title"], file["summary"], file["topic"]) for name, file in _files().items()]


def built_in_lesson(name: str) -> Lesson:
    """Each `[[scene]]` starts from the file's `[shared]` words."""
    file = _files()[name]
    shared = file.get("shared", {})
    scenes = [
        _scene({**shared, **words, "view": {**shared.get("view", {}), **words.get("view", {})}}, file["title"])
        for words in file["scene"]
    ]
    return Lesson(title=file["title"], scenes=tuple(scenes), cover=file.get("cover", 1) - 1)


def _scene(words: dict[str, Any], title: str) -> Scene:
    data = words.pop("data", None)
    if isinstance(data, dict):
        return scene_from_words(Table(title, tuple(Column.of(name, cells) for name, cells in data.items())), words)
    return scene_from_words(data and dataset_scene(data), words)

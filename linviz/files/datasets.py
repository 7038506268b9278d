"""The built-in data sets."""

import csv
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from linviz.core.data.generators import GENERATORS
from linviz.core.data.table import Column, Table
from linviz.files.resources import RESOURCES
from linviz.scene import Scene
from linviz.scene.edits import new_scene
from linviz.scene.options import scene_from_words

_FOLDER = RESOURCES / "datasets"


@dataclass(frozen=True)
class Listing:
    """A line in a list of built-in things."""

    name: str
    title: str
    summary: str
    group: str
    credit: str = ""


@cache
def _index() -> dict[str, dict[str, Any]]:
    return tomllib.loads((_FOLDER / "index.toml").read_text(encoding="utf-8"))


def datasets() -> list[Listing]:
    stored = [
        Listing(name, entry["title"], entry["summary"], entry["group"], entry.get("credit", ""))
        for name, entry in _index().items()
    ]
    formulas = [entry for entry in stored if "formula" in _index()[entry.name]["words"]]
    generated = [Listing(kind.name, kind.title, kind.summary(), "Generated") for kind in GENERATORS]
    return [entry for entry in stored if entry not in formulas] + generated + formulas


def is_dataset(source: str) -> bool:
    return source in _index() or source.partition(":")[0] in GENERATORS.members


def dataset_scene(source: str) -> Scene:
    """A data set with its usual columns. A generator takes settings, as in `rings:size=200,noise=0.1`."""
    if source not in _index():
        generator = GENERATORS.parse(source)
        return new_scene(generator, degree=generator.degree, features=generator.table.names[:-1])
    words = _index()[source]["words"]
    return scene_from_words(None if "formula" in words else _table(source), words)


def dataset_name(scene: Scene) -> str | None:
    """The built-in data set that a scene shows, if it is one."""
    if scene.data is not None and not isinstance(scene.data, Table):
        return scene.data.name
    for name, entry in _index().items():
        if scene.formula == entry["words"].get("formula") and (
            scene.data is None or (scene.data.title == entry["title"] and scene.data == _table(name))
        ):
            return name
    return None


@cache
def _table(name: str) -> Table:
    # These files are known to be clean, and the general reader would add pandas' import to every launch.
    entry = _index()[name]
    header, *rows = csv.reader((_FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines())
    columns = [
        Column.of(title, [None if not cell else cell if cell[0].isalpha() else float(cell) for cell in cells])
        for title, cells in zip(header, zip(*rows, strict=True), strict=True)
    ]
    return Table(entry["title"], tuple(columns), entry.get("credit", ""))


def welcome_scene() -> Scene:
    """What the window shows when it is given nothing."""
    words = {"scale": "standard", "start": "w1=-900,b=2900", "optimizers": "gd:eta=0.025", "steps": 100}
    return scene_from_words(dataset_scene("penguins"), words)

"""What the tests of tables look at."""

from pathlib import Path

ORDINARY = Path(__file__).with_name("ordinary")


def chosen(scene):
    return [scene.table[name].cells() for name in (*scene.features, scene.target)]


def columns(scene):
    return {column.name: column.cells() for column in scene.table.columns}

"""A student's path from a table's file, pasted cells or a data frame."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work, quietly
from linviz.core.base.notation import parameter_called
from linviz.core.base.text import listing
from linviz.core.data.table import Column, Table
from linviz.core.optimizers.recording import Recording
from linviz.files.arrays import has_named_columns, table_from
from linviz.files.disk import read_bytes
from linviz.files.reading import Reading
from linviz.scene import Scene

# In bytes: a larger table without headings is data, and is not tried as a path first.
LARGEST_UNNAMED = 500_000
_OTHER_NAMES = {"bias": "b", "intercept": "b", "w0": "b", "slope": "w"}
_NOT_FINITE = re.compile(r"\b(?:inf|infinity|nan)\b", re.IGNORECASE)


def _parameter(heading: str, scene: Scene) -> str:
    plain = heading.strip().casefold()
    return heading if heading in scene.names else parameter_called(_OTHER_NAMES.get(plain, plain), scene.names)


def is_own_path(source: Path | str, scene: Scene) -> bool:
    """Whether a file or pasted text is headed by the scene's parameters, so that it is a path and not data."""
    headings = {_parameter(heading, scene) for heading in re.split(r'[\s,;|"#]+', _first_line(source))}
    return scene.formula is None and headings >= set(scene.names)


def may_be_own_path(source: Path | str, scene: Scene) -> bool:
    """Whether it starts with just the numbers that a path would have."""
    cells = re.split(r"[\s,;|]+", _first_line(source).removeprefix("array").strip("[]() \r\n,"))
    sizes = (len(scene.free_names), len(scene.names), len(scene.free_names) + 1)
    small = isinstance(source, str) or (source.is_file() and source.stat().st_size < LARGEST_UNNAMED)
    return small and len(cells) in sizes and all(re.fullmatch(r"[-+.\deE]*\d\.?", cell) for cell in cells)


def _first_line(source: Path | str) -> str:
    if isinstance(source, Path):
        try:
            with source.open(encoding="utf-8-sig", errors="replace") as file:
                source = file.readline(5000)
        except OSError:
            return ""
    return source.lstrip()[:5000].partition("\n")[0]


def read_path(source: Path | str, scene: Scene) -> Work[tuple[Recording, bool]]:
    """From a file or pasted text; and whether its columns were named."""
    from linviz.files.tables import read_table

    label = source.stem if isinstance(source, Path) else "mine"
    text = source if isinstance(source, str) else read_bytes(source).decode("utf-8-sig", errors="replace")
    if isinstance(source, str) or text.startswith(("[", "array(")):
        # As Python prints lists and arrays.
        source = text = re.sub(r"array|np\.float\d+|[\[\]()]", "", re.sub(r"[\])]+,?\s*(?=[\[(a])", "\n", text))
    # In data, a row of these would be a fault or be passed over. Here it is where the path ends.
    overflow = None if "\0" in text else _NOT_FINITE.search(text)
    if overflow is not None:
        source = text[: text.rfind("\n", 0, overflow.start()) + 1]
    table = (yield from quietly(read_table(source, Reading()))).table
    path, named = _recording(table, scene, label)
    return path.edit(overflowed=path.overflowed or overflow is not None), named


def given_path(given: Any, scene: Scene) -> tuple[Recording, bool]:
    """Likewise, from an array, a list or a data frame."""
    if isinstance(given, Recording):
        return given, False
    return _recording(table_from(given), scene, "mine") if has_named_columns(given) else (Recording(given), False)


def _recording(table: Table, scene: Scene, label: str) -> tuple[Recording, bool]:
    by_name = {_parameter(column.name, scene): column for column in table.columns}
    named = set(by_name) >= set(scene.free_names)
    columns: Sequence[Column] = [by_name[name] for name in scene.free_names] if named else table.columns
    if unusable := [column for column in columns if not column.numeric]:
        reason = unusable[0].doubt or f"“{unusable[0].name}” holds text."
        raise InputError(f"{reason} A path has a column of numbers for each of {listing(scene.free_names)}.")
    return Recording(np.column_stack([column.values for column in columns]), label), named

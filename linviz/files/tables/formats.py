"""Which format a file has."""

import re
import sys

from linviz.core.base.errors import InputError
from linviz.files.reading import Reading
from linviz.files.tables.arff import ArffGrid
from linviz.files.tables.grid import Grid, GridSource
from linviz.files.tables.matlab import MatlabGrid
from linviz.files.tables.plain import PlainGrid
from linviz.files.tables.stata import StataGrid
from linviz.files.tables.text import TextGrid
from linviz.files.tables.workbook import WorkbookGrid

# The first that recognizes a file reads it. Text comes last, since it takes anything.
FORMATS: tuple[type[Grid], ...] = (WorkbookGrid, StataGrid, MatlabGrid, ArffGrid, TextGrid)
if sys.platform == "emscripten":
    # An exported page has none of the libraries that those need.
    FORMATS = (PlainGrid,)

_LIBSVM_ROW = rb"[-+\d.,]+(?:[ \t]+(?:qid|\d+):[-+\d.eE]+)+[ \t]*(?:#.*)?(?:\r?\n|\Z)"
# Formats that would be misread as text or get a vague message, by how they start: what they are, and the remedy.
_UNREAD = {
    rb"\x09\x00\x04\x00": ("an Excel 2 (BIFF2) sheet", "Open it in a spreadsheet and save it as xlsx or CSV."),
    rb"\x09[\x02\x04]\x06\x00": ("an Excel 3 or 4 sheet", "Open it in a spreadsheet and save it as xlsx or CSV."),
    # "1 9:30 17:00" is a number and two times of day.
    rb"(?!\S+(?:[ \t]+\d\d?:\d\d)+\s*?\n)(?:#.*\n)*" + _LIBSVM_ROW: (
        "in libsvm's sparse format",
        "Convert it to CSV, with a column for each feature.",
    ),
    # Octave's text holds one variable below the other, and a single matrix is an ordinary table.
    rb"(?s)Octave-1-[LB]|# Created by Octave.*?\n# name: .*?\n# name: ": (
        "in Octave's own format",
        "Save it from Octave with `save -v7`.",
    ),
}


def table_endings() -> list[str]:
    return sorted(ending for kind in FORMATS for ending in kind.endings)


def open_grid(source: GridSource, reading: Reading) -> Grid:
    for start, (what, remedy) in _UNREAD.items():
        if re.match(start, source.data):
            raise InputError(f"{source.name} is {what}, which linviz does not read. {remedy}")
    kind = next(kind for kind in FORMATS if kind.recognizes(source))
    if reading.sheet is not None and not kind.has_sheets:
        raise InputError(f"{source.name} is {kind.kind}, so it has no sheets.")
    if reading.encoding is not None and not kind.has_encoding:
        raise InputError(f"{source.name} is {kind.kind}, so its encoding cannot be set.")
    return kind(source, reading)

"""MATLAB's mat files. Variables that belong together, such as X and y, or Xval and yval, make one sheet."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_SHEET_CELLS
from linviz.core.base.text import listing
from linviz.files.reading import Reading
from linviz.files.tables.frames import FrameGrid
from linviz.files.tables.grid import GridSource, named_sheet
from linviz.files.tables.matlab_check import check_elements

# Each variable as a matrix with a row for each example.
Variables = dict[str, np.ndarray[Any, Any]]

_PART = r"train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?|cv|tr|te|ts"
_PART_NAME = re.compile(rf"(?:x|y|t|data|labels?)_?({_PART})|({_PART})_?(?:x|y|t|data|labels?)", re.I)
_TARGET_NAME = re.compile(rf"(?:(?:{_PART})_?)?(?:y|labels?|targets?)(?:_?(?:{_PART}))?", re.I)


class MatlabGrid(FrameGrid):
    kind = "a MATLAB file"
    endings = ("mat",)
    has_sheets = True

    @classmethod
    def recognizes(cls, source: GridSource) -> bool:
        # Level 4 has no header, and `save -ascii` writes plain text under the same ending.
        start = source.data[:128]
        return (start.startswith(b"MATLAB ") and start.endswith((b"IM", b"MI"))) or (
            source.ending == "mat" and b"\0" in start
        )

    def __init__(self, source: GridSource, reading: Reading) -> None:
        import pandas as pd

        loaded = _load(source)
        variables = {name: matrix for name, value in loaded.items() if (matrix := _matrix(value)) is not None}
        if not variables:
            raise InputError(f"{source.name} holds no matrix or vector of numbers. Structures are not read.")
        sheets = _sheets(_upright(variables))
        self.sheets = tuple(sheets)
        self.sheet = self.sheets[0] if reading.sheet is None else named_sheet(reading.sheet, self.sheets)
        chosen = sheets[self.sheet]
        if left_out := [name for name in loaded if name not in chosen]:
            choice = f" The sheets are {listing(self.sheets)}." if len(sheets) > 1 else ""
            self.notes = (f"Read {listing(chosen)}, and left out {listing(left_out)}.{choice}",)
        names, columns = zip(*_columns(chosen), strict=True)
        self.hold(pd.DataFrame(dict(enumerate(columns))).set_axis(list(names), axis="columns"))


@contextmanager
def _plain_errors(source: GridSource) -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        remedy = "Save it again with `save -v7`."
        raise InputError(f"{source.name} is a MATLAB 7.3 file, which linviz does not read. {remedy}") from None
    # A damaged file fails in scipy with errors of all kinds.
    except Exception as error:
        raise InputError(f"{source.name} cannot be read as a MATLAB file: {str(error).rstrip('.'):.200}.") from None


def _load(source: GridSource) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    with _plain_errors(source):
        listed = whosmat(io.BytesIO(source.data))
    # Compressed and sparse variables can be far larger than their file.
    cells = sum(math.prod(shape) for _, shape, _ in listed)
    if cells > MAX_SHEET_CELLS:
        raise InputError(f"{source.name} holds {cells:,} values, past the limit of {MAX_SHEET_CELLS:,}. Save fewer.")
    with _plain_errors(source):
        check_elements(source.data)
        loaded = loadmat(io.BytesIO(source.data))
        for value in loaded.values():
            # Unfolding a sparse matrix writes wherever its indices point.
            if hasattr(value, "check_format"):
                value.check_format(full_check=True)
    return {name: value for name, value in loaded.items() if not name.startswith("__")}


def _matrix(value: Any) -> np.ndarray[Any, Any] | None:
    """None for what cannot be columns: a single value, a structure, complex numbers, or three dimensions."""
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.ndim > 2 or array.size < 2:
        return None
    if array.dtype == object and all(_is_text(cell) for cell in array.flat):
        texts = ["".join(cell) for cell in array.flat]
        array = np.array(texts).reshape(array.shape)
    if array.dtype.kind not in "biufU":
        return None
    if array.dtype.kind != "U":
        array = array.astype(float)
    return array.reshape(-1, 1) if array.ndim == 1 or len(array) == 1 else array


def _is_text(cell: Any) -> bool:
    return isinstance(cell, np.ndarray) and cell.dtype.kind == "U" and cell.ndim == 1


def _upright(variables: Variables) -> Variables:
    """Some courses keep each example in a column. The length of a vector beside the matrix shows that."""
    lengths = {len(matrix) for matrix in variables.values() if matrix.shape[1] == 1}
    upright = {}
    for name, matrix in variables.items():
        rows, columns = matrix.shape
        sideways = columns in lengths and rows not in lengths and columns > rows
        upright[name] = matrix.T if sideways else matrix
    return upright


def _sheets(variables: Variables) -> dict[str, Variables]:
    """Each is called after its first variable. The likeliest training data comes first."""
    groups: dict[tuple[str, int], Variables] = {}
    # Targets go last, where the guess looks for them.
    for name in sorted(variables, key=_is_target):
        match = _PART_NAME.fullmatch(name)
        part = (match[1] or match[2]).lower() if match else ""
        groups.setdefault((part, len(variables[name])), {})[name] = variables[name]

    def rank(key: tuple[str, int]) -> tuple[bool, bool, int]:
        part, rows = key
        complete = len(groups[key]) > 1 and any(map(_is_target, groups[key]))
        held_out = part != "" and not part.startswith("tr")
        return not complete, held_out, -rows

    return {next(iter(groups[key])): groups[key] for key in sorted(groups, key=rank)}


def _is_target(name: str) -> bool:
    return _TARGET_NAME.fullmatch(name) is not None


def _columns(variables: Variables) -> Iterator[tuple[str, np.ndarray[Any, Any]]]:
    for name, matrix in variables.items():
        for number, column in enumerate(matrix.T, 1):
            yield name if matrix.shape[1] == 1 else f"{name}{number}", column

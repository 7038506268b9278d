"""Tables from Python's arrays, lists, dictionaries and data frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import finish
from linviz.core.base.text import listing, no_such
from linviz.core.data.table import Column, Table, as_borrowed, check_rows, distinct_names


@dataclass(frozen=True)
class _Given:
    name: str
    cells: np.ndarray[Any, Any]
    categorical: bool = False


def has_named_columns(data: Any) -> bool:
    return isinstance(data, Mapping) or hasattr(data, "columns")


def column_name(data: Any, wanted: Any) -> Any:
    """Where columns are labelled with integers, an integer is a label, as in pandas. Elsewhere it is a position."""
    if not isinstance(wanted, Integral) or not has_named_columns(data):
        return wanted
    labels = list(data if isinstance(data, Mapping) else data.columns)
    numbered = [label for label in labels if isinstance(label, Integral)]
    if wanted in numbered:
        return str(wanted)
    if len(numbered) == len(labels):
        raise InputError(no_such("column", str(wanted), map(str, labels)))
    return wanted


def table_from(features: Any, target: Any = None) -> Table:
    """The features' columns, followed by the target's if one is given."""
    named = _named_columns(features)
    if target is not None:
        if len(columns := _named_columns(target, "y")) != 1:
            raise InputError("y must be one column, with a value for each row of X.")
        named += columns
    if len({len(given.cells) for given in named}) > 1:
        lengths = ", ".join(f"{given.name} has {len(given.cells):,}" for given in named)
        raise InputError(f"The columns differ in length: {lengths}.")
    names = distinct_names(given.name for given in named)
    renamed = [replace(given, name=name) for name, given in zip(names, named, strict=True)]
    return Table("Data", as_borrowed(map(_column, renamed)))


def table_of_row(row: Mapping[str, Any]) -> Table:
    """Text is read as a file's cell is, so that a date can be typed. None is a gap."""
    cells = {name: np.array([np.nan if cell is None else cell]) for name, cell in row.items()}
    return table_from(cells)


def table_of_new_rows(data: Any, names: Sequence[str]) -> Table:
    """Columns that have no names are these, in order."""
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        data = {name: [row.get(name) for row in data] for name in data[0]}
    elif hasattr(data, "iloc") and data.ndim == 1 and set(names) <= set(data.index):
        # One row of a data frame.
        data = dict(data.items())
    if isinstance(data, Mapping) and not any(np.ndim(cell) for cell in data.values()):
        return table_of_row(data)
    if has_named_columns(data):
        return table_from(data)
    array = _array([data] if np.isscalar(data) else data, 2)
    array = array.reshape(-1, 1) if array.ndim == 1 and len(names) == 1 else np.atleast_2d(array)
    if array.shape[1] != len(names):
        raise InputError(f"Give a value for each of {listing(names)} in every row, not {array.shape[1]}.")
    return table_from(dict(zip(names, array.T, strict=True)))


def _named_columns(data: Any, letter: str = "x") -> list[_Given]:
    if has_named_columns(data):
        pairs = data.items() if hasattr(data, "items") else ((name, data[name]) for name in data.columns)
        return [_Given(str(name), _array(cells, 1), _is_category(cells)) for name, cells in pairs]
    array = _array(data, 2)
    if array.ndim == 1 or array.shape[1] == 1:
        name = getattr(data, "name", None)
        return [_Given(letter if name is None else str(name), array.ravel(), _is_category(data))]
    return [_Given(f"{letter}{index}", cells) for index, cells in enumerate(array.T, 1)]


def _is_category(cells: Any) -> bool:
    return str(getattr(cells, "dtype", "")) == "category"


def _array(data: Any, most_dimensions: int) -> np.ndarray[Any, Any]:
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    # Lists go through objects, or numpy would turn numbers and NaN beside a label into text.
    array = np.array(data, dtype=object) if isinstance(data, list | tuple) else np.asarray(data)
    if not 1 <= array.ndim <= most_dimensions or (array.dtype == object and any(map(np.ndim, array.flat[:1000]))):
        raise InputError("Data must be a column of values, or rows that are all of one length.")
    check_rows(len(array))
    return array


def _column(given: _Given) -> Column:
    if given.cells.dtype.kind in "iuf":
        return Column(given.name, given.cells.astype(float), categorical=given.categorical)
    import pandas as pd

    from linviz.files.tables.columns import Cells
    from linviz.files.tables.numbers import DecimalMarks

    # Text, dates and mixtures are read as a file's cells are.
    mixed = Cells(given.name, given.categorical)
    mixed.add(pd.Series(given.cells))
    return finish(mixed.column(DecimalMarks()))

"""Tables from Python's arrays, lists, dictionaries and data frames."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from linviz.core.errors import InputError
from linviz.core.table import Column, Table, check_rows, distinct_names
from linviz.core.work import finish


def has_named_columns(data: Any) -> bool:
    return isinstance(data, Mapping) or hasattr(data, "columns")


def table_from(features: Any, target: Any = None) -> Table:
    """The features' columns, followed by the target's if one is given."""
    named = _named_columns(features)
    if target is not None:
        if len(columns := _named_columns(target, "y")) != 1:
            raise InputError("y must be one column, with a value for each row of X.")
        named += columns
    if len({len(cells) for _, cells in named}) > 1:
        raise InputError("The columns differ in length: " + ", ".join(f"{n} has {len(c):,}" for n, c in named) + ".")
    names = distinct_names(name for name, _ in named)
    return Table("Data", tuple(_column(name, cells) for name, (_, cells) in zip(names, named, strict=True)))


def _named_columns(data: Any, letter: str = "x") -> list[tuple[str, np.ndarray[Any, Any]]]:
    if has_named_columns(data):
        pairs = data.items() if hasattr(data, "items") else ((name, data[name]) for name in data.columns)
        return [(str(name), _array(cells, 1)) for name, cells in pairs]
    array = _array(data, 2)
    if array.ndim == 1 or array.shape[1] == 1:
        name = getattr(data, "name", None)
        return [(letter if name is None else str(name), array.ravel())]
    return [(f"{letter}{index}", cells) for index, cells in enumerate(array.T, 1)]


def _array(data: Any, most_dimensions: int) -> np.ndarray[Any, Any]:
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    # Lists go through objects, or numpy would turn numbers and NaN beside a label into text.
    array = np.array(data, dtype=object) if isinstance(data, list | tuple) else np.asarray(data)
    if not 1 <= array.ndim <= most_dimensions or (array.dtype == object and any(map(np.ndim, array.flat[:1000]))):
        raise InputError("Data must be a column of values, or rows that are all of one length.")
    check_rows(len(array))
    return array


def _column(name: str, cells: np.ndarray[Any, Any]) -> Column:
    if cells.dtype.kind in "iuf":
        return Column(name, cells.astype(float))
    import pandas as pd

    from linviz.files.tables.columns import Cells
    from linviz.files.tables.numbers import Marks

    # Text, dates and mixtures are read as a file's cells are.
    mixed = Cells(name)
    mixed.add(pd.Series(cells))
    return finish(mixed.column(Marks()))

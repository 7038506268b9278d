"""Data that a student's name decides, so that neighbours have different answers."""

import hashlib
import unicodedata
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.data.design import LARGEST
from linviz.core.data.generators import Generator
from linviz.core.data.table import Column, Table

# A table of at least so many rows gives each student this share of them. A smaller one has a column nudged.
ENOUGH_ROWS, SHARE = 20, 0.8
# How far a value may be nudged, as a share of its column's deviation; and at least, in units of its last digit.
NUDGE, LEAST_NUDGE = 0.3, 2.5
MOST_DECIMALS = 6


def plain_name(student: str) -> str:
    """The same however the name is spaced or capitalized."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def personal_table(data: Table | Generator, student: str, nudged: str | None, classes: str | None) -> Table:
    """`nudged` is the column that may be changed, and `classes` one whose every value must keep some rows."""
    seed = int.from_bytes(hashlib.sha256(plain_name(student).encode()).digest()[:4])
    if isinstance(data, Generator):
        return data.edit(seed=(data.seed + seed) % 2**32).table
    rng = Random(seed)
    if data.rows < ENOUGH_ROWS and nudged is not None:
        columns = [_nudged(column, rng) if column.name == nudged else column for column in data.columns]
    else:
        rows = _some_rows(np.zeros(data.rows) if classes is None else data[classes].values, rng)
        columns = [replace(column, values=column.values[rows], gap_rows={}) for column in data.columns]
    return replace(data, columns=tuple(columns))


def _some_rows(groups: Array, rng: Random) -> list[int]:
    _, group_of = np.unique(groups, return_inverse=True)
    shuffled = (rng.permutation(np.flatnonzero(group_of == group)) for group in np.unique(group_of))
    return sorted(row for rows in shuffled for row in rows[: max(round(SHARE * len(rows)), 1)].tolist())


def _nudged(column: Column, rng: Random) -> Column:
    """With no more digits than it has, so that the arithmetic stays as easy."""
    present = column.values[~np.isnan(column.values)]
    if not np.abs(present).max(initial=0) < LARGEST:
        return column
    decimals = next((n for n in range(MOST_DECIMALS) if (present.round(n) == present).all()), MOST_DECIMALS)
    reach = max(NUDGE * float(present.std()), LEAST_NUDGE * 10.0**-decimals)
    return replace(
        column, values=(column.values + rng.uniform(-reach, reach, len(column.values))).round(decimals) + 0.0
    )

"""Seeded ways of parting rows. With `strata`, a value for each row, every part gets its share of each."""

import numpy as np

from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.errors import InputError


def held_out(rows: Indices, fraction: float, seed: int, strata: Array | None) -> tuple[Indices, Indices]:
    """The training rows and the held-out ones. No class is held out entirely."""
    if not fraction:
        return rows, rows[:0]
    if len(rows) < 2:
        raise InputError("One row cannot be split into training and held-out rows.")
    wanted = min(max(1, round(fraction * len(rows))), len(rows) - 1)
    held = np.zeros(len(rows), dtype=bool)
    if strata is None:
        held[Random(seed).permutation(len(rows))[:wanted]] = True
        return rows[~held], rows[held]
    # By a draw for each row, so that one more row leaves the others where they were.
    order = np.argsort(Random(seed).random_sample(rows[-1] + 1)[rows])
    classes, sizes = np.unique(strata, return_counts=True)
    fair = sizes * wanted / len(rows)
    taken = fair.astype(int)
    for index in np.argsort(taken - fair, kind="stable"):
        taken[index] += taken.sum() < wanted and taken[index] + 1 < sizes[index]
    if not taken.any():
        raise InputError("Each class has one row only, so none can be held out.")
    for value, amount in zip(classes, taken, strict=True):
        held[order[strata[order] == value][:amount]] = True
    return rows[~held], rows[held]


def shuffled_evenly(rows: int, seed: int, strata: Array | None) -> Indices:
    """Positions in an order whose every beginning has about each class's share."""
    order = Random(seed).permutation(rows)
    if strata is None:
        return order
    progress = np.empty(rows)
    for value in np.unique(strata):
        members = strata[order] == value
        progress[members] = np.arange(members.sum()) / members.sum()
    return order[np.argsort(progress, kind="stable")]


def folds_of(rows: int, folds: int, seed: int, strata: Array | None) -> Indices:
    """Each row's fold, from 0."""
    if folds > rows:
        raise InputError(f"{folds:,} folds need at least as many training rows, and there are {rows:,}.")
    order = Random(seed).permutation(rows)
    if strata is not None:
        order = order[np.argsort(strata[order], kind="stable")]
    fold = np.empty(rows, dtype=np.intp)
    fold[order] = np.arange(rows) % folds
    return fold

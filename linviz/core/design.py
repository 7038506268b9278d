"""Chosen columns made ready for fitting: gaps dropped, rows split, features mapped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Array, Indices, Random
from linviz.core.classes import class_names
from linviz.core.errors import InputError
from linviz.core.features import FeatureMap, Scale, term_name
from linviz.core.rows import Rows
from linviz.core.table import Column
from linviz.core.wording import count, listing

# Sums of squares of anything larger overflow.
LARGEST = 1e152


@dataclass(frozen=True, eq=False)
class Part:
    """The training rows or the held-out rows. Targets are ±1 for classes."""

    x: Array
    rows: Rows
    # Where each row stands in the table.
    origin: Indices


@dataclass(frozen=True, eq=False)
class Design:
    features: tuple[str, ...]
    target: str
    # The names of the negative and the positive class; None for regression.
    classes: tuple[str, str] | None
    feature_map: FeatureMap
    train: Part
    test: Part | None
    dropped: int
    notes: tuple[str, ...]

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.train,) if self.test is None else (self.train, self.test)

    @property
    def rows(self) -> int:
        return sum(len(part.x) for part in self.parts)

    @property
    def term_names(self) -> list[str]:
        return [term_name(term, self.features) for term in self.feature_map.terms]


def make_design(
    features: Sequence[Column],
    target: Column,
    positive: str | None,
    degree: int,
    scale: Scale,
    test_fraction: float,
    seed: int,
) -> Design:
    """`positive` is the label of the positive class, or None for regression."""
    chosen = [*features, target]
    kept = np.flatnonzero(~np.logical_or.reduce([np.isnan(column.values) for column in chosen]))
    gaps = listing(f"“{column.name}” ({column.missing:,})" for column in chosen if column.missing)
    if not len(kept):
        raise InputError(f"No row is complete: values are missing in {gaps}." if gaps else "The table has no rows.")
    train, test = _split(kept, test_fraction, seed)
    y = target.values if positive is None else np.where(target.values == target.classes[positive], 1.0, -1.0)
    if positive is not None and not np.ptp(y[train]):
        raise InputError(f"The training rows hold one class of “{target.name}” only, and a classifier needs two.")

    def inputs(rows: Indices) -> Array:
        return np.array([column.values[rows] for column in features]).T

    feature_map = FeatureMap.fit(inputs(train), degree, scale)

    def part(rows: Indices) -> Part:
        x = inputs(rows)
        matrix = feature_map(x)
        if not all(-LARGEST < values.min() <= values.max() < LARGEST for values in (matrix, y[rows])):
            raise InputError("The data's values, or their powers, pass 10¹⁵². Use smaller units or a lower degree.")
        return Part(x, Rows(matrix, y[rows]), rows)

    training, dropped = part(train), len(y) - len(kept)
    notes = [f"{count(dropped, 'row')} dropped for missing values in {gaps}."] if dropped else []
    return Design(
        features=tuple(column.name for column in features),
        target=target.name,
        classes=None if positive is None else class_names(target, positive),
        feature_map=feature_map,
        train=training,
        test=part(test) if len(test) else None,
        dropped=dropped,
        notes=(*notes, *_oddities(features, target, training)),
    )


def _split(rows: Indices, fraction: float, seed: int) -> tuple[Indices, Indices]:
    if not fraction:
        return rows, rows[:0]
    if len(rows) < 2:
        raise InputError("One row cannot be split into training and held-out rows.")
    held = np.zeros(len(rows), dtype=bool)
    held[Random(seed).permutation(len(rows))[: min(max(1, round(fraction * len(rows))), len(rows) - 1)]] = True
    return rows[~held], rows[held]


def _oddities(features: Sequence[Column], target: Column, train: Part) -> Iterator[str]:
    if len(train.x) == 1:
        yield "There is only one training row, so many models fit it exactly."
        return
    first_with: dict[int, str] = {}
    for column, values in zip(features, train.x.T, strict=True):
        twin = first_with.setdefault(hash(values.tobytes()), column.name)
        if not np.ptp(values):
            yield f"“{column.name}” is constant, so it says nothing about the target."
        elif twin != column.name:
            yield f"“{column.name}” repeats “{twin}”, so only the sum of their weights matters."
    if not np.ptp(train.rows.targets):
        yield f"“{target.name}” is constant, so R² is undefined."

"""Chosen columns made ready for fitting: gaps dropped, rows split, features mapped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.errors import InputError
from linviz.core.base.text import count, listing
from linviz.core.data.classes import class_names
from linviz.core.data.features import FeatureMap, Scale, term_name
from linviz.core.data.rows import Rows
from linviz.core.data.table import Column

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
    kept = _complete_rows(chosen)
    gaps = listing(f"“{column.name}” ({column.missing:,})" for column in chosen if column.missing)
    if not len(kept):
        raise InputError(f"No row is complete: values are missing in {gaps}." if gaps else "The table has no rows.")
    train, test = _split(kept, test_fraction, seed)
    y = target.values if positive is None else 2.0 * (target.values == target.classes[positive]) - 1
    if positive is not None and not np.ptp(_take(y, train)):
        raise InputError(f"The training rows hold one class of “{target.name}” only, and a classifier needs two.")

    feature_map = FeatureMap.fit(x := _inputs(features, train), degree, scale)

    def part(x: Array, rows: Indices) -> Part:
        matrix = feature_map(x)
        targets = _take(y, rows)
        if not all(-LARGEST < values.min() <= values.max() < LARGEST for values in (matrix, targets)):
            raise InputError("The data's values, or their powers, pass 10¹⁵². Use smaller units or a lower degree.")
        return Part(x, Rows(matrix, targets), rows)

    training = part(x, train)
    dropped = len(y) - len(kept)
    notes = [f"{count(dropped, 'row')} dropped for missing values in {gaps}."] if dropped else []
    return Design(
        features=tuple(column.name for column in features),
        target=target.name,
        classes=None if positive is None else class_names(target, positive),
        feature_map=feature_map,
        train=training,
        test=part(_inputs(features, test), test) if len(test) else None,
        dropped=dropped,
        notes=(*notes, *_oddities(features, target, training)),
    )


def training_inputs(features: Sequence[Column], target: Column, test_fraction: float, seed: int) -> Array:
    """The (rows, features) that a design fits its feature map to. There are none if the rows are too few to split."""
    kept = _complete_rows([*features, target])
    if test_fraction and len(kept) < 2:
        return np.empty((0, len(features)))
    train, _ = _split(kept, test_fraction, seed)
    return _inputs(features, train)


def _complete_rows(columns: Sequence[Column]) -> Indices:
    has_gap = np.logical_or.reduce([np.isnan(column.values) for column in columns])
    return np.flatnonzero(~has_gap)


def _inputs(features: Sequence[Column], rows: Indices) -> Array:
    return np.array([_take(column.values, rows) for column in features]).T


def _take(values: Array, rows: Indices) -> Array:
    return values if len(rows) == len(values) else values[rows]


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
    # Columns that repeat each other agree in their sums, so only those are compared in full.
    first_with: dict[float, int] = {}
    for index, (column, values) in enumerate(zip(features, train.x.T, strict=True)):
        twin = first_with.setdefault(float(values.sum() + values[0]), index)
        if column.labels is not None:
            yield f"In “{column.name}”, {column.labels[0]} counts as 0 and {column.labels[1]} as 1."
        if column.dates:
            yield f"The dates in “{column.name}” count in years: 1 July 2020 is 2020.5."
        if column.all_ones:
            yield f"“{column.name}” is constant at 1, so its weight repeats the bias b. Leave it out."
        elif not np.ptp(values):
            yield f"“{column.name}” is constant, so it says nothing about the target."
        elif twin != index and np.array_equal(values, train.x[:, twin]):
            yield f"“{column.name}” repeats “{features[twin].name}”, so only the sum of their weights matters."
    if not np.ptp(train.rows.targets):
        yield f"“{target.name}” is constant, so R² is undefined."

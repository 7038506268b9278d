"""Chosen columns made ready for fitting: gaps dropped or filled, rows split, features mapped."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.base.text import count, listing, no_such, number
from linviz.core.data.classes import class_names, spelling
from linviz.core.data.features import FeatureMap, Scale, term_name
from linviz.core.data.inputs import Feature, aligned
from linviz.core.data.rows import Rows
from linviz.core.data.splitting import held_out
from linviz.core.data.table import Column, Table

# Sums of squares of anything larger overflow.
LARGEST = 1e152

ClassWeight = Literal["balanced"] | Mapping[str, float] | None


@dataclass(frozen=True)
class Recipe:
    """All that decides a design."""

    features: tuple[Feature, ...]
    # Those that the features read.
    columns: tuple[Column, ...]
    target: Column
    # The label of the positive class, if one is told from the rest; or whether all the classes are told apart.
    positive: str | None = None
    many: bool = False
    degree: int = 1
    scale: Scale = "none"
    # Whether a gap in a feature is filled from the training rows. Else its row is dropped.
    fills: bool = False
    class_weight: ClassWeight = None
    test_fraction: float = 0.0
    seed: int = 0
    stratified: bool = True
    test: Table | None = None

    @property
    def classifies(self) -> bool:
        return self.many or self.positive is not None

    def strata(self, rows: Indices) -> Array | None:
        return self.target.values[rows] if self.classifies else None

    def split(self) -> tuple[Indices, Indices]:
        """The table's training rows and held-out rows."""
        kept = _usable_rows(self, self.columns, self.target, "The table")
        return held_out(kept, self.test_fraction, self.seed, self.strata(kept) if self.stratified else None)


@dataclass(frozen=True, eq=False)
class Part:
    """The training rows or the held-out rows. Targets are ±1 for two classes, and 0, 1, 2, … for many."""

    # (rows, features)
    x: Array
    rows: Rows
    # Where each row stands in the table, or in the test table if it is `foreign`.
    origin: Indices
    foreign: bool = False


@dataclass(frozen=True, eq=False)
class Design:
    recipe: Recipe
    # For each column, what is typical of the training rows: the mean, or the commonest label. It fills the gaps.
    typical: Mapping[str, float]
    feature_map: FeatureMap
    train: Part
    test: Part | None
    dropped: int
    notes: tuple[str, ...]

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.recipe.features)

    @property
    def inputs(self) -> list[str]:
        """The features, with each category as its labels but the first."""
        return [name for feature in self.recipe.features for name in feature.inputs]

    @property
    def target(self) -> str:
        return self.recipe.target.name

    @property
    def classes(self) -> tuple[str, ...] | None:
        """Their names, with two the negative first; None for regression."""
        return _classes(self.recipe)

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.train,) if self.test is None else (self.train, self.test)

    @property
    def rows(self) -> int:
        return sum(len(part.x) for part in self.parts)

    @property
    def term_names(self) -> list[str]:
        inputs = self.inputs
        return [term_name(term, inputs) for term in self.feature_map.terms]

    def columns_at(self, origin: Indices, foreign: bool = False) -> dict[str, Array]:
        """Some rows of a part, with their gaps filled."""
        return _filled(_foreign_columns(self.recipe) if foreign else self.recipe.columns, origin, self.typical)

    def new_rows(self, table: Table, what: str) -> tuple[dict[str, Array], Array]:
        """Their columns and features by name, and their terms. `what` names them in a complaint."""
        columns = [aligned(table, column, what) for column in self.recipe.columns]
        if not self.recipe.fills and (gappy := [column.name for column in columns if column.missing]):
            raise InputError(f"{what} has no value for “{gappy[0]}”. Give one, or have gaps filled.")
        rows = np.arange(table.rows)
        filled = _filled(columns, rows, self.typical)
        x = _feature_values(self.recipe, filled, rows)
        return {**filled, **dict(zip(self.features, x.T, strict=True))}, self.feature_map(x)[:, :-1]


def make_design(recipe: Recipe, rows: tuple[Indices, Indices] | None = None) -> Design:
    """With `rows`, on those of the table as the training and the held-out ones, as for a fold."""
    train, test = rows or recipe.split()
    target = recipe.target
    training_targets = _targets(recipe, target, train)
    if recipe.classifies and not np.ptp(training_targets):
        raise InputError(f"The training rows hold one class of “{target.name}” only, and a classifier needs two.")
    typical = _Typical(recipe.columns, train)
    x = _feature_values(recipe, _filled(recipe.columns, train, typical), train)
    feature_map = FeatureMap.fit(x, recipe.degree, recipe.scale, tuple(feature.codes for feature in recipe.features))

    def part(columns: Sequence[Column], target: Column, chosen: Indices, foreign: bool = False) -> Part:
        values = x if chosen is train else _feature_values(recipe, _filled(columns, chosen, typical), chosen)
        matrix = feature_map(values)
        targets = training_targets if chosen is train else _targets(recipe, target, chosen)
        if not all(-LARGEST < each.min() <= each.max() < LARGEST for each in (matrix, targets)):
            raise InputError("The data's values, or their powers, pass 10¹⁵². Use smaller units or a lower degree.")
        weights = _row_weights(recipe, targets) if chosen is train else None
        return Part(values, Rows(matrix, targets, weights=weights), chosen, foreign)

    training = part(recipe.columns, target, train)
    testing = part(recipe.columns, target, test) if len(test) else None
    dropped = len(target.values) - len(train) - len(test)
    if rows is not None:
        return Design(recipe, typical, feature_map, training, testing, 0, ())
    notes = list(_gap_notes(recipe, dropped))
    if recipe.test is not None:
        columns = _foreign_columns(recipe)
        answers = aligned(
            recipe.test,
            target if recipe.classifies or not target.categorical else Column(target.name, np.empty(0)),
            "The test table",
        )
        testing = part(columns, answers, _usable_rows(recipe, columns, answers, "The test table"), foreign=True)
        if lost := recipe.test.rows - len(testing.x):
            notes.append(
                f"The test table has gaps in {count(lost, 'row')}, which {'is' if lost == 1 else 'are'} left out."
            )
        if (
            recipe.classifies
            and (unknown := np.setdiff1d(answers.values[testing.origin], list(target.classes.values()))).size
        ):
            raise InputError(f"The test table has the class {number(unknown[0])}, and the training data does not.")
    return Design(recipe, typical, feature_map, training, testing, dropped, (*notes, *_oddities(recipe, training)))


class _Typical(dict[str, float]):
    """Each is worked out when it is first asked for."""

    def __init__(self, columns: Sequence[Column], rows: Indices) -> None:
        self._columns = {column.name: column for column in columns}
        self._rows = rows

    def __missing__(self, name: str) -> float:
        column = self._columns[name]
        values = _take(column.values, self._rows)
        values = values[~np.isnan(values)]
        if not len(values):
            raise InputError(f"“{name}” has no value in the training rows, so its gaps cannot be filled.")
        if column.numeric and not column.categorical:
            return self.setdefault(name, float(values.mean()))
        codes, counts = np.unique(values, return_counts=True)
        return self.setdefault(name, float(codes[counts.argmax()]))


def _foreign_columns(recipe: Recipe) -> list[Column]:
    assert recipe.test is not None
    return [aligned(recipe.test, column, "The test table") for column in recipe.columns]


def _usable_rows(recipe: Recipe, columns: Sequence[Column], target: Column, what: str) -> Indices:
    needed = [target] if recipe.fills else [*columns, target]
    gaps = [np.isnan(column.values) for column in needed if column.missing]
    kept = np.flatnonzero(~np.logical_or.reduce(gaps)) if gaps else _every_row(len(target.values))
    if not len(kept):
        raise InputError(
            f"No row is complete: values are missing in {_gaps(needed)}." if gaps else f"{what} has no rows."
        )
    return kept


@lru_cache(maxsize=1)
def _every_row(rows: int) -> Indices:
    """Shared by the designs of a drag, since fresh memory is most of what a large one costs."""
    numbers = np.arange(rows)
    numbers.flags.writeable = False
    return numbers


def _gaps(columns: Sequence[Column]) -> str:
    return listing(f"“{column.name}” ({column.missing:,})" for column in columns if column.missing)


def _gap_notes(recipe: Recipe, dropped: int) -> Iterator[str]:
    if dropped:
        gaps = _gaps([recipe.target] if recipe.fills else [*recipe.columns, recipe.target])
        yield f"{count(dropped, 'row')} dropped for missing values in {gaps}."
    if recipe.fills and (gaps := _gaps(recipe.columns)):
        yield f"Gaps in {gaps} are filled with the training rows' mean, or their commonest label."


def _filled(columns: Sequence[Column], rows: Indices, typical: Mapping[str, float]) -> dict[str, Array]:
    found = {}
    for column in columns:
        values = _take(column.values, rows)
        gaps = np.isnan(values) if column.missing else None
        found[column.name] = values if gaps is None or not gaps.any() else np.where(gaps, typical[column.name], values)
    return found


def _feature_values(recipe: Recipe, columns: Mapping[str, Array], rows: Indices) -> Array:
    each = [feature.values(columns) for feature in recipe.features]
    x = each[0][:, None] if len(each) == 1 else np.array(each).T
    for feature, values in zip(recipe.features, x.T, strict=True):
        if feature.formula is not None and len(undefined := np.flatnonzero(~np.isfinite(values))):
            first = undefined[0]
            there = listing(f"{name} = {number(columns[name][first])}" for name in feature.columns)
            others = f" and {len(undefined) - 1:,} more" if len(undefined) > 1 else ""
            raise InputError(f"“{feature.name}” is undefined in row {rows[first] + 1:,} ({there}){others}.")
    return x


def _classes(recipe: Recipe) -> tuple[str, ...] | None:
    if recipe.many:
        return tuple(recipe.target.classes)
    return None if recipe.positive is None else class_names(recipe.target, recipe.positive)


def _targets(recipe: Recipe, column: Column, rows: Indices) -> Array:
    values = _take(column.values, rows)
    if recipe.many:
        return np.searchsorted(list(recipe.target.classes.values()), values).astype(float)
    if recipe.positive is None:
        return values
    positive = (values == recipe.target.classes[recipe.positive]).view(np.int8)
    return np.asarray(2 * positive - 1, dtype=float)


def _row_weights(recipe: Recipe, targets: Array) -> Array | None:
    classes = _classes(recipe)
    if recipe.class_weight is None or classes is None:
        return None
    labels = np.maximum(targets, 0).astype(int)
    if isinstance(recipe.class_weight, str):
        sizes = np.bincount(labels)
        return np.asarray(len(labels) / (np.count_nonzero(sizes) * sizes[labels]))
    return np.asarray(weights_by_class(recipe.class_weight, recipe.target, classes)[labels])


def weights_by_class(given: Mapping[str, float], target: Column, classes: Sequence[str]) -> Array:
    """1 for a class that is not named."""
    weights = np.ones(len(classes))
    for typed, weight in given.items():
        label = typed if typed in classes else spelling(target, typed)
        if label is None or label not in classes:
            raise InputError(no_such("class to weight called", typed, classes))
        weights[classes.index(label)] = weight
    return weights


def _take(values: Array, rows: Indices) -> Array:
    """`rows` are in order."""
    return values if len(rows) == len(values) else values[rows]


def _oddities(recipe: Recipe, train: Part) -> Iterator[str]:
    if len(train.x) == 1:
        yield "There is only one training row, so many models fit it exactly."
        return
    columns = {column.name: column for column in recipe.columns}
    for column in recipe.columns:
        if column.labels is not None and len(column.labels) == 2:
            yield f"In “{column.name}”, {column.labels[0]} counts as 0 and {column.labels[1]} as 1."
        if column.dates:
            yield f"The dates in “{column.name}” count in years: 1 July 2020 is 2020.5."
    # Features that repeat each other agree in their sums, so only those are compared in full.
    first_with: dict[float, int] = {}
    for index, (feature, values) in enumerate(zip(recipe.features, train.x.T, strict=True)):
        twin = first_with.setdefault(float(values.sum() + values[0]), index)
        if feature.labels:
            yield from _category_notes(feature, values)
        elif feature.name in columns and columns[feature.name].all_ones:
            yield f"“{feature.name}” is constant at 1, so its weight repeats the bias b. Leave it out."
        elif not np.ptp(values):
            yield f"“{feature.name}” is constant, so it says nothing about the target."
        elif twin != index and np.array_equal(values, train.x[:, twin]):
            yield f"“{feature.name}” repeats “{recipe.features[twin].name}”, so only the sum of their weights matters."
    if not np.ptp(train.rows.targets):
        yield f"“{recipe.target.name}” is constant, so R² is undefined."


def _category_notes(feature: Feature, values: Array) -> Iterator[str]:
    yield f"In “{feature.name}”, each label is measured against {feature.labels[0]}."
    present = np.isin(feature.codes, values)
    if unseen := [label for label, is_present in zip(feature.labels, present, strict=True) if not is_present]:
        yield f"No training row has {listing(unseen, 4)} in “{feature.name}”, so nothing is learned about that."

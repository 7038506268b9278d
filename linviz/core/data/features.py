"""The feature map φ: polynomial terms first, then scaling."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import rounded, superscript

Scale = Literal["none", "standard", "min-max", "l2"]
SCALED: dict[Scale, str] = {"none": "", "standard": "standardized", "min-max": "min-max scaled", "l2": "unit norm"}

# The inputs that are multiplied together, by position.
Term = tuple[int, ...]


# For each feature that is a category, its labels' values; else nothing.
Codes = tuple[tuple[float, ...], ...]


def term_count(codes: Codes, degree: int) -> int:
    """Without listing them, for there may be far too many."""
    by_degree = np.ones(1, dtype=object)
    for labels in codes:
        # A number can come in any power; of a category's labels, one at most.
        by_degree = np.convolve(
            by_degree, np.array([1, len(labels) - 1] if labels else [1] * (degree + 1), dtype=object)
        )[: degree + 1]
    return int(by_degree[1:].sum())


def polynomial_terms(codes: Codes, degree: int) -> tuple[Term, ...]:
    """In the order of scikit-learn's PolynomialFeatures, without powers or products of one category's labels."""
    categories = [index if labels else None for index, labels in enumerate(codes) for _ in labels[1:] or [0]]
    terms: list[Term] = [(index,) for index in range(len(categories))]
    for term in terms:
        taken = {categories[index] for index in term} - {None}
        later = range(term[-1], len(categories)) if len(term) < degree else ()
        terms += [(*term, index) for index in later if categories[index] not in taken]
    return tuple(terms)


def as_inputs(x: Array, codes: Codes) -> Array:
    """(rows, features) with each category as a 0 or 1 for each label but the first. A value is its nearest label."""
    if not any(codes):
        return x
    columns: list[Any] = []
    for values, labels in zip(x.T, codes, strict=True):
        nearest = np.searchsorted(np.add(labels[1:], labels[:-1]) / 2, values) if labels else values
        columns += [nearest == label for label in range(1, len(labels))] or [values]
    return np.array(columns, dtype=float).T


def as_factor(name: str) -> str:
    """A sum, or a label of a category, in brackets."""
    return f"({name})" if re.search(r"[+=]| [-−] ", re.sub(r"\([^()]*\)", "", name)) else name


def term_name(term: Term, names: Sequence[str]) -> str:
    def factor(name: str, power: int) -> str:
        if power > 1:
            return (f"({name})" if re.search(r"[*/^]", name) else as_factor(name)) + superscript(power)
        return as_factor(name) if len(term) > 1 else name

    return "·".join(factor(names[index], power) for index, power in Counter(term).items())


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Term j of a row is (Π x[term] − centre[j]) / spread[j]."""

    terms: tuple[Term, ...]
    centre: Array
    spread: Array
    codes: Codes = ()

    @classmethod
    def fit(cls, x: Array, degree: int, scale: Scale, codes: Codes | None = None) -> "FeatureMap":
        codes = codes or ((),) * x.shape[1]
        return replace(cls.of_terms(as_inputs(x, codes), polynomial_terms(codes, degree), scale), codes=codes)

    @classmethod
    def of_terms(cls, inputs: Array, terms: tuple[Term, ...], scale: Scale) -> "FeatureMap":
        if scale == "none":
            return cls(terms, np.zeros(len(terms)), np.ones(len(terms)))
        centre, spread = np.array([_centre_and_spread(_product(inputs, term), scale) for term in terms]).T
        return cls(terms, centre, np.where(spread > 0, spread, 1.0))

    @property
    def degree(self) -> int:
        return len(self.terms[-1])

    @property
    def scales(self) -> bool:
        return bool(self.centre.any() or (self.spread != 1).any())

    @property
    def shift(self) -> Array:
        """What centring has taken from each column of the matrix, the bias's included."""
        return np.append(self.centre / self.spread, 0.0)

    def __call__(self, x: Array) -> Array:
        """(rows, features) to (rows, terms + 1): the terms, and a column of ones."""
        x = as_inputs(x, self.codes)
        matrix = np.empty((len(x), len(self.terms) + 1), order="F")
        matrix[:, -1] = 1
        for index, term in enumerate(self.terms):
            np.subtract(_product(x, term), self.centre[index], out=matrix[:, index])
            if self.spread[index] != 1:
                matrix[:, index] /= self.spread[index]
        return matrix

    def unscaled(self, terms: Array) -> Array:
        """(rows, terms), back in the columns' own units."""
        return terms * self.spread + self.centre


def _product(x: Array, term: Term) -> Array:
    powers = [x[:, index] ** power if power > 1 else x[:, index] for index, power in Counter(term).items()]
    return reduce(np.multiply, powers)


def _centre_and_spread(values: Array, scale: Scale) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    if scale == "l2":
        return 0.0, _root_mean_square(values) * math.sqrt(len(values))
    if scale == "min-max" or low == high:
        return low, high - low
    mean = float(values.mean())
    return mean, _root_mean_square(values - mean)


def _root_mean_square(values: Array) -> float:
    # Dividing by a power of two is exact, and keeps the squares from overflowing.
    unit = math.ldexp(1.0, math.frexp(float(np.abs(values).max()))[1] - 1)
    return unit * float(np.sqrt(np.mean((values / unit) ** 2)))


def unusual_size(values: Array) -> tuple[float, float] | None:
    """Their mean and deviation to a few digits, if those are far from 0 and 1."""
    some = values[:: 1 + len(values) // 10_000]
    some = some[np.isfinite(some)]
    mean, deviation = (float(some.mean()), float(some.std()) or 1.0) if len(some) else (0.0, 1.0)
    if abs(mean) < 10 and 0.1 < deviation < 10:
        return None
    digits = 1 - math.floor(math.log10(deviation)) if math.isfinite(deviation) else 0
    return round(mean, digits), rounded(deviation, 2)

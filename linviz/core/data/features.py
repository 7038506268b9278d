"""The feature map φ: polynomial terms first, then scaling."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import superscript

Scale = Literal["none", "standard", "min-max", "l2"]
SCALED: dict[Scale, str] = {"none": "", "standard": "standardized", "min-max": "min-max scaled", "l2": "unit norm"}

# The features that are multiplied together, by position.
Term = tuple[int, ...]


def term_count(features: int, degree: int) -> int:
    return math.comb(features + degree, degree) - 1


def polynomial_terms(features: int, degree: int) -> tuple[Term, ...]:
    """In the order of scikit-learn's PolynomialFeatures."""
    powers = range(1, degree + 1)
    return tuple(term for power in powers for term in combinations_with_replacement(range(features), power))


def term_name(term: Term, names: Sequence[str]) -> str:
    return "·".join(names[index] + (superscript(power) if power > 1 else "") for index, power in Counter(term).items())


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Term j of a row is (Π x[term] − centre[j]) / spread[j]."""

    terms: tuple[Term, ...]
    centre: Array
    spread: Array

    @classmethod
    def fit(cls, x: Array, degree: int, scale: Scale) -> "FeatureMap":
        terms = polynomial_terms(x.shape[1], degree)
        if scale == "none":
            return cls(terms, np.zeros(len(terms)), np.ones(len(terms)))
        centre, spread = np.array([_centre_and_spread(_product(x, term), scale) for term in terms]).T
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
        matrix = np.ones((len(x), len(self.terms) + 1), order="F")
        for index, term in enumerate(self.terms):
            np.subtract(_product(x, term), self.centre[index], out=matrix[:, index])
            matrix[:, index] /= self.spread[index]
        return matrix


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

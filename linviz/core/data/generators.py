"""Seeded synthetic data sets."""

from abc import abstractmethod
from functools import lru_cache
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.registry import Member, Registry
from linviz.core.base.settings import Hint
from linviz.core.data.table import Column, Table

GENERATORS: Registry["Generator"] = Registry("generated data set")


class Generator(Member):
    family = GENERATORS
    # The polynomial degree at which a linear model can fit the shape.
    degree: ClassVar[int] = 1

    size: Annotated[int, Field(ge=4, le=100_000), Hint("Points", "How many rows to draw.", (4, 10_000))] = 100
    noise: Annotated[float, Field(ge=0, le=100), Hint("Noise", "Deviation of the noise.", (0, 2), log=False)] = 0.3
    seed: Annotated[int, Field(ge=0, lt=2**32), Hint("Sample", "Another number draws another sample.")] = 0

    @abstractmethod
    def draw(self, rng: Random) -> dict[str, Array]:
        """The columns by name, the target last."""

    @property
    def table(self) -> Table:
        return _table(self)

    def _two_classes(self, rng: Random, x1: Array, x2: Array) -> dict[str, Array]:
        jitter = rng.normal(0, self.noise, (2, self.size))
        return {"x1": x1 + jitter[0], "x2": x2 + jitter[1], "class": self._labels}

    @property
    def _labels(self) -> Array:
        return np.arange(self.size, dtype=float) % 2


@lru_cache(maxsize=8)
def _table(generator: Generator) -> Table:
    columns = generator.draw(Random(generator.seed))
    return Table(
        generator.title, tuple(Column(name, values, categorical=name == "class") for name, values in columns.items())
    )


class Line(Generator):
    """y = 1.5x + 1, plus noise."""

    name, title, rank = "line", "Noisy line", 1

    def draw(self, rng: Random) -> dict[str, Array]:
        x = rng.uniform(-1, 2, self.size)
        return {"x": x, "y": 1.5 * x + 1 + rng.normal(0, self.noise, self.size)}


class Curve(Generator):
    """y = sin(πx) + 0.5, plus noise."""

    name, title, rank = "curve", "Noisy curve", 2
    degree = 3

    def draw(self, rng: Random) -> dict[str, Array]:
        x = rng.uniform(-1, 1, self.size)
        return {"x": x, "y": np.sin(np.pi * x) + 0.5 + rng.normal(0, self.noise, self.size)}


class Blobs(Generator):
    """Two clouds, far apart."""

    name, title, rank = "blobs", "Two blobs", 3

    def draw(self, rng: Random) -> dict[str, Array]:
        return self._two_classes(rng, 1.8 * self._labels - 0.6, 1.2 * self._labels - 0.4)


class OverlappingBlobs(Generator):
    """Two clouds that no line separates."""

    name, title, rank = "overlapping-blobs", "Overlapping blobs", 4

    def draw(self, rng: Random) -> dict[str, Array]:
        return self._two_classes(rng, 0.6 * self._labels - 0.2, 0.4 * self._labels - 0.1)


class Rings(Generator):
    """One class inside a ring of the other."""

    name, title, rank = "rings", "Rings", 5
    degree = 2

    def draw(self, rng: Random) -> dict[str, Array]:
        angle = rng.uniform(0, 2 * np.pi, self.size)
        radius = 1.9 - 1.3 * self._labels
        return self._two_classes(rng, radius * np.cos(angle), radius * np.sin(angle))


class Xor(Generator):
    """Four clouds; opposite corners share a class."""

    name, title, rank = "xor", "XOR", 6
    degree = 2

    def draw(self, rng: Random) -> dict[str, Array]:
        x1 = np.where(np.arange(self.size) % 4 < 2, 1.0, -1.0)
        return self._two_classes(rng, x1, x1 * (1 - 2 * self._labels))


class ThreeBlobs(Generator):
    """Three clouds that overlap a little."""

    name, title, rank = "three-blobs", "Three blobs", 7

    def draw(self, rng: Random) -> dict[str, Array]:
        labels = np.arange(self.size, dtype=float) % 3
        angles = 2 * np.pi * labels / 3
        return {**self._two_classes(rng, 0.6 * np.sin(angles), 0.6 * np.cos(angles)), "class": labels + 1}


class Rare(Generator):
    """One row in twenty is positive, and they lie among the others."""

    name, title, rank = "rare", "A rare class", 8

    @property
    def _labels(self) -> Array:
        return np.where(np.arange(self.size) % 20, 0.0, 1.0)

    def draw(self, rng: Random) -> dict[str, Array]:
        return self._two_classes(rng, 0.33 * self._labels, 0.22 * self._labels)


class Spirals(Generator):
    """Two arms that wind around each other one and a half times."""

    name, title, rank = "two-spirals", "Two spirals", 9

    size: Annotated[int, Field(ge=4, le=100_000), Generator.hint_for("size")] = 200
    noise: Annotated[float, Field(ge=0, le=100), Generator.hint_for("noise")] = 0.05

    def draw(self, rng: Random) -> dict[str, Array]:
        along = np.sqrt(np.linspace(0.01, 1, self.size))
        angle = 3 * np.pi * along + np.pi * self._labels
        return self._two_classes(rng, 2 * along * np.cos(angle), 2 * along * np.sin(angle))

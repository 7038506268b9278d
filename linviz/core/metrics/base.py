"""What every metric provides."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.registry import Named, Registry
from linviz.core.base.text import number
from linviz.core.data.rows import Pointwise
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.targets import Target, TwoClasses

METRICS: Registry["Metric"] = Registry("metric", "linviz.core.metrics")


@dataclass(frozen=True)
class Trial:
    """Some models on some rows. What several metrics need is computed once. Row weights do not count here."""

    objective: DataObjective
    target: Target
    # (models, parameters)
    thetas: Array

    @property
    def rows(self) -> int:
        return self.objective.rows

    def total(self, pointwise: Pointwise) -> Array:
        """Σ pointwise(scores, targets) over the rows, for each model."""
        return self.objective.total(pointwise, self.thetas)

    @cached_property
    def mistakes(self) -> Array:
        return self.objective.total(self.target.mistakes, self.thetas, threads=True)

    @cached_property
    def confusion(self) -> Array:
        """(models, true class, predicted class)."""
        classes = len(self.target.classes)
        counts = np.zeros((len(self.thetas), classes * classes))
        for block in self.objective.data.blocks():
            true = classes * self.target.labels(block.targets)
            for row, theta in zip(counts, self.thetas, strict=True):
                row += np.bincount(
                    true + self.target.predicted(self.objective.scores(block, theta)), minlength=len(row)
                )
        return counts.reshape(-1, classes, classes)


class Metric(Named, ABC):
    """Its `name` is its key in the JSON and in traces, and its `title` heads its column."""

    family = METRICS
    # Whether it is a count, and so a whole number in the JSON.
    counts: ClassVar[bool] = False
    # Whether it is measured at every step of a run. Else it is only when it is asked for.
    recorded: ClassVar[bool] = True
    # Whether it has a column in the window's numbers, where there is room for few.
    in_window: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        if str(vars(cls).get("name")).removeprefix("test_") == "loss":
            raise InputError(f"{cls.__name__} needs another name, since J is already called “loss”.")
        super().__init_subclass__(**options)

    @abstractmethod
    def applies(self, target: Target) -> bool: ...

    @abstractmethod
    def measure(self, trial: Trial) -> Array:
        """A value for each model."""

    def cost(self, objective: DataObjective) -> int:
        """Rows that measuring one model reads."""
        return objective.rows

    def text(self, value: float, digits: int) -> str:
        return number(value, digits, whole=7)


class Share(Metric):
    """A number from 0 to 1 about the positive one of two classes."""

    recorded = False

    def applies(self, target: Target) -> bool:
        return isinstance(target, TwoClasses)

    def text(self, value: float, digits: int) -> str:
        return "–" if math.isnan(value) else f"{value:.3f}"


def share_of(part: Array, whole: Array) -> Array:
    """Undefined where the whole is nothing."""
    return part / np.where(whole > 0, whole, np.nan)

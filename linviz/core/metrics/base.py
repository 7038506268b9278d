"""What every metric provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.registry import Named, Registry
from linviz.core.base.text import number
from linviz.core.data.rows import Pointwise
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.targets import Target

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
        return self.total(self.target.mistakes)


class Metric(Named, ABC):
    """Its `name` is its key in the JSON and in traces, and its `title` heads its column."""

    family = METRICS
    # Whether it is a count, and so a whole number in the JSON.
    counts: ClassVar[bool] = False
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

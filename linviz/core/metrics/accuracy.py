from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Metric, Trial
from linviz.core.objectives.targets import Target


class Accuracy(Metric):
    """The share of rows that get the right class."""

    name, title, rank = "accuracy", "accuracy", 2
    in_window = True

    def applies(self, target: Target) -> bool:
        return bool(target.classes)

    def measure(self, trial: Trial) -> Array:
        return (trial.rows - trial.mistakes) / trial.rows

    def text(self, value: float, digits: int) -> str:
        return f"{value:.1%}"

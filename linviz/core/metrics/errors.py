from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Metric, Trial
from linviz.core.objectives.targets import Target


class Errors(Metric):
    """How many rows get the wrong class."""

    name, title, rank = "errors", "errors", 3
    counts = True

    def applies(self, target: Target) -> bool:
        return bool(target.classes)

    def measure(self, trial: Trial) -> Array:
        return trial.mistakes

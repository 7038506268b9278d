from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Metric, Trial
from linviz.core.objectives.targets import Target


class Confusion(Metric):
    """For each true class, how many of its rows get each class."""

    name, title, rank = "confusion", "confusion", 8
    counts = True
    recorded = False

    def applies(self, target: Target) -> bool:
        return bool(target.classes)

    def measure(self, trial: Trial) -> Array:
        return trial.confusion

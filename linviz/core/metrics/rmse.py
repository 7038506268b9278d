import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Metric, Trial
from linviz.core.objectives.targets import Target


class RootMeanSquaredError(Metric):
    """The typical size of a residual, in the target's units."""

    name, title, rank = "rmse", "RMSE", 9
    recorded = False

    def applies(self, target: Target) -> bool:
        return not target.classes

    def measure(self, trial: Trial) -> Array:
        return np.sqrt(trial.objective.squared_errors(trial.thetas) / trial.rows)

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Metric, Trial
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.targets import Target


class RSquared(Metric):
    """1 − Σ(ŷ − y)² / Σ(y − mean)²: 1 for a perfect fit, and 0 for always predicting the mean."""

    name, title, rank = "r2", "R²", 1
    in_window = True

    def applies(self, target: Target) -> bool:
        return not target.classes

    def measure(self, trial: Trial) -> Array:
        explained = 1 - trial.objective.squared_errors(trial.thetas) / (trial.objective.data.variation or np.nan)
        return np.where(np.abs(explained) < 1e-13, 0.0, explained)

    def cost(self, objective: DataObjective) -> int:
        return objective.cost

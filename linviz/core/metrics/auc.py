import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Share, Trial
from linviz.core.training.ranking import Ranking


class AreaUnderRoc(Share):
    """The chance that a positive row has a higher score than a negative one."""

    name, title, rank = "auc", "ROC area", 7

    def measure(self, trial: Trial) -> Array:
        data = trial.objective.data
        return np.array(
            [Ranking.of(trial.objective.scores(data, theta), data.targets).roc_area for theta in trial.thetas]
        )

from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Share, Trial, share_of


class Recall(Share):
    """Of the positive rows, the share that are found."""

    name, title, rank = "recall", "recall", 5

    def measure(self, trial: Trial) -> Array:
        return share_of(trial.confusion[:, 1, 1], trial.confusion[:, 1].sum(axis=1))

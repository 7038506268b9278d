from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Share, Trial, share_of


class Precision(Share):
    """Of the rows that are called positive, the share that are."""

    name, title, rank = "precision", "precision", 4

    def measure(self, trial: Trial) -> Array:
        return share_of(trial.confusion[:, 1, 1], trial.confusion[:, :, 1].sum(axis=1))

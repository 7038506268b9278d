from linviz.core.base.arrays import Array
from linviz.core.metrics.base import Share, Trial, share_of


class F1(Share):
    """The harmonic mean of precision and recall."""

    name, title, rank = "f1", "F1", 6

    def measure(self, trial: Trial) -> Array:
        doubled = 2 * trial.confusion[:, 1, 1]
        return share_of(doubled, doubled + trial.confusion[:, 0, 1] + trial.confusion[:, 1, 0])

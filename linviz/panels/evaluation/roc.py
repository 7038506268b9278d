import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.rows import Rows
from linviz.core.training.ranking import Ranking
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.evaluation.trade_off import TradeOff


class Roc(TradeOff):
    """The share of positive rows that each threshold finds, against the share of negative ones that it takes along."""

    name, title, rank = "roc", "ROC", 141

    def make_axes(self) -> tuple[Axis, Axis]:
        return Axis(-0.04, 1.04, "false positive rate"), Axis(-0.04, 1.04, "recall")

    def points(self, ranking: Ranking) -> Array:
        return xy(ranking.false_alarms, ranking.recall)

    def area(self, ranking: Ranking) -> float:
        return ranking.roc_area

    def by_chance(self, rows: Rows) -> tuple[Array, float]:
        return np.array([[0.0, 0.0], [1.0, 1.0]]), 0.5

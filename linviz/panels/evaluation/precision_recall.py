from linviz.core.base.arrays import Array
from linviz.core.data.rows import Rows
from linviz.core.training.ranking import Ranking
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.evaluation.trade_off import TradeOff


class PrecisionRecall(TradeOff):
    """Each threshold's precision against its recall."""

    name, title, rank = "precision-recall", "Precision and recall", 142

    def make_axes(self) -> tuple[Axis, Axis]:
        return Axis(-0.04, 1.04, "recall"), Axis(-0.04, 1.04, "precision")

    def points(self, ranking: Ranking) -> Array:
        return xy(ranking.recall, ranking.precision)

    def line(self, points: Array) -> Array:
        """In steps, which is what the area is under."""
        return xy(points[:, 0].repeat(2)[:-1], points[:, 1].repeat(2)[1:])

    def area(self, ranking: Ranking) -> float:
        return ranking.average_precision

    def by_chance(self, rows: Rows) -> tuple[Array, float]:
        share = float((rows.targets > 0).mean())
        return xy([0, 1], share), share

    def free_corner(self, ranking: Ranking) -> tuple[int, int]:
        return (0, 0) if ranking.average_precision > 0.55 else (1, 1)

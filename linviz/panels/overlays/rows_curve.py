from linviz.core.base.jobs import Job
from linviz.engine.requests import Request
from linviz.engine.validation import LossCurves, against_rows, bare
from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene


class RowsCurve(Overlay):
    """The optimum's training and validation loss as it gets more rows."""

    name, title, rank = "rows", "Loss Against Rows", 207
    gives_away = ("optimum",)
    brings = ("rows-errors",)
    displaces = ("curve", "weights")

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None

    def needs(self, request: Request) -> Job[LossCurves]:
        return request.job(against_rows, bare(request.solution.scene))

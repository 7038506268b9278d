from typing import Any

from linviz.core.base.jobs import Job, Work
from linviz.core.training.fitting import Fitting
from linviz.core.training.judging import baseline
from linviz.engine.requests import Request
from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene


class Evaluation(Overlay):
    """The confusion matrix and the threshold's curves; for numbers, the residuals."""

    name, title, rank = "evaluation", "Evaluation", 205
    shortcut = "V"
    brings = ("confusion", "roc", "precision-recall", "residuals")
    displaces = ("weights",)

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None

    def needs(self, request: Request) -> Job[dict[str, Any]]:
        return request.job(_baseline, request.solution.problem.fitting)


def _baseline(fitting: Fitting) -> Work[dict[str, Any]]:
    yield None
    return baseline(fitting)

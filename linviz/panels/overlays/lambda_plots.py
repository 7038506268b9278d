from linviz.core.base.jobs import Job
from linviz.engine.requests import Request
from linviz.engine.sweep import Sweep, sweep_job
from linviz.panels.base.overlay import Overlay
from linviz.scene import Scene


class LambdaPlots(Overlay):
    """Two more plots."""

    name, title, rank = "lambda", "Weights and Loss Against λ", 203
    gives_away = ("optimum",)
    brings = ("lambda-weights", "lambda-errors")
    displaces = ("curve", "weights")

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None and not scene.discrete

    def needs(self, request: Request) -> Job[Sweep]:
        return sweep_job(request)

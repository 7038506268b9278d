from collections.abc import Iterator, Sequence
from dataclasses import replace

from linviz.core.base.jobs import Job
from linviz.engine.requests import Request
from linviz.engine.sweep import Sweep, sweep_job
from linviz.panels.base.overlay import Overlay
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import INK, PAPER
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene

STYLE = Lines(NOWHERE, INK, 2.0, dashed=True, halo=PAPER, role="as λ grows")


class PenaltyPath(Overlay):
    """The optimum's path towards zero."""

    name, title, rank = "penalty-path", "Optimum as λ Grows", 202
    gives_away = ("optimum",)

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None and scene.dimensions > 1

    def needs(self, request: Request) -> Job[Sweep]:
        return sweep_job(request)

    def model_legend(self, space: ModelSpace) -> Sequence[Shape]:
        return [STYLE]

    def model_still(self, space: ModelSpace) -> Iterator[Shape]:
        if (sweep := self.data(space)) is not None:
            yield replace(STYLE, points=space.place(sweep.thetas))

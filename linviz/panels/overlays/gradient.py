from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Arrows, Shape
from linviz.panels.drawing.theme import INK, PAPER
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene

STYLE = Arrows(NOWHERE, NOWHERE, INK, 2.2, PAPER, role="−∇J")
# The arrow's length in pixels.
LENGTH = 60


class Gradient(Overlay):
    """The direction of steepest descent."""

    name, title, rank = "gradient", "Gradient Arrow", 105
    shortcut = "G"

    def applies(self, scene: Scene) -> bool:
        return scene.dimensions > 1

    def model_legend(self, space: ModelSpace) -> Sequence[Shape]:
        return [STYLE]

    def model_moving(self, space: ModelSpace, moment: Moment) -> Iterator[Shape]:
        plane = space.results.plane.slice
        theta = space.results.theta(moment.step)
        tail = plane.points(theta)
        downhill = plane.components(-space.problem.objective.gradient(theta))
        tip = tail + LENGTH * downhill / np.hypot(*(downhill * space.axes.scale))
        yield replace(STYLE, starts=tail[None], ends=tip[None])

from collections.abc import Iterator

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene

# How many earlier models are drawn, and how many steps back they are looked for.
LENGTH, LOOK_BACK = 30, 2000


class Trail(Overlay):
    """The last models, fading."""

    name, title, rank = "trail", "Trail of Earlier Models", 3
    shortcut = "T"

    def applies(self, scene: Scene) -> bool:
        return len(scene.showing.axes) == 1 or (len(scene.showing.axes) == 2 and scene.classifies)

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        trace = space.results.trace
        visited = trace.thetas[max(0, trace.at(moment.step) - LOOK_BACK) : moment.step + 1]
        left_behind = visited[:-1][(visited[1:] != visited[:-1]).any(axis=1)][-LENGTH:]
        for age, theta in zip(range(len(left_behind), 0, -1), left_behind, strict=True):
            colour = faded(space.colour, 0.55 - 0.45 * age / LENGTH)
            yield Lines(space.outline(space.fitting.predictor(theta)), colour, 1.2, role="trail")

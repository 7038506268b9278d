from collections.abc import Iterator

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class Margins(Overlay):
    """Where the score is ±1."""

    name, title, rank = "margins", "Margins", 5
    shortcut = "M"

    def applies(self, scene: Scene) -> bool:
        return scene.two_classes and not (scene.discrete or scene.showing.groups)

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        lines = space.level(space.predictor(moment.step), [-1.0, 1.0])
        yield Lines(lines, space.colour, 1.4, dashed=True, role="margins")

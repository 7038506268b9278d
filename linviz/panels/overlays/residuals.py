from collections.abc import Iterator

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import strokes
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene

# More bars are drawn as hairlines.
MOST_WIDE = 100


class Residuals(Overlay):
    """From each point to its prediction."""

    name, title, rank = "residuals", "Residual Bars", 1
    shortcut = "R"

    def applies(self, scene: Scene) -> bool:
        axes = len(scene.showing.axes)
        return scene.formula is None and not scene.many and (axes == 1 or not (axes or scene.classifies))

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        predictor = space.predictor(moment.step)
        bars = strokes(space.positions(space.train, predictor), space.ideal_positions(space.train, predictor))
        if len(space.train.x) <= MOST_WIDE and len(space.scene.showing.axes) == 1:
            yield Lines(bars, space.colour, 1.8, role="residuals")
        else:
            yield Lines(bars, faded(space.colour, 0.55), 0, role="residuals")

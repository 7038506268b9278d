from collections.abc import Iterator

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import rectangles, xy
from linviz.panels.drawing.shapes import Area, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene

MOST_SQUARES = 500


class Squares(Overlay):
    """Their areas add up to the squared error."""

    name, title, rank = "squares", "Residual Squares", 2
    shortcut = "S"

    def applies(self, scene: Scene) -> bool:
        return len(scene.showing.axes) == 1 and not scene.many

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        predictor = space.predictor(moment.step)
        points = space.positions(space.train, predictor)[:MOST_SQUARES]
        fitted = space.ideal_positions(space.train, predictor)[:MOST_SQUARES, 1]
        # Squares grow to the side on which the line does not run through them.
        left, right = predictor(space.drawn.terms[[0, -1]])
        across, up = space.axes.scale
        sides = (fitted - points[:, 1]) * up / across * (1 if right >= left else -1)
        fill = faded(space.colour, min(0.16, 2 / len(points)))
        edge = faded(space.colour, min(0.5, 0.1 + 15 / len(points)))
        yield Area(rectangles(points, xy(points[:, 0] + sides, fitted)), fill, edge, overlapping=True, role="squares")

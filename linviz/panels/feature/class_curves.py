from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import rectangles, xy
from linviz.panels.drawing.shapes import Area, Lines, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.markers import rug_height
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class ClassCurves(FeatureSpace):
    """With one feature and many classes: each class's probability as a curve, over a line of its rows."""

    name, title, rank = "class-curves", FeatureSpace.title, 21
    box_field = "feature_box"

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.many and len(scene.showing.axes) == 1

    def make_axes(self) -> tuple[Axis, Axis]:
        box = self.drawn.box
        ticks = tuple((share, f"{share:g}") for share in (0.0, 0.25, 0.5, 0.75, 1.0) if box.bottom <= share <= box.top)
        return self.variable_axis(0), Axis(box.bottom, box.top, "probability", named=ticks)

    def positions(self, part: Part, predictor: Predictor) -> Array:
        return xy(self.scattered(part)[:, 0], rug_height(part.rows.targets))

    def _curves(self, predictor: Predictor) -> list[Array]:
        return [xy(self.drawn.x, chances) for chances in self.target.outputs(predictor(self.drawn.terms))]

    def outline(self, predictor: Predictor) -> Array:
        return np.vstack([part for curve in self._curves(predictor) for part in (curve, xy(np.nan, np.nan))])

    def moving(self, moment: Moment) -> Iterator[Shape]:
        predictor = self.predictor(moment.step)
        x = self.drawn.x
        box = self.axes.box
        winners = self.target.predicted(predictor(self.drawn.terms))
        changes = np.flatnonzero(np.diff(winners))
        edges = np.concatenate([[box.left], (x[changes] + x[changes + 1]) / 2, [box.right]])
        for left, right, label in zip(edges, edges[1:], winners[[0, *(changes + 1)]], strict=False):
            yield Area(
                rectangles(xy(left, box.bottom), xy(right, box.top)),
                faded(self.theme.classes[label], 0.12),
                role="region",
            )
        yield from self.under(moment)
        if (ghost := self.ghost(moment)) is not None:
            yield Lines(self.outline(ghost), faded(self.theme.ink, 0.55), 1.6, role="ghost")
        for curve, colour in zip(self._curves(predictor), self.theme.classes, strict=False):
            yield Lines(curve, colour, 2.6 * self.theme.weight, role="model")
        yield from self.points(predictor)
        yield from self.over(moment)

from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class Predictions(FeatureSpace):
    """With more features and a number: each prediction against its target."""

    name, title, rank = "predictions", "Predictions", 29

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.formula is None and not scene.showing.axes and not scene.classifies

    def make_axes(self) -> tuple[Axis, Axis]:
        box = self.drawn.box
        name = self.target.name
        return Axis(box.left, box.right, name), Axis(box.bottom, box.top, f"predicted {name}")

    def positions(self, part: Part, predictor: Predictor) -> Array:
        # A prediction beyond the view waits at its edge.
        predicted = self.target.outputs(predictor(part.rows.terms))
        return xy(part.rows.targets, np.clip(predicted, self.axes.y.low, self.axes.y.high))

    def ideal_positions(self, part: Part, predictor: Predictor) -> Array:
        return xy(part.rows.targets, part.rows.targets)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        ends = np.array([self.axes.x.low, self.axes.x.high])
        yield Lines(xy(ends, ends), self.theme.muted, 1.4, dashed=True, role="perfect")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield from self.under(moment)
        yield from self.points(self.predictor(moment.step))
        yield from self.over(moment)

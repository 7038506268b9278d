from collections.abc import Iterator, Sequence

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.surface.heatmap_data import filled_outlines
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Area, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.two_features import TwoFeatures
from linviz.scene import Scene


class Regions(TwoFeatures):
    """With two features and classes, the model is a boundary between regions."""

    name, title, rank = "regions", TwoFeatures.title, 27
    bendable = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return len(scene.showing.axes) == 2 and scene.two_classes

    def outline(self, predictor: Predictor) -> Array:
        return self.level(predictor, [self.scene.cut])

    def legend(self) -> Sequence[Shape]:
        return [*super().legend(), *self.optimum_line()]

    def regions(self, predictor: Predictor) -> Iterator[Shape]:
        x, y, scores = self.sampled(predictor)
        # A score on the cut belongs to the positive class.
        below_the_cut = scores - np.nextafter(self.scene.cut, -1e9)
        for colour, depth in zip(self.theme.classes, (below_the_cut, self.scene.cut - scores), strict=False):
            yield Area(filled_outlines(x, y, depth, 0.0), faded(colour, 0.13), role="region")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        predictor = self.predictor(moment.step)
        yield from self.regions(predictor)
        yield from self.under(moment)
        if self.few:
            yield from self.models(moment)
            yield from self.points(predictor)
        else:
            yield from self.points(predictor)
            yield from self.models(moment)
        yield from self.over(moment)

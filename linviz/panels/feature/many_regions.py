from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.objectives.targets import ManyClasses
from linviz.core.surface.heatmap_data import contour_lines, filled_outlines
from linviz.core.training.fitting import Predictor
from linviz.panels.drawing.shapes import Area, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.regions import Regions
from linviz.scene import Scene


class ManyRegions(Regions):
    """With two features and many classes, each has the region in which its score is the highest."""

    name, title, rank = "many-regions", Regions.title, 8
    bendable = False

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.many and len(scene.showing.axes) == 2

    def _leads(self, predictor: Predictor) -> Array:
        assert isinstance(self.target, ManyClasses)
        return self.target.leads(self.drawn.scores(predictor))

    def outline(self, predictor: Predictor) -> Array:
        # The last class's edges are all some other's too.
        return np.vstack(
            [contour_lines(self.drawn.x, self.drawn.y, lead, [0.0]) for lead in self._leads(predictor)[:-1]]
        )

    def regions(self, predictor: Predictor) -> Iterator[Shape]:
        for lead, colour in zip(self._leads(predictor), self.theme.classes, strict=False):
            yield Area(filled_outlines(self.drawn.x, self.drawn.y, -lead, 0.0), faded(colour, 0.14), role="region")

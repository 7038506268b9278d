from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.objectives.targets import ManyClasses
from linviz.core.surface.heatmap_data import contour_lines, filled_outlines
from linviz.core.training.fitting import Predictor
from linviz.panels.drawing.geometry import best_parts, xy
from linviz.panels.drawing.shapes import Area, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.regions import Regions
from linviz.scene import Scene


class ManyRegions(Regions):
    """With two features and many classes, each has the region in which its score is the highest."""

    name, title, rank = "many-regions", Regions.title, 23
    bendable = False
    # A frame asks for one model's parts twice.
    _last_parts: tuple[Predictor, tuple[list[Array], Array]] | None = None

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.many and len(scene.showing.axes) == 2

    def _leads(self, predictor: Predictor) -> tuple[Array, Array, Array]:
        assert isinstance(self.target, ManyClasses)
        x, y, scores = self.sampled(predictor)
        return x, y, self.target.leads(scores)

    def _exactly(self, predictor: Predictor) -> tuple[list[Array], Array]:
        """The regions and their borders, where the scores are planes."""
        if self._last_parts is None or self._last_parts[0] is not predictor:
            x, y, scores = self.sampled(predictor)
            rows, columns = [0, 0, 1, 1], [0, 1, 1, 0]
            self._last_parts = predictor, best_parts(xy(x[columns], y[rows]), scores[:, rows, columns])
        return self._last_parts[1]

    def outline(self, predictor: Predictor) -> Array:
        if self.planar:
            return self._exactly(predictor)[1]
        x, y, leads = self._leads(predictor)
        # The last class's edges are all some other's too.
        return np.vstack([contour_lines(x, y, lead, [0.0]) for lead in leads[:-1]])

    def regions(self, predictor: Predictor) -> Iterator[Shape]:
        if self.planar:
            outlines = self._exactly(predictor)[0]
        else:
            x, y, leads = self._leads(predictor)
            outlines = [filled_outlines(x, y, -lead, 0.0) for lead in leads]
        for outline, colour in zip(outlines, self.theme.classes, strict=False):
            yield Area(outline, faded(colour, 0.14), role="region")

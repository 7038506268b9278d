from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.objectives.targets import ManyClasses
from linviz.core.surface.heatmap_data import contour_lines, filled_outlines
from linviz.core.training.fitting import Predictor
from linviz.panels.drawing.geometry import part_above, strokes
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

    def _polygons(self, predictor: Predictor) -> list[Array]:
        """Where the scores are planes, each class's region exactly: what is left of the view as each rival cuts it."""
        x, y, scores = self.sampled(predictor)
        rows, columns = [0, 0, 1, 1], [0, 1, 1, 0]
        # Each corner is followed by the classes' scores there.
        view = np.column_stack([x[columns], y[rows], scores[:, rows, columns].T])
        polygons = []
        for own in range(len(scores)):
            part = view
            for rival in (each for each in range(len(scores)) if each != own):
                lead = part[:, 2 + own] - part[:, 2 + rival]
                # A tie goes to the earlier class.
                part = part_above(part, lead) if rival > own or lead.any() else part[:0]
            polygons.append(part[:, :2])
        return polygons

    def outline(self, predictor: Predictor) -> Array:
        # The last class's edges are all some other's too.
        if not self.planar:
            return np.vstack(
                [contour_lines(self.drawn.x, self.drawn.y, lead, [0.0]) for lead in self._leads(predictor)[:-1]]
            )
        polygons = self._polygons(predictor)[:-1]
        starts, ends = np.vstack(polygons), np.vstack([np.roll(polygon, 1, axis=0) for polygon in polygons])
        low, high = (self.drawn.x[0], self.drawn.y[0]), (self.drawn.x[-1], self.drawn.y[-1])
        along_the_border = ((starts == ends) & ((starts == low) | (starts == high))).any(axis=1)
        return strokes(starts[~along_the_border], ends[~along_the_border])

    def regions(self, predictor: Predictor) -> Iterator[Shape]:
        if self.planar:
            outlines = self._polygons(predictor)
        else:
            outlines = [filled_outlines(self.drawn.x, self.drawn.y, -lead, 0.0) for lead in self._leads(predictor)]
        for outline, colour in zip(outlines, self.theme.classes, strict=False):
            yield Area(outline, faded(colour, 0.14), role="region")

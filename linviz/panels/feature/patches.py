from collections.abc import Iterator

import numpy as np

from linviz.core.base.text import number
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import rectangles
from linviz.panels.drawing.shapes import Area, Label, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.colour_field import ColourField
from linviz.scene import Scene

# A patch of fewer pixels across or up goes without its number.
SMALLEST = (56, 26)


class Patches(ColourField):
    """With two features and a number, a discrete model is a patch of one colour for each of its cells."""

    name, title, rank = "patches", ColourField.title, 24

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.discrete and scene.showing.direct and super().applies(scene)

    def moving(self, moment: Moment) -> Iterator[Shape]:
        models = self.problem.objective.discrete
        assert models is not None
        lows, highs, scores = models.cells(self.results.theta(moment.step))
        corner, opposite = np.reshape(self.axes.box, (2, 2)).T
        lows = np.clip(lows, corner, opposite)
        highs = np.clip(highs, corner, opposite)
        for low, high, share in zip(lows, highs, self._range.share(scores).clip(0, 1), strict=True):
            yield Area(rectangles(low[None], high[None]), self._colour(share), role="patch")
        yield from self.under(moment)
        yield from self.points(self.predictor(moment.step))
        for low, high, score in zip(lows, highs, scores, strict=True):
            if ((high - low) * self.axes.scale >= SMALLEST).all():
                ground = faded(self.theme.paper, 0.8)
                yield Label(
                    np.array([low[0], high[1]]),
                    number(score, 4),
                    self.theme.ink,
                    (-0.05, -0.15),
                    ground,
                    11,
                    role="prediction",
                )
        yield from self.over(moment)

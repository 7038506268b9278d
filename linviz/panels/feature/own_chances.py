from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import TICK_SIZE
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Shape
from linviz.panels.feature.scores import GOLDEN
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class OwnChances(FeatureSpace):
    """With more features and many classes: the probability that each row gets for its own class."""

    name, title, rank = "own-chances", "Probabilities", 31

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.many and not scene.showing.axes

    def make_axes(self) -> tuple[Axis, Axis]:
        names = [self.measure.elided(name, self.rect.width / 4, TICK_SIZE) for name in self.target.classes]
        ticks = tuple((-float(label), name) for label, name in enumerate(names))
        return Axis(-0.04, 1.04, "probability of the true class"), Axis(
            0.4 - len(names), 0.6, self.target.name, named=ticks
        )

    def positions(self, part: Part, predictor: Predictor) -> Array:
        labels = self.target.labels(part.rows.targets)
        own = self.target.outputs(predictor(part.rows.terms))[labels, np.arange(len(labels))]
        return xy(own, 0.7 * (part.origin * GOLDEN % 1 - 0.5) - labels)

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield from self.under(moment)
        yield from self.points(self.predictor(moment.step))
        yield from self.over(moment)

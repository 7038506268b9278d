from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.engine.feature_grid import padded
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import TICK_SIZE
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import rectangles, xy
from linviz.panels.drawing.shapes import Area, Lines, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene

GOLDEN = 0.6180339887


class Scores(FeatureSpace):
    """With more features and classes: each row's score, by class."""

    name, title, rank = "scores", "Scores", 30

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.formula is None and not scene.showing.axes and scene.two_classes

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Wide enough for where the runs end, so that it holds still while they play."""
        ends = [trace.thetas[-1] for trace in self.results.traces if trace.status in ("finished", "converged")]
        scores = [self.fitting.predictor(theta)(self.train.rows.terms) for theta in ends]
        return padded(np.clip(np.concatenate([[-2.0, 2.0, self.scene.cut], *scores]), -1e100, 1e100))

    def make_axes(self) -> tuple[Axis, Axis]:
        negative, positive = (self.measure.elided(name, self.rect.width / 4, TICK_SIZE) for name in self.target.classes)
        return Axis(*self._range, "score z"), Axis(-2, 2, self.target.name, named=((-1.0, negative), (1.0, positive)))

    def positions(self, part: Part, predictor: Predictor) -> Array:
        # Spread by the golden ratio, so that a row keeps its height and neighbours do not hide each other.
        heights = part.rows.targets + 1.5 * (part.origin * GOLDEN % 1 - 0.5)
        return xy(np.clip(predictor(part.rows.terms), *self._range), heights)

    def level(self, predictor: Predictor, scores: Sequence[float]) -> Array:
        return self.vertical(np.array(scores))

    def still_depends_on(self) -> tuple[Any, ...]:
        return (self.scene.cut,)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        for edge, colour in zip(self._range, self.theme.classes, strict=False):
            yield Area(rectangles(xy(edge, -2), xy(self.scene.cut, 2)), faded(colour, 0.12), role="region")
        yield Lines(self.vertical(self.scene.cut), self.theme.ink, 1.6, role="boundary")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield from self.under(moment)
        yield from self.points(self.predictor(moment.step))
        yield from self.over(moment)

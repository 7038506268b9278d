from collections.abc import Iterator, Sequence

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import isolated, number
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, rectangles, xy
from linviz.panels.drawing.shapes import Area, Label, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class OneFeature(FeatureSpace):
    """With one feature, the model is a curve through the points."""

    name, title, rank = "one-feature", FeatureSpace.title, 26
    box_field = "feature_box"
    bendable = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return len(scene.showing.axes) == 1 and not scene.many

    def make_axes(self) -> tuple[Axis, Axis]:
        box = self.drawn.box
        target = self.target
        label = target.name
        if target.classes:
            probability = f"P({isolated(target.name)} = {isolated(target.classes[1])})"
            label = probability if target.loss.squashed else "score z; classes at ±1"
        return self.variable_axis(0), Axis(box.bottom, box.top, label)

    def positions(self, part: Part, predictor: Predictor) -> Array:
        return xy(self.scattered(part)[:, 0], self.target.ideal_outputs(part.rows.targets))

    def ideal_positions(self, part: Part, predictor: Predictor) -> Array:
        return xy(self.scattered(part)[:, 0], self.target.outputs(predictor(part.rows.terms)))

    def outline(self, predictor: Predictor) -> Array:
        return xy(self.drawn.x, self.target.outputs(predictor(self.drawn.terms)))

    def level(self, predictor: Predictor, scores: Sequence[float]) -> Array:
        return self.vertical(np.concatenate([self._crossings(predictor, score) for score in scores]))

    def legend(self) -> Sequence[Shape]:
        return [*super().legend(), Lines(NOWHERE, self.colour, 3.0, role="model"), *self.optimum_line()]

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        # A cloud is too slow to draw for every step.
        yield from () if self.few else self.points(self.predictor(0))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        predictor = self.predictor(moment.step)
        yield from self.background(predictor)
        yield from self.under(moment)
        yield from self.models(moment)
        yield from self.points(predictor) if self.few else ()
        yield from self.over(moment)
        yield from self._off_view(predictor)

    def _off_view(self, predictor: Predictor) -> Iterator[Shape]:
        heights = self.outline(predictor)[:, 1]
        heights = heights[~np.isnan(heights)]
        axes = self.axes
        above = bool((heights > axes.y.high).all())
        if above or (heights < axes.y.low).all():
            edge = np.array([axes.x.value(0.5), axes.y.value(above)])
            text = "↑ the model is above this view" if above else "↓ the model is below this view"
            yield Label(edge, text, self.colour, (0.5, 1.0 - above), self.theme.paper, role="off view")

    def _crossings(self, predictor: Predictor, score: float) -> Array:
        x = self.drawn.x
        heights = predictor(self.drawn.terms) - score
        at = np.flatnonzero(((heights[1:] >= 0) != (heights[:-1] >= 0)) & ~np.isnan(heights[1:] + heights[:-1]))
        return np.asarray(x[at] + (x[at + 1] - x[at]) * heights[at] / (heights[at] - heights[at + 1]))

    def background(self, predictor: Predictor) -> Iterator[Shape]:
        """Where each class is predicted."""
        if not self.target.classes:
            return
        box = self.axes.box
        theme = self.theme
        cut = self.scene.cut
        crossings = self._crossings(predictor, cut)
        edges = np.concatenate([[box.left], crossings, [box.right]])
        leftmost_class = int(predictor(self.drawn.terms[:1])[0] >= cut)
        for offset in (0, 1):
            spans = rectangles(xy(edges[offset:-1:2], box.bottom), xy(edges[offset + 1 :: 2], box.top))
            yield Area(spans, faded(theme.classes[(leftmost_class + offset) % 2], 0.12), role="region")
        threshold = float(self.target.outputs(np.array(cut)))
        yield Lines(self.horizontal(threshold), theme.rule, 1.0, role="threshold")
        yield Lines(self.vertical(crossings), theme.muted, 1.0, role="boundary")
        yield Marks(
            xy(crossings, threshold), Marker("diamond", 12, theme.paper, self.colour, 2.2), role="boundary point"
        )
        for x in crossings[: 0 if self.scene.discrete else 3]:
            yield Label(np.array([x, box.bottom]), number(x, 4), theme.ink, (0.0, 1.0), role="boundary value")

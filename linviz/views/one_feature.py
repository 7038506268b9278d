"""Feature space with one feature: the model is a curve through the points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.arrays import Array
from linviz.core.design import Part
from linviz.core.wording import isolated, number
from linviz.views.feature_space import FeatureSpace
from linviz.views.frame import Axis
from linviz.views.geometry import strokes, xy
from linviz.views.panel import Moment
from linviz.views.shapes import Area, Label, Lines, Marker, Marks, Shape, rectangles
from linviz.views.theme import faded

MOST_SQUARES = 500


class OneFeature(FeatureSpace):
    def axes(self) -> tuple[Axis, Axis]:
        box, design = self.canvas.box, self.design
        label = design.target
        if design.classes is not None:
            label = (
                f"P({isolated(design.target)} = {isolated(design.classes[1])})"
                if self.scene.loss.squashed
                else "score z; classes at ±1"
            )
        return Axis(box.left, box.right, design.features[0]), Axis(box.bottom, box.top, label)

    def positions(self, part: Part, theta: Array) -> Array:
        targets = part.rows.targets
        return xy(part.x[:, 0], np.maximum(targets, 0) if self.scene.loss.squashed else targets)

    def outline(self, theta: Array) -> Array:
        return xy(self.canvas.x, self.scene.loss.predict(self.canvas.matrix @ theta))

    def key(self) -> Sequence[Shape]:
        return [*super().key(), *self.model_key()]

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield from () if self._few else self.points(np.empty(0))

    @property
    def _few(self) -> bool:
        """A few points lie over the model; a cloud would hide it, and is too slow to draw in every frame."""
        return len(self.train.x) <= 60

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theta = self.results.theta(moment.step)
        if self.design.classes is not None:
            yield from self._regions(theta)
        yield from self._residuals(theta)
        yield from self.models(moment)
        yield from self.points(theta) if self._few else ()
        yield from self.highlights(moment)
        heights, frame = self.outline(theta)[:, 1], self.frame
        if (above := bool((heights > frame.y.high).all())) or (heights < frame.y.low).all():
            edge = np.array([frame.x.value(0.5), frame.y.value(above)])
            text = "↑ the model is above this view" if above else "↓ the model is below this view"
            yield Label(edge, text, self.colour, (0.5, 1.0 - above), self.theme.paper, role="off view")

    def _crossings(self, theta: Array, level: float) -> Array:
        x, heights = self.canvas.x, self.canvas.matrix @ theta - level
        at = np.flatnonzero((heights[1:] >= 0) != (heights[:-1] >= 0))
        return np.asarray(x[at] + (x[at + 1] - x[at]) * heights[at] / (heights[at] - heights[at + 1]))

    def _regions(self, theta: Array) -> Iterator[Shape]:
        box, theme, cut = self.frame.box, self.theme, self.scene.cut
        crossings = self._crossings(theta, cut)
        edges = np.concatenate([[box.left], crossings, [box.right]])
        first = int(self.canvas.matrix[0] @ theta >= cut)
        for offset in (0, 1):
            spans = rectangles(xy(edges[offset:-1:2], box.bottom), xy(edges[offset + 1 :: 2], box.top))
            yield Area(spans, faded(theme.classes[(first + offset) % 2], 0.12), role="region")
        level = float(self.scene.loss.predict(np.array(cut)))
        yield Lines(self.horizontal(level), theme.rule, 1.0, role="threshold")
        if "margins" in self.scene.view.overlays:
            x = np.concatenate([self._crossings(theta, side) for side in (-1, 1)])
            yield Lines(strokes(xy(x, box.bottom), xy(x, box.top)), self.colour, 1.3, dashed=True, role="margins")
        yield Lines(strokes(xy(crossings, box.bottom), xy(crossings, box.top)), theme.muted, 1.0, role="boundary")
        yield Marks(xy(crossings, level), Marker("diamond", 12, theme.paper, self.colour, 2.2), role="boundary point")
        for x_at in crossings[:3]:
            yield Label(np.array([x_at, box.bottom]), number(x_at, 4), theme.ink, (0.0, 1.0), role="boundary value")

    def _residuals(self, theta: Array) -> Iterator[Shape]:
        overlays, points = self.scene.view.overlays, self.positions(self.train, theta)
        fitted = xy(points[:, 0], self.scene.loss.predict(self.train.rows.scores(theta)))
        if "squares" in overlays:
            across, up = self.frame.scale
            some, their = points[:MOST_SQUARES], fitted[:MOST_SQUARES]
            corners = xy(some[:, 0] + (their[:, 1] - some[:, 1]) * up / across * self._lean(theta), their[:, 1])
            fill, edge = min(0.16, 2 / len(some)), min(0.5, 0.1 + 15 / len(some))
            yield Area(
                rectangles(some, corners), faded(self.colour, fill), faded(self.colour, edge), True, role="squares"
            )
        if "residuals" in overlays:
            bars = Lines(strokes(points, fitted), self.colour, 1.8, role="residuals")
            yield bars if len(points) <= 100 else replace(bars, colour=faded(self.colour, 0.55), width=0)

    def _lean(self, theta: Array) -> float:
        """Which way squares must grow so that the line does not run through them."""
        ends = self.canvas.matrix[[0, -1]] @ theta
        return 1.0 if ends[1] >= ends[0] else -1.0

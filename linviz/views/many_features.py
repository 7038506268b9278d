"""Feature space with more than two features: prediction against target, or the scores by class."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.design import Part
from linviz.engine.canvas import padded
from linviz.views.feature_space import FeatureSpace
from linviz.views.frame import Axis
from linviz.views.geometry import strokes, xy
from linviz.views.panel import TICK_SIZE, Moment
from linviz.views.shapes import Area, Lines, Shape, elided, rectangles
from linviz.views.theme import faded


class Predictions(FeatureSpace):
    title = "Predictions"

    def axes(self) -> tuple[Axis, Axis]:
        box, target = self.canvas.box, self.design.target
        return Axis(box.left, box.right, target), Axis(box.bottom, box.top, f"predicted {target}")

    def positions(self, part: Part, theta: Array) -> Array:
        # A prediction beyond the view waits at its edge.
        predicted = np.clip(self.scene.loss.predict(part.rows.scores(theta)), self.frame.y.low, self.frame.y.high)
        return xy(part.rows.targets, predicted)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        ends = np.array(self.frame.box[:2])
        yield Lines(xy(ends, ends), self.theme.muted, 1.4, dashed=True, role="perfect")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theta = self.results.theta(moment.step)
        if "residuals" in self.scene.view.overlays:
            points = self.positions(self.train, theta)
            yield Lines(strokes(points, points[:, [0, 0]]), faded(self.colour, 0.6), 0, role="residuals")
        yield from self.points(theta)
        yield from self.highlights(moment)


class Scores(FeatureSpace):
    title = "Scores"

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Wide enough for where the runs end, so that it holds still while they play."""
        ends = [trace.thetas[-1] for trace in self.results.traces if trace.status in ("finished", "converged")]
        scores = [self.train.rows.scores(theta) for theta in ends]
        return padded(np.clip(np.concatenate([[-2.0, 2.0, self.scene.cut], *scores]), -1e100, 1e100))

    def axes(self) -> tuple[Axis, Axis]:
        assert self.design.classes is not None
        negative, positive = (elided(name, self.rect.width() / 4, TICK_SIZE) for name in self.design.classes)
        names = (-1.0, negative), (1.0, positive)
        return Axis(*self._range, "score z"), Axis(-2, 2, self.design.target, named=names)

    def positions(self, part: Part, theta: Array) -> Array:
        # Spread by the golden ratio, so that a row keeps its height and neighbours do not hide each other.
        heights = part.rows.targets + 1.5 * (part.origin * 0.6180339887 % 1 - 0.5)
        return xy(np.clip(part.rows.scores(theta), *self._range), heights)

    def still_key(self) -> tuple[Any, ...]:
        return (
            self.scene.cut,
            self.scene.view.overlays,
        )

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        for edge, colour in zip(self._range, self.theme.classes, strict=True):
            yield Area(rectangles(xy(edge, -2), xy(self.scene.cut, 2)), faded(colour, 0.12), role="region")
        yield Lines(self.vertical(self.scene.cut), self.theme.ink, 1.6, role="boundary")
        for side in (-1, 1) if "margins" in self.scene.view.overlays else ():
            yield Lines(self.vertical(side), self.theme.muted, 1.2, dashed=True, role="margins")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield from self.points(self.results.theta(moment.step))
        yield from self.highlights(moment)

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.core.losses.base import sigmoid
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Lines, Marks, Shape
from linviz.panels.feature.markers import point_marker
from linviz.scene import Scene

# The curves are traced at these scores, and cut off at this loss.
SCORES = np.linspace(-9, 9, 181)
HIGHEST = 4.0


class ProbabilityLoss(Plot):
    """With the classes as 0 and 1: one row's loss against its predicted probability, for each class."""

    name, title, rank = "probability-loss", "Loss of one row", 100
    slot = "loss"
    on_request = True
    share = 1.5

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.probabilistic and scene.classes_as == "0/1"

    def make_axes(self) -> tuple[Axis, Axis]:
        top = min(float(self.scene.loss.value(SCORES, np.ones(len(SCORES))).max()), HIGHEST)
        return Axis(-0.02, 1.02, "p = σ(z)"), Axis(-0.06 * top, 1.04 * top, "ℓ")

    def legend(self) -> Sequence[Shape]:
        return [self._style(label) for label in (1, 0)]

    def _style(self, label: int) -> Lines:
        written = self.scene.loss.curve_names[label]
        return Lines(NOWHERE, self.theme.classes[label], 2.4, role=f"y = {label}" + (f": {written}" if written else ""))

    def still_depends_on(self) -> tuple[Any, ...]:
        return (self.scene.loss,)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        for label in (0, 1):
            losses = self.scene.loss.value(SCORES, np.full(len(SCORES), 2.0 * label - 1))
            yield replace(self._style(label), points=xy(sigmoid(SCORES), losses))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        fitting = self.problem.fitting
        drawn = self.results.feature_grid
        assert fitting is not None and drawn is not None
        rows = drawn.parts[0].rows
        scores = fitting.predictor(self.results.theta(moment.step))(rows.terms)
        points = xy(sigmoid(scores), np.minimum(self.scene.loss.value(scores, rows.targets), self.axes.y.high))
        for label in (0, 1):
            marker = point_marker(self.theme, len(rows), label)
            yield Marks(points[(rows.targets > 0) == label], marker, role="points")

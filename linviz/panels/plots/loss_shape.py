from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.losses import LOSSES, Loss
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Lines, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.markers import point_marker
from linviz.scene import Scene
from linviz.scene.checks import comparable


class LossShape(Plot):
    """One row's loss against its margin or residual, with the rows on it and the rival losses behind."""

    name, title, rank = "loss", "Loss of one row", 101
    on_request = True
    share = 1.5

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.formula is None and not scene.many

    def make_axes(self) -> tuple[Axis, Axis]:
        reach = self._reach
        if self.scene.classifies:
            return Axis(-reach, reach, "margin t·z"), Axis(-0.06 * 3.6, 3.6, "ℓ")
        top = float(self._curve(self.scene.loss)[-1, 1]) or 1.0
        return Axis(-reach, reach, "residual"), Axis(-0.06 * top, top, "ℓ")

    def legend(self) -> Sequence[Shape]:
        return [Lines(NOWHERE, self.theme.ink, 2.4, role=self.scene.loss.name), *self._rivals]

    def still_depends_on(self) -> tuple[Any, ...]:
        return self.scene.loss, self.colour

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield from self._rivals
        yield Lines(self._curve(self.scene.loss), self.theme.ink, 2.4, role="loss")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        fitting = self.problem.fitting
        drawn = self.results.feature_grid
        assert fitting is not None and drawn is not None
        rows = drawn.parts[0].rows
        scores = fitting.predictor(self.results.theta(moment.step))(rows.terms)
        across = scores * rows.targets if fitting.target.classes else fitting.target.outputs(scores) - rows.targets
        marker = replace(point_marker(self.theme, 3 * len(rows)), fill=faded(self.colour, 0.8))
        yield Marks(xy(across, self.scene.loss.value(scores, rows.targets)), marker, role="rows")

    @cached_property
    def _reach(self) -> float:
        """How far the horizontal axis goes to either side."""
        if self.scene.classifies:
            return 3.5
        assert self.problem.design is not None
        rows = self.problem.design.train.rows
        return 1.0 if self.scene.loss.squashed else 3 * float(np.sqrt(rows.variation / len(rows))) or 1.0

    def _curve(self, loss: Loss) -> Array:
        x = np.linspace(-self._reach, self._reach, 401)
        if self.scene.classifies:
            return xy(x, loss.value(x, np.ones_like(x)))
        if loss.squashed:
            # It reads its residual as σ(0) minus the target.
            return xy(x, loss.value(np.zeros_like(x), 0.5 + np.abs(x)))
        return xy(x, loss.value(x, np.zeros_like(x)))

    @cached_property
    def _rivals(self) -> list[Lines]:
        """The other losses for this target, in the runs' colours apart from that of the rows."""
        scene = self.scene
        losses = [kind() for kind in LOSSES if kind.name != scene.loss.name and comparable(kind(), scene)]
        losses = [loss for loss in losses if scene.classifies or loss.squashed == scene.loss.squashed]
        colours = cycle(colour for colour in self.theme.runs if colour != self.colour)
        return [Lines(self._curve(loss), next(colours), 1.3, role=loss.name) for loss in losses]

"""Model space over one parameter: the loss as a curve, with its tangent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.arrays import Array
from linviz.core.wording import number
from linviz.engine.canvas import padded
from linviz.views import model_overlays
from linviz.views.frame import Axis
from linviz.views.geometry import NOWHERE, xy
from linviz.views.model_space import ModelSpace
from linviz.views.panel import Moment
from linviz.views.shapes import Label, Lines, Shape


class LossCurve(ModelSpace):
    def place(self, thetas: Array, losses: Array | None = None) -> Array:
        heights = self.problem.objective.values(thetas) if losses is None else losses
        return xy(self.results.plane.slice.points(thetas)[:, 0], heights)

    def axes(self) -> tuple[Axis, Axis]:
        relief, box = self.results.relief, self.results.plane.box
        heights = np.array([relief.shading.low, relief.shading.high] * 7 if relief else [0.0, 1.0])
        return Axis(box.left, box.right, self.axis_label(0)), Axis(*padded(heights), "loss J")

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (second := self.results.extras.second_loss) is not None:
            yield replace(self._second_loss(), points=xy(second.surface.x, second.surface.values[0]))
        if (relief := self.results.relief) is not None:
            curve = xy(relief.surface.x, relief.surface.values[0])
            yield Lines(curve, self.theme.points, 2.6 * self.theme.weight, role="loss")

    def _second_loss(self) -> Lines:
        second = self.scene.view.second_loss
        return Lines(NOWHERE, self.theme.muted, 1.5, dashed=True, role=second.title if second else "")

    def key(self) -> Sequence[Shape]:
        tangent = Lines(NOWHERE, self.theme.ink, 1.4, dashed=True, role="tangent")
        return [*super().key(), tangent, *([self._second_loss()] if self.scene.view.second_loss else [])]

    def overlays(self, moment: Moment) -> Iterator[Shape]:
        results, frame = self.results, self.frame
        if (chord := results.extras.chord) is not None:
            yield from model_overlays.chord(xy(chord.ends[:, 0], chord.losses[[0, -1]]))
        theta, (axis,) = results.theta(moment.step), self.problem.free
        slope, loss = self.problem.objective.gradient(theta)[axis], results.trace.outline[results.trace.at(moment.step)]
        x = np.array([frame.x.low, frame.x.high])
        yield Lines(xy(x, loss + slope * (x - theta[axis])), self.theme.ink, 1.4, dashed=True, role="tangent")
        top = np.array([frame.x.value(0.5), frame.y.high])
        # What is left of a slope at the bottom is rounding.
        level = abs(slope) * (frame.x.high - frame.x.low) < 1e-12 * (frame.y.high - frame.y.low)
        yield Label(top, f"slope {number(0.0 if level else slope)}", self.theme.ink, (0.5, -0.3), size=14, role="slope")

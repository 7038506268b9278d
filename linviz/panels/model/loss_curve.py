from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number
from linviz.engine.feature_grid import padded
from linviz.panels.base.naming import axis_label
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Label, Lines, Shape
from linviz.panels.model.fog import seen_part
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene


class LossCurve(ModelSpace):
    """Over one parameter: the loss as a curve, with its tangent."""

    name, title, rank = "loss-curve", ModelSpace.title, 4

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.dimensions == 1

    def place(self, thetas: Array, losses: Array | None = None) -> Array:
        heights = self.problem.objective.values(thetas) if losses is None else losses
        return xy(self.results.plane.slice.points(thetas)[:, 0], heights)

    def make_axes(self) -> tuple[Axis, Axis]:
        heatmap = self.results.heatmap
        box = self.results.plane.box
        # Repeated, since a handful of values would get the wide margins that a handful of points do.
        heights = np.array([heatmap.scale.low, heatmap.scale.high] * 7 if heatmap else [0.0, 1.0])
        return Axis(box.left, box.right, axis_label(self.results, 0)), Axis(*padded(heights), "loss J")

    @property
    def _tangent(self) -> Lines:
        return Lines(NOWHERE, self.theme.ink, 1.4, dashed=True, role="tangent")

    def own_legend(self) -> list[Shape]:
        return [self._tangent]

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield from super().still()
        yield from () if self.scene.hides("surface") else self._curve()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        for curve in self._curve() if self.scene.hides("surface") else ():
            yield replace(curve, points=seen_part(curve.points, self.tried(moment.step), self.axes))
        yield from super().moving(moment)

    def _curve(self) -> Iterator[Lines]:
        if (heatmap := self.results.heatmap) is not None:
            curve = xy(heatmap.surface.x, heatmap.surface.values[0])
            yield Lines(curve, self.theme.points, 2.6 * self.theme.weight, role="loss")

    def over_the_paths(self, moment: Moment) -> Iterator[Shape]:
        yield from super().over_the_paths(moment)
        trace = self.results.trace
        axes = self.axes
        theta = self.results.theta(moment.step)
        (free,) = self.problem.free
        slope = self.problem.objective.gradient(theta)[free]
        ends = np.array([axes.x.low, axes.x.high])
        yield replace(
            self._tangent, points=xy(ends, trace.outline[trace.at(moment.step)] + slope * (ends - theta[free]))
        )
        # What is left of a slope at the bottom is rounding.
        level = abs(slope) * (axes.x.high - axes.x.low) < 1e-12 * (axes.y.high - axes.y.low)
        top = np.array([axes.x.value(0.5), axes.y.high])
        yield Label(top, f"slope {number(0.0 if level else slope)}", self.theme.ink, (0.5, -0.3), size=14, role="slope")

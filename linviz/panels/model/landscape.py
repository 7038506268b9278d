from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.engine.report import objective_words
from linviz.panels.base.naming import axis_symbol
from linviz.panels.base.panel import Layer, Moment
from linviz.panels.base.solid import Solid
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.shapes import Area, Drawing, Marker, Marks, Shape
from linviz.panels.drawing.theme import GOLD, INK, PAPER, faded
from linviz.panels.model.history import History
from linviz.scene import Scene

# Vertices along each side of the mesh.
VERTICES = 129
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


class Landscape(Solid):
    """The loss as a landscape."""

    name, title, rank = "landscape", "Model space", 1
    gives_away = ("surface",)
    slot = "model"
    share = 1.1

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.dimensions > 1

    def make_axes(self) -> tuple[Axis, Axis, Axis]:
        box = self.results.plane.box
        heatmap = self.results.heatmap
        low, high = (heatmap.scale.low, heatmap.scale.high) if heatmap else (0.0, 1.0)
        across = Axis(box.left, box.right, axis_symbol(self.results, 0))
        deep = Axis(box.bottom, box.top, axis_symbol(self.results, 1))
        return across, deep, Axis(low, high, "loss J")

    def subtitle(self) -> str:
        return " · ".join([*objective_words(self.scene)[:1], super().subtitle()])

    def layers(self) -> list[Layer]:
        return [*super().layers(), Layer((self.results.heatmap,), self._draw_surface)]

    def _draw_surface(self) -> Iterator[Drawing]:
        if (heatmap := self.results.heatmap) is None:
            return
        surface = heatmap.surface
        every = slice(None, None, max(1, (len(surface.x) - 1) // (VERTICES - 1)))
        x, y = np.meshgrid(surface.x[every], surface.y[every])
        heights = np.clip(surface.values[every, every], heatmap.scale.low, heatmap.scale.high)
        yield self.mesh(np.stack([x, y, heights], axis=-1), heatmap.shades[every, every], self.theme.colour_map)

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.inside(self.pixel_axes, self.moving(moment))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        optimum = self.results.optimum
        yield from self._tangent_plane(moment.step)
        for history in self._histories:
            yield from history.between(0, moment.step)
            yield Marks(history.points([0]), Marker("circle", 12, PAPER, INK, 1.6), role="start")
        if optimum is not None and optimum.exists:
            yield Marks(self._on_surface(optimum.theta[None]), Marker("star", 18, GOLD, INK, 1.2), role=optimum.kind)
        for history in self._histories:
            yield from history.now(moment.step)

    @cached_property
    def _histories(self) -> list[History]:
        return [
            History(trace, trace.steps, colour, self.theme, self._on_surface, self.problem.expand)
            for trace, colour in self.shown_runs()
        ]

    def _on_surface(self, thetas: Array, losses: Array | None = None) -> Array:
        points = self.results.plane.slice.points(thetas)
        heights = self._heights(points) if losses is None or self.results.sliced else losses
        return self.place(np.column_stack([points, heights]))

    def _heights(self, points: Array) -> Array:
        heatmap = self.results.heatmap
        return np.full(len(points), np.nan) if heatmap is None else heatmap.surface.at(points)

    def _tangent_plane(self, step: int) -> Iterator[Shape]:
        plane = self.results.plane
        objective = self.problem.objective
        point = plane.slice.points(self.results.theta(step))
        theta = plane.slice.theta(point)
        offsets = 0.11 * np.ptp(np.reshape(plane.box, (2, 2)), axis=1) * _CORNERS
        heights = objective.value(theta) + offsets @ plane.slice.components(objective.gradient(theta))
        if np.isfinite(self._on_surface(theta[None])).all():
            corners = self.project(np.column_stack([point + offsets, heights]))
            yield Area(corners, faded(PAPER, 0.45), self.colour, role="tangent plane")

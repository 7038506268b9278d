"""The two spaces in three dimensions: the loss as a landscape, and a two-feature model as a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtGui import QPainter

from linviz.core.arrays import Array
from linviz.engine.canvas import padded
from linviz.engine.report import objective_words
from linviz.views.feature_space import point_marker
from linviz.views.frame import Axis
from linviz.views.geometry import strokes
from linviz.views.history import History
from linviz.views.naming import axis_symbol
from linviz.views.panel import Layer, Moment
from linviz.views.shapes import Area, Lines, Marker, Marks, Shape
from linviz.views.solid import Solid
from linviz.views.theme import GOLD, INK, PAPER, colour_table, faded
from linviz.views.two_features import class_ramp

# Vertices along each side of a mesh.
MESH = 129


class Landscape(Solid):
    name, title = "model", "Model space"

    def make_axes(self) -> tuple[Axis, Axis, Axis]:
        plane, relief = self.results.plane, self.results.relief
        low, high = (relief.shading.low, relief.shading.high) if relief else (0.0, 1.0)
        across, deep = (axis_symbol(self.results, position) for position in (0, 1))
        return Axis(*plane.box[:2], across), Axis(*plane.box[2:], deep), Axis(low, high, "loss J")

    def subtitle(self) -> str:
        return " · ".join([*objective_words(self.scene)[:1], super().subtitle()])

    def layers(self) -> list[Layer]:
        return [*super().layers(), Layer((self.results.relief,), self._paint_surface)]

    def _paint_surface(self, painter: QPainter) -> None:
        if (relief := self.results.relief) is None:
            return
        surface, every = relief.surface, slice(None, None, max(1, (len(relief.surface.x) - 1) // (MESH - 1)))
        x, y = np.meshgrid(surface.x[every], surface.y[every])
        heights = np.clip(surface.values[every, every], relief.shading.low, relief.shading.high)
        colours = np.array(colour_table(self.theme.colour_map), np.uint32)[relief.shades[every, every]]
        self.paint_sheet(painter, np.stack([x, y, heights], axis=-1), colours)

    def _on_surface(self, thetas: Array, losses: Array | None = None) -> Array:
        points = self.results.plane.slice.points(thetas)
        if losses is None or self.results.sliced:
            losses = self._heights(points)
        return self.place(np.column_stack([points, losses]))

    def _heights(self, points: Array) -> Array:
        """From the nearest cell of the surface."""
        if (relief := self.results.relief) is None:
            return np.full(len(points), np.nan)
        surface = relief.surface
        columns, rows = (
            np.searchsorted((grid[1:] + grid[:-1]) / 2, values)
            for grid, values in zip((surface.x, surface.y), points.T, strict=True)
        )
        return np.asarray(surface.values[rows, columns])

    @cached_property
    def _histories(self) -> list[History]:
        return [
            History(trace, trace.steps, colour, self.theme, self._on_surface, self.problem.expand)
            for trace, colour in self.shown_runs()
        ]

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

    def _tangent_plane(self, step: int) -> Iterator[Shape]:
        plane, objective = self.results.plane, self.problem.objective
        point = plane.slice.points(self.results.theta(step))
        theta = plane.slice.theta(point)
        offsets = 0.11 * np.ptp(np.reshape(plane.box, (2, 2)), axis=1) * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        heights = objective.value(theta) + offsets @ (objective.gradient(theta) @ plane.slice.basis)
        if np.isfinite(self._on_surface(theta[None])).all():
            corners = self.project(np.column_stack([point + offsets, heights]))
            yield Area(corners, faded(PAPER, 0.45), self.colour, role="tangent plane")

    def paint_moving(self, painter: QPainter, moment: Moment) -> None:
        self.paint_shapes(painter, self.moving(moment))


class Sheet(Solid):
    name, title = "feature", "Feature space"

    def make_axes(self) -> tuple[Axis, Axis, Axis]:
        canvas, scene = self.results.canvas, self.scene
        assert canvas is not None
        heights, label = padded(np.concatenate([part.rows.targets for part in canvas.parts])), scene.target
        if scene.loss.squashed:
            heights, label = (0.0, 1.0), f"P({scene.positive_label})" if scene.classifies else label
        elif scene.classifies:
            heights, label = (-2.5, 2.5), "score z"
        return Axis(*canvas.box[:2], scene.features[0]), Axis(*canvas.box[2:], scene.features[1]), Axis(*heights, label)

    def paint_moving(self, painter: QPainter, moment: Moment) -> None:
        canvas, theta, upright = self.results.canvas, self.results.theta(moment.step), self.axes[2]
        assert canvas is not None
        heights = self.scene.loss.predict(canvas.matrix @ theta).reshape(len(canvas.y), -1)
        shares = upright.share(heights)
        colours = np.array(class_ramp(self.theme, 0.5 if self.scene.classifies else 0.9), np.uint32)[
            np.nan_to_num(255 * shares.clip(0, 1)).astype(int)
        ]
        heights = np.where(np.abs(shares - 0.5) < 0.62, heights, np.nan)
        self.paint_shapes(painter, self._points(theta, above=False))
        self.paint_sheet(painter, np.stack([*np.meshgrid(canvas.x, canvas.y), heights], axis=-1), colours, 0.8)
        self.paint_shapes(painter, self._points(theta, above=True))

    def _points(self, theta: Array, above: bool) -> Iterator[Shape]:
        """The rows on one side of the sheet, each with its residual."""
        canvas, loss = self.results.canvas, self.scene.loss
        assert canvas is not None
        for index, part in enumerate(canvas.parts):
            targets = np.maximum(part.rows.targets, 0) if loss.squashed else part.rows.targets
            fitted = loss.predict(part.rows.scores(theta))
            side = (targets >= fitted) == above
            points, feet = (self.place(np.column_stack([part.x, heights])) for heights in (targets, fitted))
            yield Lines(strokes(points[side], feet[side]), faded(self.theme.muted, 0.5), 0, role="residuals")
            for label in (0, 1) if self.scene.classifies else (None,):
                chosen = side if label is None else side & ((part.rows.targets > 0) == label)
                marker = replace(
                    point_marker(self.theme, len(points), label, index > 0), edge=self.theme.ink, width=0.6
                )
                yield Marks(points[chosen], marker, role="points")

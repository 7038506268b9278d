"""What the three-dimensional panels share: a cube with three axes, seen from the scene's eye."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linviz.core.arrays import Array
from linviz.engine import Results
from linviz.views.frame import Axis, Frame, pixel_frame
from linviz.views.geometry import strokes
from linviz.views.mesh import Mesh, Renderer
from linviz.views.panel import LINE, Layer, Panel
from linviz.views.shapes import Label, Lines, Shape, paint_clipped
from linviz.views.theme import Theme

# Half the cube's width, depth and height.
HALF = np.array([1.0, 1.0, 0.7])


class Solid(Panel):
    def __init__(self, results: Results, theme: Theme, rect: QRectF, renderer: Renderer) -> None:
        super().__init__(results, theme, rect)
        self._renderer, self.stage = renderer, rect.adjusted(0, LINE + 6, 0, 0)
        azimuth, elevation = np.radians(self.scene.view.eye)
        right = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
        self._towards = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
        self._turn = np.array([right, np.cross(right, self._towards), -self._towards]).T
        # Pixels per unit of the cube, the same from every side so that it does not pulse as it turns.
        self._size = max(min((self.stage.width() - 100) / 2.83, (self.stage.height() - 50) / 2.75), 10)

    @abstractmethod
    def make_axes(self) -> tuple[Axis, Axis, Axis]: ...

    @cached_property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        return self.make_axes()

    @cached_property
    def frame(self) -> Frame:
        return pixel_frame(self.stage)

    def layers(self) -> list[Layer]:
        return [Layer((self.axes, self.scene.view.eye, self.subtitle()), self._paint_box)]

    def subtitle(self) -> str:
        return "drag to turn"

    def cube(self, points: Array) -> Array:
        """Data units to the cube's."""
        return np.stack([(2 * axis.share(points[..., i]) - 1) * HALF[i] for i, axis in enumerate(self.axes)], axis=-1)

    def _screen(self, cube: Array) -> Array:
        return np.asarray((cube @ self._turn)[..., :2] * self._size + self.stage.center().toTuple())

    def project(self, points: Array) -> Array:
        """(n, 3) in data units to pixels."""
        return self._screen(self.cube(points))

    def place(self, points: Array) -> Array:
        """`project`, with NaN for a point well outside the cube."""
        cube = self.cube(points)
        return self._screen(np.where((np.abs(cube) <= 1.15 * HALF).all(axis=1, keepdims=True), cube, np.nan))

    def paint_shapes(self, painter: QPainter, shapes: Iterable[Shape]) -> None:
        paint_clipped(painter, shapes, self.frame)

    def paint_sheet(self, painter: QPainter, points: Array, colours: NDArray[np.uint32], opacity: float = 1.0) -> None:
        """A grid of points, (rows, columns, 3), lit from above the viewer."""
        cube = self.cube(points)
        normals = np.cross(np.gradient(cube, axis=1), np.gradient(cube, axis=0))
        light = (self._towards + np.array([0, 0, 1.5])) / np.linalg.norm(self._towards + np.array([0, 0, 1.5]))
        brightness = 0.72 + 0.28 * np.nan_to_num(np.abs(normals @ light) / np.linalg.norm(normals, axis=-1))
        rgb = (colours[..., None] >> np.array([16, 8, 0], np.uint32) & 255) / 255 * brightness[..., None]
        reach = np.array([self.stage.width() / 2, -self.stage.height() / 2, 3 * self._size])
        scale = painter.deviceTransform().m11()
        size = (self.stage.size() * scale).toSize()
        painter.setOpacity(opacity)
        painter.drawImage(self.stage, self._renderer.render(Mesh(cube @ self._turn * self._size / reach, rgb), size))
        painter.setOpacity(1.0)

    def _paint_box(self, painter: QPainter) -> None:
        """The heading, the three far walls with their grids, and the axes along near edges."""
        self.paint_heading(painter, self.title, self.subtitle())
        far = np.where(self._towards >= 0, -HALF, HALF)
        for index, axis in enumerate(self.axes):
            ticks = axis.ticks(self._size / 36)
            along = np.zeros((len(ticks) + 2, 3))
            along[:, index] = [*(2 * axis.share(np.array([value for value, _ in ticks])) - 1), -1, 1] * HALF[[index]]
            first, second = (np.eye(3)[other] * far for other in range(3) if other != index)
            corners = [self._screen(along + offset) for offset in (first - second, first + second, second - first)]
            lines = [Lines(strokes(*(c[part] for c in corners)), colour, 1.0) for part, colour in self._rulings()]
            # The floor's near edges carry the level axes; the leftmost upright edge carries the third.
            edge = second - first if index < 2 or corners[2][0, 0] < corners[0][0, 0] else first - second
            outward = (edge * (1, 1, 0)) @ self._turn[:, :2]
            outward /= np.hypot(*outward) or 1
            anchor = (float(0.5 - 0.5 * outward[0]), float(0.5 - 0.5 * outward[1]))
            spots = self._screen(along + edge) + 3 * outward
            labels = [
                Label(at, text, self.theme.muted, anchor, size=11) for at, (_, text) in zip(spots, ticks, strict=False)
            ]
            name = spots[-1] - (0, 14) if index == 2 else spots[-2:].mean(axis=0) + outward * 22 + (0, 30)
            middle = (0.5, 1.0) if index == 2 else (0.5 - 0.3 * float(outward[0]), 0.5)
            self.paint_shapes(painter, [*lines, *labels, Label(name, axis.label, self.theme.ink, middle, size=13)])

    def _rulings(self) -> list[tuple[slice, str]]:
        return [(slice(-2), self.theme.grid), (slice(-2, None), self.theme.rule)]

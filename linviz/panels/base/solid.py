"""What the three-dimensional panels share: a cube with three axes, seen from the scene's eye."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from linviz.core.base.arrays import Array
from linviz.engine import Results
from linviz.panels.base.handles import Editor, Handle, Touch
from linviz.panels.base.panel import LINE, Layer, Panel
from linviz.panels.drawing.axes import Axes, Axis, PixelAxes
from linviz.panels.drawing.geometry import strokes
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Label, Lines, Mesh, Palette, Shape
from linviz.panels.drawing.theme import Theme
from linviz.scene.edits import with_view

# Half the cube's width, depth and height.
HALF = np.array([1.0, 1.0, 0.7])


class Solid(Panel):
    large = True
    solid = True

    def __init__(self, results: Results, theme: Theme, rect: Rect, measure: TextMeasure) -> None:
        super().__init__(results, theme, rect, measure)
        self.pixel_axes = PixelAxes.over(rect.below(rect.top + LINE + 6))
        azimuth, elevation = np.radians(self.scene.view.eye)
        right = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
        self._towards = np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
        self._turn = np.array([right, np.cross(right, self._towards), -self._towards]).T
        # Pixels per unit of the cube, the same from every side so that it does not pulse as it turns.
        room = self.pixel_axes.rect
        self._size = max(min((room.width - 100) / 2.83, (room.height - 50) / 2.75), 10)

    @abstractmethod
    def make_axes(self) -> tuple[Axis, Axis, Axis]: ...

    @cached_property
    def edges(self) -> tuple[Axis, Axis, Axis]:
        """The cube's three axes."""
        return self.make_axes()

    def subtitle(self) -> str:
        return "drag to turn"

    def layers(self) -> list[Layer]:
        return [Layer((self.edges, self.scene.view.eye, self.subtitle()), self._draw_cube)]

    @property
    def touchable(self) -> Axes:
        return self.pixel_axes

    def handle(self, touch: Touch) -> Handle:
        eye = touch.editor.scene.view.eye
        gesture = object()

        def drag(pixel: Array) -> None:
            across, down = (pixel - touch.point) / 2
            turn(touch.editor, eye, -across, down, gesture)

        return Handle("Drag to turn · Shift and the arrow keys do too", "open hand", drag=drag)

    def towards_eye(self) -> Array:
        """That direction, in data units."""
        return np.asarray(self._towards / HALF * [axis.high - axis.low for axis in self.edges])

    def project(self, points: Array) -> Array:
        """(n, 3) in data units to pixels."""
        return self._on_screen(self._in_cube(points))

    def place(self, points: Array) -> Array:
        """`project`, with NaN for a point well outside the cube."""
        cube = self._in_cube(points)
        near = (np.abs(cube) <= 1.15 * HALF).all(axis=1, keepdims=True)
        return self._on_screen(np.where(near, cube, np.nan))

    def mesh(self, points: Array, shades: NDArray[np.uint8], palette: Palette, opacity: float = 1.0) -> Drawing:
        """A grid of points, (rows, columns, 3), lit from above the viewer."""
        cube = self._in_cube(points)
        normals = np.cross(np.gradient(cube, axis=1), np.gradient(cube, axis=0))
        light = self._towards + np.array([0, 0, 1.5])
        facing = np.abs(normals @ light) / np.linalg.norm(light) / np.linalg.norm(normals, axis=-1)
        room = self.pixel_axes.rect
        vertices = cube @ self._turn * self._size / (room.width / 2, -room.height / 2, 3 * self._size)
        brightness = 0.72 + 0.28 * np.nan_to_num(facing)
        return Drawing([Mesh(room, vertices, shades, brightness, palette, opacity, role="mesh")], self.pixel_axes)

    def _in_cube(self, points: Array) -> Array:
        shares = np.stack([axis.share(points[..., index]) for index, axis in enumerate(self.edges)], axis=-1)
        return np.asarray((2 * shares - 1) * HALF)

    def _on_screen(self, cube: Array) -> Array:
        return np.asarray((cube @ self._turn)[..., :2] * self._size + self.pixel_axes.rect.centre)

    def _draw_cube(self) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self.heading(self.title, self.subtitle()))
        yield Drawing.inside(self.pixel_axes, [shape for index in range(3) for shape in self._axis(index)])

    def _axis(self, index: int) -> Iterator[Shape]:
        """Its rulings on the two far walls that it runs along, and its ticks and name on a near edge."""
        axis = self.edges[index]
        theme = self.theme
        ticks = axis.ticks(self._size / 36)
        # A point on the axis for each tick, and then its two ends.
        along = np.zeros((len(ticks) + 2, 3))
        along[:, index] = [*(2 * axis.share(np.array([value for value, _ in ticks])) - 1), -1, 1] * HALF[[index]]
        far = np.where(self._towards >= 0, -HALF, HALF)
        first, second = (np.eye(3)[other] * far for other in range(3) if other != index)
        corners = [self._on_screen(along + offset) for offset in (first - second, first + second, second - first)]
        yield Lines(strokes(*(corner[:-2] for corner in corners)), theme.grid, 1.0)
        yield Lines(strokes(*(corner[-2:] for corner in corners)), theme.rule, 1.0)
        # The floor's near edges carry the level axes; the leftmost upright edge carries the third.
        upright = index == 2
        edge = first - second if upright and corners[2][0, 0] >= corners[0][0, 0] else second - first
        outward = (edge * (1, 1, 0)) @ self._turn[:, :2]
        outward /= np.hypot(*outward) or 1
        anchor = (float(0.5 - 0.5 * outward[0]), float(0.5 - 0.5 * outward[1]))
        spots = self._on_screen(along + edge) + 3 * outward
        for spot, (_, text) in zip(spots, ticks, strict=False):
            yield Label(spot, text, theme.muted, anchor, size=11)
        if upright:
            yield Label(spots[-1] - (0, 14), axis.label, theme.ink, (0.5, 1.0), size=13)
        else:
            middle = spots[-2:].mean(axis=0) + outward * 22 + (0, 30)
            yield Label(middle, axis.label, theme.ink, (0.5 - 0.3 * float(outward[0]), 0.5), size=13)


def turn(editor: Editor, eye: tuple[float, float], around: float, up: float, gesture: object = None) -> None:
    """Move the eye by so many degrees."""
    moved = float(eye[0] + around) % 360, min(max(float(eye[1] + up), 0.0), 89.0)
    editor.edit("Turn", lambda scene: with_view(scene, eye=moved), gesture)

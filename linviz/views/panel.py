"""What all panels share: a heading, axes, and layers that change at different rates."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from linviz.core.arrays import Array
from linviz.core.trace import Trace
from linviz.engine import Results
from linviz.views.frame import Axis, Frame, Tick, pixel_frame
from linviz.views.geometry import strokes, xy
from linviz.views.shapes import Align, Area, Arrows, Lines, Marker, Marks, Shape, paint_clipped, pen, rectangles, write
from linviz.views.theme import PAPER, Theme, text_width

TICK_SIZE, UPRIGHT_SIZE = 12, 10
LINE = 20


@dataclass(frozen=True, eq=False)
class Pointer:
    """What the pointer is over. It is drawn in every panel, and is no part of the scene."""

    # A model, from model space.
    ghost: Array | None = None
    # A row of the canvas, as (part, position).
    row: tuple[int, int] | None = None
    # A step, from a path or the learning curve.
    step: int | None = None
    # The ghost's numbers.
    text: str = ""


@dataclass(frozen=True, eq=False)
class Moment:
    step: int = 0
    pointer: Pointer = Pointer()


class Layer(NamedTuple):
    # Everything that it depends on, besides the theme, the size and the layers below.
    key: tuple[Any, ...]
    paint: Callable[[QPainter], None]


class Panel(ABC):
    """One picture of one `Results`. It is cheap to make; the figure keeps the layers that have not changed."""

    name: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, results: Results, theme: Theme, rect: QRectF) -> None:
        self.results, self.scene, self.problem = results, results.scene, results.problem
        self.theme, self.rect = theme, rect

    def layers(self) -> list[Layer]:
        """What does not depend on the step, from the bottom up. A layer is painted again when its key changes."""
        return []

    def chunks(self, step: int) -> int:
        """How many chunks of history lie behind `step`. Each is painted onto the top layer once."""
        return 0

    def paint_settled(self, painter: QPainter, chunk: int) -> None:  # noqa: B027
        """One chunk of history."""

    @abstractmethod
    def paint_moving(self, painter: QPainter, moment: Moment) -> None: ...

    def shown_runs(self) -> Iterator[tuple[Trace, str]]:
        """Each visible run's trace and colour, the selected one last."""
        for index in self.results.shown:
            yield self.results.traces[index], self.theme.runs[self.scene.runs[index].colour]

    @property
    def colour(self) -> str:
        """The selected run's."""
        return self.theme.runs[self.scene.run.colour]

    def paint_heading(self, painter: QPainter, title: str, subtitle: str) -> None:
        line = QRectF(self.rect.left() + 4, self.rect.top(), self.rect.width() - 8, LINE + 4)
        write(painter, line, title, self.theme.ink, 15, bold=True)
        write(painter, line.adjusted(text_width(title, 15, True) + 10, 2, 0, 0), subtitle, self.theme.muted, 12)


class Plot(Panel):
    """A panel with axes. Its layers are lists of shapes."""

    # Room to the right of the plot, and whether its key always has a line of its own.
    right_margin: ClassVar[float] = 14
    keyed: ClassVar[bool] = False
    # Whether both axes are of one kind, so that angles mean something. Its box is then square on request.
    spatial: ClassVar[bool] = False

    @abstractmethod
    def axes(self) -> tuple[Axis, Axis]: ...

    def subtitle(self) -> str:
        return ""

    def key(self) -> Sequence[Shape]:
        """Shapes to show in the key, each beside its role."""
        return ()

    def still(self) -> Iterable[Shape]:
        return self.grid()

    def settled(self, chunk: int) -> Iterable[Shape]:
        return ()

    def moving(self, moment: Moment) -> Iterable[Shape]:
        return ()

    def still_key(self) -> tuple[Any, ...]:
        """What `still` depends on, besides the axes."""
        return ()

    def layers(self) -> list[Layer]:
        key = [_sample_key(shape) for line in self._key_lines for shape, _ in line]
        return [
            Layer((self.frame, key), self._paint_furniture),
            Layer((self.subtitle(), *self.still_key()), self.paint_still),
        ]

    @cached_property
    def frame(self) -> Frame:
        x, y = self.axes()
        top = self.rect.top() + LINE + 8 + (2 + (LINE - 2) * len(self._key_lines) if self._key_below else 0)
        below = 2 * LINE + 2 if x.label else LINE + 4
        if x.upright:
            below = 10 + round(max(text_width(label, UPRIGHT_SIZE) for _, label in x.ticks(0)))
        height = max(self.rect.bottom() - top - below, 10)
        widest = max((text_width(label, TICK_SIZE) for _, label in y.ticks(height / 38)), default=0)
        # In steps, so that the plot does not shift with every digit while it is panned.
        left = self.rect.left() + (LINE + 4 if y.label else 4) + 8 + 16 * np.ceil(max(widest, 30) / 16)
        rect = QRectF(left, top, max(self.rect.right() - self.right_margin - left, 10), height)
        if self.spatial and "equal-aspect" in self.scene.view.overlays:
            side = min(rect.width(), height)
            rect = QRectF(rect.center().x() - side / 2, top, side, side)
        return Frame(rect, x, y)

    @cached_property
    def ticks(self) -> tuple[list[Tick], list[Tick]]:
        frame = self.frame
        across = frame.x.ticks(frame.rect.width() / 52)
        widest = max((text_width(label, TICK_SIZE) for _, label in across), default=0)
        return frame.x.ticks(frame.rect.width() / max(52, widest + 18)), frame.y.ticks(frame.rect.height() / 38)

    def grid(self) -> list[Shape]:
        left, right, bottom, top = self.frame.box
        x, y = (np.array([value for value, _ in ticks]) for ticks in self.ticks)
        lines = np.vstack([strokes(xy(x, bottom), xy(x, top)), strokes(xy(left, y), xy(right, y))])
        return [Lines(lines, self.theme.grid, 1.0, role="grid")]

    def vertical(self, x: float) -> Array:
        return xy(x, np.array([self.frame.y.low, self.frame.y.high]))

    def horizontal(self, y: float) -> Array:
        return xy(np.array([self.frame.x.low, self.frame.x.high]), y)

    def edge_marker(self, point: Array, colour: str) -> list[Shape]:
        """If `point` is outside the plot, an arrow on the edge that points to it."""
        frame = self.frame
        offset = np.array([frame.x.share(point[:1])[0], frame.y.share(point[1:])[0]]) - 0.5
        if not 0.5 < np.abs(offset).max() < np.inf:
            return []
        size = np.array([frame.rect.width(), -frame.rect.height()])
        outwards = offset / np.abs(offset).max() * size / 2
        edge, unit = np.array(frame.rect.center().toTuple()) + outwards, outwards / np.hypot(*outwards)
        tip, tail = (frame.point(*(edge - back * unit))[None] for back in (4, 26))
        dot = Marks(tail, Marker("circle", 11, colour, PAPER, 1.6), role="beyond the edge")
        return [Arrows(tail, tip, colour, 2.6, PAPER, role="beyond the edge"), dot]

    def _paint_furniture(self, painter: QPainter) -> None:
        self._paint_axes(painter)
        if self._key_below:
            self._paint_key(painter)

    def paint_still(self, painter: QPainter) -> None:
        self.paint_heading(painter, self.title, self.subtitle())
        if not self._key_below:
            self._paint_key(painter)
        paint_clipped(painter, self.still(), self.frame)

    def paint_settled(self, painter: QPainter, chunk: int) -> None:
        paint_clipped(painter, self.settled(chunk), self.frame)

    def paint_moving(self, painter: QPainter, moment: Moment) -> None:
        paint_clipped(painter, self.moving(moment), self.frame)

    def _paint_axes(self, painter: QPainter) -> None:
        frame, rect, theme, (across, up) = self.frame, self.frame.rect, self.theme, self.ticks
        painter.setPen(pen(theme.rule))
        painter.drawRect(rect)
        for value, label in across:
            x, half = frame.pixels(xy(value, frame.y.low))[0, 0], text_width(label, TICK_SIZE) / 2 + 1
            painter.setPen(pen(theme.rule))
            painter.drawLine(QLineF(x, rect.bottom(), x, rect.bottom() + 4))
            if frame.x.upright:
                painter.save()
                painter.translate(x, rect.bottom() + 6)
                painter.rotate(-90)
                write(painter, QRectF(-2 * half, -7, 2 * half, 14), label, theme.muted, UPRIGHT_SIZE, Align.AlignRight)
                painter.restore()
                continue
            place = QRectF(min(x - half, self.rect.right() - 2 * half), rect.bottom() + 4, 2 * half, LINE - 2)
            write(painter, place, label, theme.muted, TICK_SIZE, Align.AlignHCenter)
        for value, label in up:
            y = frame.pixels(xy(frame.x.low, value))[0, 1]
            painter.setPen(pen(theme.rule))
            painter.drawLine(QLineF(rect.left() - 4, y, rect.left(), y))
            place = QRectF(self.rect.left(), y - LINE / 2, rect.left() - self.rect.left() - 7, LINE)
            write(painter, place, label, theme.muted, TICK_SIZE, Align.AlignRight)
        below = QRectF(rect.left() - 14, rect.bottom() + LINE + 1, rect.width() + 28, LINE)
        write(painter, below, frame.x.label, theme.ink, 13, Align.AlignHCenter)
        painter.save()
        widest = max((text_width(label, TICK_SIZE) for _, label in up), default=0)
        painter.translate(max(self.rect.left() + 2, rect.left() - widest - LINE - 28), rect.bottom() + 14)
        painter.rotate(-90)
        write(painter, QRectF(0, 0, rect.height() + 28, LINE), frame.y.label, theme.ink, 13, Align.AlignHCenter)
        painter.restore()

    @cached_property
    def _key_entries(self) -> list[tuple[Shape, float]]:
        """Each with its width."""
        return [(shape, min(text_width(shape.role, 12), 260) + 32) for shape in self.key()]

    @cached_property
    def _key_below(self) -> bool:
        """Whether the key has lines of its own, as it does where it would not fit beside the heading."""
        heading = text_width(self.title, 15, True) + text_width(self.subtitle(), 12) + 14
        width = sum(width for _, width in self._key_entries)
        return self.keyed or (width > 0 and heading + width > self.rect.width())

    @cached_property
    def _key_lines(self) -> list[list[tuple[Shape, float]]]:
        lines: list[list[tuple[Shape, float]]] = [[]]
        for shape, width in self._key_entries:
            if lines[-1] and len(lines) < 3 and sum(w for _, w in lines[-1]) + width > self.rect.width() + 6:
                lines.append([])
            lines[-1].append((shape, width))
        return lines

    def _paint_key(self, painter: QPainter) -> None:
        """Below the heading or at its right: never over the plot."""
        frame, y = pixel_frame(self.rect), self.rect.top() + LINE / 2 + 3 + (LINE + 1 if self._key_below else 0)
        for line in self._key_lines:
            x = self.rect.right() + 6 - sum(width for _, width in line)
            x = max(min(x, self.frame.rect.left() - 4), self.rect.left()) if self._key_below else x
            for shape, width in line:
                _sample(shape, x, y).paint(painter, frame)
                write(painter, QRectF(x + 22, y - LINE / 2, width - 30, LINE), shape.role, self.theme.muted, 12)
                x += width
            y += LINE - 2


def _sample(shape: Shape, x: float, y: float) -> Shape:
    """`shape`, redrawn small at this pixel."""
    ends = np.array([[x + 1, y], [x + 17, y]])
    if isinstance(shape, Marks):
        marker = replace(shape.marker, size=min(shape.marker.size, 14 if shape.marker.symbol == "star" else 10))
        return Marks(xy(x + 11, y), marker)
    if isinstance(shape, Arrows):
        return replace(shape, starts=ends[:1], ends=ends[1:])
    if isinstance(shape, Area):
        return replace(shape, points=rectangles(xy(x + 3, y - 5), xy(x + 17, y + 5)))
    assert isinstance(shape, Lines)
    return replace(shape, points=ends, width=shape.width or 1.0)


def _sample_key(shape: Shape) -> list[Any]:
    """How a shape looks, wherever it is."""
    return [value for value in vars(shape).values() if not isinstance(value, np.ndarray)]

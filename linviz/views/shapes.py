"""The few kinds of thing that panels draw. Positions are in data units; sizes are in pixels."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPainterPath, QPen

from linviz.core.arrays import Array
from linviz.scene import Box
from linviz.views.frame import Frame
from linviz.views.geometry import clipped, pieces, strokes, thinned, xy
from linviz.views.theme import font

Symbol = Literal["circle", "triangle", "square", "diamond", "star", "cross"]
Align = Qt.AlignmentFlag
# What XML, and so SVG, cannot hold.
_UNPRINTABLE = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Shape(ABC):
    # What it stands for, such as "path". A key shows these words.
    role: str = field(default="", kw_only=True)

    @abstractmethod
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


def paint_clipped(painter: QPainter, shapes: Iterable[Shape], frame: Frame) -> None:
    painter.save()
    try:
        painter.setClipRect(frame.rect.adjusted(0.5, 0.5, -0.5, -0.5), Qt.ClipOperation.IntersectClip)
        for shape in shapes:
            shape.paint(painter, frame)
    finally:
        painter.restore()


def pen(colour: str | None, width: float = 1.0) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def hairline(painter: QPainter, up_to: float = 1.6) -> float:
    """One device pixel, which is many times faster than any other width; or a real width where that would vanish."""
    return 0 if is_raster(painter) and painter.deviceTransform().m11() < up_to else 0.7


def _guard(frame: Frame) -> QRectF:
    return frame.rect.adjusted(-20, -20, 20, 20)


@dataclass(frozen=True, eq=False)
class Lines(Shape):
    points: Array
    colour: str
    # 0 is a hairline.
    width: float = 1.5
    dashed: bool = False
    # An outline that keeps the line visible on any background.
    halo: str | None = None
    # A dense scribble needs no real width until the scale is very large.
    dense: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        self.stroke(painter, clipped(thinned(frame.pixels(self.points), 1.0), _guard(frame)))

    def stroke(self, painter: QPainter, pixels: Array) -> None:
        width, lines = self.width or hairline(painter, 3.5 if self.dense else 1.6), pieces(pixels)
        if is_raster(painter) and width and not self.dashed and (len(self.colour) == 7 or not self.width):
            # The cost of a wide line grows with the square of its self-crossings; an opaque one can be cut up unseen.
            lines = [line[at : at + 17] for line in lines for at in range(0, len(line) - 1, 16)]
        polygons = [arrayToQPolygonF(line[:, 0], line[:, 1]) for line in lines]
        main = pen(self.colour, width)
        if self.dashed:
            main.setDashPattern([4.0, 3.0] if width else [5.0, 4.0])
            main.setCapStyle(Qt.PenCapStyle.FlatCap)
        for current in [pen(self.halo, self.width + 2.2), main] if self.halo else [main]:
            painter.setPen(current)
            for polygon in polygons:
                painter.drawPolyline(polygon)


@dataclass(frozen=True, eq=False)
class Arrows(Shape):
    starts: Array
    ends: Array
    colour: str
    width: float = 2.0
    halo: str | None = None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        tails, tips = frame.pixels(self.starts), frame.pixels(self.ends)
        lengths = np.hypot(*(tips - tails).T)[:, None]
        back = (tails - tips) / lengths * np.minimum(3 + 2.6 * self.width, 0.6 * lengths)
        side = 0.45 * back[:, ::-1] * (1, -1)
        outline = np.vstack([strokes(tails, tips), strokes(tips + back + side, tips, tips + back - side)])
        Lines(outline, self.colour, self.width, halo=self.halo).stroke(painter, clipped(outline, _guard(frame)))


@dataclass(frozen=True, eq=False)
class Area(Shape):
    """Closed outlines, filled by the even-odd rule; or, with `overlapping`, each on top of the last."""

    points: Array
    fill: str
    edge: str | None = None
    overlapping: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        guard = _guard(frame)
        pixels = np.clip(frame.pixels(self.points), guard.topLeft().toTuple(), guard.bottomRight().toTuple())
        painter.setPen(pen(self.edge, hairline(painter)))
        painter.setBrush(QColor(self.fill))
        path = QPainterPath()
        for outline in pieces(pixels):
            polygon = arrayToQPolygonF(outline[:, 0], outline[:, 1])
            if self.overlapping:
                painter.drawPolygon(polygon)
            else:
                path.addPolygon(polygon)
        painter.drawPath(path)
        painter.setBrush(Qt.BrushStyle.NoBrush)


def rectangles(first: Array, opposite: Array) -> Array:
    """Outlines for `Area`, from two opposite corners of each."""
    return strokes(first, xy(first[:, 0], opposite[:, 1]), opposite, xy(opposite[:, 0], first[:, 1]))


@cache
def _symbol(symbol: Symbol, size: float) -> QPainterPath:
    path, radius = QPainterPath(), size / 2
    if symbol == "circle":
        path.addEllipse(QPointF(), radius, radius)
        return path
    corners, reach, turn = {
        "triangle": (3, (1.3,), 0.0),
        "square": (4, (1.25,), 0.5),
        "diamond": (4, (1.25,), 0.0),
        "star": (10, (1.15, 0.5), 0.0),
        "cross": (8, (0.0, 1.2), 0.0),
    }[symbol]
    angles = 2 * math.pi * (np.arange(corners) + turn) / corners
    radii = radius * np.resize(reach, corners)
    path.addPolygon(arrayToQPolygonF(radii * np.sin(angles), -radii * np.cos(angles)))
    path.closeSubpath()
    return path


@dataclass(frozen=True)
class Marker:
    symbol: Symbol
    size: float
    fill: str | None
    edge: str | None = None
    width: float = 1.2

    def draw(self, painter: QPainter, pixels: list[list[float]]) -> None:
        path = _symbol(self.symbol, self.size)
        painter.setPen(pen(self.edge, self.width))
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        for x, y in pixels:
            painter.drawPath(path.translated(x, y))
        painter.setBrush(Qt.BrushStyle.NoBrush)


@lru_cache(maxsize=128)
def _stamp(marker: Marker, scale: float) -> QImage:
    side = 2 * math.ceil((0.7 * marker.size + marker.width) * scale)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        marker.draw(painter, [[side / 2 / scale] * 2])
    return image


def paint_in_device_pixels(painter: QPainter) -> None:
    """Undo every scaling, the screen's included, so that an image is copied and not resampled."""
    painter.resetTransform()
    painter.setWorldTransform(painter.deviceTransform().inverted()[0])


@dataclass(frozen=True, eq=False)
class Marks(Shape):
    points: Array
    marker: Marker

    def paint(self, painter: QPainter, frame: Frame) -> None:
        pixels, guard = frame.pixels(self.points), _guard(frame)
        pixels = pixels[((pixels > guard.topLeft().toTuple()) & (pixels < guard.bottomRight().toTuple())).all(axis=1)]
        if len(pixels) < 40 or not is_raster(painter):
            self.marker.draw(painter, pixels.tolist())
            return
        transform = painter.deviceTransform()
        stamp = _stamp(self.marker, transform.m11())
        corners = np.rint(pixels * transform.m11() + (transform.dx(), transform.dy()) - stamp.width() / 2)
        painter.save()
        paint_in_device_pixels(painter)
        for x, y in corners.tolist():
            painter.drawImage(QPointF(x, y), stamp)
        painter.restore()


@dataclass(frozen=True, eq=False)
class Picture(Shape):
    """Shades on a grid whose outermost points lie on the box's edges. Row 0 is at the bottom."""

    shades: NDArray[np.uint8]
    colours: tuple[int, ...]
    box: Box
    smooth: bool = True

    def paint(self, painter: QPainter, frame: Frame) -> None:
        rows, columns = self.shades.shape
        data = np.ascontiguousarray(np.array(self.colours, dtype=np.uint32)[self.shades[::-1]])
        image = QImage(data.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        (left, top), (right, bottom) = frame.pixels(xy(np.array(self.box[:2]), np.array(self.box[:1:-1])))
        across, down = (right - left) / max(columns - 1, 1) / 2, (bottom - top) / max(rows - 1, 1) / 2
        target = QRectF(left - across, top - down, right - left + 2 * across, bottom - top + 2 * down)
        # A surface left over from before a deep zoom would be stretched past what the painter can address.
        if target.width() + target.height() < 30_000 and target.intersects(frame.rect):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
            painter.drawImage(target, image if is_raster(painter) else image.copy())


@dataclass(frozen=True, eq=False)
class Label(Shape):
    point: Array
    text: str
    colour: str
    # Which point of the text lies at `point`: (0, 0) is its top left, (1, 1) its bottom right.
    anchor: tuple[float, float] = (0.5, 0.5)
    ground: str | None = None
    size: int = 12

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (x, y), rect = frame.pixels(self.point[None])[0], frame.rect
        if not _guard(frame).contains(x, y):
            return
        width = min(QFontMetricsF(font(self.size)).horizontalAdvance(self.text) + 10, rect.width() - 4)
        height = self.size + 7
        left = min(max(x - self.anchor[0] * width, rect.left() + 2), rect.right() - width - 2)
        top = min(max(y - self.anchor[1] * height, rect.top() + 2), rect.bottom() - height - 2)
        place = QRectF(left, top, width, height)
        if self.ground:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.ground))
            painter.drawRoundedRect(place, 4, 4)
            painter.setBrush(Qt.BrushStyle.NoBrush)
        write(painter, place, self.text, self.colour, self.size, Align.AlignHCenter)


def write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: str,
    size: int,
    align: Align = Align.AlignLeft,
    bold: bool = False,
) -> None:
    """One line of plain text, cut short if it does not fit."""
    painter.setFont(font(size, bold))
    painter.setPen(QColor(colour))
    text = text if text.isprintable() else _UNPRINTABLE.sub(" ", text)
    fitted = elided(text, rect.width() + 1, size, bold)
    # Or a line that starts with a right-to-left name would be laid out from the right.
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    painter.drawText(rect, align | Align.AlignVCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, fitted)


def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def wrapped(text: str, width: float, size: int) -> list[str]:
    """`text` in lines that fit."""
    metrics, lines = QFontMetricsF(font(size)), [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and metrics.horizontalAdvance(longer) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines

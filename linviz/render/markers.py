"""Painting markers: as outlines where they are few, and as copies of one small image where they are many."""

import math
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from linviz.core.base.arrays import Array
from linviz.panels.drawing.placing import symbol_outline
from linviz.panels.drawing.shapes import Marker, Symbol
from linviz.render.pens import is_raster, paint_in_device_pixels, pen
from linviz.render.polygons import polygon

STAMPED_FROM = 4
# A marker has an image for each of so many places within a pixel, across and down.
PHASES = 3


def paint_markers(painter: QPainter, marker: Marker, pixels: Array) -> None:
    if len(pixels) < STAMPED_FROM or not is_raster(painter):
        _draw(painter, marker, pixels.tolist())
        return
    transform = painter.deviceTransform()
    stamps = _stamps(marker, transform.m11())
    corners = pixels * transform.m11() + (transform.dx(), transform.dy()) - stamps[0].width() / 2
    corners, phases = np.divmod(np.rint(PHASES * corners).astype(int), PHASES)
    painter.save()
    paint_in_device_pixels(painter)
    # With plain whole numbers the binding takes a third of the time that it does with a point.
    for x, y, phase in zip(*corners.T.tolist(), (phases @ (1, PHASES)).tolist(), strict=True):
        painter.drawImage(x, y, stamps[phase])
    painter.restore()


def _draw(painter: QPainter, marker: Marker, pixels: list[list[float]]) -> None:
    path = _path(marker.symbol, marker.size)
    painter.setPen(pen(marker.edge, marker.width))
    painter.setBrush(QColor(marker.fill) if marker.fill else Qt.BrushStyle.NoBrush)
    for x, y in pixels:
        painter.drawPath(path.translated(x, y))
    painter.setBrush(Qt.BrushStyle.NoBrush)


@cache
def _path(symbol: Symbol, size: float) -> QPainterPath:
    path = QPainterPath()
    if symbol == "circle":
        path.addEllipse(QPointF(), size / 2, size / 2)
    else:
        path.addPolygon(polygon(symbol_outline(symbol, size)))
        path.closeSubpath()
    return path


@lru_cache(maxsize=128)
def _stamps(marker: Marker, scale: float) -> list[QImage]:
    shifts = [phase / PHASES for phase in range(PHASES)]
    return [_stamp(marker, scale, across, down) for down in shifts for across in shifts]


def _stamp(marker: Marker, scale: float, across: float, down: float) -> QImage:
    side = 2 * math.ceil((0.7 * marker.size + marker.width) * scale)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        _draw(painter, marker, [[(side / 2 + across) / scale, (side / 2 + down) / scale]])
    return image

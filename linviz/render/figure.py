"""Painting figures, one after another, without painting again what has not changed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion, QTransform

from linviz.panels.base.panel import Moment, Panel, same_inputs
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing
from linviz.panels.drawing.theme import Theme
from linviz.panels.figure import Figure
from linviz.render.mesh import Renderer
from linviz.render.pens import colour, is_raster, paint_in_device_pixels
from linviz.render.shapes import ShapePainter


@dataclass
class _Kept:
    """A layer with all below it, in device pixels, and with so many chunks of history painted on."""

    depends_on: tuple[Any, ...]
    image: QImage
    chunks: int = 0


class FigurePainter:
    """For any one thread."""

    def __init__(self, renderer: Renderer | None = None) -> None:
        """Figures with three-dimensional panels need a `renderer`."""
        self._renderer = renderer
        self._kept: dict[tuple[str, str], list[_Kept]] = {}

    def paint(self, painter: QPainter, figure: Figure, moment: Moment, patience: float = math.inf) -> bool:
        """Whether it is complete. After `patience` seconds, the rest of a long history is left for the next call."""
        deadline = perf_counter() + patience
        raster = is_raster(painter)
        self._kept = {panel.place_key: self._kept.get(panel.place_key, []) for panel in figure.panels}
        shapes = ShapePainter(painter, self._renderer)
        with np.errstate(all="ignore"):
            if raster:
                complete = self._paint_kept(painter, figure, moment.step, deadline)
            else:
                complete = True
                paint_paper(painter, figure.rect, figure.theme)
            shapes.paint([figure.caption])
            for panel in figure.panels:
                shapes.paint((panel.draw_moving if raster else panel.draw)(panel.seen_from(moment)))
        return complete

    def _paint_kept(self, painter: QPainter, figure: Figure, step: int, deadline: float) -> bool:
        """Each panel's layers and history as one image, and the paper between those."""
        device = painter.deviceTransform()
        bare = QRegion(device.mapRect(QRectF(*figure.rect.grown(1))).toAlignedRect())
        complete = True
        painter.save()
        paint_in_device_pixels(painter)
        for panel in figure.panels:
            place = device.mapRect(QRectF(*panel.rect.grown(2))).toAlignedRect()
            transform = device * QTransform.fromTranslate(-place.x(), -place.y())
            chunks = panel.chunks(step)
            if (top := self._top_layer(panel, place.size(), transform, chunks)) is None:
                continue
            while top.chunks < chunks:
                self._paint_onto(top.image, transform, panel.draw_settled(top.chunks))
                top.chunks += 1
                if perf_counter() > deadline:
                    break
            complete &= top.chunks == chunks
            painter.drawImage(place.topLeft(), top.image)
            bare = bare.subtracted(QRegion(place))
        painter.setClipRegion(bare, Qt.ClipOperation.IntersectClip)
        painter.fillRect(bare.boundingRect(), colour(figure.theme.paper))
        painter.restore()
        return complete

    def _top_layer(self, panel: Panel, size: QSize, transform: QTransform, chunks: int) -> _Kept | None:
        """Painted anew from the lowest layer that has changed, or that holds more history than `chunks`."""
        kept = self._kept[panel.place_key]
        top = None
        for index, layer in enumerate(panel.layers()):
            depends_on = (type(panel), panel.theme, panel.rect, transform, size, *layer.depends_on)
            if index >= len(kept) or kept[index].chunks > chunks or not same_inputs(kept[index].depends_on, depends_on):
                del kept[index:]
                image = _blank_image(size, panel.theme) if top is None else QImage(top.image)
                self._paint_onto(image, transform, layer.draw())
                kept.append(_Kept(depends_on, image))
            top = kept[index]
        return top

    def _paint_onto(self, image: QImage, transform: QTransform, drawings: Iterable[Drawing]) -> None:
        # An image shares its pixels with the one below until a painter is opened on it.
        if drawings := list(drawings):
            with QPainter(image) as painter:
                painter.setTransform(transform)
                ShapePainter(painter, self._renderer).paint(drawings)


def paint_paper(painter: QPainter, rect: Rect, theme: Theme) -> None:
    painter.fillRect(QRectF(rect.left, rect.top, rect.width + 1, rect.height + 1), QColor(theme.paper))


def _blank_image(size: QSize, theme: Theme) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.paper))
    return image

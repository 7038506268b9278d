"""Painting figures, one after another, without painting again what has not changed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from linviz.panels.base.panel import Moment, Panel, same_inputs
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing
from linviz.panels.drawing.theme import Theme
from linviz.panels.figure import Figure
from linviz.render.mesh import Renderer
from linviz.render.pens import is_raster, paint_in_device_pixels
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
        complete = True
        self._kept = {panel.place_key: self._kept.get(panel.place_key, []) for panel in figure.panels}
        paint_paper(painter, figure.rect, figure.theme)
        shapes = ShapePainter(painter, self._renderer)
        shapes.paint([figure.caption])
        with np.errstate(all="ignore"):
            for panel in figure.panels:
                if is_raster(painter):
                    complete &= self._paint_kept(painter, panel, moment.step, deadline)
                    shapes.paint(panel.draw_moving(panel.seen_from(moment)))
                else:
                    shapes.paint(panel.draw(panel.seen_from(moment)))
        return complete

    def _paint_kept(self, painter: QPainter, panel: Panel, step: int, deadline: float) -> bool:
        place = painter.deviceTransform().mapRect(QRectF(*panel.rect.grown(2))).toAlignedRect()
        transform = painter.deviceTransform() * QTransform.fromTranslate(-place.x(), -place.y())
        chunks = panel.chunks(step)
        top = self._top_layer(panel, place.size(), transform, chunks)
        if top is None:
            return True
        while top.chunks < chunks:
            self._paint_onto(top.image, transform, panel.draw_settled(top.chunks))
            top.chunks += 1
            if perf_counter() > deadline:
                break
        painter.save()
        paint_in_device_pixels(painter)
        painter.drawImage(place.topLeft(), top.image)
        painter.restore()
        return top.chunks == chunks

    def _top_layer(self, panel: Panel, size: QSize, transform: QTransform, chunks: int) -> _Kept | None:
        """Painted anew from the lowest layer that has changed, or that holds more history than `chunks`."""
        kept = self._kept[panel.place_key]
        top = None
        for index, layer in enumerate(panel.layers()):
            depends_on = (type(panel), panel.theme, panel.rect, transform, *layer.depends_on)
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

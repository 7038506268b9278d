"""All panels together, painted onto a window, an image or a vector page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from linviz.engine import Results
from linviz.scene.overlays import solid_spaces
from linviz.views.arrangement import arrange, panel_kinds, usual_kinds
from linviz.views.mesh import Renderer
from linviz.views.panel import Moment, Panel
from linviz.views.shapes import is_raster, paint_in_device_pixels, wrapped, write
from linviz.views.solid_spaces import Landscape, Sheet
from linviz.views.theme import Theme

MARGIN = 10
CAPTION_SIZE, CAPTION_LINE, CAPTION_LINES = 15, 21, 4


@dataclass
class _Kept:
    """A layer with all below it, in device pixels, and with so many chunks of history painted on."""

    key: tuple[Any, ...]
    image: QImage
    chunks: int = 0


class Figure:
    """Its units are pixels at a zoom of 1. It may be painted from any one thread."""

    def __init__(self, renderer: Renderer | None = None) -> None:
        """Without a renderer, spaces that are meant to be three-dimensional are drawn flat."""
        self._renderer = renderer
        self.panels: list[Panel] = []
        self._layers: dict[str, list[_Kept]] = {}
        self._caption: list[str] = []

    def lay_out(
        self, results: Results, theme: Theme, size: QSizeF, names: Sequence[str] = (), captioned: bool = True
    ) -> None:
        """With `names`, only those panels."""
        self._theme, self._size = theme, size
        rect = QRectF(MARGIN, MARGIN - 2, size.width() - 2 * MARGIN, size.height() - 2 * MARGIN + 4)
        caption = results.scene.caption.strip()
        self._caption = wrapped(caption, rect.width() - 12, CAPTION_SIZE) if caption and captioned else []
        if self._caption:
            self._caption[CAPTION_LINES - 1 :] = filter(None, [" ".join(self._caption[CAPTION_LINES - 1 :])])
            rect.setTop(rect.top() + CAPTION_LINE * len(self._caption) + 10)
        kinds = [kind for kind in panel_kinds(results.scene) if kind.name in names] or usual_kinds(results.scene)
        places = arrange(kinds, rect, len(results.shown))
        self.panels = [self._make(kind, results, place) for kind, place in places.items()]
        self._layers = {name: layer for name, layer in self._layers.items() if name in {k.name for k in kinds}}

    def _make(self, kind: type[Panel], results: Results, place: QRectF) -> Panel:
        if self._renderer is not None and kind.name in solid_spaces(results.scene) and self._renderer.ready():
            return (Landscape if kind.name == Landscape.name else Sheet)(results, self._theme, place, self._renderer)
        return kind(results, self._theme, place)

    def panel(self, name: str) -> Panel | None:
        return next((panel for panel in self.panels if panel.name == name), None)

    def paint(self, painter: QPainter, moment: Moment, patience: float = math.inf) -> bool:
        """Whether it is complete. After `patience` seconds, the rest of a long history is left for the next call."""
        self._deadline, complete = perf_counter() + patience, True
        painter.fillRect(QRectF(0, 0, self._size.width() + 1, self._size.height() + 1), QColor(self._theme.paper))
        _smooth(painter)
        for index, line in enumerate(self._caption):
            place = QRectF(MARGIN + 4, MARGIN + index * CAPTION_LINE, self._size.width() - 2 * MARGIN - 8, CAPTION_LINE)
            write(painter, place, line, self._theme.ink, CAPTION_SIZE)
        # A diverging model overflows on its way to the screen; what is not finite is not drawn.
        with np.errstate(all="ignore"):
            for panel in self.panels:
                if is_raster(painter):
                    complete &= self._paint_kept(painter, panel, moment.step)
                else:
                    for layer in panel.layers():
                        layer.paint(painter)
                    for chunk in range(panel.chunks(moment.step)):
                        panel.paint_settled(painter, chunk)
                panel.paint_moving(painter, moment)
        return complete

    def _paint_kept(self, painter: QPainter, panel: Panel, step: int) -> bool:
        transform, layers, chunks = painter.deviceTransform(), panel.layers(), panel.chunks(step)
        if not layers:
            return True
        place: QRect = transform.mapRect(panel.rect.adjusted(-2, -2, 2, 2)).toAlignedRect()
        transform *= QTransform.fromTranslate(-place.x(), -place.y())
        kept = self._layers.setdefault(panel.name, [])
        for index, layer in enumerate(layers):
            key = (type(panel), self._theme, panel.rect, transform, *layer.key)
            if index >= len(kept) or kept[index].chunks > chunks or not _same(kept[index].key, key):
                image = QImage(kept[index - 1].image) if index else QImage(place.size(), QImage.Format.Format_RGB32)
                if not index:
                    image.fill(QColor(self._theme.paper))
                del kept[index:]
                with _painting(image, transform) as onto:
                    layer.paint(onto)
                kept.append(_Kept(key, image))
        top = kept[len(layers) - 1]
        while top.chunks < chunks:
            with _painting(top.image, transform) as onto:
                panel.paint_settled(onto, top.chunks)
            top.chunks += 1
            if perf_counter() > self._deadline:
                break
        painter.save()
        paint_in_device_pixels(painter)
        painter.drawImage(place.topLeft(), top.image)
        painter.restore()
        return top.chunks == chunks


def _painting(image: QImage, transform: QTransform) -> QPainter:
    painter = QPainter(image)
    _smooth(painter)
    painter.setTransform(transform)
    return painter


def _same(first: Any, second: Any) -> bool:
    """Equality of keys, in which an array equals only itself."""
    if isinstance(first, tuple | list) and isinstance(second, tuple | list):
        return len(first) == len(second) and all(map(_same, first, second))
    return first is second or (
        not isinstance(first, np.ndarray) and not isinstance(second, np.ndarray) and first == second
    )


def _smooth(painter: QPainter) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)

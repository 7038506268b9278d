"""Draws a scene at any step and size, away from any window."""

from dataclasses import replace

from PySide6.QtCore import QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QTransform

from linviz.core.errors import InputError
from linviz.core.wording import listing
from linviz.core.work import Subwork, quietly
from linviz.engine import Engine, Results
from linviz.scene import Scene
from linviz.views.arrangement import panel_kinds
from linviz.views.export.settings import Export
from linviz.views.figure import Figure
from linviz.views.mesh import Renderer
from linviz.views.panel import Moment, Plot
from linviz.views.theme import THEMES


class Camera:
    results: Results

    def __init__(self, scene: Scene, settings: Export, engine: Engine, renderer: Renderer | None) -> None:
        names = [kind.name for kind in panel_kinds(scene)]
        if unknown := [name for name in settings.panels if name not in names]:
            raise InputError(f"This scene has no panel “{unknown[0]}”. Choose from: {listing(names)}.")
        self._scene, self._settings, self._engine, self._figure = scene, settings, engine, Figure(renderer)
        self._theme = replace(THEMES[settings.theme], colour_map=settings.colour_map)
        self._focused: int | None = None
        # The layout is that of a small screen, enlarged: text and lines keep their share of the picture.
        width, height = settings.size
        least = {1: (620, 460), 2: (860, 420)}.get(len(settings.panels), (1000, 660))
        self._zoom = min(width / least[0], height / least[1])

    def focus(self, step: int) -> Subwork[None]:
        """Compute whatever a picture of `step` needs."""
        if self._focused is not None and (step == self._focused or not self.results.follows_step):
            return
        self.results, self._focused = (yield from quietly(self._engine.results(self._scene, step))), step
        size = QSizeF(*self._settings.size) / self._zoom
        self._figure.lay_out(
            self.results, self._theme, size, self._settings.panels, captioned=not self._settings.panels
        )

    def paint(self, device: QPaintDevice, step: int, scale: float = 1.0) -> None:
        with QPainter(device) as painter:
            painter.scale(scale * self._zoom, scale * self._zoom)
            self._figure.paint(painter, Moment(step))

    def thumbnail(self, step: int, size: QSize) -> QImage:
        """The plots alone, side by side, without axes or text."""
        whole, thumbnail = self.image(step), QImage(size, QImage.Format.Format_RGB32)
        thumbnail.fill(QColor(self._theme.paper))
        plots = [panel.frame.rect for panel in self._figure.panels if isinstance(panel, Plot)]
        cell = QSize(size.width() // len(plots), size.height())
        with QPainter(thumbnail) as painter:
            for index, rect in enumerate(plots):
                part = whole.copy(QTransform.fromScale(self._zoom, self._zoom).mapRect(rect).toAlignedRect())
                painter.drawImage(
                    index * cell.width(), 0, part.scaled(cell, mode=Qt.TransformationMode.SmoothTransformation)
                )
        return thumbnail

    def image(self, step: int, scale: float = 1.0) -> QImage:
        width, height = self._settings.size
        image = QImage(round(scale * width), round(scale * height), QImage.Format.Format_RGB32)
        self.paint(image, step, scale)
        return image

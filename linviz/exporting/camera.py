"""Draws a scene at any step and size, away from any window."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QTransform

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Subwork, quietly
from linviz.core.base.text import listing
from linviz.engine import Engine, Results
from linviz.exporting.settings import Export
from linviz.panels.arrangement import needs_surface, panel_kinds, shown_slots, wants_solids, with_panels_brought
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.theme import THEMES
from linviz.panels.figure import Figure
from linviz.render.figure import FigurePainter
from linviz.render.fonts import MEASURE
from linviz.render.mesh import Renderer
from linviz.scene import Scene


class Camera:
    results: Results
    _figure: Figure

    def __init__(self, scene: Scene, settings: Export, engine: Engine, renderer: Renderer | None) -> None:
        scene = with_panels_brought(scene, settings.panels)
        names = [kind.slot for kind in panel_kinds(scene)]
        if unknown := [name for name in settings.panels if name not in names]:
            raise InputError(f"This scene has no panel “{unknown[0]}”. Choose from: {listing(names)}.")
        self._scene = scene
        self._settings = settings
        self._engine = engine
        self._solids = renderer is not None and wants_solids(scene) and renderer.ready()
        self._painter = FigurePainter(renderer)
        self._theme = replace(THEMES[settings.theme], colour_map=settings.colour_map)
        self._focused: int | None = None
        # The layout is that of a small screen, enlarged: text and lines keep their share of the picture.
        width, height = settings.size
        least = {1: (620, 460), 2: (860, 420)}.get(len(settings.panels), (1000, 660))
        if scene.vary is not None:
            least = (max(1000, 300 * (1 + len(scene.vary.others))), 520 if len(settings.panels) == 1 else 660)
        elif not settings.panels and len(shown_slots(scene)) == 1:
            least = (780, 500)
        self._zoom = min(width / least[0], height / least[1])

    def focus(self, step: int) -> Subwork[None]:
        """Compute whatever a picture of `step` needs."""
        if self._focused is not None and (step == self._focused or not self.results.follows_step):
            return
        only = self._settings.panels
        surface = needs_surface(self._scene, only)
        self.results = yield from quietly(self._engine.results(self._scene, step, surface=surface))
        self._focused = step
        width, height = self._settings.size
        size = width / self._zoom, height / self._zoom
        self._figure = Figure(self.results, self._theme, size, MEASURE, only, captioned=not only, solids=self._solids)

    def focus_on_still(self) -> Subwork[int]:
        """Compute what a single picture of the scene needs, and give its step."""
        yield from self.focus(0)
        step = self._settings.still_step(self.results.last_step, self._scene)
        yield from self.focus(step)
        return step

    def paint(self, device: QPaintDevice, step: int, scale: float = 1.0) -> None:
        with QPainter(device) as painter:
            self.paint_with(painter, step, scale)

    def paint_with(self, painter: QPainter, step: int, scale: float = 1.0) -> None:
        painter.save()
        painter.scale(scale * self._zoom, scale * self._zoom)
        self._painter.paint(painter, self._figure, Moment(step))
        painter.restore()

    def thumbnail(self, step: int, size: QSize) -> QImage:
        """The plots alone, side by side, without axes or text."""
        whole = self.image(step)
        thumbnail = QImage(size, QImage.Format.Format_RGB32)
        thumbnail.fill(QColor(self._theme.paper))
        plots = [
            QRectF(*axes.rect) for panel in self._figure.panels if panel.large and (axes := panel.touchable) is not None
        ][:3]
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

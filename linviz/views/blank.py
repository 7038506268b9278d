"""What is shown while a scene has no results: its points so far, if they can be drawn, and the reason."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from linviz.core.wording import number
from linviz.scene import Scene
from linviz.scene.points import class_value
from linviz.views.feature_space import point_marker
from linviz.views.frame import Axis, Frame
from linviz.views.geometry import xy
from linviz.views.shapes import Align, Marks, pen, wrapped, write
from linviz.views.theme import Theme


@dataclass(frozen=True)
class Blank:
    scene: Scene
    reason: str
    theme: Theme
    rect: QRectF

    @property
    def frame(self) -> Frame | None:
        """Where points can be drawn: the place that feature space will take."""
        box, rect = self.scene.view.feature_box, self.rect
        if box is None or not 1 <= len(self.scene.features) <= 2:
            return None
        place = QRectF(0.52 * rect.width() + 66, 56, 0.48 * rect.width() - 90, 0.7 * rect.height() - 106)
        return Frame(place, Axis(box.left, box.right), Axis(box.bottom, box.top))

    def paint(self, painter: QPainter) -> None:
        frame, theme, scene = self.frame, self.theme, self.scene
        painter.fillRect(self.rect.adjusted(0, 0, 1, 1), QColor(theme.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width, middle = self.rect.width() * (0.5 if frame else 1), self.rect.height() * (0.35 if frame else 0.45)
        for index, line in enumerate(wrapped(self.reason, width - 100, 16)):
            write(painter, QRectF(0, middle + 24 * index, width, 24), line, theme.muted, 16, Align.AlignHCenter)
        if frame is None:
            return
        painter.setPen(pen(theme.rule))
        painter.drawRect(frame.rect)
        rect = frame.rect
        for value, align in ((frame.x.low, Align.AlignLeft), (frame.x.high, Align.AlignRight)):
            write(
                painter, QRectF(rect.left(), rect.bottom(), rect.width(), 22), number(value, 3), theme.muted, 12, align
            )
        for value, top in ((frame.y.low, rect.bottom() - 18), (frame.y.high, rect.top())):
            write(painter, QRectF(rect.left() - 66, top, 60, 18), number(value, 3), theme.muted, 12, Align.AlignRight)
        x, y, *_, target = (scene.table[name].values[:3000] for name in (*scene.features, scene.target, scene.target))
        if not scene.classifies:
            Marks(xy(x, y), point_marker(theme, len(x))).paint(painter, frame)
            return
        positive = target == class_value(scene, True)
        points = xy(x, y if len(scene.features) == 2 else np.asarray(positive, dtype=float))
        for label in (0, 1):
            Marks(points[positive == label], point_marker(theme, len(x), label)).paint(painter, frame)

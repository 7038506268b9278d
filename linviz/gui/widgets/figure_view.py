"""The widget that paints the stage and passes the mouse on to it."""

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from linviz.core.base.jobs import right_of_way
from linviz.gui.faults import guarded
from linviz.panels.base.handles import Cursor
from linviz.render.figure import FigurePainter, paint_paper
from linviz.render.mesh import Renderer
from linviz.render.shapes import ShapePainter
from linviz.session.stage import Position, Stage

# Seconds that one frame may spend on long paths.
PATIENCE = 0.02
# Qt counts a wheel's turning in eighths of a degree, and a notch is 15 degrees.
_PER_NOTCH = 120
_CURSORS: dict[Cursor, Qt.CursorShape] = {
    "arrow": Qt.CursorShape.ArrowCursor,
    "cross": Qt.CursorShape.CrossCursor,
    "open hand": Qt.CursorShape.OpenHandCursor,
    "closed hand": Qt.CursorShape.ClosedHandCursor,
    "finger": Qt.CursorShape.PointingHandCursor,
    "move": Qt.CursorShape.SizeAllCursor,
    "forbidden": Qt.CursorShape.ForbiddenCursor,
}


@guarded
class FigureView(QWidget):
    def __init__(self, stage: Stage, renderer: Renderer) -> None:
        super().__init__(accessibleName="Figure", focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(480, 320)
        self._stage = stage
        self._figures = FigurePainter(renderer)
        self._menu = QMenu(self)
        stage.changed.connect(self.update)
        stage.cursor_changed.connect(lambda cursor: self.setCursor(_CURSORS[cursor]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._stage.resize(self.width(), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        stage = self._stage
        with right_of_way, QPainter(self) as painter:
            painter.scale(stage.zoom, stage.zoom)
            if stage.figure is None:
                paint_paper(painter, stage.blank.rect, stage.theme)
                ShapePainter(painter).paint(stage.blank.draw())
            elif not self._figures.paint(painter, stage.figure, stage.moment, PATIENCE):
                QTimer.singleShot(0, self, self.update)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._stage.press(_position(event.position()), _shifted(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._stage.move(_position(event.position()), _shifted(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._stage.release()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._stage.double_click(_position(event.position()), _shifted(event))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if entries := self._stage.menu_at(_position(QPointF(event.pos()))):
            self._menu.clear()
            for text, command in entries.items():
                self._menu.addAction(text.replace("&", "&&"), command)
            self._menu.popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._stage.scroll(_position(event.position()), event.angleDelta().y() / _PER_NOTCH)

    def leaveEvent(self, event: QEvent) -> None:
        self._stage.leave()


def _position(point: QPointF) -> Position:
    return point.x(), point.y()


def _shifted(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

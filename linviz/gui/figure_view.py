"""The widget that shows the figure and turns the mouse into gestures."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from linviz.core.arrays import Array
from linviz.core.wording import number, symbols
from linviz.core.work import at_once, right_of_way
from linviz.engine import Results
from linviz.gui.faults import guarded
from linviz.gui.feature_gestures import drawing_handle, feature_handle
from linviz.gui.gestures import Handle, Tool, curve_handle, lambda_handle, model_handle, set_box, turn, turning_handle
from linviz.gui.session import Session
from linviz.scene import Box, Scene
from linviz.views.arrangement import panel_kinds
from linviz.views.blank import Blank
from linviz.views.feature_space import FeatureSpace
from linviz.views.figure import Figure
from linviz.views.frame import Frame
from linviz.views.learning_curve import LearningCurve
from linviz.views.model_space import ModelSpace
from linviz.views.panel import Moment, Panel, Plot, Pointer
from linviz.views.side_plots import AgainstLambda
from linviz.views.solid import Solid
from linviz.views.theme import LIGHT, Theme

# Pixels that the pointer may slip during a click, and seconds of rest that end a scroll gesture.
SLIP, SCROLL_REST = 4, 0.6
# Seconds that one frame may spend on long paths.
PATIENCE = 0.02


@guarded
class FigureView(QWidget):
    hinted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Figure", focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(480, 320)
        self._session, self._figure, self._laid_out = session, Figure(session.renderer), False
        self.theme, self.presenting, self.pointer = LIGHT, False, Pointer()
        self.tool: Tool = "move"
        # The one panel that is shown enlarged.
        self.alone: str | None = None
        self._grabbed: tuple[Handle, Frame, QPointF] | None = None
        self._dragging, self._scrolled_at, self._scroll = False, 0.0, object()
        self._menu = QMenu(self)
        session.results_changed.connect(self._receive)
        session.playback.changed.connect(self.update)
        session.edited.connect(self._let_go)
        session.opened.connect(self._start_over)

    def set_look(self, theme: Theme, presenting: bool) -> None:
        self.theme, self.presenting = replace(theme, weight=1.25 if presenting else 1.0), presenting
        self.lay_out_again()

    def enlarge(self, name: str | None) -> None:
        self.alone = name
        self.lay_out_again()

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        hints = {"draw": "Click or drag in feature space to add points", "erase": "Drag over points to erase them"}
        self.hinted.emit(f"{hints[tool]} · Esc to stop" if tool in hints else "")
        self.update()

    def steer(self, factor: float, move: tuple[int, int] = (0, 0)) -> None:
        """Zoom or pan from the keyboard: model space, or feature space while that is alone. In 3D, turn."""
        panel = self.figure.panel(self.alone or "model") if self.figure else None
        solid = self.figure is not None and any(isinstance(each, Solid) for each in self.figure.panels)
        if solid and any(move):
            turn(self._session, self._session.scene.view.eye, -10.0 * move[0], 10.0 * move[1])
        elif isinstance(panel, ModelSpace | FeatureSpace):
            self._reframe(panel, [(0.5 + by / 8 - factor / 2, 0.5 + by / 8 + factor / 2) for by in move])

    def lay_out_again(self) -> None:
        self._laid_out = False
        self.update()

    @property
    def enlarged(self) -> list[str]:
        """The panel that is alone, if this scene has it."""
        results = self._session.results
        return [kind.name for kind in panel_kinds(results.scene) if kind.name == self.alone] if results else []

    @property
    def zoom(self) -> float:
        """A large window shows the same figure larger; a small one never cuts it."""
        width, height = self.width(), self.height()
        if self.enlarged:
            return min(width / 780, height / 500)
        if self.presenting:
            return min(width / 960, height / 600)
        return min(width / 860, height / 540, max(1.0, min(width / 1200, height / 720)))

    @property
    def figure(self) -> Figure | None:
        if (results := self._session.results) is None:
            return None
        if not self._laid_out:
            self._figure.lay_out(results, self.theme, QSizeF(self.size()) / self.zoom, self.enlarged)
            self._laid_out = True
        return self._figure

    def blank(self) -> Blank:
        rect = QRectF(QPointF(), QSizeF(self.size()) / self.zoom)
        reason = self._session.obstacle or ""
        scene = self._session.scene
        if self.tool == "draw" and reason:
            reason = "Click or drag on the right to add points, or press Ctrl+T to type them."
            if scene.classifies and scene.table.rows:
                reason = "Now the other class: " + (
                    "hold Shift and click." if len(scene.features) == 2 else "click on its side."
                )
        return Blank(scene, reason, self.theme, rect)

    def _let_go(self) -> None:
        """What was taken hold of may be gone after an undo or a key's edit."""
        if self._session.gesture is None:
            self._grabbed = None

    def _start_over(self) -> None:
        self.alone = None
        self.set_tool("move")

    def _receive(self) -> None:
        self.pointer = Pointer()
        self.lay_out_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out_again()

    def paintEvent(self, event: QPaintEvent) -> None:
        with right_of_way, QPainter(self) as painter:
            painter.scale(self.zoom, self.zoom)
            if (figure := self.figure) is None:
                self.blank().paint(painter)
            elif not figure.paint(painter, Moment(self._session.playback.step, self.pointer), PATIENCE):
                QTimer.singleShot(0, self, self.update)

    def panel_at(self, position: QPointF) -> Panel | None:
        panels = self.figure.panels if self.figure else []
        return next((panel for panel in panels if panel.rect.contains(position / self.zoom)), None)

    def _point(self, frame: Frame, position: QPointF) -> Array:
        return frame.point(position.x() / self.zoom, position.y() / self.zoom)

    def _handle(self, position: QPointF, shift: bool = False) -> tuple[Handle, Frame] | None:
        panel, session = self.panel_at(position), self._session
        if panel is not None and not _alike(panel.scene, session.scene):
            return None
        frame = panel.frame if isinstance(panel, Plot | Solid) else self.blank().frame if session.obstacle else None
        if frame is None or not frame.rect.contains(position / self.zoom):
            return None
        point = self._point(frame, position)
        with np.errstate(all="ignore"):
            if panel is None:
                return drawing_handle(session, frame, shift, None), frame
            if isinstance(panel, ModelSpace):
                return model_handle(session, panel, point), frame
            if isinstance(panel, FeatureSpace):
                return feature_handle(session, panel, point, self.tool, shift), frame
        if isinstance(panel, Solid):
            return turning_handle(session, point), frame
        if isinstance(panel, LearningCurve):
            return curve_handle(session, panel, point), frame
        return (lambda_handle(session), frame) if isinstance(panel, AgainstLambda) else None

    def _hover(self, handle: Handle) -> None:
        self.setCursor(handle.cursor)
        self.hinted.emit(handle.hint)
        results, ghost = self._session.results, handle.pointer.ghost
        if ghost is None or results is None:
            self._session.worker.cancel("hover")
            self._point_at(handle.pointer)
            return
        # The exact loss reads every row, so the ghost is drawn when the worker has it.
        self._session.worker.submit(
            "hover",
            at_once(lambda: Pointer(ghost, text=_reading(results, ghost))),
            lambda pointer: self._point_at(pointer) if results is self._session.results else None,
            self._session.complain,
        )

    def _point_at(self, pointer: Pointer) -> None:
        before, self.pointer = self.pointer, pointer
        if pointer.ghost is not before.ghost or (pointer.row, pointer.step) != (before.row, before.step):
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._handle(event.position(), _shifted(event))
        if found is not None and event.button() == Qt.MouseButton.LeftButton:
            self._grabbed, self._dragging = (*found, event.position()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is None:
            found = self._handle(event.position(), _shifted(event))
            self._hover(found[0] if found else Handle())
            return
        handle, frame, pressed = self._grabbed
        if not self._dragging and (event.position() - pressed).manhattanLength() > SLIP:
            self._dragging = True
            self._session.hold_plane()
            self._hover(Handle(handle.hint, Qt.CursorShape.ClosedHandCursor if self.tool == "move" else handle.cursor))
        if self._dragging and handle.drag is not None:
            with np.errstate(all="ignore"):
                handle.drag(self._point(frame, event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None and event.button() == Qt.MouseButton.LeftButton:
            (handle, frame, pressed), self._grabbed = self._grabbed, None
            self.setCursor(handle.cursor)
            self._session.release_plane()
            if not self._dragging and handle.click is not None:
                handle.click(self._point(frame, pressed))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        found, panel = self._handle(event.position(), _shifted(event)), self.panel_at(event.position())
        if found is None and panel is not None:
            self.enlarge(None if self.alone else panel.name)
        elif found is not None and found[0].double_click is not None and event.button() == Qt.MouseButton.LeftButton:
            found[0].double_click(self._point(found[1], event.position()))
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (found := self._handle(QPointF(event.pos()))) is not None and found[0].menu:
            self._menu.clear()
            for text, command in found[0].menu.items():
                self._menu.addAction(text, command)
            self._menu.popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        panel = self.panel_at(event.position())
        if isinstance(panel, ModelSpace) or (isinstance(panel, FeatureSpace) and len(panel.scene.features) <= 2):
            if perf_counter() > self._scrolled_at + SCROLL_REST:
                self._scroll = object()
            self._scrolled_at = perf_counter()
            rect, at = panel.frame.rect, event.position() / self.zoom
            shares = (at.x() - rect.left()) / rect.width(), (rect.bottom() - at.y()) / rect.height()
            # Over an axis, only that axis.
            factors = [0.85 ** (event.angleDelta().y() / 120 * (other >= 0)) for other in shares[::-1]]
            self._reframe(
                panel, [(s - f * s, s + f * (1 - s)) for s, f in zip(shares, factors, strict=True)], self._scroll
            )

    def _reframe(self, panel: Plot, shares: Sequence[tuple[float, float]], gesture: object = None) -> None:
        """Move the ends of each axis to these shares of its present range."""
        # From the scene's box if it has one: the picture may be a notch or two behind.
        box = getattr(self._session.scene.view, f"{panel.name}_box") or panel.frame.box
        ranges = zip((box[:2], box[2:]), shares, strict=True)
        ends = [low + (high - low) * share for (low, high), both in ranges for share in both]
        set_box(self._session, panel.name, Box(*ends), gesture)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(Handle())


def _alike(shown: Scene, current: Scene) -> bool:
    """Whether a place in the picture of one means the same in the other, for the moment that the picture lags."""
    first, second = (
        (s.names, s.features, s.target, s.classifies, len(s.runs), s.run.optimizer.name) for s in (shown, current)
    )
    return first == second


def _shifted(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def _reading(results: Results, theta: Array) -> str:
    names = symbols(results.problem.names)
    varying = np.flatnonzero(results.plane.slice.basis.any(axis=1))
    position = [f"{names[index]} = {number(theta[index], 8)}" for index in varying if len(varying) <= 3]
    return "   ".join([*position, f"J = {number(results.problem.objective.value(theta), 6)}"])

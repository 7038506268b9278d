"""Drives a window with real clicks and keys."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QWidget

from linviz.panels.base.panel import Moment

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, window, monkeypatch):
        self.window, self.session, self.view, self._monkeypatch = window, window.session, window.view, monkeypatch
        self.stage = window.stage
        self._left = False
        window.showNormal()
        window.resize(1280, 720)
        self.settle()

    @property
    def scene(self):
        return self.session.scene

    @property
    def step(self):
        return self.session.playback.step

    @property
    def fit(self):
        """The optimum in the data's units."""
        return self.session.results.problem.raw(self.session.results.optimum.theta)

    def until(self, condition):
        deadline = time.monotonic() + 30
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.001)
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        self.until(lambda: self.window.worker.idle)
        if self.window.controls.pending.isActive():
            self.window.controls.pending.start(0)
            self.until(lambda: not self.window.controls.pending.isActive())
            self.window.controls.pending.setInterval(30)
        QApplication.processEvents()
        if self.dialog is None and self.window.isVisible() and not self.window.isActiveWindow():
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)

    @property
    def dialog(self):
        shown = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return shown[-1] if shown else None

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def command(self, name):
        self.window.menus.actions[name].trigger()
        self.settle()

    def find(self, name):
        """The one visible widget with this accessible name, or button with this text."""
        (found,) = self.find_all(name)
        return found

    def find_all(self, name):
        return [
            widget
            for widget in (self.dialog or self.window).findChildren(QWidget)
            if widget.isVisible()
            and (widget.accessibleName() or (widget.inherits("QPushButton") and widget.text().lstrip("&"))) == name
        ]

    def push(self, name):
        QTest.mouseClick(self.find(name), LEFT)
        self.settle()

    def type(self, name, text):
        QTest.mouseClick(entry := self.find(name), LEFT)
        entry.setFocus()
        entry.selectAll()
        QTest.keyClick(entry, Qt.Key.Key_Delete)
        entry.setModified(True)
        QTest.keyClicks(entry, text)
        QTest.keyClick(entry, Qt.Key.Key_Tab if self.dialog else Qt.Key.Key_Return)
        entry.editingFinished.emit() if entry.isModified() else None
        self.settle()

    def choose(self, name, text):
        choice = self.find(name)
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        assert choice.view().currentIndex().isValid(), text
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.settle()

    def picks_file(self, path):
        for name in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *arguments, **options: (str(path), ""))

    def panel(self, name):
        return self.stage.figure.panel(name)

    def drawn(self, panel, role):
        return [
            shape for shape in self.panel(panel).moving(Moment(self.step, self.stage.pointer)) if shape.role == role
        ]

    def pixel(self, panel, point):
        frame = self.panel(panel).touchable if self.stage.figure else self.stage.blank.axes
        return QPoint(*np.rint(frame.pixels(np.array([point], dtype=float))[0] * self.stage.zoom).astype(int).tolist())

    def hover(self, panel, point):
        QTest.mouseMove(self.view, self.pixel(panel, point) + QPoint(0, 1))
        QTest.mouseMove(self.view, self.pixel(panel, point))
        self.settle()

    def click(self, panel, point, modifier=PLAIN):
        QTest.mouseClick(self.view, LEFT, modifier, self.pixel(panel, point))
        self.settle()

    def drag(self, panel, start, end, during=lambda: None):
        self.drag_pixels(self.view, self.pixel(panel, start), self.pixel(panel, end), during)

    def drag_pixels(self, widget, start, end, during=lambda: None):
        QTest.mousePress(widget, LEFT, PLAIN, start)
        for share in (0.4, 0.7, 1.0):
            QTest.mouseMove(widget, start + (end - start) * share)
            self.settle()
            during()
        QTest.mouseRelease(widget, LEFT, PLAIN, end)
        self.settle()

    def scroll(self, pixel, notches):
        arguments = (
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(
            self.view, QWheelEvent(QPointF(pixel), QPointF(self.view.mapToGlobal(pixel)), *arguments)
        )
        self.settle()

    def leave(self):
        if not self._left:
            self._left = True
            while self.dialog is not None:
                self.dialog.reject()
            self.until(lambda: not self.window.saving._writing)
            self.session.document.safe = self.session.document.lesson
            assert self.window.close()
            self.window.deleteLater()

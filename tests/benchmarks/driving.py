"""A real window at 1920 × 1080, driven by a script, with its frames and stalls counted."""

import os
import tempfile
import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer

from linviz.gui.app import sharing_the_interpreter
from linviz.gui.window import Window
from linviz.panels.arrangement import needs_surface
from linviz.render.application import application
from linviz.render.figure import FigurePainter
from linviz.scene import Lesson
from linviz.session.document import Document


class Driver:
    def __init__(self, window):
        self.window, self.session, self.paints = window, window.session, []
        self._beats, self._heart = [], QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2)
        self._heart.timeout.connect(lambda: self._beats.append(time.perf_counter()))

    def wait(self, until, seconds=120, every_ms=1):
        loop, timer, deadline = QEventLoop(), QTimer(interval=every_ms), time.perf_counter() + seconds
        timer.timeout.connect(lambda: loop.quit() if until() or time.perf_counter() > deadline else None)
        timer.start()
        loop.exec()

    def settle(self):
        self.wait(lambda: self.window.worker.idle)
        self.wait(lambda: False, 0.05)

    def to_picture(self, action):
        """Seconds from an action to the end of the first paint of its scene with a surface of its own."""
        before, started = self.session.results, time.perf_counter()
        self.paints.clear()
        action()

        def painted():
            for ended, results in self.paints:
                same_loss = (
                    before.problem.objective is results.problem.objective and before.plane.box == results.plane.box
                )
                own_surface = (
                    same_loss
                    or results.heatmap is not before.heatmap
                    or not needs_surface(results.scene)
                    or results.scene.discrete
                )
                if results.scene is self.session.scene and own_surface:
                    return ended
            return None

        # Asking often would take the interpreter from the worker.
        self.wait(painted, every_ms=50)
        return painted() - started

    def stall(self, action):
        """The longest that the UI thread was held up, from an action until all its work is done."""
        self._beats = [time.perf_counter()]
        self._heart.start()
        action()
        self.settle()
        self._heart.stop()
        return max(later - earlier for earlier, later in zip(self._beats, self._beats[1:], strict=False))


@contextmanager
def driving(scene):
    with tempfile.TemporaryDirectory() as folder, sharing_the_interpreter():
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        application(display=True)
        window, paint = Window(Document(Lesson(scenes=(scene,)))), FigurePainter.paint
        driver = Driver(window)

        def counted(figures, painter, figure, *arguments):
            complete = paint(figures, painter, figure, *arguments)
            driver.paints[:] = [*driver.paints[-500:], (time.perf_counter(), figure.panels[0].results)]
            return complete

        FigurePainter.paint = counted
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1920, 1080)
        window.show()
        try:
            driver.settle()
            yield driver
        finally:
            FigurePainter.paint = paint
            window.stop()
            window.hide()
            window.deleteLater()

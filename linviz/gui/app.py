"""Opening the window and running until it closes."""

import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import shiboken6
from PySide6.QtCore import QEventLoop, QObject, QSocketNotifier, Qt, QTimer
from PySide6.QtGui import QIcon

from linviz.engine.solution import opening_notes
from linviz.files.resources import RESOURCES
from linviz.files.sources import open_source
from linviz.gui.window import Window
from linviz.render.application import Application, application
from linviz.scene import Lesson
from linviz.session.document import Document


def launch(lesson: Lesson, path: Path | None = None, own: bool = False) -> None:
    """`own` is whether the lesson is the user's, and so worth asking about before changes to it are lost."""

    def greet(window: Window) -> None:
        if notes := opening_notes(lesson.scenes[0]):
            window.session.told.emit(" ".join(notes), False)
        window.opening.offer_recovery()

    _run(Document(lesson, path, own), greet)


def launch_import(table: Path, words: Mapping[str, Any], save: Path | None) -> None:
    """With the preview of a table that needs a choice. Work left by a crash waits for the next launch."""
    _run(Document(open_source(None, {})), lambda window: window.opening.open_table(table, words, save))


def _run(document: Document, once_shown: Callable[[Window], None]) -> None:
    app = application(display=True)
    app.setDesktopFileName("linviz")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    with sharing_the_interpreter():
        window = Window(document)
        loop = QEventLoop()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(loop.quit)
        session = window.session
        if isinstance(app, Application):
            app.file_given.connect(window.open_given)
        hook = sys.excepthook
        collector = Collector(window)
        session.results_changed.connect(collector.schedule)
        sys.excepthook = lambda kind, error, traceback: session.complain(error)
        try:
            with _interruptible(loop):
                window.show()
                QTimer.singleShot(0, window, lambda: once_shown(window))
                loop.exec()
        finally:
            sys.excepthook = hook
            # After Ctrl+C the window is still open; its recovery copy is left for the next launch.
            if shiboken6.isValid(window):
                window.stop()


@contextmanager
def sharing_the_interpreter() -> Iterator[None]:
    """Lets the window paint while the worker computes, and keeps the worker from freeing Qt objects."""
    interval = sys.getswitchinterval()
    collecting = gc.isenabled()
    sys.setswitchinterval(0.0002)
    gc.disable()
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.unfreeze()
        if collecting:
            gc.enable()


class Collector(QObject):
    """Collects cycles on the UI thread, a little after something has happened. An idle window does not wake."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = QTimer(self, singleShot=True, interval=2000)
        self._timer.timeout.connect(self._collect)
        self._modules = 0

    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _collect(self) -> None:
        if len(sys.modules) == self._modules:
            gc.collect()
        else:
            # Imports are for good, and walking them would stall the window.
            self._modules = len(sys.modules)
            gc.freeze()


@contextmanager
def _interruptible(loop: QEventLoop) -> Iterator[None]:
    """Ctrl+C ends the loop. Python sees a signal only when it runs, so a socket pair wakes it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted: list[int] = []

    def interrupt(number: int, frame: Any) -> None:
        interrupted.append(number)
        loop.quit()

    with ExitStack() as stack:
        ear, mouth = map(stack.enter_context, socket.socketpair())
        mouth.setblocking(False)
        notifier = QSocketNotifier(ear.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: ear.recv(64))
        stack.callback(notifier.setEnabled, False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(mouth.fileno()))
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        yield
    if interrupted:
        raise KeyboardInterrupt

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

import linviz
from linviz.files.sources import open_source
from linviz.gui import faults, recovery
from linviz.gui.app import sharing_the_interpreter
from linviz.gui.window import Window
from linviz.session.document import Document
from tests.gui.user import User


@pytest.fixture
def open_window(qtbot, tmp_path, monkeypatch):
    """Opens real windows with their real workers, and fails a test that leaves a thread, a widget or a fault behind."""
    monkeypatch.chdir(tmp_path)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    for module in (faults, recovery):
        monkeypatch.setattr(module, "data_folder", lambda: tmp_path / "data")
    users, threads, widgets = [], set(threading.enumerate()), len(QApplication.allWidgets())

    def open_window(source=None, **words):
        lesson = linviz.Lesson(scenes=[source]) if isinstance(source, linviz.Scene) else open_source(source, words)
        users.append(User(Window(Document(lesson)), monkeypatch))
        return users[-1]

    with sharing_the_interpreter():
        yield open_window
        for user in users:
            user.leave()
        users.clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(1)
    assert set(threading.enumerate()) <= threads
    assert len(QApplication.allWidgets()) <= widgets
    assert not (log := tmp_path / "data" / "linviz.log").exists(), log.read_text()

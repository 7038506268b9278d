"""What goes wrong only on Windows or macOS. Each test runs everywhere, and bites where its fault can occur."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent

import linviz
from linviz.core.base.text import with_native_keys

ROOT = Path(__file__).parent.parent
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has it")


def python(*arguments, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    environment |= {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "0", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, env=environment, stdin=subprocess.DEVNULL, timeout=90, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode("utf-8")


def test_an_argument_is_never_taken_for_a_wildcard(tmp_path):
    (tmp_path / "data[1].csv").write_text("x,y\n1,2\n2,4\n")
    (tmp_path / "data1.csv").write_text("x,y\n1,5\n2,10\n")
    (tmp_path / "xbox").touch()
    report = json.loads(python("-m", "linviz", "run", "data[1].csv", "--json", cwd=tmp_path))
    assert report["optimum"]["raw"]["w1"] == pytest.approx(2)
    assert "x*x" in python("-m", "linviz", "run", "--formula", "x*x", cwd=tmp_path)


def test_redirected_output_is_utf_8():
    assert "η = 0.01" in python("-m", "linviz", "run", "six-points", "--optimizer", "gd:eta=0.01")


def test_hints_name_the_command_key_on_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert with_native_keys("Ctrl+L opens the lessons") == "⌘L opens the lessons"


def test_a_file_that_the_finder_hands_over_is_opened(tmp_path):
    linviz.save(linviz.make_scene("rings", caption="From the Finder"), scene := tmp_path / "given.linviz")
    script = f"import runpy; runpy.run_path({__file__!r})['open_as_the_finder_does']({str(scene)!r})"
    assert python("-c", script).strip() == "From the Finder"


def open_as_the_finder_does(path):
    from PySide6.QtCore import QTimer

    from linviz.gui import app
    from linviz.session.document import Document

    def once_shown(window):
        def look():
            if window.session.scene.caption:
                print(window.session.scene.caption, flush=True)
                os._exit(0)

        QTimer(window, interval=10, timeout=look).start()
        application = app.application(display=True)
        application.sendEvent(application, QFileOpenEvent(QUrl.fromLocalFile(path)))

    app._run(Document(linviz.Lesson(scenes=[linviz.make_scene("line")])), once_shown)


@on_windows
def test_saving_over_a_file_that_is_open_elsewhere_says_so(tmp_path):
    linviz.save(linviz.make_scene("line"), path := tmp_path / "a.linviz")
    with path.open("rb"), pytest.raises(linviz.InputError, match="another program has it open"):
        linviz.save(linviz.make_scene("rings"), path)

"""The manual's tours, step by step. tests/test_api.py runs their commands."""

import re
from pathlib import Path
from textwrap import dedent

from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from pytest import approx

import linviz
from linviz.files.scene_file import read_lesson

TOURS = (Path(__file__).parents[2] / "docs" / "tours.md").read_text("utf-8")


def test_the_students_tour(open_window):
    user = open_window("six-points")
    user.press("Space")
    user.until(lambda: user.step > 0)
    user.press("Space", "Home", "Shift+X", "Right", "Right", "Left")
    assert user.step == 1 and user.panel("step")

    user.type("η", "1")
    assert user.session.results.trace.status == "diverged" and "must be below" in user.session.results.trace.note
    user.press("End", "Ctrl+M")
    assert user.session.results.trace.status != "diverged"
    user.press("Ctrl+Z")
    assert user.scene.run.optimizer.eta == 1

    QGuiApplication.clipboard().setText(dedent(re.search(r"```text\n(.*?)```", TOURS, re.S)[1]))
    user.press("Ctrl+V")
    user.press("Return")
    assert user.scene.loss.name == "log"
    assert linviz.run(user.scene).probabilities([[3.5]])[0] == approx([0.5, 0.5])
    user.press("End", "V")
    assert user.panel("confusion") and user.panel("roc")
    assert user.session.results.trace.metrics["errors"][user.step] == 2


def test_the_lecturers_tour(open_window, tmp_path):
    user = open_window("gradient-descent")
    user.press("F5", "PgDown")
    assert user.session.document.position == 1 and user.session.playback.playing
    page = user.scene
    user.press(".")
    assert user.scene.runs != page.runs
    user.press("Ctrl+0", "Esc")
    assert user.scene.runs == page.runs and not user.window.isFullScreen()
    user.leave()

    user = open_window("curve", vary="degree=1,4,15")
    assert len(user.session.results.others) == 2
    user.leave()

    user = open_window("xor")
    user.choose("Model", "Neural network")
    assert user.session.results.trace.metrics["accuracy"][-1] == 1
    user.press("Ctrl+Shift+L")
    for caption in ("First", "Second"):
        (field := user.find("Caption")).setFocus()
        field.selectAll()
        QTest.keyClicks(field, caption)
        user.push("Add") if caption == "First" else None
    user.picks_file(tmp_path / "week-3.linviz")
    user.press("Ctrl+S")
    user.until((tmp_path / "week-3.linviz").exists)
    assert [scene.caption for scene in read_lesson(tmp_path / "week-3.linviz").scenes] == ["First", "Second"]

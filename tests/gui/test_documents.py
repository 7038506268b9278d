"""Tables, scene files, lessons, presenting and export, through the window."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel
from pytest import approx

import linviz
from linviz.files.scene_file import read_lesson
from linviz.gui import recovery

TABLE = "id;<b>size</b>;age;=price\n1;1,5;9;4\n2;2,5;7;6\n3;;8;1\n4;4;3;9\n"


def test_a_table_is_previewed_corrected_and_opened(open_window):
    user = open_window()
    Path("t.csv").write_text(TABLE)
    user.picks_file("t.csv")
    user.press("Ctrl+O")
    assert "=price from <b>size</b>, age" in user.dialog.news.text() and "1 row dropped" in user.dialog.news.text()
    user.choose("Separator", "tab")
    assert not user.dialog.go.isEnabled() and user.dialog.trouble.text()
    user.choose("Separator", "semicolon")
    user.dialog.features.item(2).setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    user.push("Open")
    assert user.fit == approx([2, 1])
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in user.window.findChildren(QLabel))
    user.picks_file("out.csv")
    user.command("data")
    assert Path("out.csv").read_text("utf-8-sig").splitlines()[:2] == ["<b>size</b>,'=price", "1.5,4.0"]
    assert not user.session.document.unsaved and user.window.preferences.recent[0].name == "t.csv"


def test_pasted_cells_and_dropped_files(open_window, qapp):
    user = open_window()
    qapp.clipboard().setText("x\ty\n1\t3\n2\t5.5\n")
    user.press("Ctrl+V")
    assert "standardized" in user.dialog.news.text()
    user.push("Open")
    assert user.fit == approx([2.5, 0.5]) and user.session.document.unsaved
    linviz.save(linviz.make_scene("iris"), "a.linviz")
    (content := QMimeData()).setUrls([QUrl.fromLocalFile(str(Path("a.linviz").absolute()))])
    user.window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, content, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
    )
    user.settle()
    user.push("Don't Save")
    assert user.scene.target == "species"


def test_saving_keeps_the_step_and_a_damaged_file_changes_nothing(open_window):
    user = open_window("iris")
    user.press("Right", "Right", "M")
    user.picks_file("mine")
    user.press("Ctrl+S")
    Path("bad.linviz").write_text("{")
    before = user.scene
    user.picks_file("bad.linviz")
    user.press("Ctrl+O")
    assert "damaged" in user.dialog.text() and user.scene is before
    user.push("OK")
    other = open_window()
    other.picks_file("mine.linviz")
    other.press("Ctrl+O")
    assert (other.step, other.scene.view.overlays) == (2, ("margins",))


def test_closing_asks_only_when_there_is_work_to_lose(open_window):
    playing = open_window()
    playing.type("λ", "3")
    assert playing.window.close()
    user = open_window()
    user.press("Ctrl+N")
    user.click("feature", (3, 3))
    user.press("Ctrl+Q")
    user.push("Cancel")
    user.picks_file("no/such/folder")
    user.press("Ctrl+Q")
    user.push("Save")
    assert "Cannot write" in user.dialog.text() and user.window.isVisible()
    user.push("OK")
    user.picks_file("kept.linviz")
    user.press("Ctrl+Q")
    user.push("Save")
    user.until(lambda: not user.window.isVisible())
    assert linviz.load("kept.linviz").table.rows == 1


def test_closing_waits_for_what_is_being_written(open_window):
    user = open_window(steps=20_000)
    user.picks_file("trace.csv")
    user.window.exports.export_trace()
    assert not user.window.close()
    user.until(lambda: not user.window.isVisible())
    assert len(Path("trace.csv").read_text().splitlines()) == 20_002


def test_reopening_a_file_after_saving_it_shows_what_was_saved(open_window):
    user = open_window()
    user.picks_file("a.linviz")
    user.press("Ctrl+S")
    user.type("λ", "3")
    user.press("Ctrl+O")
    user.push("Save")
    assert user.scene.lam == linviz.load("a.linviz").lam == 3


def test_work_is_recovered_after_a_crash_but_not_taken_from_a_live_window(open_window, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY", 0)
    user = open_window()
    user.press("Ctrl+N")
    user.click("feature", (3, 4))
    folder = Path("data/recovery")
    user.until(lambda: any(linviz.load(path).table.rows for path in folder.glob("[!.]*.linviz")))
    later = open_window()
    later.window.opening.offer_recovery()
    assert later.dialog is None
    shutil.copy(next(folder.glob("*.linviz")), folder / "crashed.linviz")
    later.window.opening.offer_recovery()
    later.push("Recover")
    assert later.scene.table["y"].values == approx([4], abs=0.05) and later.session.document.unsaved
    user.leave()
    later.leave()
    assert not os.listdir(folder)


def test_a_lecturer_makes_a_lesson_and_a_student_opens_it(open_window):
    user = open_window("six-points")
    user.press("Ctrl+Shift+L")
    for caption, lam in (("one", "1"), ("two", "2"), ("three", None)):
        QTest.keyClicks(user.find("Caption"), caption)
        if lam:
            user.push("Add")
            user.session.revise("λ", lam=lam)
    user.push("Up")
    user.window.lesson_editor.shown["loss"].click()
    user.picks_file("lesson.linviz")
    user.command("save")
    assert [(scene.caption, scene.lam) for scene in read_lesson(Path("lesson.linviz")).scenes] == [
        ("one", 0),
        ("three", 2),
        ("two", 1),
    ]
    student = open_window("lesson.linviz")
    student.press("PgUp")
    student.press("PgDown")
    assert student.session.results.scene.lam == 2 and not student.find_all("Loss")


def test_a_lecture_from_the_gallery_in_presenter_mode(open_window):
    user = open_window()
    user.press("Ctrl+L")
    assert len(user.dialog.cards) == 38
    user.until(lambda: user.dialog.cards["line-and-loss"].hasFocus())
    user.press("Down")
    first, (focused,) = user.dialog.cards["line-and-loss"], [c for c in user.dialog.cards.values() if c.hasFocus()]
    assert focused.x() == first.x() and 0 < focused.y() - first.y() < 2 * first.height()
    user.press("P", "E", "R", "Return", "F5", "PgDown", "PgDown", "PgDown", "PgDown", ">", ">", "2")
    assert (user.session.document.lesson.title, user.scene.lam) == ("Why logistic?", 0.2)
    user.session.revise("λ", lam=-1)
    assert user.window.status.toast.isVisible()
    assert user.window.isFullScreen() and not user.window.controls.isVisible()
    assert user.session.document.state.position == 1 and [panel.slot for panel in user.stage.figure.panels] == [
        "feature"
    ]
    user.press("Esc", "Esc")
    assert user.window.controls.isVisible() and not user.window.isFullScreen()


def test_theme_and_layout_are_remembered(open_window):
    user = open_window()
    for name in ("dark", "magma", "explain"):
        user.command(name)
    user.leave()
    again = open_window()
    assert (again.stage.theme.name, again.stage.theme.colour_map, again.window.explain.isVisible()) == (
        "dark",
        "magma",
        True,
    )
    again.command("light")


def test_frames_from_the_window_are_those_from_python(open_window, qapp):
    user = open_window("six-points", steps=3)
    for answer in (None, "Replace"):
        user.press("Ctrl+E")
        user.type("Size in pixels", "320x200")
        assert user.dialog.news.text() == "4 frames" and not user.dialog.picture.pixmap().isNull()
        user.push("Export")
        user.push(answer) if answer else None
        assert user.dialog is None
    expected = linviz.export(user.scene, "python", (320, 200))
    assert [path.read_bytes() for path in sorted(Path("six-points-frames").iterdir())] == [
        p.read_bytes() for p in expected
    ]
    user.press("Ctrl+Shift+C")
    assert qapp.clipboard().image().size().toTuple() == (1920, 1080)


def test_an_export_can_be_cancelled_and_the_window_stays_alive(open_window):
    user = open_window(steps=5000)
    user.press("Ctrl+E")
    user.type("Frames", "5000")
    user.dialog.go.click()
    user.until(lambda: user.dialog.bar.value() > 0)
    user.push("Cancel")
    assert not Path("palmer-penguins-frames").exists()


def test_without_opengl_the_switch_says_why(open_window):
    user = open_window()
    user.window.renderer.obstacle = "3D needs OpenGL."
    user.press("4")
    assert user.window.status.alarm.text() == "3D needs OpenGL." and not user.scene.view.solid


REAL = """
import os, signal, sys, numpy, linviz
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from linviz.render.application import application
from linviz.gui.window import Window
application(display=True)
def when_ready(action):
    (window,) = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]
    action(window) if window.session.results else QTimer.singleShot(10, lambda: when_ready(action))
"""


def on_a_real_display(script, folder):
    if shutil.which("xvfb-run") is None:
        pytest.skip("needs Xvfb")
    environment = {**os.environ, "QT_QPA_PLATFORM": "xcb", "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", sys.executable, "-c", REAL + script]
    return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=120)


def test_3d_is_drawn_by_opengl_and_exports_from_the_window(tmp_path):
    script = """
def export(window):
    window.exports.export(".png")
    dialog = QApplication.activeModalWidget()
    dialog.accepted.connect(window.close)
    dialog.go.click()
QTimer.singleShot(0, lambda: when_ready(export))
scene = linviz.make_scene("two-features", view={"solid": ["model", "feature"]})
linviz.show(scene)
linviz.export(scene, "flat.png")
"""
    done = on_a_real_display(script, tmp_path)
    assert (done.returncode, done.stdout) == (0, "") and "Traceback" not in done.stderr
    # The share of model space that is coloured: the flat map fills its plot, the bowl about a third of it.
    solid, flat = (
        sum(Image.open(tmp_path / name).crop((150, 200, 850, 700)).convert("HSV").getchannel("S").histogram()[60:])
        / 350_000
        for name in ("palmer-penguins.png", "flat.png")
    )
    assert 0.1 < solid < 0.6 < flat


def test_a_second_window_of_one_process_draws_in_3d_too(tmp_path):
    script = """
def look(window):
    if not window.session.results.complete:
        return QTimer.singleShot(10, lambda: look(window))
    window.view.grab().save(f"{len(list(Path().glob('*.png')))}.png")
    window.close()
from pathlib import Path
for _ in range(2):
    QTimer.singleShot(0, lambda: when_ready(look))
    linviz.show(linviz.make_scene("six-points", view={"solid": ["model"]}))
"""
    done = on_a_real_display(script, tmp_path)
    assert (done.returncode, done.stdout) == (0, "") and "Traceback" not in done.stderr
    for name in ("0.png", "1.png"):
        bowl = Image.open(tmp_path / name).crop((100, 200, 400, 350))
        assert sum(bowl.convert("HSV").getchannel("S").histogram()[60:]) > 0.3 * 300 * 150


def test_a_lesson_exports_a_page_in_3d_that_the_window_has_not_shown(tmp_path):
    script = """
from pathlib import Path
from linviz.exporting import Export, lesson_work
def export(window):
    work = lesson_work(window.session.finished_lesson(), Export(out=Path("pages")), window.renderer)
    window.worker.submit("export", work, lambda _: window.close(), print)
QTimer.singleShot(0, lambda: when_ready(export))
flat = linviz.make_scene("six-points")
linviz.show(linviz.Lesson(scenes=[flat, linviz.make_scene(flat, view={"solid": ["model"]})]))
"""
    done = on_a_real_display(script, tmp_path)
    assert (done.returncode, done.stdout) == (0, "") and "thread" not in done.stderr
    flat, solid = (path.read_bytes() for path in sorted((tmp_path / "pages").glob("*.png")))
    assert flat != solid


def test_ctrl_c_closes_a_busy_window(tmp_path):
    script = """
from linviz.cli import main
QTimer.singleShot(0, lambda: when_ready(lambda window: os.kill(os.getpid(), signal.SIGINT)))
sys.argv = ["linviz", "iris", "--steps", "1000000"]
main()
"""
    done = on_a_real_display(script, tmp_path)
    assert done.returncode == 130 and "Traceback" not in done.stdout + done.stderr

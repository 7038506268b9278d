"""Lessons that are handed out: what they hide stays fixed, and they export whole."""

import re

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication

import linviz


def handed_out(open_window, tmp_path, hidden, **options):
    scene = linviz.make_scene("six-points", **{"lam": 1, "steps": 5, **options})
    linviz.save(linviz.Lesson(scenes=[scene], hidden=hidden), tmp_path / "task.linviz")
    user = open_window()
    user.window.opening.open_path(tmp_path / "task.linviz")
    user.settle()
    return user


ROUTES = {
    "λ's key": ("penalty", lambda user: user.press(">")),
    "comparing λ": ("penalty", lambda user: user.command("compare-lam")),
    "η's key": ("optimizer", lambda user: user.press(".")),
    "another run": ("optimizer", lambda user: user.press("Ctrl+R")),
    "a click in model space": ("start", lambda user: user.click("model", (0.5, 1))),
    "a dragged point": ("data", lambda user: user.drag("feature", (3, 2.7), (3, 4))),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("locked", [True, False])
def test_only_what_is_hidden_is_locked(open_window, tmp_path, route, locked):
    control, act = ROUTES[route]
    others = {"data", "features", "loss", "penalty", "optimizer", "steps", "start"} - {control}
    user = handed_out(open_window, tmp_path, [control] if locked else sorted(others))
    before = user.scene.edit(view={})
    act(user)
    assert (user.scene.edit(view={}) == before) == locked
    # A gesture that is locked is not offered in the first place.
    assert ("This lesson fixes" in user.window.status.alarm.text()) == (locked and control not in ("start", "data"))


def test_pasted_cells_do_not_replace_hidden_data(open_window, tmp_path):
    user = handed_out(open_window, tmp_path, ["data"])
    QGuiApplication.clipboard().setText("a\tc\n1\t2\n2\t5\n3\t5")
    user.command("paste")
    user.press("Return")
    assert user.dialog is None and user.scene.table.rows == 6


def test_guesses_stay_free_where_everything_is_hidden(open_window, tmp_path):
    everything = ["data", "features", "loss", "penalty", "optimizer", "steps", "start", "view"]
    user = handed_out(open_window, tmp_path, everything, optimizers="manual", steps=0)
    user.click("model", (0.5, 1))
    assert len(user.scene.run.optimizer.guesses) == 1


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_a_lesson_exports_whole_from_the_window_the_command_line_and_python(open_window, command, tmp_path):
    user = open_window()
    user.window.opening.open_lesson("categories")
    user.settle()
    for name, target in (("lesson-pdf", "window.pdf"), ("lesson-pictures", "window")):
        user.picks_file(tmp_path / target)
        user.command(name)
    assert pages(tmp_path / "window.pdf") == len(list((tmp_path / "window").glob("*.png"))) == 4
    assert command("export", "categories", "--lesson", "--out", tmp_path / "cli.pdf")[0] == 0
    assert pages(tmp_path / "cli.pdf") == 4
    assert command("export", "categories", "--lesson", "--out", tmp_path / "cli.gif")[0] == 2
    pictures = linviz.export("categories", tmp_path / "all", (600, 400), lesson=True)
    (alone,) = linviz.export(linviz.make_scene("categories", scene=3), tmp_path / "third.png", (600, 400))
    assert np.array_equal(Image.open(pictures[2]), Image.open(alone))


def test_a_caption_keeps_its_line_breaks(open_window):
    user = open_window(linviz.make_scene("six-points", caption="First.\nSecond, for $5."))
    assert [shape.text for shape in user.stage.figure.caption.shapes] == ["First.", "Second, for $5."]


def test_a_lesson_is_exported_as_a_page_from_the_dialog(open_window, tmp_path):
    user = open_window("gradient-descent")
    user.command("lesson-page")
    assert not user.find_all("Size in pixels")
    user.push("Export")
    user.until(lambda: user.dialog is None)
    assert "<title>Gradient descent</title>" in (tmp_path / "gradient-descent.html").read_text("utf-8")

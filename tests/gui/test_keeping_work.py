"""Nothing that the user has drawn, typed or pasted is lost on the way to a file."""

import threading
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu
from pytest import approx

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.gui import recovery
from tests.gui.user import LEFT, PLAIN

SHIFT = Qt.KeyboardModifier.ShiftModifier


def pick(user, menu, text):
    QTest.mouseClick(
        menu, LEFT, PLAIN, menu.actionGeometry(next(a for a in menu.actions() if a.text() == text)).center()
    )
    user.settle()


def use_only(user, feature):
    choice = user.find("Features")
    choice.showPopup()
    pick(user, choice.menu, feature)


def from_the_menu(user, name):
    action = user.window.menus.actions[name]
    (menu,) = [owner for owner in action.associatedObjects() if isinstance(owner, QMenu)]
    menu.popup(user.window.pos())
    pick(user, menu, action.text())


def start_typing(user, name, text):
    entry = user.find(name)
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, text)


def type_in_cell(user, name, row, column, text):
    view = user.find(name)
    view.setFocus()
    view.setCurrentIndex(view.model().index(row, column))
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), letter)


def tick_pin(user, row):
    view = user.find("Start and pinned parameters")
    view.setFocus()
    view.setCurrentIndex(view.model().index(row, 1))
    user.press("Space")


def saved(user):
    user.picks_file("a.linviz")
    user.press("Ctrl+S")
    return linviz.load("a.linviz")


def test_a_drawn_column_that_is_not_in_use_is_saved_and_recoverable(open_window, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY", 0)
    user = open_window()
    user.press("Ctrl+Shift+N")
    user.click("feature", (2, 3))
    user.click("feature", (7, 8), SHIFT)
    use_only(user, "x1")
    folder = Path("data/recovery")
    user.until(lambda: any(linviz.load(path).features == ("x1",) for path in folder.glob("[!.]*.linviz")))
    copy = linviz.load(next(folder.glob("[!.]*.linviz")))
    for scene in (copy, saved(user)):
        assert scene.table["x2"].values == approx([3, 8], abs=0.1)
    assert saved(open_window("a.linviz")).table.names == ["x1", "x2", "class"]


def test_pasted_columns_are_saved_and_an_unusable_one_stays_so(open_window, qapp):
    user = open_window()
    qapp.clipboard().setText("x\tspare\tmore\ttypo\ty\n1\t5\t2\t1\t3\n2\t7\t1\tl2\t5.5\n4\t6\t9\t3\t8\n")
    user.press("Ctrl+V")
    user.push("Open")
    scene = saved(user)
    assert "spare" not in scene.features and scene.table["spare"].cells() == [5, 7, 6]
    with pytest.raises(linviz.InputError, match="“l2” in data row 2"):
        linviz.make_scene(scene, x="typo")


def test_of_a_tables_file_only_chosen_and_edited_columns_are_saved(open_window):
    Path("t.csv").write_text("edited,other,salary,y\n1.5,5,900,3\n2,7,800,5.5\n4,6,700,8\n")
    user = open_window("t.csv")
    user.press("Ctrl+T")
    type_in_cell(user, "Data", 3, 0, "9")
    user.press("Return")
    user.press("F9")
    use_only(user, "other")
    table = saved(user).table
    assert table.names == ["edited", "other", "y"] and table["edited"].cells() == [1.5, 2, 4, 9]


def test_a_save_asks_when_another_window_has_written_the_file(open_window):
    linviz.save(linviz.make_scene("six-points"), "a.linviz")
    first, second = open_window(), open_window()
    for user, lam in ((first, "1"), (second, "2")):
        user.picks_file("a.linviz")
        user.settle()
        user.press("Ctrl+O")
        user.type("λ", lam)
    first.settle()
    first.press("Ctrl+S", "Ctrl+S")
    assert first.dialog is None
    second.settle()
    second.press("Ctrl+S")
    second.push("Cancel")
    assert linviz.load("a.linviz").lam == 1 and second.session.document.unsaved
    second.press("Ctrl+S")
    second.push("Replace")
    assert linviz.load("a.linviz").lam == 2
    first.settle()
    first.type("λ", "3")
    first.picks_file("b.linviz")
    first.press("Ctrl+Q")
    first.push("Save")
    first.push("Save As…")
    assert (linviz.load("a.linviz").lam, linviz.load("b.linviz").lam) == (2, 3)
    first.until(lambda: not first.window.isVisible())


@pytest.mark.parametrize("by_menu", [False, True])
def test_a_save_takes_what_is_being_typed(open_window, by_menu):
    user = open_window("six-points")
    user.picks_file("a.linviz")

    def save():
        from_the_menu(user, "save") if by_menu else user.press("Ctrl+S")
        return linviz.load("a.linviz")

    start_typing(user, "λ", "3")
    assert save().lam == 3
    type_in_cell(user, "Start and pinned parameters", 1, 0, "42")
    assert save().start["b"] == 42
    user.press("Ctrl+T")
    type_in_cell(user, "Data", 0, 0, "17")
    assert save().table.columns[0].values[0] == 17


def test_pictures_take_what_is_being_typed(open_window, qapp):
    user = open_window("six-points")
    start_typing(user, "λ", "3")
    user.press("Ctrl+Shift+C")
    while_typing = qapp.clipboard().image()
    user.press("Return", "Ctrl+Shift+C")
    assert user.scene.lam == 3 and qapp.clipboard().image() == while_typing
    start_typing(user, "Steps", "4")
    user.press("Ctrl+E")
    assert user.dialog.news.text() == "5 frames"


@pytest.mark.parametrize("leave", [lambda user: user.press("Ctrl+Q"), lambda user: user.window.close()])
def test_quitting_asks_about_what_is_being_typed(open_window, leave):
    user = open_window("six-points")
    saved(user)
    start_typing(user, "λ", "3")
    leave(user)
    user.push("Save")
    assert linviz.load("a.linviz").lam == 3


def test_a_refused_value_stops_the_command_and_says_why(open_window):
    user = open_window("six-points")
    user.picks_file("a.linviz")
    start_typing(user, "λ", "-3")
    user.press("Ctrl+S")
    assert user.window.status.alarm.isVisible() and not Path("a.linviz").exists()
    assert saved(user).lam == 0


def test_dialogs_take_what_is_being_typed(open_window, qapp):
    """`click` leaves the keyboard in the field, as a real click does on macOS."""
    user = open_window("six-points")
    user.press("Ctrl+Shift+E")
    start_typing(user, "Size in pixels", "320x200")
    user.dialog.go.click()
    user.settle()
    with Image.open("six-points.png") as picture:
        assert picture.size == (320, 200)
    qapp.clipboard().setText("1\t2\n3\t5\n4\t9.5\n6\t7\n")
    user.press("Ctrl+V")
    start_typing(user, "Header row", "1")
    user.dialog.go.click()
    user.settle()
    user.push("Open")
    assert user.scene.table.rows == 3


@pytest.mark.parametrize(("loss", "height"), [("log", 0), ("hinge", -1)])
def test_the_eraser_leaves_the_other_class_at_the_same_x(open_window, loss, height):
    user = open_window(linviz.make_scene([1, 2, 2, 3], ["a", "a", "b", "b"], loss=loss))
    user.press("E")
    user.click("feature", (2, height))
    assert user.scene.table["y"].cells() == ["a", "b", "b"]


def test_the_batch_outlasts_a_change_of_optimizer(open_window):
    user = open_window("six-points", optimizers="gd:batch=3")
    for name in ("sgd", "momentum", "sgd", "adam", "sgd", "gd"):
        user.choose("Optimizer", OPTIMIZERS[name].title)
        assert (user.scene.run.optimizer.name, user.scene.run.optimizer.batch) == (name, 3)


def test_guesses_outlast_a_pin_and_a_change_of_scaling(open_window):
    user = open_window("six-points", optimizers="manual:guesses=1 2;3 4", start="w1=5,b=6")
    tick_pin(user, 0)
    assert user.scene.run.optimizer.guesses == ((2,), (4,))
    tick_pin(user, 0)
    assert user.scene.run.optimizer.guesses == ((5, 2), (5, 4))
    losses = user.session.results.trace.losses
    user.choose("Scaling", "standard")
    assert user.scene.scale == "standard" and user.session.results.trace.losses == approx(losses)


def test_a_save_during_a_long_run_stores_the_step_that_was_asked_for(open_window, monkeypatch):
    monkeypatch.setattr(OPTIMIZERS, "members", dict(OPTIMIZERS.members))
    released = threading.Event()

    class Slow(linviz.Optimizer):
        name = "slow"

        def step(self, objective, theta, state, rng):
            released.wait(0.01)
            return linviz.Step(theta)

    user = open_window("six-points", steps=20_000)
    user.picks_file("a.linviz")
    user.session.revise("Optimizer", runs=[{"optimizer": "slow"}])
    user.until(lambda: user.session.current is not None)
    for key in ("End", "Ctrl+S"):
        QTest.keySequence(user.view, QKeySequence(key))
    user.until(Path("a.linviz").exists)
    reached = user.step
    released.set()
    assert reached < linviz.load("a.linviz").step == 20_000

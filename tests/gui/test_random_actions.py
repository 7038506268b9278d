"""Random actions on the real window and worker. After each settles, what is shown equals a fresh computation."""

import os
import random
import time
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import linviz
from linviz.files.lessons import lessons
from linviz.gui.widgets.inputs import Choice, Entry, Slider
from linviz.panels.base.panel import Moment
from linviz.panels.figure import Figure
from linviz.render.figure import FigurePainter
from linviz.render.fonts import MEASURE
from linviz.session.document import MAX_UNDO
from tests.helpers import results_of

ACTIONS = int(os.environ.get("LINVIZ_ACTIONS", 150))
LAUNCHES = int(os.environ.get("LINVIZ_LAUNCHES", 4))
SEED = int(os.environ.get("LINVIZ_SEED", 0))
# A window takes this many actions, and is then closed in the middle of whatever it is doing.
LIFE = 500
TEXTS = ["", "0", "1", "2", "3", "0.3", "7", "40", "-1", "1e-9", "1e9", "x", "x^2 + sin(3*y)", "log(x)", "1, 2", "w1 b"]
# Commands that open a dialog, close the window or take long are driven apart.
APART = {"open", "save", "save-as", "frames", "export", "trace", "data", "quit", "paste", "table", "gallery", "about"}


class Monkey:
    def __init__(self, user, rng):
        self.user, self.rng, self.window = user, rng, user.window
        user.picks_file("")

    def pixel(self):
        return QPoint(self.rng.randrange(self.user.view.width()), self.rng.randrange(self.user.view.height()))

    def landmark(self):
        """Somewhere that something can be taken hold of."""
        results, view = self.user.session.results, self.user.view
        for name in self.rng.sample(["model", "feature"], 2) if results else ():
            panel = self.user.panel(name)
            with np.errstate(all="ignore"):
                if hasattr(panel, "positions"):
                    points = panel.positions(panel.train, panel.predictor(0))
                elif hasattr(panel, "histories"):
                    points = panel.place(results.trace.thetas[:1], results.trace.outline[:1])
                else:
                    continue
                if len(points := points[panel.axes.holds(points)]):
                    return self.user.pixel(name, self.rng.choice(points.tolist()))
        return view.rect().center()

    def command(self):
        actions = self.window.menus.actions
        actions[self.rng.choice([name for name in actions if name not in APART])].trigger()

    def history(self):
        for _ in range(self.rng.randint(1, 4)):
            self.window.menus.actions[self.rng.choice(["undo", "undo", "redo"])].trigger()

    def control(self):
        if not (inputs := self.window.controls.inputs()):
            return
        widget = self.rng.choice(inputs)
        if isinstance(widget, Choice):
            enabled = [
                n
                for n in range(widget.count())
                if widget.model().index(n, 0).flags() & Qt.ItemFlag.ItemIsEnabled and "…" not in widget.itemText(n)
            ]
            if hasattr(widget, "menu"):
                widget.showPopup()
                self.rng.choice(widget.menu.actions()).trigger()
                widget.menu.hide()
            elif enabled:
                widget.activated.emit(self.rng.choice(enabled))
        elif isinstance(widget, Entry):
            widget.entered.emit(self.rng.choice(TEXTS))
        elif isinstance(widget, Slider):
            # The far ends mean thousands of steps or rows, which only take time.
            QTest.mouseClick(
                widget, Qt.MouseButton.LeftButton, pos=QPoint(self.rng.randrange(widget.width() * 6 // 10), 8)
            )
        elif hasattr(widget, "sheet"):
            row, column = self.rng.randrange(widget.sheet.rows), self.rng.choice(widget.sheet.editable)
            cell = widget.sheet.cell(row, column)
            widget.sheet.edit(row, column, not cell if isinstance(cell, bool) else self.rng.choice(TEXTS))
        else:
            widget.click()

    def drag(self):
        view, start = self.user.view, self.rng.choice([self.pixel, self.landmark])()
        QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
        for _ in range(self.rng.randrange(3)):
            QTest.mouseMove(view, self.pixel())
            self.history() if self.rng.random() < 0.1 else QApplication.processEvents()
        QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=start)

    def point(self):
        at = self.rng.choice([self.pixel, self.landmark])()
        QTest.mouseMove(self.user.view, at)
        if self.rng.random() < 0.4:
            QTest.mouseDClick(self.user.view, Qt.MouseButton.LeftButton, pos=at)
            QTest.mouseRelease(self.user.view, Qt.MouseButton.LeftButton, pos=at)
        elif self.rng.random() < 0.5:
            self.user.scroll(at, self.rng.choice([-30, -1, 1, 60]))

    def scrub(self):
        self.user.session.playback.seek(self.rng.randrange(150))

    def resize(self):
        self.window.resize(self.rng.randrange(700, 1400), self.rng.randrange(400, 800))

    def lesson(self):
        self.window.opening.open_lesson(self.rng.choice(lessons()).name)

    def model(self):
        change = self.rng.choice(
            [
                {"model": "network:hidden=3 2"},
                {"model": "tree"},
                {"model": "linear"},
                {"vary": "lam=0,1"},
                {"exercise": {"goal": "J < 2 * best_J", "hide": "optimum surface", "free": "optimizer start view"}},
                {"exercise": None},
            ]
        )
        self.user.session.edit("Edit", lambda scene: linviz.make_scene(scene, **change))

    def own_path(self):
        if (results := self.user.session.results) is not None:
            thetas = results.trace.thetas[:6, results.problem.free] * self.rng.choice([1, 2, -1])
            QApplication.clipboard().setText("\n".join(",".join(map(str, theta)) for theta in thetas))
            self.window.opening.paste_own_path()

    def file(self):
        self.user.picks_file(Path("monkey.linviz").absolute())
        self.window.menus.actions[self.rng.choice(["save-as", "open"])].trigger()

    def export(self):
        self.window.exports.export(self.rng.choice(["", ".gif", ".svg"]))
        dialog = self.user.dialog
        dialog.pixels.entered.emit("200x120")
        for frames in self.user.find_all("Frames"):
            frames.entered.emit("2")
        dialog.go.click()
        self.user.settle() if self.rng.random() < 0.5 else None

    def act(self):
        weights = {
            "command": 30,
            "control": 30,
            "drag": 12,
            "point": 8,
            "history": 6,
            "scrub": 5,
            "resize": 2,
            "lesson": 3,
            "model": 4,
            "own_path": 1,
            "file": 1,
            "export": 1,
        }
        (name,) = self.rng.choices(list(weights), list(weights.values()))
        getattr(self, name)()
        while (dialog := self.user.dialog) is not None:
            agreeing = [
                button for button in getattr(dialog, "buttons", list)() if button.text() in ("&Don't Save", "&Replace")
            ]
            agreeing[0].click() if agreeing else dialog.reject()
        return name


def picture(figures, figure, size, zoom, step):
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        painter.scale(zoom, zoom)
        figures.paint(painter, figure, Moment(step))
    return image


def check(user):
    user.session.playback.seek(user.step)
    try:
        user.settle()
    except AssertionError:
        linviz.save(user.scene, "slow.linviz")
        raise
    scene, shown, view = user.scene, user.session.results, user.view
    try:
        fresh = results_of(scene, user.step)
    except linviz.InputError as error:
        assert shown is None and user.session.obstacle == str(error)
        return
    assert shown.scene is scene and shown.complete
    assert all(np.array_equal(a.thetas, b.thetas) for a, b in zip(shown.traces, fresh.traces, strict=True))
    stage = user.stage
    if any(panel.solid for panel in stage.figure.panels):
        return
    figure = Figure(fresh, stage.theme, stage.figure.rect[2:], MEASURE)
    kept = picture(view._figures, stage.figure, view.size(), stage.zoom, user.step)
    if kept != (anew := picture(FigurePainter(), figure, view.size(), stage.zoom, user.step)):
        kept.save("kept.png")
        anew.save("anew.png")
        linviz.save(scene, "stale.linviz")
        pytest.fail(f"The picture is stale; see {Path.cwd()}")
    controls = user.window.controls
    shown = {each.accessibleName(): each for each in controls.findChildren(QWidget) if each.isVisibleTo(controls)}
    locked = user.session.locked
    assert (
        not locked.isdisjoint(["method", "optimizer"]) or shown["Optimizer"].currentText() == scene.run.optimizer.title
    )
    assert "steps" in locked or shown["Steps"].text() == str(scene.steps)
    if scene.formula is None:
        assert "loss" in locked or shown["Loss"].currentText() == scene.loss.title
        assert "penalty" in locked or float(shown["λ"].text()) == pytest.approx(scene.lam, rel=1e-5)


@pytest.mark.parametrize("life", range(SEED, SEED + -(-ACTIONS // LIFE)))
def test_random_actions(open_window, life):
    user, rng = open_window(), random.Random(life)
    monkey, done = Monkey(user, rng), []
    document, opened = user.session.document, user.session.document.lesson
    for _ in range(min(ACTIONS, LIFE)):
        done.append(monkey.act())
        # Shown only if the test fails.
        print(len(done), done[-1], user.session.document.labels[0])
        if (now := user.session.document) is not document:
            # It may have been opened a few actions ago.
            document, opened = now, now.lesson if now.labels[0] is None else None
        elif len(document._undo) > MAX_UNDO:
            opened = None
        # Often the next action comes before this one has settled.
        if rng.random() < 0.5:
            check(user)
    user.settle()
    # The last action may have opened another.
    if opened is not None and user.session.document is document:
        while document.labels[0] is not None:
            user.session.undo()
        assert [scene.edit(step=0) for scene in document.lesson.scenes] == [each.edit(step=0) for each in opened.scenes]
        check(user)
    monkey.act()


@pytest.mark.parametrize("launch", range(LAUNCHES))
def test_closing_at_any_moment(open_window, launch):
    user, rng = open_window(), random.Random(launch)
    user.session.edit("Load", lambda scene: linviz.make_scene("rings:size=20000", loss="hinge", steps=100_000))
    if launch % 2:
        user.window.exports.export("")
        user.dialog.go.click()
    user.session.playback.toggle()
    deadline = time.monotonic() + 0.3 * rng.random()
    user.until(lambda: time.monotonic() > deadline)
    user.leave()
    assert not list(Path().glob("*-frames"))

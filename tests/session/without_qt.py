"""Drives a session in an interpreter that cannot import Qt. test_without_qt.py runs it."""

import sys

sys.modules.update(dict.fromkeys(["PySide6", "shiboken6", "pyqtgraph"]))

import numpy as np

import linviz
from linviz.session import Document, ManualRunner, Session, Stage
from linviz.session.commands import run_menu, undo_commands

runner = ManualRunner()
scene = linviz.make_scene("six-points", optimizers="gd:eta=0.02", steps=30)
session = Session(Document(linviz.Lesson(scenes=[scene])), runner)
stage = Stage(session)
commands = {command.name: command for command in (*run_menu(session), *undo_commands(session))}
x, y = (scene.table[name].values for name in "xy")


def drawn(slot, role):
    runner.finish()
    drawings = stage.figure.panel(slot).draw(stage.moment)
    return [shape.points for drawing in drawings for shape in drawing.shapes if shape.role == role][-1]


def pixel(point):
    return tuple(stage.figure.panel("model").axes.pixels(np.array([point]))[0] * stage.zoom)


def descent(start, eta, steps):
    path = [np.array(start)]
    for _ in range(steps):
        residuals = path[-1][0] * x + path[-1][1] - y
        path.append(path[-1] - eta * 2 * np.array([np.mean(residuals * x), np.mean(residuals)]))
    return np.array(path)


assert drawn("model", "start").tolist() == [[0, 0]]

stage.press(pixel([0, 0]))
stage.move(pixel([0.5, 2]))
stage.release()
assert drawn("model", "start").tolist() == [[0.5, 2]]

commands["eta+1"].run()
session.seek(3)
assert np.allclose(drawn("model", "path"), descent([0.5, 2], 0.05, 3))

commands["undo"].run()
assert np.allclose(drawn("model", "path"), descent([0.5, 2], 0.02, 3))

commands["play"].run()
while session.playback.playing:
    session.playback.tick(0.5)
w, b = descent([0.5, 2], 0.02, 30)[-1]
line = drawn("feature", "model")
assert session.step == 30 and np.allclose(line[:, 1], w * line[:, 0] + b)
print("done")

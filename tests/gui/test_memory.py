"""The window collects cycles only now and then. A drag must not pile up a copy of the table for each of its moves."""

import weakref

import pytest

import linviz
from linviz.scene.edits import toggle_overlay
from linviz.scene.points import set_cells
from linviz.scene.view import OVERLAYS

CLASSES = "rings:size=60"
SCENES = {
    "regression": lambda: linviz.make_scene("six-points"),
    "one parameter": lambda: linviz.make_scene("six-points", pin="b=0"),
    "weighted classes": lambda: linviz.make_scene(CLASSES, test_fraction=0.2, class_weight="balanced"),
    "folds": lambda: linviz.make_scene(CLASSES, folds=3),
    "many classes": lambda: linviz.make_scene(CLASSES, loss="softmax"),
    "tree": lambda: linviz.make_scene(CLASSES, model="tree"),
    "network": lambda: linviz.make_scene(CLASSES, model="network", steps=20),
    "comparison": lambda: linviz.make_scene(CLASSES, vary="lam=0,1"),
}


def outlives_two_moves(user):
    def move():
        name = user.scene.features[0]
        user.session.edit("Move", lambda scene: set_cells(scene, 2, {name: scene.table[name].values[2] + 0.01}), "drag")
        user.settle()
        user.view.repaint()

    move()
    matrix = weakref.ref(user.session.results.problem.design.train.rows.matrix)
    move()
    move()
    return matrix() is not None


@pytest.mark.parametrize("name", SCENES)
def test_a_drag_lets_go_of_the_rows_that_it_has_left_behind(open_window, name):
    assert not outlives_two_moves(open_window(SCENES[name]()))


def test_no_overlay_holds_on_to_them(open_window):
    user, holding = open_window(), []
    scenes = [linviz.make_scene(source, optimizers="sgd", steps=10) for source in ("six-points", CLASSES)]
    for kind in OVERLAYS:
        for scene in [each for each in scenes if kind.switched and kind().applies(each)][:1]:
            user.session.replace("Overlay", toggle_overlay(scene, kind.name))
            holding += [kind.name] * outlives_two_moves(user)
    assert holding == []

"""The network's diagram and its last hidden layer, in the real window."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from pytest import approx

import linviz
from linviz.session.run_commands import toggle_comparison
from tests.core.test_network import layers_of
from tests.gui.user import LEFT, PLAIN
from tests.panels import drawing


def xor(hidden="3 2", **more):
    return linviz.make_scene("xor", model=f"network:hidden={hidden}", **more)


def named(user):
    return dict(zip(user.scene.names, user.session.results.theta(user.step), strict=True))


def push(user, hint, index=0):
    button = [each for each in user.panel("network").buttons if each.hint == hint][index]
    user.click("network", button.rect.centre)


def along_weight(user, source, target):
    """A point near the start of the line between two units, each given as (layer, position)."""
    start, end = (user.panel("network").layout.tiles[unit] for unit in (source, target))
    return 0.75 * np.array([start.right, start.centre[1]]) + 0.25 * np.array([end.left, end.centre[1]])


def test_choosing_the_model_separates_the_rings_and_choosing_back_leaves_no_trace(open_window):
    user = open_window(before := linviz.make_scene("rings", degree=1))
    user.choose("Model", "Neural network")
    assert user.session.results.trace.metrics["accuracy"][-1] >= 0.99
    user.choose("Model", "Linear")
    assert user.scene == before


def test_a_race_and_many_classes_survive_a_change_of_model(open_window):
    user = open_window(linviz.make_scene("three-blobs", model="network", optimizers=["adam", "gd"]))
    user.choose("Model", "Linear")
    assert [run.optimizer.name for run in user.scene.runs] == ["adam", "gd"]
    user.choose("Model", "Decision tree")
    user.choose("Model", "Neural network")
    assert user.scene.loss.name == "softmax"


def test_the_layers_can_be_compared(open_window):
    user = open_window(xor())
    toggle_comparison(user.session, "hidden")
    user.settle()
    assert [other.scene.model.hidden for other in user.session.results.others] == ["2", "8 8"]


def test_the_worked_step_of_the_default_network_gets_to_the_way_back():
    scene = drawing.viewed(linviz.make_scene("rings", model="network"), panels=["network", "step"])
    assert any(text.words.startswith("Backwards") for text in drawing.writing(scene, "step"))


def test_units_and_layers_come_and_go_by_clicking(open_window):
    user = open_window(xor())
    for hint, index, hidden in [
        ("Add a unit", 1, "3 3"),
        ("Remove a unit", 0, "2 3"),
        ("Add a layer", 0, "2 3 3"),
        ("Remove the last layer", 0, "2 3"),
        ("Remove the last layer", 0, "2"),
    ]:
        push(user, hint, index)
        assert user.scene.model.hidden == hidden
    assert "Remove the last layer" not in [button.hint for button in user.panel("network").buttons]
    user.press("Ctrl+Z")
    assert user.scene.model.hidden == "2 3"


def test_a_locked_model_has_no_buttons_that_work(open_window, tmp_path):
    linviz.save(linviz.Lesson(scenes=[xor()], hidden=["features"]), tmp_path / "locked.linviz")
    user = open_window(tmp_path / "locked.linviz")
    push(user, "Add a unit")
    assert user.scene.model.hidden == "3 2"


def test_dragging_a_weight_changes_it_alone_and_the_run_starts_from_there(open_window):
    user = open_window(xor(step=40))
    before = named(user)
    point = along_weight(user, (0, 0), (1, 0))
    user.drag("network", point, point - (0, 40))
    after = named(user)
    assert user.step == 0 and after.pop("w1_1_1") > before.pop("w1_1_1") + 0.3
    assert after == before
    QTest.mouseDClick(user.view, LEFT, PLAIN, user.pixel("network", point))
    user.settle()
    assert named(user)["w1_1_1"] == 0


def test_a_units_picture_is_its_output_and_grows_under_the_pointer(open_window):
    user = open_window(xor(step=300))
    user.hover("network", user.panel("network").layout.tiles[1, 2].centre)
    pictures = [shape.shades for shape in user.drawn("network", "unit") if hasattr(shape, "shades")]
    assert len(pictures) == 2 + 3 + 2 + 1 + 1 and len(pictures[-1]) > 3 * len(pictures[0])
    weights, biases = layers_of(named(user))[0]
    left, right, bottom, top = user.session.results.feature_grid.box
    for shades in (pictures[4], pictures[-1]):
        grid = np.stack(np.meshgrid(np.linspace(left, right, len(shades)), np.linspace(bottom, top, len(shades))), -1)
        assert shades / 127.5 - 1 == approx(np.tanh(grid @ weights[:, 2] + biases[2]), abs=0.01)


def test_two_hidden_units_are_the_axes_of_their_panel(open_window):
    user = open_window(xor("2", step=300))
    user.press("Y")
    (weights, biases), (last, bias) = layers_of(named(user))
    X = np.column_stack([user.scene.table[name].values for name in user.scene.features])
    points = np.vstack([shape.points for shape in user.drawn("hidden", "points")])
    assert np.sort(points, axis=0) == approx(np.sort(np.tanh(X @ weights + biases), axis=0))
    (boundary,) = user.drawn("hidden", "model")
    assert len(ends := drawing.corners(boundary)) >= 2 and ends @ last + bias == approx(0, abs=1e-9)


@pytest.mark.parametrize("data", ["rings", "three-blobs"])
@pytest.mark.parametrize("step", [3, 300])
def test_in_a_wider_layer_each_row_lies_on_the_side_that_the_network_puts_it(data, step):
    scene = linviz.make_scene(data, model="network:hidden=6 5", steps=step)
    panel = drawing.panel(drawing.viewed(scene, panels=["hidden"]), "hidden")
    points, planes = panel.view(step)
    scores = points @ planes[:, :2].T + planes[:, 2]
    X = np.column_stack([scene.table[name].values for name in scene.features])
    chances = linviz.run(scene).probabilities(X, run=0)
    scores = scores if data == "three-blobs" else np.column_stack([np.zeros(len(X)), scores])
    assert np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True) == approx(chances)


def test_an_export_has_the_diagram_without_its_buttons():
    words = [text.words for text in drawing.writing(xor(), "network")]
    assert "2-3-2-1 · tanh" in words and not any("layer" in each for each in words)

"""The pointer and the keys on the plane along the path, in a real window."""

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated, in_box

FIT, START = Fit(*correlated(3)), [-1, 0.5, 1.5, -2]
SCENE = linviz.make_scene(FIT.X, FIT.y, start=START, optimizers="gd:eta=0.08", steps=20)


def plane(user):
    """The origin and the two directions, as rows."""
    origin, basis = drawing.plane(user.panel("model"))
    return np.vstack([origin, basis.T])


def spot(user, across=0.2, up=0.85):
    """A point at these shares of the view, and the model there to within a pixel or so."""
    left, right, bottom, top = drawing.box(user.panel("model"))
    point = np.array([left + across * (right - left), bottom + up * (top - bottom)])
    return point, approx(np.array([1, *point]) @ plane(user), abs=max(right - left, top - bottom) / 200)


def start_of(user):
    return linviz.run(user.scene).runs[0].thetas[0]


def under(user, role, step=0):
    """The model of the plane that lies under a marker."""
    return np.array([1, *drawing.points(user.panel("model"), role, step)[-1]]) @ plane(user)


def test_hovering_gives_the_model_there_and_its_exact_loss(open_window):
    point, model = spot(user := open_window(SCENE))
    user.hover("model", point)
    ghost, text = drawing.pointer(user)
    assert ghost == model and float(text.partition("J = ")[2]) == approx(FIT.J(ghost), rel=1e-5)


def test_a_click_starts_the_run_at_the_model_there_and_leaves_pins_alone(open_window):
    point, model = spot(user := open_window(SCENE.edit(pins={"w2": 0.123456789})))
    user.click("model", point)
    assert start_of(user) == model and under(user, "start") == approx(start_of(user))
    assert user.scene.pins == {"w2": 0.123456789} and user.scene.start["w2"] == START[1]


def test_a_click_on_the_path_goes_to_that_step(open_window):
    user = open_window(SCENE)
    user.press("End")
    user.click("model", drawing.points(user.panel("model"), "model", 2)[0])
    assert user.step == 2 and start_of(user).tolist() == START


def test_each_guess_is_the_model_that_was_clicked(open_window):
    user = open_window(linviz.make_scene(SCENE, optimizers="manual", pin="w2=1"))
    for step, shares in enumerate([(0.2, 0.85), (0.8, 0.15)], 1):
        point, model = spot(user, *shares)
        user.click("model", point)
        assert user.step == step and linviz.run(user.scene).runs[0].thetas[step] == model
        assert under(user, "model", step) == model


def test_it_holds_still_while_the_start_is_dragged_and_follows_afterwards(open_window):
    user, seen = open_window(SCENE), []
    before, box, (point, model) = plane(user), drawing.box(user.panel("model")), spot(user)

    def note():
        seen.append(tuple(start_of(user)))
        assert np.array_equal(plane(user), before) and drawing.box(user.panel("model")) == box

    user.drag("model", drawing.points(user.panel("model"), "start")[0], point, note)
    assert len(set(seen)) == 3 and start_of(user) == model
    origin, basis = drawing.plane(drawing.panel(user.scene, "model"))
    assert plane(user) == approx(np.vstack([origin, basis.T])) and plane(user) != approx(before, abs=0.01)
    user.press("Ctrl+Z")
    assert start_of(user).tolist() == START and plane(user) == approx(before)


def test_it_follows_an_edit(open_window):
    user = open_window(SCENE.edit(lam=10))
    user.press(">")
    assert user.scene.lam > 10 and under(user, "optimum") == approx(Fit(FIT.X, FIT.y, lam=user.scene.lam).optimum)


def test_a_pair_can_be_chosen_and_given_up_again(open_window):
    user = open_window(SCENE)
    user.choose("Horizontal axis", "w₃")
    user.choose("Vertical axis", "b")
    assert drawing.points(user.panel("model"), "start").tolist() == [START[2:]]
    user.choose("Horizontal axis", "along the path")
    assert under(user, "start") == approx(START)


def test_a_slice_at_the_current_step_moves_when_the_step_does(open_window):
    user = open_window(drawing.viewed(SCENE, plane=["w1", "w2"], others="step"))
    user.press("Right", "Right")
    assert under(user, "model", 2) == approx(FIT.descent(START, 0.08, 2)[2])


@pytest.mark.parametrize("pair", [None, ["w1", "b"]], ids=["along the path", "a chosen pair"])
def test_f_brings_the_start_the_path_and_the_end_back_into_view(open_window, pair):
    view = {"plane": pair, "model_box": [50, 51, 50, 51]}
    user = open_window(linviz.make_scene(SCENE, optimizers="annealing:radius=9,probability=1", view=view))
    assert drawing.shapes(user.panel("model"), "beyond the edge")
    user.press("F")
    path = drawing.points(user.panel("model"), "path", 20)
    assert len(path) == 21 and in_box(drawing.box(user.panel("model")), path).all()


def test_a_click_on_a_learning_curve_by_epochs_goes_to_the_step_there(open_window):
    user = open_window(linviz.make_scene(SCENE, optimizers="sgd:batch=10", view={"curve_axis": "epochs"}))
    user.click("curve", (3, FIT.J(START) / 2))
    assert user.step == 3 * 40 / 10

"""A model and an overlay that are defined outside linviz work in the window."""

import numpy as np
from pytest import approx

from linviz.panels import Lines


def test_a_toy_model_is_chosen_set_dragged_and_explained(toys, open_window):
    user = open_window("six-points")
    user.choose("Model", "Growth")
    user.type("Rate", "0.5")
    assert user.scene.model == toys.model(rate=0.5)
    assert user.panel("numbers").headings()[-1] == "drift"
    floor, size, k = user.session.results.theta(0)
    x, y = user.drawn("feature", "model")[0].points.T
    assert y == approx(floor + size * np.exp(0.5 * k * x))
    user.drag("feature", (x[200], y[200]), (x[200], y[200] + 1.5))
    assert user.drawn("feature", "model")[0].points[200, 1] == approx(y[200] + 1.5, abs=0.1)
    user.press("X", "Right")
    tabs = user.window.explain.tabs
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        user.settle()
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.scene.names == ("w1", "b")


def test_a_toy_overlay_has_its_menu_entry_and_key_and_brings_its_panel(toys, open_window):
    user = open_window("six-points")
    assert user.window.menus.actions["overlay-centre"].text() == "Centre && Crow" and user.panel("strides") is None
    user.press("Shift+Y", "End")
    table = user.scene.table
    assert user.drawn("feature", "centre")[0].points[0] == approx([table[name].values.mean() for name in "xy"])
    assert len(user.drawn("strides", "strides")[0].points) == user.step > 0


def test_a_parameter_is_listed_and_pinned_at_its_first_value(toys, open_window):
    user = open_window("six-points", model="growth")
    sheet = user.find("Start and pinned parameters").sheet
    assert sheet.cell(1, 0) == "1"
    sheet.edit(1, 1, True)
    assert user.scene.pins == {"size": 1}


def test_an_overlay_is_not_asked_to_draw_until_its_job_has_a_result(toys, open_window):
    ready = []

    def slow():
        while not ready:
            yield None
        return np.array([[3.0, 3.0]])

    toys.overlay.needs = lambda self, request: request.job(slow)
    toys.overlay.feature_over = lambda self, space, moment: [Lines(self.data(space) * 1, "#00ff00", role="late")]
    user = open_window("six-points")
    user.window.menus.actions["overlay-centre"].trigger()
    user.until(lambda: user.session.current is not None)
    assert user.drawn("feature", "late") == [] and user.drawn("feature", "model")
    ready.append(True)
    user.settle()
    assert user.drawn("feature", "late")[0].points.tolist() == [[3, 3]]

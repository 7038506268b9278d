"""Trees, comparisons, panels and conventions in the real window."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from pytest import approx

import linviz


def slots(user):
    return [panel.slot for panel in user.stage.figure.panels]


def column(user, slot, position):
    return [panel for panel in user.stage.figure.panels if panel.slot == slot][position]


def pixel(user, panel, point):
    return QPoint(
        *np.rint(panel.touchable.pixels(np.array([point], dtype=float))[0] * user.stage.zoom).astype(int).tolist()
    )


def point_at(user, tile):
    at = pixel(user, user.panel("model"), tile.rect.centre)
    QTest.mouseMove(user.view, at + QPoint(1, 0))
    QTest.mouseMove(user.view, at)
    user.settle()
    return at


def test_a_neighbour_is_previewed_taken_as_a_guess_and_saved(open_window, tmp_path):
    user = open_window("blobs")
    user.choose("Model", "Decision tree")
    tile = min(user.panel("model").neighbours(0), key=lambda tile: tile.loss)
    at = point_at(user, tile)
    assert np.isfinite(user.drawn("feature", "ghost")[0].points).any()
    assert [shape.text for shape in user.drawn("model", "question")] == [
        user.drawn("model", "hover")[0].text[4:].split(" ·")[0]
    ]
    QTest.mouseClick(user.view, Qt.MouseButton.LeftButton, pos=at)
    user.settle()
    assert [run.optimizer.name for run in user.scene.runs] == ["branching", "manual"] and user.step == 1
    assert user.session.results.trace.losses.tolist() == [0.5, tile.loss]
    user.press("Left")
    other = user.panel("model").neighbours(0)[0]
    QTest.mouseClick(user.view, Qt.MouseButton.LeftButton, pos=point_at(user, other))
    user.picks_file(tmp_path / "a.linviz")
    user.press("Ctrl+S")
    assert linviz.run(tmp_path / "a.linviz").runs[1].losses.tolist() == [0.5, other.loss]


def test_compare_beside_a_control_starts_takes_typed_values_and_stops(open_window):
    user = open_window("curve")
    user.push("More model settings")
    user.push("Compare Degree")
    assert [each.scene.degree for each in user.session.results.variants] == [3, 9, 1]
    user.type("Values to compare", "1, 4")
    user.type("λ", "2")
    assert [(each.scene.degree, each.scene.lam) for each in user.session.results.variants] == [(1, 2), (4, 2)]
    user.type("Values to compare", "1, 400")
    assert user.find("Values to compare").text() == "1, 4" and "15" in user.window.status.alarm.text()
    user.push("Stop comparing")
    assert user.scene.vary is None and "heading" not in slots(user)


def test_a_point_that_is_dragged_in_one_variant_moves_in_all(open_window):
    user = open_window("six-points", vary="degree=1,2,3", optimizers="normal-equation")
    last = column(user, "feature", 2)
    user.drag_pixels(user.view, pixel(user, last, (3, 2.7)), pixel(user, last, (3, 5)))
    x, y = (user.scene.table[name].values for name in "xy")
    assert y[2] == approx(5, abs=0.05) and user.scene.degree == 1
    for degree, variant in enumerate(user.session.results.variants, 1):
        assert variant.optimum.theta == approx(np.roll(np.polyfit(x, y, degree)[::-1], -1))
    user.press("Ctrl+Z")
    assert user.scene.table["y"].values[2] == 2.7


def test_the_start_moves_in_all_variants_that_have_the_same_parameters(open_window):
    user = open_window("six-points", vary="eta=0.01,0.02")
    second = column(user, "model", 1)
    user.drag_pixels(user.view, pixel(user, second, (0, 0)), pixel(user, second, (0.5, 2)))
    for variant, eta in zip(user.session.results.variants, (0.01, 0.02), strict=True):
        assert variant.theta(0) == approx([0.5, 2], abs=0.1) and variant.trace.optimizer.eta == eta
    user.choose("Optimizer", "BFGS")
    assert user.scene.run.optimizer.name == "gd" and "η is being compared" in user.window.status.alarm.text()


def test_each_page_keeps_its_own_panels_and_saves_them(open_window, tmp_path):
    user = open_window("line-and-loss")
    user.press("2", "PgDown")
    assert slots(user) == ["model", "feature", "numbers"]
    user.press("Shift+X")
    user.command("panel-model")
    assert slots(user) == ["feature", "step", "numbers"]
    user.press("PgUp")
    assert slots(user) == ["feature"]
    user.picks_file(tmp_path / "a.linviz")
    user.press("Ctrl+S")
    views = [linviz.load(tmp_path / "a.linviz", number).view for number in (1, 2, 3)]
    assert [(view.alone, view.panels) for view in views] == [
        ("feature", ()),
        (None, ("feature", "step", "numbers")),
        (None, ()),
    ]


def test_the_worked_step_takes_the_curves_place_and_gives_it_back(open_window):
    user = open_window("six-points")
    user.press("Shift+X")
    assert slots(user) == ["model", "feature", "step", "numbers"]
    user.press("Shift+X")
    assert user.scene.view.panels == () and "curve" in slots(user)


def test_one_control_gives_a_courses_letters_and_numbers(open_window):
    user = open_window("six-points", start="w1=0.5,b=3")
    user.push("More model settings")
    user.choose("Convention", "Ng, with θ")
    numbers = user.panel("numbers")
    assert numbers.headings()[:2] == ["θ₀", "θ₁"] and numbers.rows(0)[0].cells[:3] == ["3", "0.5", "1.2658"]
    assert "α = " in numbers.rows(0)[0].label and user.find("η").parent().name.text() == "α"
    assert user.panel("model").axes.y.label == "θ₀ (bias)"
    user.type("λ", "1")
    user.type("Penalize", "theta0")
    assert user.scene.penalize == ("b",) and user.find("Penalize").text() == "θ₀"
    user.choose("Data set", "Noisy line")
    assert user.find("Convention").currentText() == "Ng, with θ"


def test_the_point_of_the_dot_product_can_be_dragged(open_window):
    user = open_window("dot-product")
    user.drag("feature", (0.5, 2), (-2, -1.8))
    assert user.scene.view.probe == approx((-2, -1.8), abs=0.03)


def test_f9_hides_the_controls_and_brings_them_back(open_window):
    user = open_window()
    for shown in (False, True):
        user.press("F9")
        assert user.window.controls.isVisible() == user.window.menus.actions["controls"].isChecked() == shown

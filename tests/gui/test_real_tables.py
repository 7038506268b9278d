"""Categories, many classes, evaluation, validation and prediction in the real window."""

import re

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from pytest import approx
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score, roc_curve

import linviz
from tests.test_real_tables import NUMBERS, flats


def sold(**more):
    return linviz.make_scene(flats(), x=NUMBERS, y="sold", scale="standard", optimizers="newton", step=9, **more)


def chances(user):
    return linviz.run(user.scene).probabilities(flats(), run=0)[:, 1]


def point_at(user, x, y):
    at = QPoint(round(x * user.stage.zoom), round(y * user.stage.zoom))
    QTest.mouseMove(user.view, at + QPoint(1, 0))
    QTest.mouseMove(user.view, at)
    user.settle()


def areas(user, panel):
    return " ".join(shape.text for shape in user.drawn(panel, "area"))


def test_the_threshold_is_dragged_along_the_roc_curve_and_undone_at_once(open_window):
    user = open_window(sold())
    user.press("V")
    truth, chance = flats().sold == "yes", chances(user)
    assert f"{roc_auc_score(truth, chance):.3f}" in areas(user, "roc")
    assert f"{average_precision_score(truth, chance):.3f}" in areas(user, "precision-recall")
    false, true, _ = roc_curve(truth, chance)
    corner = np.searchsorted(true, 0.8)
    user.drag("roc", (0.1, 0.3), (false[corner], true[corner]))
    called = chance >= user.scene.threshold
    assert (called[~truth].mean(), called[truth].mean()) == approx((false[corner], true[corner]), abs=0.02)
    assert [int(shape.text) for shape in user.drawn("confusion", "count")] == [*confusion_matrix(truth, called).flat]
    assert sum(len(shape.points) for shape in user.drawn("feature", "mistakes")) == (called != truth).sum()
    user.press("Ctrl+Z")
    assert user.scene.threshold == 0.5


def test_a_cell_of_the_matrix_lights_its_points(open_window):
    user = open_window(sold(view={"overlays": ["evaluation"]}))
    point_at(user, *user.panel("confusion").cell(0, 1, 0).centre)
    missed = flats()[(flats().sold == "yes") & (chances(user) < 0.5)]
    assert user.drawn("feature", "cell's rows")[0].points == approx(missed[NUMBERS].to_numpy())


def test_the_pointer_and_a_typed_row_get_predictions(open_window):
    user = open_window(sold(predict="100,10"))
    user.type("Predict", "age=3, area=145")
    expected = linviz.run(user.scene).probabilities([[145, 3]], run=0)[0, 1]
    assert any(f"{expected:.3f}" in shape.text for shape in user.drawn("numbers", "remark"))
    user.hover("feature", (85, 61))
    shown = float(re.search(r"0\.\d+", user.drawn("feature", "prediction")[0].text)[0])
    assert shown == approx(linviz.run(user.scene).probabilities([[85, 61]], run=0)[0, 1], abs=0.005)


def test_a_click_on_the_validation_curve_sets_the_degree(open_window):
    user = open_window(linviz.make_scene("curve", folds=4, scale="standard", view={"overlays": ["degree"]}))
    axes = user.panel("degree-errors").axes
    user.click("degree-errors", (4.2, axes.point(*axes.rect.centre)[1]))
    assert user.scene.degree == 4


def test_the_folds_take_turns_and_every_row_gets_one(open_window):
    user = open_window(linviz.make_scene(flats(30), x="area", y="price", folds=3, steps=2, scale="standard"))
    left_out = []
    for _ in range(3):
        left_out += user.drawn("feature", "fold")[0].points[:, 1].tolist()
        user.press("Right")
    assert sorted(left_out) == sorted(flats(30).price)


def test_a_formula_a_category_and_a_test_table_are_chosen_in_the_dock(open_window, tmp_path):
    user = open_window(linviz.make_scene(flats(), x="town", y="price", scale="standard"))
    user.push("More data settings")
    user.settle()
    user.type("Add feature", "log(area)")
    assert user.scene.features == ("town", "log(area)") and user.panel("feature").name == "line-per-label"
    flats(20, seed=1).to_csv(tmp_path / "test.csv", index=False)
    user.picks_file(tmp_path / "test.csv")
    user.command("test-table")
    test = pd.read_csv(tmp_path / "test.csv")
    expected = ((linviz.run(user.scene).predict(test) - test.price) ** 2).mean()
    assert user.session.results.optimum.metrics["test_loss"] == approx(expected)


def test_points_of_any_class_are_drawn(open_window):
    user = open_window("three-blobs:size=9")
    user.press("D")
    for x in (-0.3, 0.0, 0.3):
        user.click("feature", (x, 0.05))
        user.press("K")
    assert sorted(user.scene.table["class"].values[9:]) == [1, 2, 3]


def test_a_comparison_outlives_a_change_of_data_and_offers_no_remedy_that_would_end_it(open_window):
    user = open_window(linviz.make_scene("penguins", vary="scale=none,standard", step=100))
    assert user.session.results.trace.remedy.standardize and not user.window.transport.remedy.isVisible()
    user.choose("Data set", "Noisy curve")
    assert [each.scene.scale for each in user.session.results.variants] == ["none", "standard"]


def test_a_refused_formula_stays_to_be_corrected(open_window):
    user = open_window(linviz.make_scene(flats(), x="area", y="price", scale="standard"))
    user.push("More data settings")
    user.settle()
    entry = user.find("Add feature")
    entry.setFocus()
    QTest.keyClicks(entry, "log(age - 10")
    user.press("Return")
    assert entry.hasFocus() and entry.text() == "log(age - 10" and user.scene.features == ("area",)
    QTest.keyClicks(entry, " + 11)")
    user.press("Return")
    assert user.scene.features == ("area", "log(age - 10 + 11)")


def test_a_comparison_shows_one_of_the_evaluations_panels(open_window):
    user = open_window(sold(vary="class-weight=none,balanced", folds=3))
    user.press("V")
    assert [panel.slot for panel in user.stage.figure.panels] == ["heading", "feature", "confusion"] * 2

"""Turns that a lecture or a homework takes, where the window could leave its user stranded."""

import html
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import linviz
from linviz.engine import engine
from linviz.panels.drawing.shapes import Text
from linviz.scene.edits import toggle_overlay


@pytest.fixture
def clinic(open_window):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"age": rng.integers(20, 80, 90), "Glucose (mg/dL)": rng.normal(115, 25, 90).round()})
    table["bmi"] = rng.normal(29, 5, 90).round(1)
    table["diagnosis"] = np.where(table.iloc[:, 1] + 3 * table.bmi + rng.normal(0, 20, 90) > 208, "ill", "well")
    table.to_csv("clinic.csv", index=False)
    return lambda **words: open_window("clinic.csv", x=["glucose", "bmi"], scale="standard", **words)


def remedy(user):
    user.press("End", "Ctrl+M")
    return user.session.results


@pytest.mark.parametrize(("words", "overlay"), [({"folds": 5}, None), ({}, "lambda"), ({"vary": "lam=0,1,2,3"}, None)])
def test_the_confusion_matrix_stays_legible_among_other_panels(clinic, words, overlay):
    user = clinic(test_fraction=0.3, **words)
    user.session.edit("Overlay", lambda scene: toggle_overlay(scene, overlay) if overlay else scene)
    user.press("V")
    texts = [shape for shape in user.panel("confusion").moving(user.stage.moment) if isinstance(shape, Text)]
    places = [text.rect.grown(-1) for text in texts if text.role in ("count", "summary")]
    assert min(text.size for text in texts if text.role == "count") >= 12
    assert not any(first.overlaps(second) for first, second in combinations(places, 2))


def test_a_comparison_with_held_out_rows_says_which_run_falls_short_and_mends_it(clinic):
    user = clinic(test_fraction=0.3, lam=0.01, steps=100, vary="degree=1,5")
    user.press("End")
    headings = [panel for panel in user.stage.figure.panels if panel.slot == "heading"]
    said = [
        " ".join(each.text for each in panel.moving(user.stage.moment) if each.role == "numbers") for panel in headings
    ]
    assert ["Ends" in words for words in said] == [False, True] and "held out" in said[1]
    before = user.session.results.variants[1].trace.losses[-1]
    assert remedy(user).variants[1].trace.losses[-1] < before - 0.01


def test_a_remedy_for_another_variant_is_explained_by_that_variants_note(clinic):
    user = clinic(test_fraction=0.3, lam=0.01, steps=100, vary="degree=1,5")
    user.press("End")
    tip = html.unescape(user.window.transport.remedy.toolTip())
    assert user.session.results.variants[1].trace.note in tip and "None" not in tip


def test_newtons_method_under_the_lasso_has_a_way_on(clinic):
    user = clinic(optimizers=["newton"], lam=1)
    user.choose("Penalty", "L1 (lasso)")
    assert user.session.results.trace.status == "refused"
    results = remedy(user)
    assert results.trace.losses[-1] == pytest.approx(results.optimum.loss)


def test_a_prediction_stays_in_view_beside_the_evaluation(clinic):
    user = clinic(predict="120,30")
    user.press("V")
    assert user.panel("numbers") and user.panel("confusion")


def test_a_share_can_be_typed_in_percent(clinic):
    user = clinic(test_fraction=0.1)
    user.type("Held out", "30%")
    assert user.scene.test_fraction == 0.3


def test_saving_names_the_columns_that_it_leaves_out_and_a_reset_page_is_saved_already(clinic):
    user, told = clinic(), []
    user.session.told.connect(lambda text, _: told.append(text))
    user.picks_file(Path("week.linviz").absolute())
    user.press("Ctrl+S")
    assert told[-1].endswith("no page uses: age.")
    user.type("λ", "3")
    assert user.session.document.unsaved
    user.press("Ctrl+0")
    assert not user.session.document.unsaved


def test_the_lesson_editor_comes_back_after_the_explanations_but_not_at_the_next_launch(open_window):
    user = open_window("six-points")
    for dock in ("lesson", "explain", "explain"):
        user.window.toggle_dock(dock)
        user.settle()
    assert user.session.authoring
    user.leave()
    assert not open_window("six-points").session.authoring


def test_the_preview_takes_all_features_at_one_click(clinic):
    user = clinic()
    user.picks_file("clinic.csv")
    user.press("Ctrl+O")
    user.push("Take all features")
    user.push("Open")
    assert user.scene.features == ("age", "Glucose (mg/dL)", "bmi")


def test_the_plots_against_lambda_name_the_best_and_the_weights_that_last(open_window):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 12))
    scene = linviz.make_scene(X, 4 * X[:, 9] + rng.normal(size=60), penalty="lasso", test_fraction=0.5)
    user = open_window(linviz.make_scene(toggle_overlay(scene, "lambda")))
    sweep = user.session.results.overlay_data["lambda"]
    ring, words = [shape for shape in user.panel("lambda-errors").still() if shape.role == "lowest"]
    assert ring.points[0, 1] == sweep.test.min() and float(words.text.split()[-1]) == pytest.approx(
        ring.points[0, 0], 0.05
    )
    user.stage.enlarge("lambda-weights")
    user.settle()
    assert any("x10" in getattr(shape, "text", "") for shape in user.panel("lambda-weights").still())


def test_a_new_lambda_leaves_the_plots_against_it_standing(clinic, monkeypatch):
    # So that the optimum takes several turns, as a larger problem's does.
    monkeypatch.setattr(engine, "TURN", 0.0)
    user = clinic(folds=3, lam=1, steps=100)
    user.session.edit("Overlay", lambda scene: toggle_overlay(scene, "lambda"))
    user.settle()
    sweep = user.session.results.overlay_data["lambda"]
    user.type("λ", "3")
    assert user.session.results.overlay_data["lambda"] is sweep

"""Categories, formulas, gaps, evaluation, validation and prediction, against pandas and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import linviz
from linviz.core.base.jobs import finish
from linviz.engine.validation import against_rows, against_setting
from tests.helpers import solve


def flats(rows=160, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "area": rng.uniform(20, 150, rows).round(1),
            "age": rng.uniform(0, 60, rows).round(),
            "town": rng.choice(["Ayr", "Bath", "Cork"], rows),
        }
    )
    score = 2 * np.log(frame.area) - frame.age / 30 + (frame.town == "Bath") + rng.normal(size=rows)
    grade = pd.qcut(score + rng.normal(size=rows), [0, 0.5, 0.8, 1], ["low", "mid", "top"]).astype(str)
    return frame.assign(price=score, sold=np.where(score > score.quantile(0.8), "yes", "no"), grade=grade)


def logistic(**more):
    return LogisticRegression(**{"C": np.inf, "tol": 1e-11, "max_iter": 10_000, "solver": "newton-cholesky", **more})


def weights(peer):
    return [*np.ravel(peer.coef_), *np.ravel(peer.intercept_)]


NUMBERS = ["area", "age"]


# Features


def test_labels_become_terms_that_are_measured_against_the_first():
    frame = flats()
    result = solve(frame, x=["area", "town"], y="price")
    dummies = pd.get_dummies(frame[["area", "town"]], drop_first=True)
    assert result.optimum.theta == approx(weights(LinearRegression().fit(dummies, frame.price)))
    assert any("Ayr" in note for note in result.notes)


def test_a_feature_can_be_a_formula_over_columns(tmp_path):
    frame = flats()
    scene = linviz.make_scene(frame, x=["log(area)", "area*age", "sin(age)"], y="price")
    X = np.column_stack([np.log(frame.area), frame.area * frame.age, np.sin(frame.age)])
    peer = LinearRegression().fit(X, frame.price)
    linviz.save(scene, tmp_path / "a.linviz")
    for result in map(linviz.run, (scene, tmp_path / "a.linviz")):
        assert result.optimum.theta == approx(weights(peer))
        assert result.predict(frame) == approx(peer.predict(X))


@pytest.mark.parametrize("text", ["__import__('os')", "area.real", "log(aera)", "log(town)", "price * 2", "area +"])
def test_what_is_no_formula_over_the_other_columns_is_refused(text):
    with pytest.raises(linviz.InputError):
        linviz.make_scene(flats(), x=[text], y="price")


def test_a_formula_that_has_no_value_in_a_row_names_the_row():
    frame = flats()
    with pytest.raises(linviz.InputError, match=f"undefined in row {(frame.age <= 10).argmax() + 1} "):
        solve(frame, x=["log(age - 10)"], y="price")


def test_all_takes_the_usable_columns_and_a_column_of_thousands_of_labels_is_not_one():
    frame = flats(3000).drop(columns=["sold", "grade"]).assign(owner=[f"owner {n}" for n in range(3000)])
    assert linviz.make_scene(frame, x="all", y="price").features == ("area", "age", "town")
    with pytest.raises(linviz.InputError, match="“owner” holds more than 1,000"):
        linviz.make_scene(frame, x="owner", y="price")


def test_gaps_are_filled_from_the_training_rows_alone():
    frame = flats()
    frame.loc[::7, "area"] = np.nan
    frame.loc[::9, "town"] = None
    result = solve(frame, x=["area", "town"], y="price", gaps="fill", test_fraction=0.3)
    train = frame.drop(index=result.held_out)
    filled = frame.fillna({"area": train.area.mean(), "town": train.town.mode()[0]})
    X = pd.get_dummies(filled[["area", "town"]], drop_first=True)
    peer = LinearRegression().fit(X.loc[train.index], train.price)
    assert result.optimum.theta == approx(weights(peer))
    assert result.predict(frame) == approx(peer.predict(X))


# Evaluation


@pytest.mark.parametrize("threshold", [0.5, 0.15])
@pytest.mark.parametrize("class_weight", [None, "balanced", {"yes": 3}])
def test_two_classes_are_judged_as_scikit_learn_judges_them(threshold, class_weight):
    frame = flats()
    options = {"threshold": threshold, "class_weight": class_weight, "test_fraction": 0.25, "lam": 2}
    result = solve(frame, x=NUMBERS, y="sold", **options)
    train, test = frame.drop(index=result.held_out), frame.loc[result.held_out]
    peer = logistic(C=0.5, class_weight=class_weight).fit(train[NUMBERS], train.sold)
    assert result.optimum.theta == approx(weights(peer), rel=1e-5)
    found = result.report()["optimum"]["metrics"]
    for prefix, part in (("", train), ("test_", test)):
        truth, chance = part.sold == "yes", peer.predict_proba(part[NUMBERS])[:, 1]
        called = chance >= threshold
        assert found[prefix + "confusion"] == metrics.confusion_matrix(truth, called).tolist()
        assert found[prefix + "auc"] == approx(metrics.roc_auc_score(truth, chance))
        for name in ("accuracy", "precision", "recall", "f1"):
            assert found[prefix + name] == approx(getattr(metrics, f"{name}_score")(truth, called))


def test_every_step_is_judged_and_tied_scores_count_for_half():
    frame = flats().assign(age=lambda frame: frame.age // 20)
    trace = solve(frame, x="age", y="sold", steps=5).runs[0]
    expected = [metrics.roc_auc_score(frame.sold == "yes", w * frame.age + b) for w, b in trace.thetas]
    assert trace.metrics["auc"] == approx(expected) and expected[0] == 0.5


def test_the_baseline_is_the_training_rows_majority_or_mean():
    frame = flats()
    result = solve(frame, x=NUMBERS, y="price", test_fraction=0.25)
    train, test = frame.drop(index=result.held_out), frame.loc[result.held_out]
    report = result.report()
    assert report["baseline"]["test_rmse"] == approx(np.sqrt(((test.price - train.price.mean()) ** 2).mean()))
    expected = metrics.root_mean_squared_error(test.price, result.predict(test))
    assert report["optimum"]["metrics"]["test_rmse"] == approx(expected)
    assert solve(frame, x=NUMBERS, y="sold").report()["baseline"]["accuracy"] == approx(0.8)


# Validation


@pytest.mark.parametrize("seed", range(5))
def test_held_out_rows_and_folds_keep_the_classes_shares(seed):
    frame = flats()
    result = solve(frame, x=NUMBERS, y="grade", test_fraction=0.25, folds=4, lam=1, seed=seed, steps=0)
    assert frame.grade[result.held_out].value_counts().to_dict() == {"low": 20, "mid": 12, "top": 8}
    dealt = pd.crosstab(frame.grade.drop(index=result.held_out).to_numpy(), result.cross_validation.fold_of)
    assert dealt.to_numpy().tolist() == [[15] * 4, [9] * 4, [6] * 4]


def test_folds_scale_and_fit_without_the_rows_that_they_judge():
    frame = flats()
    folds = solve(frame, x=NUMBERS, y="price", folds=5, lam=40, scale="standard").cross_validation
    peer = make_pipeline(StandardScaler(), Ridge(alpha=20))
    predicted = cross_val_predict(peer, frame[NUMBERS], frame.price, cv=PredefinedSplit(folds.fold_of))
    squares = (predicted - frame.price) ** 2
    assert folds.loss == approx(squares.mean())
    assert folds.fold_losses == approx(squares.groupby(folds.fold_of).mean().tolist())


@pytest.mark.parametrize("target", ["sold", "grade"])
def test_folds_of_classes(target):
    frame = flats()
    folds = solve(frame, x=NUMBERS, y=target, folds=5, lam=1).cross_validation
    split = PredefinedSplit(folds.fold_of)
    chances = cross_val_predict(logistic(C=1), frame[NUMBERS], frame[target], cv=split, method="predict_proba")
    assert folds.loss == approx(metrics.log_loss(frame[target], chances), rel=1e-6)
    assert folds.metrics["accuracy"] == approx((np.unique(frame[target])[chances.argmax(1)] == frame[target]).mean())


def test_the_curves_against_degree_and_rows():
    frame = flats(60)
    scene = linviz.make_scene(frame, x="area", y="price", folds=4, scale="standard")
    split = PredefinedSplit(linviz.run(scene).cross_validation.fold_of)
    peers = [make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression()) for degree in (1, 2, 5)]
    expected = [
        ((cross_val_predict(p, frame[["area"]], frame.price, cv=split) - frame.price) ** 2).mean() for p in peers
    ]
    assert finish(against_setting(scene, "degree", [1, 2, 5])).validation == approx(expected)
    rows = finish(against_rows(scene))
    assert (rows.values[-1], rows.validation[-1]) == approx((45, expected[0]))
    assert (rows.values[0], rows.train[0]) == approx((2, 0))


def test_a_test_table_is_judged_in_place_of_held_out_rows_and_is_saved(tmp_path):
    frame, other = flats(), flats(40, seed=1)
    other[other.columns[::-1]].to_csv(tmp_path / "test.csv", index=False)
    scene = linviz.make_scene(frame, x=["area", "town"], y="price", test=tmp_path / "test.csv", scale="standard")
    X, unseen = (pd.get_dummies(each[["area", "town"]], drop_first=True) for each in (frame, other))
    expected = metrics.mean_squared_error(other.price, LinearRegression().fit(X, frame.price).predict(unseen))
    linviz.save(scene, tmp_path / "a.linviz")
    (tmp_path / "test.csv").unlink()
    assert linviz.run(tmp_path / "a.linviz").optimum.metrics["test_loss"] == approx(expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"folds": 161}, "160"),
        ({"folds": 1}, "2"),
        ({"test": flats().drop(columns="town")}, "town"),
        ({"predict": "area=50,town=Derry"}, "Derry"),
        ({"predict": "area=50"}, "town"),
        ({"predict": "area=big,town=Ayr"}, "area"),
        ({"class_weight": "balanced"}, "class"),
        ({"y": "sold", "class_weight": "maybe=2"}, "maybe"),
    ],
)
def test_what_cannot_be_done_is_named(options, words):
    with pytest.raises(linviz.InputError, match=words):
        solve(flats(), **{"x": ["area", "town"], "y": "price", **options})


def test_a_class_that_is_all_in_one_fold_gets_a_sentence_and_no_number():
    frame = flats()
    frame.loc[0, "grade"] = "unique"
    result = solve(frame, x=NUMBERS, y="grade", folds=3, lam=1, steps=0)
    assert result.cross_validation.loss is None and any("every row of unique" in note for note in result.notes)
    json.dumps(result.report(), allow_nan=False)


# Prediction


def test_new_rows_are_taken_in_the_datas_units_by_name_or_by_position():
    frame = flats()
    result = solve(frame, x=NUMBERS, y="sold", scale="standard", predict="age=5,area=120")
    expected = logistic().fit(frame[NUMBERS].to_numpy(), frame.sold).predict_proba([[120, 5]])
    for rows in (
        [[120, 5]],
        np.array([[120, 5]]),
        {"age": [5], "area": [120]},
        pd.DataFrame({"age": [5], "area": 120}),
    ):
        assert result.probabilities(rows) == approx(expected, abs=1e-6)
        assert result.predict(rows).tolist() == [result.classes[expected.argmax()]]
    assert f"{expected[0, 1]:.8f}"[:6] in repr(result)
    with pytest.raises(linviz.InputError):
        result.predict([[1, 2, 3]])


def test_identical_rows_tie_in_the_roc_area():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame({name: rng.choice(list("pqr"), 23) for name in "abc"} | {"y": np.arange(23) % 2})
        result = solve(frame, x="all", lam=1, scale="standard", steps=0)
        expected = metrics.roc_auc_score(frame.y, result.probabilities(frame)[:, 1].round(10))
        assert result.optimum.metrics["auc"] == approx(expected), seed


@pytest.mark.parametrize("kind", [bool, int, str])
def test_predicted_classes_are_of_the_targets_kind(kind):
    frame = flats().assign(y=lambda frame: frame.sold if kind is str else (frame.sold == "yes").astype(kind))
    result = solve(frame, x=NUMBERS, y="y")
    assert type(result.predict(frame)[0].item()) is kind
    assert (result.predict(frame) == frame.y).mean() == result.optimum.metrics["accuracy"]
    assert result.predict(frame.iloc[3]) == result.predict(frame[3:4].to_dict("records")) == result.predict(frame)[3]


def test_class_weights_and_the_row_to_predict_outlive_edits_that_leave_them_their_meaning():
    scene = linviz.make_scene(flats(), x="area", y="sold", class_weight="yes=3", predict="70")
    assert linviz.make_scene(scene, positive="yes").class_weight == {"yes": 3}
    assert linviz.make_scene(scene, x=["area", "town"]).predict == {"area": 70, "town": flats().town.mode()[0]}


def test_one_more_row_leaves_the_held_out_classes_where_they_were():
    before, after = (solve(flats()[:rows], x=NUMBERS, y="grade", test_fraction=0.3, steps=0) for rows in (159, 160))
    assert len(set(before.held_out) ^ set(after.held_out)) <= 4


def test_all_goes_with_a_formula_and_passes_over_a_column_of_mostly_gaps():
    frame = flats()[["area", "town", "price"]].assign(remark=["new", "old"] * 10 + [None] * 140)
    assert linviz.make_scene(frame, x=["all", "area^2"], y="price").features == ("area", "town", "area^2")


def test_a_panel_is_exported_by_its_name_alone_and_a_poor_run_is_pointed_out(command, tmp_path):
    rng = np.random.default_rng(0)
    area = rng.normal(2000, 300, 80)
    rows = "".join(f"{each},{'ab'[int(each + rng.normal(0, 99) > 2000)]}\n" for each in area)
    (tmp_path / "t.csv").write_text("area,kind\n" + rows)
    status, _, notices = command("export", "t.csv", "--lambda", "1", "--panel", "confusion", "--out", "a.svg")
    assert status == 0 and "Confusion" in (tmp_path / "a.svg").read_text("utf-8")
    assert "badly scaled. Try the scaling “standard”." in notices


def test_a_run_that_is_still_falling_fast_is_not_blamed_on_the_scaling(command):
    assert "too few steps" in command("run", "six-points", "--optimizer", "gd:eta=0.01", "--steps", "3")[2]

"""Many classes, against scikit-learn and against the definition."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.engine import Engine
from linviz.engine.explanation import worked_step
from tests.helpers import results_of, solve


def clouds(classes=4, rows=120, features=2, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    labels[: rows // 4] = 0
    X = rng.normal(size=(rows, features)) + rng.normal(size=(classes, features))[labels]
    return X, np.array(list("abcdefghijkl"))[labels]


def by_hand(theta, X, y, lam=0.0):
    classes, labels = np.unique(y, return_inverse=True)
    w = theta.reshape(len(classes), -1)
    z = X @ w[:, :-1].T + w[:, -1]
    return ((logsumexp(z, axis=1) - z[np.arange(len(y)), labels]).sum() + lam * (w[:, :-1] ** 2).sum() / 2) / len(y)


def slopes(function, at):
    return np.array([(function(at + 1e-6 * unit) - function(at - 1e-6 * unit)) / 2e-6 for unit in np.eye(len(at))])


@pytest.mark.parametrize("rows", [40, 900])
def test_j_and_its_derivatives(rows):
    X, y = clouds(rows=rows)
    objective = Engine().problem(linviz.make_scene(X, y, lam=3)).objective
    theta = np.random.default_rng(1).normal(size=12)
    assert objective.value(theta) == approx(by_hand(theta, X, y, 3), rel=1e-12)
    assert objective.value(1000 * theta) == approx(by_hand(1000 * theta, X, y, 3), rel=1e-12)
    assert objective.gradient(theta) == approx(slopes(lambda at: by_hand(at, X, y, 3), theta), abs=1e-6)
    assert objective.hessian(theta) == approx(slopes(objective.gradient, theta), abs=1e-6)


@pytest.mark.parametrize("classes", [3, 10])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {"C": np.inf}),
        ({"lam": 2}, {"C": 0.5}),
        ({"lam": 2, "class_weight": "balanced"}, {"C": 0.5, "class_weight": "balanced"}),
        ({"lam": 2, "class_weight": "b=4"}, {"C": 0.5, "class_weight": {"b": 4}}),
        ({"lam": 2, "penalty": "l1"}, {"C": 0.5, "l1_ratio": 1, "solver": "saga", "random_state": 0}),
    ],
)
def test_the_optimum_has_scikit_learns_probabilities(classes, ours, theirs):
    X, y = clouds(classes, 200)
    result, peer = solve(X, y, steps=0, **ours), LogisticRegression(tol=1e-11, max_iter=50_000, **theirs).fit(X, y)
    assert result.classes == tuple(peer.classes_)
    assert result.probabilities(X) == approx(peer.predict_proba(X), abs=2e-5)
    assert result.predict(X).tolist() == peer.predict(X).tolist()


@pytest.mark.parametrize("name", [kind.name for kind in OPTIMIZERS if kind.name != "manual"])
def test_each_optimizer_lowers_j_and_works_its_step_or_says_why_not(name):
    X, y = clouds(3)
    scene = linviz.make_scene(X, y, lam=1, optimizers=name, steps=60)
    if name == "normal-equation" or "perceptron" in name:
        with pytest.raises(linviz.InputError, match=r"\.$"):
            linviz.run(scene)
        return
    trace = linviz.run(scene).runs[0]
    assert trace.losses[-1] == approx(by_hand(trace.thetas[-1], X, y, 1))
    assert trace.losses.min() < trace.losses[0] == approx(np.log(3))
    assert worked_step(results_of(scene), 1)


def test_classes_that_a_line_parts_have_no_finite_optimum_until_there_is_a_penalty():
    X, y = [1, 2, 4, 5, 4.5, 6], ["a", "a", "b", "b", "c", "c"]
    assert solve(X, y).optimum is None and any("no finite" in note.lower() for note in solve(X, y).notes)
    assert solve(X, y, lam=0.1).optimum is not None


def test_a_named_positive_class_is_set_against_the_rest():
    X, y = clouds(3)
    assert linviz.make_scene(X, y).loss.name == "softmax"
    result = solve(X, y, positive="b")
    peer = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y == "b")
    assert result.optimum.theta == approx([*peer.coef_[0], *peer.intercept_], abs=1e-5)


def test_more_than_ten_classes_are_refused_with_a_way_out():
    with pytest.raises(linviz.InputError, match=r"11 .*10"):
        linviz.make_scene(*clouds(11, 200), loss="softmax")


def test_a_few_whole_numbers_say_which_reading_was_taken_and_how_to_get_the_other(tmp_path):
    X, y = clouds(3)
    rows = [f"{a:.3f},{b:.3f},{'abc'.index(label)}" for (a, b), label in zip(X, y, strict=True)]
    (path := tmp_path / "wine.csv").write_text("\n".join(["acid,colour,target", *rows]))
    usual = solve(path)
    other = "squared" if usual.scene.classifies else "softmax"
    assert any("“target”" in note and other in note for note in usual.notes)
    assert solve(path, loss="softmax").classes == ("0", "1", "2") and solve(path, loss="squared").classes == ()


def test_the_surface_is_j():
    X, y = clouds(3)
    grid = linviz.surface(linviz.make_scene(X, y), ("w1_1", -3, 3), ("b2", -2, 4), size=65)
    exact = [[by_hand(np.array([w, 0, 0, 0, 0, b, 0, 0, 0]), X, y) for w in grid.x] for b in grid.y]
    assert grid.values == approx(np.array(exact), rel=2e-3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("lam", "pins"), [(1e-3, {}), (1, {}), (1, {"pin": "b1=2"})])
def test_the_lasso_in_raw_units_meets_the_conditions_for_a_minimum(seed, lam, pins):
    """The data pulls on each weight exactly as hard as the penalty does, or less where the weight is zero."""
    X, y = clouds(3 + seed % 2, 30, 3, seed)
    X = X * (0.01, 1, 300) + (0, 1000, 0)
    weights = solve(X, y, penalty="l1", lam=lam, steps=0, **pins).optimum.theta.reshape(-1, 4)
    z = X @ weights[:, :-1].T + weights[:, -1]
    misses = np.exp(z - logsumexp(z, axis=1, keepdims=True)) - (y[:, None] == np.unique(y))
    pull, w = misses.T @ (X - X.mean(axis=0)) / lam, weights[:, :-1]
    assert misses.sum(axis=0) == approx(0, abs=1e-6)
    # Where J is level to its last digit, a feature can still pull with 10⁻⁷ of its size.
    slack = 1e-3 + 1e-7 * X.std(axis=0) / lam
    assert (np.where(w == 0, np.abs(pull) - 1, np.abs(pull + np.sign(w))) <= slack).all()
    assert pins or (w == 0).any(axis=0).all()


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_penalty_gives_separable_classes_an_optimum_in_any_units(penalty):
    X, y = 1e7 * np.array([[1.0], [2], [4], [5], [7], [8]]), list("aabbcc")
    assert solve(X, y, penalty=penalty, lam=1, steps=0).optimum.kind == "optimum"


def test_the_lasso_has_no_optimum_if_the_weights_that_it_spares_separate_the_classes():
    X, y = np.array([[1.0, 3], [2, 1], [4, 2], [5, 0], [7, 2], [8, 1]]), list("aabbcc")
    assert solve(X, y, penalty="l1", lam=1, penalize="w1_2 w2_2 w3_2", steps=0).optimum is None


@pytest.mark.parametrize("pin", ["b3=0", "w1_1=1"])
def test_a_pin_gives_no_optimum_to_a_class_that_can_be_separated(pin):
    result = linviz.run(linviz.make_scene("iris", y="species", loss="softmax", pin=pin, steps=0))
    assert result.optimum is None and "setosa can be separated" in str(result)


def test_a_fold_with_all_rows_of_a_class_gives_no_number_even_where_there_is_an_optimum():
    X, y = clouds(3, 30)
    y[0] = "d"
    assert "has every row of d" in str(solve(X, y, lam=1, penalize="all", folds=3, steps=0))

"""A table's file, given no options, ends at its optimum; and a setting with units turns every guess off."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

import linviz
from linviz.core.base.jobs import finish
from linviz.scene.arrival import arriving


def course_data(rows=80, features=2, classes=False, correlation=0.3, noise=0.5, seed=0):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(size=(2, rows))
    X = np.column_stack([first, correlation * first + np.sqrt(1 - correlation**2) * second])[:, :features]
    y = first + (features - 1) * second + noise * rng.normal(size=rows)
    return X * [15, 0.002][:features] + [1990, 0.5][:features], (y > 0).astype(float) if classes else 900 * y + 4000


def lowest(X, y):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    if set(y) != {0, 1}:
        return np.mean((LinearRegression().fit(Z, y).predict(Z) - y) ** 2)
    return log_loss(y, LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(Z, y).predict_proba(Z))


def written(path, X, y):
    names = [f"x{index}" for index in range(X.shape[1])]
    np.savetxt(path, np.column_stack([X, y]), delimiter=",", header=",".join([*names, "y"]), comments="")
    return path


@pytest.fixture
def table(tmp_path):
    return written(tmp_path / "course.csv", *course_data(classes=True, correlation=0.9))


@given(
    st.sampled_from([30, 200, 9000]),
    st.sampled_from([1, 2]),
    st.booleans(),
    st.sampled_from([0, 0.9, 0.999, 0.999999]),
    st.sampled_from([0.1, 0.5, 3]),
    st.integers(0, 999),
)
def test_the_default_run_ends_within_a_percent_of_the_optimum(rows, features, classes, correlation, noise, seed):
    X, y = course_data(rows, features, classes, correlation, noise, seed)
    result = linviz.run(finish(arriving(linviz.make_scene(X, y))))
    if result.optimum is None:
        assert result.runs[0].metrics["errors"][-1] == 0
    else:
        assert result.runs[0].losses[-1] <= 1.01 * lowest(X, y)


def test_the_command_line_standardizes_and_says_so(command, table):
    status, out, err = command("run", table, "--json")
    run = json.loads(out)["runs"][0]
    assert status == 0 and "standardized" in err and f"takes {run['steps']:,} steps" in err
    assert run["loss"] == approx(lowest(*course_data(classes=True, correlation=0.9)), rel=0.01) and run["note"] is None
    assert "badly scaled" in command("run", table, "--scale", "none")[2]


@pytest.mark.parametrize(
    "options",
    [
        {"scale": "none"},
        {"start": "w1=0"},
        {"pin": "b=0"},
        {"lam": 0},
        {"optimizers": ["newton", "gd:eta=0.1"]},
        {"optimizers": "perceptron:eta=1"},
        {"optimizers": "random-search:radius=1"},
        {"optimizers": "manual:guesses=1 2 3"},
    ],
)
def test_a_setting_with_units_turns_the_guesses_off(table, options):
    scene = linviz.make_scene(table, **options)
    assert (scene.scale, scene.steps, scene.guessed) == ("none", 100, {})


def test_steps_and_methods_that_are_given_stay(table):
    few, adam = linviz.make_scene(table, steps=3), linviz.make_scene(table, optimizers="adam")
    assert (few.scale, few.steps) == ("standard", 3)
    assert (adam.scale, adam.steps, adam.run.optimizer.name) == ("standard", 100, "adam")


def test_arrays_and_a_table_that_arrives_anyway_stay_as_given(tmp_path):
    X, y = course_data(features=1)
    assert linviz.make_scene(X, y).scale == "none"
    assert linviz.make_scene(written(tmp_path / "a.csv", (X - 1990) / 15, y)).guessed == {}


def test_a_printed_result_has_the_notes_for_as_long_as_they_are_true(tmp_path):
    X, y = course_data(features=1)
    y[:2] = np.nan
    scene = linviz.make_scene(written(tmp_path / "a.csv", X, y))
    guessed, undone = (str(linviz.run(each)) for each in (scene, linviz.make_scene(scene, scale="none")))
    assert "2 rows dropped" in guessed and "features are standardized" in guessed and "w1 (x0)" in guessed
    assert "features are standardized" not in undone and "gd: Ends" in undone

"""The short cuts that only large tables take, against sums over every row and against other solvers."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

import linviz
from tests.helpers import DEFINITIONS, REGRESSION, sample, solve

ROWS = 40_000


def awkward(kind, loss):
    rng = np.random.default_rng(5)
    X = {
        "normal": rng.normal(size=(ROWS, 2)),
        "heavy tails": rng.standard_t(2, size=(ROWS, 2)),
        "whole numbers": rng.integers(-3, 4, size=(ROWS, 2)).astype(float),
        "nearly exact": rng.uniform(-2, 2, size=(ROWS, 2)),
    }[kind]
    y = X @ [1.5, -0.7] + 0.3 + (0.01 if kind == "nearly exact" else 1) * rng.normal(size=ROWS)
    return X, y if loss in REGRESSION else np.where(y > 0, 1.0, -1.0)


def off_in_shades(found, exact):
    floor = exact.max() / 1000
    found, exact = (np.log(np.maximum(values, floor)) for values in (found, exact))
    return np.abs(found - exact).max() / np.ptp(exact) * 256


@pytest.mark.parametrize("kind", ["normal", "heavy tails", "whole numbers", "nearly exact"])
@pytest.mark.parametrize("loss", ["absolute", "huber", "hinge", "perceptron", "log", "sigmoid-squared"])
def test_a_surface_is_within_half_a_shade(loss, kind):
    X, y = awkward(kind, loss)
    surface = linviz.surface(linviz.make_scene(X, y, loss=loss), ("w1", -4, 5), ("w2", -5, 3), at={"b": 0.3})
    rng = np.random.default_rng(0)
    lowest = np.argsort(surface.values, axis=None)[:600:20]
    cells = np.concatenate([lowest, [surface.values.argmax()], rng.integers(surface.values.size, size=60)])
    rows, columns = np.unravel_index(cells, surface.values.shape)
    weights = np.column_stack([surface.x[columns], surface.y[rows]])
    exact = np.array([DEFINITIONS[loss](X @ w + 0.3, y).mean() for w in weights])
    assert off_in_shades(surface.values[rows, columns], exact) < 0.5


def test_a_softmax_surface_is_within_half_a_shade():
    X, y = sample("squared", ROWS, 1)
    labels = np.digitize(y, [-0.5, 1])
    scene = linviz.make_scene(X, labels, loss="softmax")
    surface = linviz.surface(scene, ("w1_1", -5, 3), ("w3_1", -3, 5))
    exact = np.empty((16, 16))
    for (row, column), _ in np.ndenumerate(exact):
        z = X * [surface.x[17 * column], 0, surface.y[17 * row]]
        exact[row, column] = (np.log(np.exp(z).sum(axis=1)) - z[np.arange(ROWS), labels]).mean()
    assert off_in_shades(surface.values[::17, ::17], exact) < 0.5


@pytest.mark.parametrize("kind", ["normal", "heavy tails", "whole numbers"])
@pytest.mark.parametrize("loss", ["absolute", "hinge"])
def test_a_kinked_optimum_is_that_of_the_dual_linear_program(loss, kind):
    X, y = awkward(kind, loss)
    terms = np.column_stack([X, np.ones(ROWS)])
    if loss == "absolute":
        dual = linprog(-y, A_eq=terms.T, b_eq=np.zeros(3), bounds=(-1, 1), method="highs-ipm")
    else:
        dual = linprog(-np.ones(ROWS), A_eq=terms.T * y, b_eq=np.zeros(3), bounds=(0, 1), method="highs-ipm")
    assert solve(X, y, loss=loss, steps=0).optimum.loss == approx(-dual.fun / ROWS, rel=1e-9)


def many_classes(rows=6000):
    rng = np.random.default_rng(2)
    labels = rng.integers(4, size=rows)
    return rng.normal(size=(rows, 6)) + rng.normal(size=(4, 6))[labels], labels


@pytest.mark.parametrize("lam", [0, 2])
def test_a_softmax_optimum_is_scikit_learns(lam):
    X, labels = many_classes()
    peer = LogisticRegression(C=1 / lam if lam else np.inf, solver="newton-cg", tol=1e-12).fit(X, labels)
    assert solve(X, labels, loss="softmax", lam=lam, steps=0).probabilities(X) == approx(
        peer.predict_proba(X), abs=1e-8
    )


def test_a_class_that_a_rare_feature_settles_still_has_no_optimum():
    X, labels = many_classes()
    rare = np.isin(np.arange(len(X)), np.flatnonzero(labels == 2)[:3])
    assert solve(np.column_stack([X, rare]), labels, loss="softmax", steps=0).optimum is None


@pytest.mark.parametrize(("features", "steps"), [(1, 4000), (2, 12_000)])
def test_the_losses_of_a_long_run_are_those_of_its_steps(features, steps):
    X, y = sample("log", 6000, features)
    run = solve(X, y, loss="log", penalty="l1", lam=30, optimizers="sgd:eta=0.02,batch=16", steps=steps).runs[0]
    some = run.thetas[::37]
    exact = [DEFINITIONS["log"](X @ each[:-1] + each[-1], y).mean() + np.abs(each[:-1]).sum() / 200 for each in some]
    assert run.losses[::37] == approx(exact, rel=1e-11)

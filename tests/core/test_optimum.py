"""The reference optimum against scikit-learn, linear programs and exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog
from sklearn import linear_model as oracles
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

import linviz
from linviz.engine import Engine
from tests.helpers import results_of, sample, solve

HALF = "squared:half=true"


@pytest.mark.parametrize("rows", [80, 900])
@pytest.mark.parametrize(
    ("loss", "penalty", "share", "oracle"),
    [
        (HALF, "l2", 0, lambda lam, m: oracles.LinearRegression()),
        (HALF, "l2", 0.2, lambda lam, m: oracles.Ridge(lam)),
        (HALF, "l1", 0.3, lambda lam, m: oracles.Lasso(lam / m, tol=1e-14)),
        (HALF, "elastic-net:ratio=0.7", 0.4, lambda lam, m: oracles.ElasticNet(lam / m, l1_ratio=0.7, tol=1e-14)),
        ("log", "l2", 0, lambda lam, m: oracles.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)),
        ("log", "l2", 0.1, lambda lam, m: oracles.LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12)),
        (
            "log",
            "l1",
            0.06,
            lambda lam, m: oracles.LogisticRegression(C=1 / lam, l1_ratio=1, solver="saga", tol=1e-12, max_iter=9999),
        ),
        ("hinge", "l2", 0.1, lambda lam, m: SVC(C=1 / lam, kernel="linear", tol=1e-10)),
        ("absolute", "l2", 0, lambda lam, m: oracles.QuantileRegressor(alpha=0)),
        ("absolute", "l1", 0.2, lambda lam, m: oracles.QuantileRegressor(alpha=lam / m / 2)),
    ],
)
def test_agrees_with_scikit_learn(loss, penalty, share, oracle, rows):
    X, y = sample(loss, rows + 1, features=4)
    fitted = oracle(share * rows, rows + 1).fit(X, y)
    theta = solve(X, y, loss=loss, penalty=penalty, lam=share * rows, steps=0).optimum.theta
    expected = np.append(fitted.coef_, fitted.intercept_)
    assert theta == approx(expected, rel=2e-5, abs=1e-6)
    assert ((theta == 0) == (np.abs(expected) < 1e-12)).all()
    assert penalty == "l2" or (theta == 0).any()


@given(
    st.sampled_from(["absolute", "hinge", "perceptron"]),
    st.integers(3, 40),
    st.integers(1, 5),
    st.sampled_from([0, 1e-3, 1, 50]),
    st.sampled_from([1e-3, 1, 1e4]),
    st.integers(0, 999),
)
@example("hinge", 3, 5, 1e-3, 1e4, 7)
@example("hinge", 6, 2, 1e-3, 1, 878)
def test_piecewise_linear_optima_match_a_linear_program(loss, rows, features, lam, unit, seed):
    X, y = sample(loss, rows, features, seed)
    X, y[:2] = np.round(X * 2) * unit, (1, -1)
    A, eye = np.column_stack([X / unit, np.ones(rows)]), np.eye(rows)
    signed = np.column_stack([A, -A])
    if loss == "absolute":
        constraints = np.block([[signed, -eye], [-signed, -eye]]), np.append(y, -y)
    else:
        constraints = np.column_stack([-y[:, None] * signed, -eye]), np.full(rows, -1.0 * (loss == "hinge"))
    expected = linprog([*([lam / unit] * features + [0]) * 2, *np.ones(rows)], *constraints).fun
    found = solve(X, y, loss=loss, penalty="l1", lam=lam, reduction="sum", steps=0).optimum
    # One-sided, since the program stops at its own tolerance; test_losses.py shows that `loss` is the true J.
    assert found.loss <= expected * (1 + 1e-7) + 1e-8


@given(
    st.sampled_from(
        ["squared", "absolute", "huber", "huber:delta=0.01", "least-squares", "log", "hinge", "perceptron"]
    ),
    st.sampled_from(["l2", "l1", "elastic-net"]),
    st.sampled_from([1e-4, 1, 1e3]),
    st.sampled_from([1, 3]),
    st.sampled_from([{}, {"w1": 0.5}, {"b": 0}]),
    st.integers(0, 999),
)
def test_no_nearby_point_beats_a_convex_optimum(loss, penalty, lam, degree, pins, seed):
    X, y = sample(loss, 25, 2, seed)
    scene = linviz.make_scene(X * (1, 30) + 5, y, loss=loss, penalty=penalty, lam=lam, degree=degree, pin=pins, steps=0)
    problem, optimum = Engine().problem(scene), linviz.run(scene).optimum
    rng, unit = np.random.default_rng(0), 1 / np.abs(problem.design.train.rows.matrix).max(axis=0)
    moves = rng.normal(size=(3000, len(unit))) * unit * 10.0 ** rng.uniform(-6, 0, (3000, 1))
    moves *= rng.random(moves.shape) < 0.5
    nearby = problem.expand((optimum.theta + moves)[:, problem.free])
    assert problem.objective.values(nearby).min() >= optimum.loss * (1 - 1e-9) - 1e-12


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    """Degree 10 on x from −9 to −3, like NIST's Filip, against the normal equations in exact fractions."""
    x = np.linspace(-9, -3, 49)
    y = np.round(np.sin(x) + 0.05 * np.cos(40 * x), 4)
    powers = [
        [Fraction(value) ** power for power in (*range(1, 11), 0)] + [Fraction(t)]
        for value, t in zip(x, y, strict=True)
    ]
    system = [[sum(row[i] * row[j] for row in powers) for j in range(12)] for i in range(11)]
    for i in range(11):
        system[i] = [value / system[i][i] for value in system[i]]
        for other in set(range(11)) - {i}:
            system[other] = [a - system[other][i] * b for a, b in zip(system[other], system[i], strict=True)]
    assert solve(x, y, degree=10, steps=0).optimum.theta == approx([float(row[-1]) for row in system], rel=1e-6)


@pytest.mark.parametrize(
    ("x", "y", "finite"),
    [
        ([0, 1, 2, 3], [0, 0, 1, 1], False),
        ([0, 1, 1, 2], [0, 0, 1, 1], False),
        ([0, 1, 1, 1, 2, 1e4], [0, 0, 1, 1, 1, 1], False),
        ([0, 1.001, 1, 2], [0, 0, 1, 1], True),
        ([1.7e9, 1.7e9 + 20, 1.7e9 + 10, 1.7e9 + 30], [0, 0, 1, 1], True),
    ],
)
def test_separable_classes_have_no_finite_optimum_until_there_is_a_penalty(x, y, finite):
    assert (solve(x, y, steps=0).optimum is not None) == finite
    assert solve(x, y, lam=0.01, steps=0).optimum is not None


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler), ("min-max", MinMaxScaler)])
def test_terms_and_scaling_are_scikit_learns_fitted_on_training_rows(scale, scaler):
    X, y = sample()
    scene = linviz.make_scene(X, y, loss=HALF, degree=3, scale=scale, lam=2, test_fraction=0.25, steps=0)
    design, report = Engine().problem(scene).design, linviz.run(scene).report()["optimum"]
    train, test, terms = (
        design.train.origin,
        design.test.origin,
        PolynomialFeatures(3, include_bias=False).fit_transform(X),
    )
    scaled = scaler().fit(terms[train]).transform(terms)
    oracle = oracles.Ridge(2).fit(scaled[train], y[train])
    raw = list(report["raw"].values())
    assert len(test) == 15 and not set(train) & set(test)
    assert list(report["theta"].values()) == approx([*oracle.coef_, oracle.intercept_])
    assert terms @ raw[:-1] + raw[-1] == approx(oracle.predict(scaled))
    assert report["metrics"]["test_r2"] == approx(oracle.score(scaled[test], y[test]))
    assert report["metrics"]["test_loss"] == approx(np.mean((oracle.predict(scaled[test]) - y[test]) ** 2) / 2)


def test_l2_scaling_divides_each_term_by_its_length():
    assert solve([3, 4], [6, 8], scale="l2", pin="b=0", steps=0).optimum.theta == approx([10, 0])


def test_a_surface_that_is_not_convex_has_a_best_found_and_its_local_minima():
    results = results_of(linviz.make_scene("three-basins"))
    assert results.optimum.kind == "best found"
    expected = [[0.228, -1.523, 0.976], [-1.196, 0.206, 3.601], [0.272, 0.239, 5.093]]
    assert results.heatmap.minima == approx(np.array(expected), abs=1e-3)


@pytest.mark.parametrize("formula", ["x^3 - 3*x", "x*y", "exp(x)", "log(x)", "1/x", "-abs(x)"])
def test_a_formula_that_keeps_falling_has_no_optimum(formula):
    assert solve(formula=formula, steps=0).optimum is None


@pytest.mark.parametrize(
    ("formula", "lowest"), [("abs(x-1)", 1), ("(x-500)^2", 500), ("x^4", 0), ("x - log(x)", 1), ("(x-100)^4", 100)]
)
def test_a_formulas_minimum_is_found(formula, lowest):
    assert solve(formula=formula, steps=0).optimum.theta == approx([lowest], abs=1e-3)


def test_the_zero_one_loss_finds_a_separator_and_a_squashed_loss_says_that_it_never_ends():
    assert solve("blobs", loss="zero-one", steps=0).optimum.loss == 0
    assert solve("blobs", loss="sigmoid-squared", steps=0).optimum is None
    assert solve("blobs", loss="sigmoid-squared", lam=30, penalty="l1", steps=0).optimum.theta[:2].tolist() == [0, 0]


def test_a_squashed_loss_with_l1_is_as_low_as_a_long_descent_gets():
    options = {"loss": "sigmoid-squared", "penalty": "l1", "lam": 1.5, "optimizers": "nesterov", "steps": 5000}
    result = solve(*sample("log", features=4), **options)
    assert result.optimum.theta == approx(result.runs[0].thetas[-1], abs=1e-6)
    assert 0 < (result.optimum.theta == 0).sum() < 4


def test_powers_that_float64_cannot_tell_apart_are_not_called_optimal():
    years = np.arange(1990.0, 2021)
    blurred, centred = (solve(x, np.sin(years / 3), degree=8, scale="standard", steps=0) for x in (years, years - 2005))
    assert blurred.optimum.kind == "best found" and "Precision runs out" in blurred.notes[0]
    expected = np.polynomial.Chebyshev.fit(years, np.sin(years / 3), 8)(years) - np.sin(years / 3)
    assert (centred.optimum.kind, centred.optimum.loss) == ("optimum", approx(np.mean(expected**2)))

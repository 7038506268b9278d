"""On years, timestamps, tiny ranges and dependent columns, no verdict is false; and every shortfall is explained."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog, minimize

import linviz
from linviz.core.losses import LOSSES
from linviz.scene.edits import remedied
from tests.helpers import DEFINITIONS, results_of, sample, solve

FEATURES = {
    "years": lambda t: np.round(1960 + 60 * t),
    "seconds": lambda t: np.round(1.7e9 + 3600 * t),
    "milliseconds": lambda t: np.round(1.7e12 + 3.6e6 * t),
    "tiny": lambda t: 1e-3 + 4e-6 * t,
    "areas": lambda t: np.round(800 + 2500 * t),
    "start and end": lambda t: np.round(1.7e12 + 3.6e6 * t)[:, None] + [0, 30_000],
    "two temperatures": lambda t: np.round(30 * t, 1)[:, None] * [1, 1.8] + [0, 32],
}
HARD = st.tuples(
    st.sampled_from(list(FEATURES)),
    st.sampled_from([12, 60, 700]),
    st.integers(1, 8),
    st.sampled_from(["none", "standard", "min-max"]),
    st.integers(0, 999),
)


def hard_data(kind, rows, loss, seed):
    rng = np.random.default_rng(seed)
    t = np.sort(rng.uniform(size=rows))
    y = 2 * t + np.sin(5 * t) + 0.3 * rng.normal(size=rows)
    if LOSSES[loss].targets == "classes":
        # Every third label is flipped, so that no polynomial of these degrees separates the classes.
        return FEATURES[kind](t), np.where((y > 1.2) != (np.arange(rows) % 3 == 0), 1.0, -1.0)
    return FEATURES[kind](t), y + rng.choice([0, 20])


def lowest(x, y, degree, loss):
    """By scipy, on Chebyshev polynomials of the first column. A second column here only repeats the first."""
    first = x.reshape(len(y), -1)[:, 0]
    A = np.polynomial.chebyshev.chebvander(2 * (first - first.min()) / np.ptp(first) - 1, degree)
    fitted = np.linalg.lstsq(A, y)[0]
    if loss == "absolute":
        eye, free = np.eye(len(y)), [(None, None)] * (degree + 1) + [(0, None)] * len(y)
        costs = np.append(np.zeros(degree + 1), np.ones(len(y)) / len(y))
        return linprog(costs, np.block([[A, -eye], [-A, -eye]]), np.append(y, -y), bounds=free).fun
    basis = np.linalg.svd(A, full_matrices=False)[0][:, : np.linalg.matrix_rank(A)] * np.sqrt(len(y))
    return minimize(lambda v: DEFINITIONS[loss](basis @ v, y).mean(), basis.T @ A @ fitted / len(y), tol=1e-10).fun


@given(HARD, st.sampled_from(["squared", "huber", "absolute", "log"]))
@example(("seconds", 60, 6, "standard", 0), "squared")
@example(("start and end", 60, 1, "none", 0), "squared")
def test_an_optimum_is_the_true_one_and_never_worse_than_a_line(problem, loss):
    kind, rows, degree, scale, seed = problem
    x, y = hard_data(kind, min(rows, 60) if loss == "absolute" else rows, loss, seed)
    result = solve(x, y, loss=loss, degree=degree, scale=scale, steps=0)
    true = lowest(x, y, degree, loss)
    if result.optimum is None:
        assert true < 0.9 * lowest(x, y, 1, loss)
        return
    assert result.optimum.loss <= lowest(x, y, 1, loss) * (1 + 1e-6)
    if result.optimum.kind == "optimum":
        assert result.optimum.loss == approx(true, rel=1e-4, abs=1e-7)
    else:
        assert result.optimum.loss != approx(true, rel=1e-6) and "Precision runs out" in result.notes[-1]


@given(HARD, st.sampled_from(["squared", "huber", "log"]))
def test_a_second_order_run_that_says_converged_is_at_the_optimum(problem, loss):
    kind, rows, degree, scale, seed = problem
    x, y = hard_data(kind, max(rows, 60), loss, seed)
    true = lowest(x, y, degree, loss)
    for run in solve(x, y, loss=loss, degree=degree, scale=scale, optimizers=["newton", "newton-cg", "bfgs"]).runs:
        assert run.status != "diverged"
        assert run.losses[-1] <= 1.011 * true or (run.status == "finished" and run.note)


@given(HARD, st.sampled_from(["l1", "elastic-net"]), st.sampled_from([1e-3, 1, 30]))
def test_more_terms_never_make_an_l1_optimum_worse(problem, penalty, lam):
    kind, rows, degree, scale, seed = problem
    x, y = hard_data(kind, min(rows, 60), "squared", seed)
    more, line = (solve(x, y, penalty=penalty, lam=lam, degree=d, scale=scale, steps=0).optimum for d in (degree, 1))
    assert more.loss <= line.loss * (1 + 1e-6) <= y.var() * (1 + 1e-5)


def test_the_reported_j_is_that_of_the_reported_weights_in_exact_arithmetic():
    x, y = hard_data("start and end", 60, "squared", 1)
    optimum = solve(x, y, steps=0).optimum
    w1, w2, b = map(Fraction, optimum.theta)
    residuals = [
        w1 * Fraction(start) + w2 * Fraction(end) + b - Fraction(t) for (start, end), t in zip(x, y, strict=True)
    ]
    assert optimum.loss == approx(float(sum(r * r for r in residuals) / 60), rel=1e-7)


def test_a_tiny_term_does_not_collapse_the_lasso():
    x, y = np.arange(1, 6) / 1000, np.array([5.9, 7.1, 8, 8.9, 10.1])
    slope = (2 * np.cov(x, y, bias=True)[0, 1] - 0.001 / 5) / (2 * x.var())
    theta = solve(x, y, degree=9, penalty="l1", lam=0.001, steps=0).optimum.theta
    assert theta == approx([slope, *[0] * 8, y.mean() - slope * x.mean()])


def test_newton_arrives_on_a_cubic_of_years():
    x, y = hard_data("years", 60, "squared", 2)
    run = solve(x, y, degree=3, optimizers="newton").runs[0]
    assert run.status == "converged" and run.losses[-1] == approx(lowest(x, y, 3, "squared"))


@pytest.mark.parametrize(
    ("x", "y"), [([7, 3, 6, 1, 9, 0], [12, 10, 7, 5, 22, -1]), ([0, 4, 0, 2, 6, 9], [2, 12, 0, 8, 15, 17])]
)
def test_newton_cg_takes_no_rounding_for_curvature(x, y):
    run = solve(x, y, loss="huber", optimizers="newton-cg").runs[0]
    assert run.losses[-1] == approx(lowest(np.array(x), np.array(y), 1, "huber"))


def test_a_feature_that_separates_only_some_rows_is_named():
    X, t = sample("log", features=1)
    island = (np.arange(60) % 4 == 0) & (t > 0)
    partly = solve({"size": X[:, 0], "island": island}, t, steps=0)
    assert partly.optimum is None and "separable" not in partly.notes[-1] and "“size”" not in partly.notes[-1]
    assert f"“island” alone tells the class of {island.sum()} rows" in partly.notes[-1]
    assert "the classes are separable" in solve(X, np.sign(X[:, 0]), steps=0).notes[-1]


def test_a_users_loss_that_only_fades_has_no_optimum_on_separable_classes(monkeypatch):
    monkeypatch.setattr(LOSSES, "members", dict(LOSSES.members))

    class Exponential(linviz.Loss):
        name, targets = "exponential", "classes"

        def value(self, z, y):
            return np.exp(-y * z)

        def slope(self, z, y):
            return -y * np.exp(-y * z)

    assert solve("blobs", loss="exponential", steps=0).optimum is None
    assert solve("overlapping-blobs", loss="exponential", steps=0).optimum is not None


EXAMS = 60 + 15 * sample("log")[0], sample("log")[1]
TWINS = sample()[0] @ [[1, 1], [0, 0.02]], sample()[0][:, 1] + 0.1 * sample()[1]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (["penguins"], {}, "badly scaled"),
        (["penguins"], {"scale": "standard", "steps": 2}, "too few steps"),
        (["penguins"], {"scale": "standard", "optimizers": "gd:eta=0.0001"}, "too few steps for so small an η"),
        (["penguins"], {"scale": "standard", "optimizers": "gd:eta=1"}, "too large, so it bounces"),
        (EXAMS, {"optimizers": "gd:eta=0.005"}, "too large, so it bounces"),
        (["penguins"], {"scale": "standard", "optimizers": "sgd:eta=0.2", "steps": 400}, "batch noise"),
        (["three-basins"], {"start": [-2, 1], "optimizers": "gd:eta=0.025"}, "local minimum"),
        (["two-ratings"], {"start": [8, 9], "optimizers": "gd:eta=1", "steps": 500}, "plateau"),
        (["line"], {"optimizers": "gd:schedule=cosine,period=3"}, "η fell away"),
        (["line"], {"optimizers": "gd:stop_gradient=3"}, "stop rule"),
        (["line"], {"optimizers": "adamw:eta=0.1,weight_decay=2"}, "decay"),
        (["line"], {"optimizers": "random-search:radius=2"}, "moves are too large"),
        (["line"], {"optimizers": "annealing:probability=0.6", "steps": 400}, "uphill"),
        (TWINS, {"scale": "standard"}, "nearly dependent"),
        (hard_data("years", 60, "squared", 2), {"degree": 4, "optimizers": "bfgs"}, "badly scaled"),
    ],
)
def test_a_run_that_falls_short_says_why_and_its_remedy_helps(data, options, cause):
    scene = linviz.make_scene(*data, **options)
    before = linviz.run(scene)
    assert cause in before.runs[0].note
    after = linviz.run(remedied(scene, before.runs[0].remedy))
    gap, mended = (result.runs[0].losses[-1] - result.optimum.loss for result in (before, after))
    assert mended < 0.6 * gap


@pytest.mark.parametrize("name", ["gd", "momentum", "adam", "coordinate-descent"])
def test_a_run_that_arrives_has_no_note(name):
    result = solve("penguins", scale="standard", optimizers=name, steps=1000)
    assert result.runs[0].losses[-1] < 1.01 * result.optimum.loss
    assert (result.runs[0].note, result.runs[0].remedy) == (None, None)


def test_newton_in_a_local_minimum_has_converged_and_says_where():
    run = solve("three-basins", start=[-1.3, 0.2], optimizers="newton").runs[0]
    assert run.status == "converged" and "local minimum" in run.note
    on_a_shoulder = solve(formula="x^3", start=[0], optimizers="newton").runs[0]
    assert on_a_shoulder.status == "finished" and "no minimum" in on_a_shoulder.note


@pytest.mark.parametrize("loss", ["log", "huber:delta=0.2", "sigmoid-squared"])
def test_below_the_safe_eta_every_step_from_any_start_goes_down(loss):
    X, y = sample(loss)
    scene = linviz.make_scene(60 + 15 * X, y, loss=loss)
    stability = results_of(scene).stability
    assert stability.safe < stability.limit
    for start in np.random.default_rng(0).normal(size=(5, 3)) * [0.02, 0.02, 1]:
        run = solve(scene, optimizers=f"gd:eta={0.99 * stability.safe}", start=start).runs[0]
        assert np.diff(run.losses).max() <= 1e-15


def test_between_the_two_limits_descent_can_bounce_for_ever():
    scene = linviz.make_scene(*EXAMS)
    stability = results_of(scene).stability
    A = np.column_stack([EXAMS[0], np.ones(60)])
    assert stability.safe == approx(2 / np.linalg.eigvalsh(A.T @ A / 60 / 4)[-1])
    run = solve(scene, optimizers=f"gd:eta={0.9 * stability.limit}", steps=1000).runs[0]
    assert np.ptp(run.losses[-2:]) > 0.01 or run.losses[-1] > run.losses[0]


def test_a_variable_whose_name_ends_in_errors_keeps_its_digits():
    report = solve(formula="(n_errors - 2.5)^2", steps=0).report()
    assert report["optimum"]["theta"] == {"n_errors": approx(2.5)}


def test_the_perceptrons_worked_step_names_the_row_of_the_table():
    run = solve([np.nan, np.nan, 1, 2, 3], [1, -1, 1, -1, 1], optimizers="perceptron", steps=2).runs[0]
    assert [run.working(step).blocks[0][0][:5] for step in (0, 1)] == ["row 3", "row 4"]

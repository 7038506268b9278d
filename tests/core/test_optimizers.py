"""The contract that every optimizer passes, and each one's published definition."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from sklearn.linear_model import Lasso, SGDClassifier

import linviz
from linviz.core.base.jobs import finish
from linviz.core.losses import LOSSES
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.penalties import PENALTIES
from linviz.core.training.recording import train
from linviz.engine import Engine
from linviz.files.datasets import datasets
from tests.helpers import sample, solve

NAMES = [kind.name for kind in OPTIMIZERS]
X, Y = sample()
A = np.column_stack([X, np.ones(len(Y))])
START = np.array([2.0, -1.0, 0.5])


def gradient(theta):
    return 2 * A.T @ (A @ theta - Y) / len(Y)


def traced(scene):
    """Also for a run that is refused, and without the optimum."""
    problem = Engine().problem(scene)
    return finish(train(problem, scene.run.optimizer, problem.theta(scene.start), scene.steps, scene.seed))


def pytorch(name, eta, steps):
    """The algorithm boxes of torch.optim's documentation, with their defaults."""
    theta, m, v, path = START.copy(), 0, 0, [START]
    for t in range(1, steps + 1):
        g = gradient(theta)
        if name in ("momentum", "nesterov"):
            m = 0.9 * m + g
            g = g + 0.9 * m if name == "nesterov" else m
        elif name == "adagrad":
            v = v + g**2
            g = g / (np.sqrt(v) + 1e-10)
        elif name == "rmsprop":
            v = 0.99 * v + 0.01 * g**2
            g = g / (np.sqrt(v) + 1e-8)
        elif name in ("adam", "adamw"):
            theta = theta - eta * 0.01 * theta * (name == "adamw")
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            g = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        theta = theta - eta * g
        path.append(theta)
    return np.array(path)


@pytest.mark.parametrize("name", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw"])
def test_first_order_steps_are_pytorchs(name):
    trace = solve(X, Y, optimizers=f"{name}:eta=0.05", start=START, steps=12).runs[0]
    assert trace.thetas == approx(pytorch(name, 0.05, 12), rel=1e-10)


@pytest.mark.parametrize(
    ("settings", "rates"),
    [
        ("schedule=inverse,power=1", [1, 1 / 2, 1 / 3, 1 / 4]),
        ("schedule=step,period=2,factor=0.1", [1, 1, 0.1, 0.1]),
        ("schedule=cosine,period=3", [1, 0.75, 0.25, 0]),
    ],
)
def test_schedules(settings, rates):
    thetas = solve(formula="x", optimizers=f"gd:eta=1,{settings}", steps=4).runs[0].thetas
    assert -np.diff(thetas[:, 0]) == approx(rates)


def test_sgd_uses_every_row_once_an_epoch_in_a_new_order():
    trace = solve(X, Y, optimizers="sgd:eta=0.05,batch=25", start=START, steps=6).runs[0]
    first, second = (np.concatenate([seen.rows for seen in trace.seen[at : at + 3]]) for at in (1, 4))
    assert sorted(first) == sorted(second) == list(range(60))
    assert list(first) != list(second)
    assert trace.epochs[-1] == approx(2)
    rows = trace.seen[1].rows
    assert trace.thetas[1] == approx(START - 0.05 * 2 * A[rows].T @ (A[rows] @ START - Y[rows]) / 25)


@pytest.mark.parametrize("name", ["gd", "momentum", "nesterov", "adagrad", "adam", "coordinate-descent"])
def test_l1_reaches_the_lassos_exact_zero_and_leaves_the_others(name):
    lasso = Lasso(alpha=20 / 60, tol=1e-12).fit(X, Y)
    options = {"loss": "squared:half=true", "penalty": "l1", "lam": 20, "start": [0, 1, 0], "steps": 1500}
    theta = solve(X, Y, optimizers=name, **options).runs[0].thetas[-1]
    assert theta[1] == lasso.coef_[1] == 0
    assert theta[[0, 2]] == approx([lasso.coef_[0], lasso.intercept_], rel=1e-4)


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("stop_loss=1.5", lambda trace: trace.losses[-1] <= 1.5 < trace.losses[-2]),
        ("stop_gradient=0.1", lambda trace: [np.linalg.norm(gradient(t)) <= 0.1 for t in trace.thetas[-2:]] == [0, 1]),
        ("batch=1,patience=3", lambda trace: trace.losses.argmin() == trace.steps - 3),
    ],
)
def test_stop_rules(rule, holds):
    trace = solve(X, Y, optimizers=f"gd:eta=0.05,{rule}", start=START, steps=1000).runs[0]
    assert trace.status == "converged"
    assert holds(trace)


def test_newton_takes_the_textbook_step():
    X, t = sample("log")
    p = np.full(len(t), 0.5)
    step = np.linalg.solve(A.T @ (A * (p * (1 - p))[:, None]), A.T @ ((t > 0) - p))
    for name in ("newton", "newton:line_search=false"):
        assert solve(X, t, optimizers=name, steps=1).runs[0].thetas[1] == approx(step)


def test_newton_cg_and_bfgs_follow_their_updates():
    g, H = gradient(START), 2 * A.T @ A / len(Y)
    thetas = solve(X, Y, optimizers="newton-cg:iterations=1", start=START, steps=1).runs[0].thetas
    assert thetas[1] == approx(START - g @ g / (g @ H @ g) * g)
    thetas = solve(X, Y, optimizers="bfgs", start=START, steps=2).runs[0].thetas
    s, change = thetas[1] - START, gradient(thetas[1]) - g
    hessian = np.eye(3) + np.outer(change, change) / (change @ s) - np.outer(s, s) / (s @ s)
    for moved, direction in ((s, -g), (thetas[2] - thetas[1], -np.linalg.solve(hessian, gradient(thetas[1])))):
        assert moved / np.linalg.norm(moved) == approx(direction / np.linalg.norm(direction))


@pytest.mark.parametrize("name", ["newton", "newton-cg", "bfgs"])
def test_second_order_methods_end_at_rosenbrocks_minimum(name):
    trace = solve(formula="(1-x)^2 + 100*(y-x^2)^2", optimizers=name, start=[-1.2, 1], steps=200).runs[0]
    assert trace.status == "converged"
    assert trace.thetas[-1] == approx([1, 1])


@pytest.mark.parametrize("loss", ["squared", "log", "absolute"])
def test_coordinate_descent_minimizes_along_one_parameter(loss):
    scene = linviz.make_scene(*sample(loss), loss=loss, optimizers="coordinate-descent", start=START, steps=1)
    objective, theta = Engine().problem(scene).objective, traced(scene).thetas[1]
    best = minimize(lambda w: objective.value(np.append(w, START[1:])), 0, method="Nelder-Mead", tol=1e-10)
    assert theta == approx([best.x[0], *START[1:]], rel=1e-6)


def test_the_normal_equation_says_when_it_takes_the_pseudo_inverse():
    doubled = np.column_stack([X[:, 0], 2 * X[:, 0]])
    trace = solve(doubled, Y, optimizers="normal-equation").runs[0]
    assert trace.thetas[1] == approx(np.linalg.pinv(np.column_stack([doubled, np.ones(60)])) @ Y)
    assert "pseudo-inverse" in trace.note


@pytest.mark.parametrize("averaged", [False, True])
def test_perceptrons_agree_with_scikit_learn(averaged):
    X, t = sample("log")
    trace = solve(X, t, optimizers="averaged-perceptron" if averaged else "perceptron", steps=30).runs[0]
    visits = np.arange(int(trace.evaluations[-1])) % len(t)
    oracle = SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=1, shuffle=False, average=averaged
    )
    oracle.partial_fit(X[visits], t[visits], classes=[-1, 1])
    assert trace.thetas[-1] == approx([*oracle.coef_[0], *oracle.intercept_])


def test_manual_guesses_are_the_steps():
    trace = solve("two-ratings", start=[3, -1], optimizers="manual:guesses=0.5 0;1.78/-2.27").runs[0]
    assert trace.thetas.tolist() == [[3, -1], [0.5, 0], [1.78, -2.27]]
    assert trace.losses[0] == approx(0.094087, rel=1e-5)


@pytest.mark.parametrize(("moves", "mean_square"), [("fixed", 0.25), ("bounded", 0.125), ("normal", 0.5)])
def test_random_moves_have_their_size(moves, mean_square):
    trace = solve(formula="x^2+y^2", optimizers=f"random-search:radius=0.5,moves={moves}", steps=2000).runs[0]
    offshoots = np.concatenate([seen.rejected[:, 1] for seen in trace.seen[1:]])
    assert not trace.thetas.any()
    assert (offshoots**2).sum(axis=1).mean() == approx(mean_square, rel=0.07)


def test_annealing_goes_uphill_as_often_as_asked_and_remembers_its_best():
    trace = solve(formula="x", optimizers="annealing:radius=1,probability=0.4", steps=3000).runs[0]
    moves = np.diff(trace.losses)
    assert (moves > 0).sum() / (moves >= 0).sum() == approx(0.4, abs=0.04)
    assert trace.seen[-1].best[0, 0] == trace.losses.min()
    cooling = "annealing:radius=1,rule=cooling,temperature=2,cooling=1"
    moves = np.diff(solve(formula="x", optimizers=cooling, steps=3000).runs[0].losses)
    assert (moves > 0).sum() / (moves >= 0).sum() == approx(np.exp(-0.5), abs=0.04)


def test_branching_takes_the_best_of_k_and_evolution_keeps_the_better_half():
    branching, evolution = solve(formula="x+0*y", optimizers=["branching:k=7", "evolution:population=10"], steps=1).runs
    assert branching.evaluations[1] == 7 == len(branching.seen[1].rejected) + 1
    assert branching.losses[1] < branching.seen[1].rejected[:, 1, 0].min()
    seen = evolution.seen[1]
    assert len(seen.kept) == len(seen.dropped) == len(seen.new) == 5
    assert seen.kept[:, 0].max() < seen.dropped[:, 0].min()


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_replays_exactly_and_a_shorter_run_is_a_prefix(name):
    scene = linviz.make_scene(*sample("log"), loss="least-squares", optimizers=name, seed=5, steps=40)
    first, again, shorter, other = (traced(s) for s in (scene, scene, scene.edit(steps=15), scene.edit(seed=6)))
    assert np.array_equal(first.thetas, again.thetas)
    assert np.array_equal(first.thetas[:16], shorter.thetas)
    random = name == "sgd" or "radius" in OPTIMIZERS[name].model_fields
    assert np.array_equal(first.thetas, other.thetas) != random


@pytest.mark.parametrize("name", NAMES)
def test_every_combination_runs_or_says_why_not(name):
    for loss, penalty in itertools.product(LOSSES, [None, *PENALTIES]):
        options = {"penalty": penalty.name, "lam": 0.5} if penalty else {}
        scene = linviz.make_scene(*sample(loss.name), loss=loss.name, optimizers=name, steps=5, **options)
        scene = linviz.make_scene(scene, pin={scene.names[1]: 0.3})
        trace = traced(scene)
        assert np.isfinite(trace.losses).all() and (trace.thetas[:, 1] == 0.3).all()
        assert trace.status != "diverged"
        if trace.status == "refused":
            with pytest.raises(linviz.InputError) as refusal:
                linviz.run(scene)
            assert str(refusal.value) == trace.note
            assert trace.note.startswith(OPTIMIZERS[name].title) and trace.note.endswith(".")


@pytest.mark.parametrize("name", [name for name in NAMES if name != "manual"])
def test_defaults_make_visible_progress_on_every_built_in(name):
    """A tenth of the way from the start's loss to the optimum's; for perceptrons, fewer mistakes than at the start."""
    ran = 0
    for entry in datasets():
        scene = linviz.make_scene(entry.name, optimizers=name)
        if (trace := traced(scene)).status == "refused":
            continue
        ran += 1
        assert trace.status != "diverged", entry.name
        if "perceptron" in name:
            # The two far points of two-minima pull the average the wrong way, whatever the settings.
            assert trace.metrics["errors"].min() < trace.metrics["errors"][0] or entry.name == "two-minima", entry.name
        else:
            optimum = solve(scene, steps=0, optimizers="gd").optimum
            gap = trace.losses[0] - (optimum.loss if optimum else 0)
            assert trace.losses.min() < trace.losses[0] - 0.1 * gap, entry.name
    assert ran >= 7


@pytest.mark.parametrize("loss", [kind.name for kind in LOSSES if kind.name != "perceptron"])
def test_defaults_make_progress_on_every_loss(loss):
    data = "penguins" if LOSSES[loss].targets == "numbers" else "iris"
    name = "random-search" if loss == "zero-one" else "gd"
    losses = solve(data, loss=loss, scale="standard", optimizers=name).runs[0].losses
    assert losses[-1] < 0.5 * losses[0]


def test_a_gradient_method_on_the_zero_one_loss_says_that_the_gradient_is_zero():
    trace = solve("six-labelled-points", loss="zero-one", start=[1, 1, -3]).runs[0]
    assert "gradient of this loss is zero" in trace.note
    assert (trace.thetas == [1, 1, -3]).all()


def test_a_diverged_run_keeps_its_finite_steps_and_says_why():
    trace = solve("six-points", optimizers="gd:eta=0.1", steps=5000).runs[0]
    assert trace.status == "diverged" and 5 < trace.steps < 100
    assert np.isfinite(trace.losses).all() and (np.diff(trace.losses) > 0).all()
    assert "below 0.0626" in trace.note


def test_small_batches_on_a_large_table_skip_most_measurements_but_every_loss_is_exact():
    X, t = sample("log", rows=6000)
    trace = solve(X, t, optimizers="sgd:eta=0.01", steps=1001).runs[0]
    assert trace.measured.sum() < 150 and trace.measured[-1]
    margins = t * (trace.thetas[::37] @ np.column_stack([X, np.ones(6000)]).T)
    assert trace.losses[::37] == approx(np.logaddexp(0, -margins).mean(axis=1))
    assert trace.reading(999)["loss"] == approx(trace.losses[999])

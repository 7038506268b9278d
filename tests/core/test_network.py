"""The network against finite differences and scikit-learn, through the public interface."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.neural_network import MLPClassifier, MLPRegressor

import linviz
from linviz.engine import Engine
from tests.helpers import DEFINITIONS, arithmetic, sample, solve

ACTIVATIONS = {
    "tanh": np.tanh,
    "relu": lambda sums: np.where(sums > 0, sums, 0),
    "sigmoid": lambda sums: 1 / (1 + np.exp(-sums)),
    "linear": lambda sums: sums,
}
LOSSES = {name: loss for name, loss in DEFINITIONS.items() if name != "zero-one"}
LOSSES["softmax"] = lambda z, y: np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(y)), y]


def table(loss, rows=40):
    X, y = sample(loss, rows, 3)
    return (X, np.digitize(X[:, 0] * X[:, 1], [-0.3, 0.3])) if loss == "softmax" else (X, y)


def layers_of(named):
    """Each layer's weights, as (inputs, units), and its biases: from the parameters' names alone."""
    places = [tuple(map(int, name[1:].split("_"))) for name in named if name[0] == "w"]
    found = []
    for layer in range(1, places[-1][0] + 1):
        _, units, inputs = max(place for place in places if place[0] == layer)
        units, inputs = range(1, units + 1), range(1, inputs + 1)
        weights = np.array([[named[f"w{layer}_{unit}_{source}"] for unit in units] for source in inputs])
        found.append((weights, np.array([named[f"b{layer}_{unit}"] for unit in units])))
    return found


def scores(named, X, activation):
    *hidden, (weights, biases) = layers_of(named)
    for inner, shifts in hidden:
        X = ACTIVATIONS[activation](X @ inner + shifts)
    return np.squeeze(X @ weights + biases)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", LOSSES)
def test_a_step_goes_down_the_slope_of_the_loss_as_defined(activation, loss):
    X, y = table(loss)
    model = f"network:hidden=4 3,activation={activation}"
    scene = linviz.make_scene(X, y, model=model, loss=loss, scale="none", lam=3, optimizers="gd:eta=1", steps=1)
    theta = np.random.default_rng(1).normal(size=len(scene.names))

    def J(theta):
        named = dict(zip(scene.names, theta, strict=True))
        squares = sum(value**2 for name, value in named.items() if name[0] == "w")
        return (LOSSES[loss](scores(named, X, activation), y).sum() + 3 * squares / 2) / len(y)

    run = solve(scene, start=dict(zip(scene.names, theta, strict=True))).runs[0]
    slopes = [(J(theta + nudge) - J(theta - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(theta))]
    assert run.losses[0] == approx(J(theta))
    assert run.thetas[0] - run.thetas[1] == approx(slopes, rel=1e-5, abs=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", ["squared:half=true", "log", "softmax"])
@pytest.mark.parametrize(
    ("optimizer", "settings"),
    [
        ("gd:eta=0.1", {"solver": "sgd", "momentum": 0, "learning_rate_init": 0.1}),
        ("momentum:eta=0.02,momentum=0.9", {"solver": "sgd", "nesterovs_momentum": False, "learning_rate_init": 0.02}),
        ("adam:eta=0.01", {"solver": "adam", "learning_rate_init": 0.01}),
    ],
)
def test_a_whole_run_is_scikit_learns(activation, loss, optimizer, settings):
    X, y = table(loss)
    model = f"network:hidden=5 3,activation={activation}"
    result = solve(X, y, model=model, loss=loss, scale="none", lam=0.5, optimizers=optimizer, steps=60)
    first, last = (layers_of(dict(zip(result.names, result.runs[0].thetas[at], strict=True))) for at in (0, -1))

    class Peer(MLPRegressor if "squared" in loss else MLPClassifier):
        def _init_coef(self, *_):
            return tuple(map(np.copy, first[len(self.coefs_)]))

    named = {"sigmoid": "logistic", "linear": "identity"}.get(activation, activation)
    peer = Peer(hidden_layer_sizes=(5, 3), activation=named, alpha=0.5, max_iter=60, n_iter_no_change=60, **settings)
    peer.fit(X, y)
    assert result.runs[0].losses[:-1] == approx(peer.loss_curve_, rel=1e-4)
    for (weights, _), theirs in zip(last, peer.coefs_, strict=True):
        assert weights == approx(theirs, abs=2e-3)


@pytest.mark.parametrize("data", ["xor", "rings"])
def test_the_defaults_separate(data):
    """But for the few points that the noise has carried across."""
    for seed in range(8):
        assert solve(f"{data}:seed={seed}", model="network", seed=seed).runs[0].metrics["accuracy"][-1] >= 0.97


@pytest.mark.parametrize("optimizer", ["adam", "bfgs"])
@pytest.mark.parametrize(("level", "size"), [(5e6, 3e5), (1013.2, 0.3), (0, 3e-3)])
def test_features_and_a_target_far_from_unit_size_need_no_settings(level, size, optimizer):
    x = np.linspace(1900, 2000, 80)
    y = level + size * np.sin((x - 1900) / 16)
    result = solve(x, y, model="network", optimizers=optimizer)
    assert result.predict(x[:, None]) == approx(y, abs=0.1 * size, rel=0)
    raw = result.report()["runs"][0]["raw"]
    assert scores(raw, x[:, None], "tanh") == approx(result.predict(x[:, None], run=0))


def test_the_slope_holds_for_such_a_target_too():
    objective = Engine().problem(linviz.make_scene("penguins", model="network:hidden=3")).objective
    theta = np.random.default_rng(0).normal(size=10)
    slopes = [(objective.value(theta + nudge) - objective.value(theta - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(10)]
    assert objective.gradient(theta) == approx(slopes, rel=1e-5)


def test_the_best_found_is_the_best_step_of_any_run():
    result = solve("rings", model="network", optimizers=["gd", "adam:eta=0.6"], steps=80)
    assert result.optimum.kind == "best found"
    assert result.optimum.loss == approx(min(run.losses.min() for run in result.runs))


def test_the_lasso_sets_weights_to_exactly_zero_and_spares_the_biases():
    result = solve("xor", model="network", penalty="l1", lam=1, optimizers="gd:eta=0.5", steps=1500)
    zero = [name for name, value in zip(result.names, result.runs[0].thetas[-1], strict=True) if value == 0]
    assert len(zero) > 10 and all(name[0] == "w" for name in zero)
    assert result.runs[0].metrics["accuracy"][-1] == 1


def test_any_step_of_a_long_run_is_the_end_of_a_shorter_one():
    options = {"model": "network:hidden=4 2", "optimizers": "adam:batch=10"}
    long, short = (solve("rings", steps=steps, **options).runs[0] for steps in (12_000, 10_777))
    assert np.array_equal(long.thetas[10_777], short.thetas[-1])


def test_a_run_that_would_fill_the_memory_is_refused_with_the_steps_that_fit():
    with pytest.raises(linviz.InputError, match=r"at most [\d,]+ steps"):
        solve("xor", model="network:hidden=8 8 8 8 8 8", steps=1_000_000)


@pytest.mark.parametrize("hidden", ["9", "0", "2 two", "", "1 1 1 1 1 1 1", "2.5"])
def test_layers_past_the_limits_are_refused(hidden):
    with pytest.raises(linviz.InputError, match="up to 6 layers of 1 to 8 units"):
        linviz.make_scene("xor", model={"name": "network", "hidden": hidden})


def test_dead_relus_are_counted():
    scene = linviz.make_scene("xor", model="network:hidden=4,activation=relu", steps=20, optimizers="gd")
    assert solve(scene).runs[0].note is None
    assert solve(scene, start={"b1_2": -50, "b1_4": -50}).runs[0].note.startswith("2 of the 4 ReLUs are dead")
    note = solve(scene, start={f"b1_{unit}": -50 for unit in (1, 2, 3, 4)}).runs[0].note
    assert note.startswith("Every ReLU of layer 1 is dead")


def test_units_that_start_alike_are_named():
    start = {f"{name}_{unit}{source}": 0.3 for unit in (1, 3) for name, source in (("w1", "_1"), ("w1", "_2"))}
    run = solve("xor", model="network:hidden=3", start={**start, "w2_1_1": 0.5, "w2_1_3": 0.5}).runs[0]
    assert run.note.startswith("Units 1 and 3 of layer 1 are alike")


def test_divergence_is_blamed_on_eta():
    run = solve("curve", model="network", optimizers="gd:eta=5").runs[0]
    assert run.status == "diverged" and "η = 5 overshoots" in run.note


def test_a_method_at_rest_claims_no_more_than_is_known():
    for seed in range(6):
        run = solve("rings", model="network:hidden=2", optimizers="bfgs", steps=3000, seed=seed).runs[0]
        assert run.status == "finished" or "local minimum" in run.note


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("data", ["xor", "three-blobs", "curve", "penguins"])
def test_every_line_of_backpropagation_adds_up(data, activation):
    scene = linviz.make_scene(data, model=f"network:hidden=3 2,activation={activation}")
    objective = Engine().problem(scene).objective
    theta = np.random.default_rng(3).normal(size=len(scene.names))
    row = np.array([7])
    lines = [line for _, lines in objective.written_passes(theta, row) for line in lines]
    sums = [line.split(" = ")[1:] for line in lines if line.count(" = ") == 2 and "∂z" not in line]
    assert len(sums) >= 16
    bends = {"tanh": np.tanh, "ReLU": ACTIVATIONS["relu"], "σ": ACTIVATIONS["sigmoid"], "": float}
    for written, result in sums:
        written = re.sub(r"sign\(([^()]*)\)", lambda found: f"{float(arithmetic(found[1]) > 0)}", written)
        bend = re.match("tanh|ReLU|σ|", written)[0]
        assert bends[bend](arithmetic(written.removeprefix(bend))) == approx(arithmetic(result), rel=5e-3, abs=1e-5)
    written = [arithmetic(text) for text in objective.gradient_sums(theta, row)]
    assert written == approx(objective.smooth_gradient(theta, row), rel=1e-4, abs=1e-9)

"""The contract that every loss and penalty passes."""

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.losses import LOSSES
from linviz.core.penalties import PENALTIES
from linviz.engine import Engine
from tests.helpers import DEFINITIONS, sample, solve

# Softmax has a score for each class, and test_softmax.py.
NAMES = [kind.name for kind in LOSSES if kind.name != "softmax"]
PENALTY = {
    "l2": lambda w: w @ w / 2,
    "l1": lambda w: np.abs(w).sum(),
    "elastic-net": lambda w: np.abs(w).sum() / 2 + w @ w / 4,
}
THETA = np.array([0.7, -0.4, 0.3])


def slopes(function, at):
    return np.array([(function(at + 1e-6 * unit) - function(at - 1e-6 * unit)) / 2e-6 for unit in np.eye(len(at))])


@pytest.mark.parametrize("rows", [30, 700])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize("penalty", [kind.name for kind in PENALTIES])
@pytest.mark.parametrize("loss", NAMES)
def test_objective_and_its_derivatives(loss, penalty, reduction, rows):
    X, y = sample(loss, rows)
    scene = linviz.make_scene(X, y, loss=loss, penalty=penalty, lam=3.0, reduction=reduction)
    objective = Engine().problem(scene).objective

    def by_hand(theta):
        total = DEFINITIONS[loss](X @ theta[:2] + theta[2], y).sum() + 3 * PENALTY[penalty](theta[:2])
        return total / rows if reduction == "mean" else total

    assert objective.value(THETA) == approx(by_hand(THETA), rel=1e-12)
    assert objective.gradient(THETA) == approx(slopes(by_hand, THETA), rel=1e-5, abs=1e-6)
    assert objective.hessian(THETA) == approx(slopes(objective.gradient, THETA), rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("loss", ["squared", "least-squares", "sigmoid-squared"])
def test_half_halves_the_loss_but_not_the_penalty(loss):
    X, y = sample(loss)
    result = solve(X, y, loss=f"{loss}:half=true", lam=2, start=THETA, steps=0)
    expected = (DEFINITIONS[loss](X @ THETA[:2] + THETA[2], y).sum() / 2 + THETA[:2] @ THETA[:2]) / len(y)
    assert result.runs[0].losses[0] == approx(expected)


@pytest.mark.parametrize("kind", [LOSSES[name] for name in NAMES])
def test_scores_of_a_thousand_stay_finite_and_right(kind):
    z, y = np.array([1000.0, -1000, 1000, -1000]), np.array([1.0, 1, -1, -1])
    assert kind().value(z, y) == approx(DEFINITIONS[kind.name](z, y))
    assert np.isfinite([kind().slope(z, y), kind().curvature(z, y)]).all()


def test_a_score_of_zero_predicts_the_positive_class():
    assert solve([1, 2, 3], [1, 1, 0], loss="zero-one", reduction="sum", steps=0).runs[0].losses[0] == 1


def test_batches_estimate_the_gradient_without_bias():
    objective = Engine().problem(linviz.make_scene(*sample("log"), lam=5, reduction="sum")).objective
    estimates = [objective.gradient(THETA, batch) for batch in np.arange(60).reshape(6, 10)]
    assert np.mean(estimates, axis=0) == approx(objective.gradient(THETA))


def test_the_threshold_moves_the_boundary_to_its_log_odds():
    X, t = sample("log")
    result = solve(X, t, threshold=0.8, start=THETA, steps=0)
    assert result.runs[0].metrics["errors"][0] == ((X @ THETA[:2] + THETA[2] >= np.log(4)) != (t > 0)).sum()

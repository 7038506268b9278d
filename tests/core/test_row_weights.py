"""A row of weight n counts as n rows."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.base.jobs import finish
from linviz.core.objectives.slices import Slice
from linviz.core.optimum.multistart import lowest
from linviz.core.surface.grid import compute_surface
from linviz.engine import Engine
from tests.helpers import DEFINITIONS, sample


def weighted_and_repeated(loss, model="linear", rows=40, **more):
    X, y = sample(loss, rows, features=1)
    counts = np.random.default_rng(1).integers(1, 5, rows)
    options = {"loss": loss, "model": model, "reduction": "sum", **more}
    scene = linviz.make_scene(X, y, **options)
    design = Engine().problem(scene).design
    train = replace(design.train, rows=replace(design.train.rows, weights=counts.astype(float)))
    weighted = scene.model.objective(
        replace(design, train=train), scene.loss, "sum", scene.penalty, scene.lam, scene.covered
    )
    repeated = linviz.make_scene(X.repeat(counts, axis=0), y.repeat(counts), **options)
    return weighted, Engine().problem(repeated).objective


@pytest.mark.parametrize("model", ["linear", "growth"])
@pytest.mark.parametrize("loss", [loss for loss in DEFINITIONS if loss != "zero-one"])
def test_in_values_gradients_and_hessians(loss, model, toys):
    weighted, repeated = weighted_and_repeated(loss, model, lam=2)
    theta = np.linspace(0.7, -0.2, len(weighted.names))
    assert weighted.value(theta) == approx(repeated.value(theta))
    assert weighted.gradient(theta) == approx(repeated.gradient(theta))
    assert weighted.hessian(theta) == approx(repeated.hessian(theta), rel=1e-4, abs=1e-3)
    halves = [weighted.gradient(theta, np.arange(first, 40, 2)) for first in (0, 1)]
    assert np.mean(halves, axis=0) == approx(repeated.gradient(theta))


@pytest.mark.parametrize("rows", [40, 3000])
@pytest.mark.parametrize("loss", DEFINITIONS)
def test_in_surfaces(loss, rows):
    weighted, repeated = weighted_and_repeated(loss, rows=rows)
    x, y = np.linspace(-2.01, 3, 129), np.linspace(-1.03, 2, 129)
    exact = [[repeated.value(np.array([w, b])) for w in x[::16]] for b in y[::16]]
    assert finish(compute_surface(weighted, Slice.of_parameters(np.arange(2), np.zeros(2)), x, y)).values[
        ::16, ::16
    ] == approx(np.array(exact), rel=3e-3, abs=1e-6)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("loss", [loss for loss in DEFINITIONS if loss != "zero-one"])
def test_in_optima(loss, penalty):
    weighted, repeated = weighted_and_repeated(loss, lam=2, penalty=penalty)
    one, other = (finish(lowest(objective)).theta for objective in (weighted, repeated))
    assert repeated.value(one) == approx(repeated.value(other), rel=1e-7, abs=1e-7)

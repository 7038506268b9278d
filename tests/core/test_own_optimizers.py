"""A user's optimizer may work in place."""

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.gradient.descent import Descent
from linviz.core.optimizers.gradient.momentum import Momentum
from tests.helpers import solve


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(OPTIMIZERS, "members", dict(OPTIMIZERS.members))


def trace_of(optimizer):
    return solve("six-points", optimizers=optimizer, start=[3, -1], steps=8).runs[0]


@pytest.mark.parametrize("held_in_state", [False, True])
def test_theta_can_be_changed_in_place(held_in_state):
    class InPlace(linviz.Optimizer):
        name = "in-place"

        def init(self, objective, theta, rng):
            return theta

        def step(self, objective, theta, state, rng):
            theta = state if held_in_state else theta
            theta -= 0.1 * objective.gradient(theta)
            return linviz.Step(theta, state, linviz.Seen(best=theta[None]))

    trace = trace_of(InPlace())
    assert trace.thetas == approx(trace_of("gd:eta=0.1").thetas)
    assert np.vstack([seen.best for seen in trace.seen[1:]]) == approx(trace.thetas[1:])


def test_a_dictionary_changed_in_place_gives_the_right_worked_steps():
    class Heavy(Descent):
        name = "heavy"

        def update(self, gradient, memory, t):
            memory = memory or {"velocity": np.zeros_like(gradient), "updates": 0}
            memory["velocity"] *= 0.9
            memory["velocity"] += gradient
            memory["updates"] += 1
            gradient[...] = memory["velocity"]
            return gradient, 1.0, memory

        def worked(self, g, memory, t):
            return Momentum().worked(g, memory and memory["velocity"], t)

    ours, theirs = trace_of(Heavy(eta=0.05)), trace_of("momentum:eta=0.05")
    assert ours.thetas == approx(theirs.thetas)
    for step in (0, 3, 3, 7):
        assert ours.working(step).blocks == theirs.working(step).blocks


def test_a_descent_with_a_step_and_a_state_of_its_own_is_worked_out_plainly():
    class Halving(Descent):
        name = "halving"

        def update(self, gradient, memory, t):
            return gradient, 1.0, None

        def init(self, objective, theta, rng):
            return {"factor": 0.5}

        def step(self, objective, theta, state, rng):
            return linviz.Step(theta * state["factor"], state)

    assert trace_of(Halving()).working(0).blocks[0] == ["w ← 3 + (−1.5) = 1.5"]


def test_a_long_manual_path_is_whole_or_says_that_it_is_cut():
    manual = {"name": "manual", "guesses": [[guess, 0] for guess in range(150)]}
    whole = solve("six-points", optimizers=manual).runs[0]
    assert (whole.steps, whole.note) == (150, None)
    cut = solve("six-points", optimizers=manual, steps=20).runs[0]
    assert cut.steps == 20 and "20 of its 150 guesses" in cut.note

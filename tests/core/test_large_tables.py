"""A pass over a large table is spread over threads. That changes no digit, and never runs the user's code at once."""

import threading
from functools import partial

import numpy as np
import pytest
from scipy.special import expit
from threadpoolctl import threadpool_info, threadpool_limits

import linviz
from linviz.core.base import cores
from linviz.core.losses import LOSSES
from tests.helpers import solve

ROWS = 260_000


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, 2))
    return X, np.where(X @ (1, -2) + rng.normal(size=ROWS) > 0.3, 1.0, -1.0)


def test_the_run_is_that_of_a_plain_loop(table):
    X, y = table
    matrix, theta = np.column_stack([X, np.ones(ROWS)]), np.zeros(3)
    for _ in range(3):
        theta = theta + 0.5 * (y * expit(-y * (matrix @ theta))) @ matrix / ROWS
    run = solve(X, y, loss="log", optimizers="gd:eta=0.5", steps=3).runs[0]
    assert run.thetas[-1] == pytest.approx(theta, rel=1e-12)
    assert run.losses[-1] == pytest.approx(np.logaddexp(0, -y * (matrix @ theta)).mean(), rel=1e-12)
    assert run.metrics["errors"][-1] == ((matrix @ theta >= 0) != (y > 0)).sum()


@pytest.mark.parametrize("loss", ["log", "softmax"])
def test_the_number_of_cores_changes_no_digit(table, monkeypatch, loss):
    before, found = (threadpool_info(), threading.active_count()), []
    for threads in (2, 3):
        monkeypatch.setattr(cores, "THREADS", threads)
        run = solve(*table, loss=loss, steps=2).runs[0]
        found.append((run.thetas.tolist(), run.losses.tolist()))
    assert found[0] == found[1]
    assert (threadpool_info(), threading.active_count()) == before


def test_a_loss_of_the_users_own_is_called_from_one_thread(table, monkeypatch):
    callers = set()

    class Watched(LOSSES["log"]):
        def value(self, z, y):
            callers.add(threading.get_ident())
            return super().value(z, y)

        def slope(self, z, y):
            callers.add(threading.get_ident())
            return super().slope(z, y)

    monkeypatch.setattr(cores, "THREADS", 2)
    solve(*table, loss=Watched(), steps=2)
    assert callers == {threading.get_ident()}


def test_numpys_own_threads_rest_during_a_run_and_only_then(monkeypatch, own_members):
    seen = set()

    def threads():
        return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}

    class Watching(linviz.Optimizer):
        name = "watching"

        def step(self, objective, theta, state, rng):
            seen.update(threads())
            return linviz.Step(theta)

    monkeypatch.setattr(cores, "THREADS", 2)
    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("This numpy has no threads that can be set.")
        solve([1.0, 2], [3.0, 5], optimizers=Watching(), steps=1)
        assert (seen, threads()) == ({1}, {2})
    run = partial(solve, [1.0, 2], [3.0, 5], optimizers=Watching(), steps=1)
    before = threads()
    run()
    # As the window's worker does, after the main thread has read the table.
    (worker := threading.Thread(target=run)).start()
    worker.join()
    assert (seen, threads()) == ({1}, before)

"""A recorded step, against a bare numpy loop."""

from functools import partial

import numpy as np

import linviz
from linviz.core.base.jobs import finish
from linviz.core.training.recording import train
from linviz.engine import Engine
from tests.benchmarks.timing import best, data, row


def bare(A, y, loss, steps):
    theta = np.zeros(2)
    for _ in range(steps):
        z = A @ theta
        slope = 2 * (z - y) if loss == "squared" else -y / (1 + np.exp(y * z))
        theta = theta - 0.01 * (slope @ A) / len(y)


def per_step(X, y, loss, optimizer, steps):
    scene = linviz.make_scene(X, y, loss=loss, optimizers=optimizer)
    problem = Engine().problem(scene)
    return best(lambda: finish(train(problem, scene.run.optimizer, np.zeros(2), steps, 0))) / steps


def main():
    for loss, rows, target in (("squared", 300, 3), ("log", 300, 3), ("squared", 200_000, 0.2)):
        X, y = data(rows, classes=loss == "log")
        steps = 5000 if rows < 1000 else 50
        baseline = best(partial(bare, np.column_stack([X, np.ones(rows)]), y, loss, steps)) / steps
        row(f"gd, {loss}, {rows:,} rows", per_step(X, y, loss, "gd:eta=0.01", 5000), baseline, at_most=target)
    for loss in ("squared", "log"):
        small, large = (
            per_step(*data(rows, classes=loss == "log"), loss, "sgd:batch=8", 50_000) for rows in (2000, 200_000)
        )
        row(f"sgd, {loss}, 200,000 rows against 2,000", large, small, at_most=1.2)

"""Large tables: their surfaces, their optima and folds against scikit-learn's, and the losses of a long run."""

from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import linviz
from linviz.core.base.jobs import finish
from linviz.core.losses import LOSSES
from linviz.engine import Engine
from tests.benchmarks.evaluation import clouds
from tests.benchmarks.timing import best, data, row

MILLION = 1_000_000


def log_loss(X, y, theta):
    return np.logaddexp(0, -y * (X @ theta[:-1] + theta[-1])).mean()


def log_surfaces():
    """The work of Orange's Gradient Descent widget, which has 20 × 20 cells."""
    X, y = data(100_000, 2, classes=True)
    cells = [np.array([w1, w2, 0.3]) for w1 in np.linspace(-10, 10, 20) for w2 in np.linspace(-10, 10, 20)]
    baseline = best(lambda: [log_loss(X, y, theta) for theta in cells], 2)
    scene = linviz.make_scene(X, y, loss="log")
    surface = partial(linviz.surface, scene, ("w1", -10, 10), ("w2", -10, 10), at={"b": 0.3})
    row("log surface, 100,000 rows, against numpy on 20 × 20", best(surface), baseline, at_most=0.5)
    results = finish(Engine().results(scene))
    plane = results.problem.objective.on(results.plane.slice)
    row(
        "  on the plane along the path",
        best(lambda: finish(plane.grid(*results.plane.grid(256)))),
        baseline,
        at_most=0.5,
    )


def million_rows():
    for name in ("absolute", "huber"):
        X, y = data(MILLION)
        one_pass = best(partial(lambda loss, x, y: loss.value(0.7 * x + 0.2, y).sum(), LOSSES[name](), X[:, 0], y), 9)
        surface = partial(linviz.surface, linviz.make_scene(X, y, loss=name), ("w1", -6, 6), ("b", -6, 6))
        row(f"{name} surface, a million rows, against one pass", best(surface, 2), one_pass, at_most=200)
    for kind in LOSSES:
        scene = linviz.make_scene(*data(MILLION, classes=kind.targets != "numbers"), loss=kind.name)
        everything = partial(lambda scene: finish(Engine().results(scene)), scene)
        row(f"{kind.name}, a million rows: surface, optimum and run", best(everything, 1), at_most=1.5)


def against_scikit_learn():
    peer = LogisticRegression(tol=1e-8, max_iter=1000)
    X, y = clouds(2000, 5, 2)
    folds = partial(linviz.run, linviz.make_scene(X, y, lam=1, steps=0, folds=10))
    row("ten folds, 2,000 rows", best(folds, 5), best(partial(cross_val_score, peer, X, y, cv=10), 5), at_most=0.33)
    X, y = clouds(10_000, 10, 5)
    optimum = partial(linviz.run, linviz.make_scene(X, y, lam=1, steps=0))
    row("softmax optimum, 10,000 rows, 5 classes", best(optimum, 5), best(partial(peer.fit, X, y), 5), at_most=0.5)


def all_losses():
    X, y = data(200_000, classes=True)
    scene = linviz.make_scene(X, y, loss="log", optimizers="sgd", steps=50_000)
    run = linviz.run(scene).runs[0]
    # Every step costs the plain loop the same, so a few are timed and scaled up.
    baseline = best(lambda: [log_loss(X, y, theta) for theta in run.thetas[::1000]]) / 51 * 50_001
    row("all losses of 50,000 sgd steps on 200,000 rows", best(lambda: run.losses, 1), baseline, faster=10)


def main():
    log_surfaces()
    million_rows()
    against_scikit_learn()
    all_losses()

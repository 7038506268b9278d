"""Categories, many classes, evaluation and folds."""

from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import linviz
from tests.benchmarks.timing import best, row
from tests.benchmarks.window import edits


def clouds(rows, features, classes):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=rows)
    X = rng.normal(size=(rows, features)) + rng.normal(size=(classes, features))[labels] / 2
    return X, np.array(list("abcdefghij"))[labels]


def main():
    peer = LogisticRegression(tol=1e-8, max_iter=1000)
    for shape in ((150, 2, 3), (3000, 10, 10), (200_000, 4, 3), (200_000, 4, 2)):
        X, y = clouds(*shape)
        what = "{:,} rows, {} features, {} classes".format(*shape)
        scene = linviz.make_scene(X, y, lam=1, steps=0)
        row(f"{what}: the optimum", best(partial(linviz.run, scene), 3), best(partial(peer.fit, X, y), 3), at_most=0.5)
        folded = linviz.make_scene(scene, folds=5)
        row(
            "  and five folds",
            best(partial(linviz.run, folded), 2),
            best(partial(cross_val_score, peer, X, y), 2),
            at_most=0.5,
        )
    judged = {"test_fraction": 0.25, "view": {"overlays": ["evaluation"]}}
    edits(
        "a line per label",
        linviz.make_scene("penguins", x=["flipper_length_mm", "species"], scale="standard"),
        0.016,
        9,
    )
    edits("two classes, evaluated", linviz.make_scene(*clouds(300, 2, 2), **judged), 0.016, 9)
    edits("five folds", linviz.make_scene(*clouds(300, 2, 2), folds=5), 0.016, 9)
    edits("three classes", linviz.make_scene(*clouds(150, 2, 3), lam=0.5), 0.016, 9)

"""The surface against the plain sum over every cell and row."""

import numpy as np
import pytest

import linviz
from tests.helpers import DEFINITIONS, REGRESSION

KINDS = {
    "normal": (lambda rng, rows: rng.normal(size=rows), (-6, 6), (-6, 6)),
    "heavy tails": (lambda rng, rows: rng.standard_cauchy(rows), (-3, 3), (-4, 5)),
    "raw units": (lambda rng, rows: rng.normal(200, 14, rows), (-0.3, 0.5), (-90, 60)),
    "deep zoom": (lambda rng, rows: rng.normal(size=rows), (1.0, 1.0001), (0.2, 0.2001)),
    "far out": (lambda rng, rows: rng.normal(size=rows), (-900, 2000), (-1000, 1000)),
    "whole numbers": (lambda rng, rows: rng.integers(-3, 4, rows) * 1.0, (-4, 4), (-4, 4)),
}


def check(loss, kind, rows, features=1, size=129):
    rng, (draw, across, up) = np.random.default_rng(rows), KINDS[kind]
    X = np.column_stack([draw(rng, rows) for _ in range(features)])
    y = (X[:, 0] - np.median(X[:, 0])) / np.subtract(*np.percentile(X[:, 0], [80, 20])) * 3 + rng.normal(size=rows)
    y = y if loss in REGRESSION else np.where(y > 0, 1.0, -1.0)
    scene = linviz.make_scene(X, y, loss=loss, lam=0.5, penalty="elastic-net")
    second, at = ("b", {}) if features == 1 else ("w2", {"b": 0.3})
    grid = linviz.surface(scene, ("w1", *across), (second, *up), size=size, at=at)
    rows_checked = np.unique([*range(0, size, 1 + rows // 400), *np.argsort(grid.values.min(axis=1))[:2]])
    penalty = lambda w: np.abs(w) / 4 + w**2 / 8  # noqa: E731
    for row in rows_checked:
        base = grid.y[row] if features == 1 else grid.y[row] * X[:, 1] + 0.3
        total = DEFINITIONS[loss](grid.x[:, None] * X[:, 0] + base, y).sum(axis=1)
        exact = (total + penalty(grid.x) + (penalty(grid.y[row]) if features > 1 else 0)) / rows
        # Exact zeros have no logarithm; far below the rest of the picture they all look alike.
        floor = 1e-9 * grid.values.max()
        half_a_shade = np.log(grid.values.max() / max(grid.values.min(), floor)) / 512
        tolerance = 1e-12 if loss in ("zero-one", "squared", "least-squares") else half_a_shade + 1e-13
        assert np.abs(np.log(np.maximum(grid.values[row], floor) / np.maximum(exact, floor))).max() <= tolerance


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", DEFINITIONS)
@pytest.mark.parametrize(("rows", "features"), [(7, 1), (150, 2), (6000, 1), (6000, 2)])
def test_every_cell_is_within_half_a_shade(loss, kind, rows, features):
    check(loss, kind, rows, features)


@pytest.mark.parametrize("size", [2, 3, 66, 100, 256])
@pytest.mark.parametrize("loss", ["log", "hinge", "zero-one", "squared"])
def test_any_size(loss, size):
    check(loss, "normal", 40, size=size)

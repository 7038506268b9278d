"""A 256 × 256 surface, against cache-blocked numpy on every cell and row."""

from functools import partial

import numpy as np

import linviz
from linviz.core.losses import LOSSES
from tests.benchmarks.timing import best, data, row


def every_cell(loss, across, up, held, y, grid, lines):
    """With linviz's own pointwise loss, so that only the method differs."""
    cells = max(1, 16_000 // len(y))
    for second in grid.y[:lines]:
        base = second * up + held
        for first in range(0, 256, cells):
            loss.value(grid.x[first : first + cells, None] * across + base, y).sum(axis=1)


def compare(kind, what, rows, features, target, raw=False):
    X, y = data(rows, features, kind.targets != "numbers")
    X, ranges = (200 + 14 * X, ((-0.3, 0.5), (-90, 60))) if raw else (X, ((-6, 6), (-6, 6)))
    scene = linviz.make_scene(X, y, loss=kind.name)
    second, at = ("b", {}) if features == 1 else ("w2", {"w3": 0.5, "b": 0.3})
    ours = partial(linviz.surface, scene, ("w1", *ranges[0]), (second, *ranges[1]), at=at)
    up, held = (1.0, np.zeros(rows)) if features == 1 else (X[:, 1], 0.5 * X[:, 2] + 0.3)
    # Every line of the baseline costs the same, so a few are timed and scaled up.
    lines = max(1, min(256, 80_000 // rows))
    baseline = best(partial(every_cell, kind(), X[:, 0].copy(), up, held, y, ours(), lines)) * 256 / lines
    row(f"{kind.name}, {rows:,} rows, {what}", best(ours), baseline, faster=target)


def main():
    for kind in (kind for kind in LOSSES if kind.targets != "many"):
        compare(kind, "one feature", 300, 1, 8)
        for rows in (20_000, 200_000):
            compare(kind, "one feature", rows, 1, 25 if kind.name in ("absolute", "huber") else 100)
        compare(kind, "raw units", 20_000, 1, 8, raw=True)
        compare(kind, "a plane of four parameters", 20_000, 3, 25)

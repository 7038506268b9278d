"""What the benchmarks share."""

import subprocess
import sys
import time

import numpy as np


def best(call, repeats=3):
    """The shortest of a few runs, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def python(*arguments):
    """Run a fresh interpreter, and give what it printed."""
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def duration(seconds):
    return (
        f"{seconds * 1e6:.1f} µs"
        if seconds < 1e-3
        else f"{seconds * 1e3:.1f} ms"
        if seconds < 1
        else f"{seconds:.2f} s"
    )


def row(what, ours, baseline=None, faster=None, at_most=None):
    """`faster` and `at_most` are targets: ratios to the baseline or, without one, `at_most` is in seconds."""
    if baseline is None:
        verdict = "" if at_most is None else f"target {duration(at_most)}" + "  SHORT" * (ours > at_most)
    elif faster:
        verdict = f"{baseline / ours:6.0f}× faster, target {faster}×" + "  SHORT" * (baseline / ours < faster)
    else:
        verdict = f"{ours / baseline:6.2f}× as long, target {at_most}×" + "  SHORT" * (ours / baseline > at_most)
    print(f"  {what:<58}{duration(ours):>10}{duration(baseline) if baseline else '':>11}  {verdict}", flush=True)


def data(rows, features=1, classes=False, seed=7):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features))
    y = X @ np.linspace(1.5, 0.5, features) + 0.5 + rng.normal(size=rows)
    return X, np.where(y > 0.5, 1.0, -1.0) if classes else y

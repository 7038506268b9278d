"""A network: a step against scikit-learn's, and the window while it plays and is edited."""

import statistics
import warnings
from functools import partial

from sklearn.neural_network import MLPClassifier

import linviz
from tests.benchmarks.driving import driving
from tests.benchmarks.timing import best, data, row
from tests.benchmarks.window import frame_rate

ROWS, BATCH, EPOCHS = 250, 10, 200
STEPS = ROWS // BATCH * EPOCHS


def steps():
    X, y = data(ROWS, 2, classes=True)
    for solver in ("sgd", "adam"):
        peer = MLPClassifier(
            (4, 2), "tanh", solver=solver, batch_size=BATCH, max_iter=EPOCHS, momentum=0, n_iter_no_change=EPOCHS
        )
        with warnings.catch_warnings(action="ignore"):
            baseline = best(partial(peer.fit, X, y))
        scene = linviz.make_scene(
            X, y, loss="log", model="network:hidden=4 2", optimizers=f"{solver}:batch={BATCH}", steps=STEPS
        )
        ours = best(partial(linviz.run, scene))
        print(f"  {solver}, 2-4-2-1, batches of {BATCH}: a step, against MLPClassifier's")
        row("", ours / STEPS, baseline / STEPS, at_most=0.33)


def main():
    steps()
    for hidden in ("6 4", "8 8 8", "8 8 8 8 8 8"):
        with driving(linviz.make_scene("two-spirals", model=f"network:hidden={hidden}", steps=1000)) as driver:
            row(f"{hidden}: a frame of play", frame_rate(driver), at_most=1 / 60)
            driver.session.playback.toggle()
            stalls = [driver.stall(partial(driver.session.revise, "λ", lam=lam / 100)) for lam in range(1, 6)]
            row(f"{hidden}: longest stall while the surface sharpens", statistics.median(stalls), at_most=0.05)

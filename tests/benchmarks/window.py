"""How fast the window answers an edit, how smoothly it plays, and how long it ever stalls."""

import statistics
import time
from functools import partial

import linviz
from linviz.core.base.jobs import quietly
from linviz.engine import Engine
from linviz.scene.edits import with_run, with_start, with_view
from linviz.scene.points import set_cells
from tests.benchmarks.driving import driving
from tests.benchmarks.timing import data, row

EDITS = {
    "η": lambda scene, n: with_run(scene, optimizer=f"gd:eta={0.02 + n / 1000}"),
    "λ": lambda scene, n: scene.edit(lam=1.0 + n),
    "the start": lambda scene, n: with_start(scene, {scene.names[0]: -1 - n / 10}),
    "a point": lambda scene, n: set_cells(
        scene, 4, {scene.features[0]: scene.table[scene.features[0]].values[4] + 0.1}
    ),
    "a pan": lambda scene, n: with_view(scene, model_box=[edge * (1 + n / 100) for edge in (-3, 3, -3, 3)]),
}


def edits(what, scene, target, repeats):
    with driving(scene) as driver:
        driver.session.playback.seek(60)
        for name, change in EDITS.items():
            times = []
            for n in range(repeats):
                times.append(driver.to_picture(partial(driver.session.edit, name, partial(change, n=n), name)))
                driver.settle()
            row(f"{what}: {name} to the picture", statistics.median(times), at_most=target)
        stalls = [
            driver.stall(partial(driver.session.edit, name, partial(change, n=20))) for name, change in EDITS.items()
        ]
        row(f"{what}: longest stall", max(stalls), at_most=0.05)


def frame_rate(driver, seconds=3):
    driver.session.playback.seek(0)
    driver.paints.clear()
    driver.session.playback.toggle()
    started = time.perf_counter()
    driver.wait(lambda: False, seconds)
    return (time.perf_counter() - started) / len(driver.paints)


def busy():
    """Training that never ends."""
    scene = linviz.make_scene("iris", optimizers="sgd", steps=100_000)
    while True:
        yield from quietly(Engine().solve(scene))


def main():
    edits("penguins", linviz.make_scene("penguins", scale="standard"), 0.016, 9)
    edits("iris, log loss", linviz.make_scene("iris", scale="standard"), 0.016, 9)
    for loss in ("squared", "log"):
        edits(
            f"a million rows, {loss}", linviz.make_scene(*data(1_000_000, classes=loss == "log"), loss=loss), 0.033, 3
        )
    noisy = [f"sgd:eta={eta}" for eta in (0.02, 0.05, 0.1, 0.15, 0.2)]
    with driving(linviz.make_scene("penguins", scale="standard", optimizers=noisy, steps=10_000)) as driver:
        session = driver.session
        driver.window.worker.submit("load", busy(), print, print)
        row("five noisy runs of 10,000 steps, worker busy: a frame", frame_rate(driver), at_most=1 / 60)
        driver.window.worker.cancel("load")
        session.playback.seek(10_000)
        driver.settle()
        row("the same: longest stall in a step back", driver.stall(partial(session.playback.seek, 9_000)), at_most=0.05)
        row("the same: longest stall after an edit", driver.stall(partial(session.revise, "λ", lam=1)), at_most=0.05)

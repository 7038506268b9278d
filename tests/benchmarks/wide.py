"""Everything, at its usual size and ten times that. Each line is the slowest of its kind and its worst growth."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import linviz
from linviz.core.losses import LOSSES
from linviz.core.models import MODELS
from linviz.core.optimizers import OPTIMIZERS
from linviz.files.lessons import lessons
from linviz.scene.edits import toggle_overlay
from linviz.scene.view import OVERLAYS
from tests.benchmarks.driving import driving
from tests.benchmarks.timing import best, data, duration, python


def summary(what, cases):
    """`cases` gives each name's times at the two sizes."""
    slowest, steepest = (max(cases, key=key) for key in (lambda n: cases[n][0], lambda n: cases[n][-1] / cases[n][0]))
    growth = f"; most growth {cases[steepest][-1] / cases[steepest][0]:.1f}× ({steepest})" if cases[slowest][1:] else ""
    median = sorted(times[0] for times in cases.values())[len(cases) // 2]
    print(
        f"  {what:<52}median {duration(median)}; slowest {duration(cases[slowest][0])} ({slowest}){growth}", flush=True
    )


def scene_for(rows, loss="log", features=2, **options):
    return linviz.make_scene(*data(rows, features, LOSSES[loss].targets != "numbers"), loss=loss, **options)


def in_window(scene, change):
    with driving(scene) as driver:

        def edit():
            driver.session.edit("", change)
            driver.wait(lambda: driver.window.worker.idle)
            driver.window.view.repaint()

        driver.session.playback.seek(50)
        return best(edit, 3)


def main():
    sizes = (300, 3000)

    def relaxed(scene):
        return scene.edit(lam=scene.lam + 1)

    def timed(scene):
        return best(partial(linviz.run, scene), 2)

    def method(kind, rows):
        return scene_for(rows, "least-squares" if kind.name == "normal-equation" else "log", optimizers=kind.name)

    summary("losses in Python, 300 rows", {k.name: [timed(scene_for(n, k.name)) for n in sizes] for k in LOSSES})
    cases = {k.name: [timed(linviz.make_scene(f"rings:size={n}", model=k.name)) for n in sizes] for k in MODELS}
    summary("models in Python, 300 rows", cases)
    summary("optimizers in Python, 300 rows", {k.name: [timed(method(k, n)) for n in sizes] for k in OPTIMIZERS})
    cases = {k.name: [timed(method(k, 300).edit(steps=n)) for n in (100, 1000)] for k in OPTIMIZERS}
    summary("optimizers in Python, 100 steps", cases)
    summary(
        "losses in the window, λ changed",
        {k.name: [in_window(scene_for(n, k.name), relaxed) for n in sizes] for k in LOSSES},
    )
    cases = {
        name: [
            in_window(toggle_overlay(scene_for(n, features=features, optimizers="sgd"), name), relaxed) for n in sizes
        ]
        for name in [kind.name for kind in OVERLAYS if kind.switched]
        for features in [1 if name in ("residuals", "squares") else 2]
    }
    summary("overlays in the window, λ changed", cases)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def exported(scene, out, **options):
            return best(partial(linviz.export, scene, folder / out, overwrite=True, **options), 2)

        summary(
            "lessons to a picture", {each.name: [exported(linviz.make_scene(each.name), "a.png")] for each in lessons()}
        )
        films = ["frames", "a.gif", *(["a.mp4"] if shutil.which("ffmpeg") else [])]
        summary(
            "films, 10 frames", {out: [exported(scene_for(300), out, frames=n) for n in (10, 100)] for out in films}
        )
        summary(
            "pictures, 300 rows",
            {out: [exported(scene_for(n), out) for n in sizes] for out in ("a.png", "a.svg", "a.pdf")},
        )
        writers = {
            "a.csv": pd.DataFrame.to_csv,
            "spaces.txt": partial(pd.DataFrame.to_csv, sep=" "),
            "currency.csv": lambda frame, path, index: frame.map("${:,.2f}".format).to_csv(path, index=index),
            "a.xlsx": pd.DataFrame.to_excel,
        }
        cases = {file: [] for file in writers}
        for file, write in writers.items():
            for rows in (3000, 30_000):
                write(pd.DataFrame(1000 * data(rows, 3)[0], columns=list("abc")), folder / file, index=False)
                cases[file].append(best(partial(linviz.make_scene, folder / file)))
        summary("tables, 3,000 rows", cases)
        commands = {"list": ["list"], "run": ["run", "iris"], "run a table": ["run", folder / "a.csv"]}
        commands["export"] = ["export", "iris", "--overwrite", "--out", folder / "a.png"]
        summary(
            "commands, whole process",
            {n: [best(partial(python, "-m", "linviz", *words))] for n, words in commands.items()},
        )

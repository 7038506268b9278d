"""Longer runs, and every format that is read or written, at the usual size and ten times that."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from scipy.io import savemat

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.files.lessons import lessons
from tests.benchmarks.members import summary
from tests.benchmarks.timing import best, data, python


def scene_for(rows):
    return linviz.make_scene(*data(rows, 2, classes=True))


def write_arff(frame, path, index):
    head = "".join(f"@attribute {name} numeric\n" for name in frame)
    path.write_text(f"@relation table\n{head}@data\n{frame.to_csv(header=False, index=index)}")


def main():
    sizes = (300, 3000)
    cases = {}
    for kind in OPTIMIZERS:
        scene = linviz.make_scene(*data(300, 2, kind.name != "normal-equation"), optimizers=kind.name)
        cases[kind.name] = [best(partial(linviz.run, scene.edit(steps=steps)), 2) for steps in (100, 1000)]
    summary("optimizers, 100 steps", cases)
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
            {out: [exported(scene_for(n), out) for n in sizes] for out in ("a.png", "a.svg", "a.pdf", "a.html")},
        )
        writers = {
            "a.csv": pd.DataFrame.to_csv,
            "spaces.txt": partial(pd.DataFrame.to_csv, sep=" "),
            "currency.csv": lambda frame, path, index: frame.map("${:,.2f}".format).to_csv(path, index=index),
            "a.xlsx": pd.DataFrame.to_excel,
            "a.dta": lambda frame, path, index: frame.to_stata(path, write_index=index),
            "a.mat": lambda frame, path, index: savemat(path, {"X": frame.to_numpy()}),
            "a.arff": write_arff,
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

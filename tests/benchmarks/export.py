"""300 frames at 1920 × 1080 in a fresh process, against matplotlib's savefig of the same three panels."""

import shutil
import tempfile
from pathlib import Path

import matplotlib
import numpy as np

import linviz
from tests.benchmarks.timing import best, python, row


def matplotlib_frame(folder):
    """Seconds a frame, with the figure made once and its artists updated."""
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    scene = linviz.make_scene("penguins", scale="standard", start="w1=-900,b=2900", optimizers="gd:eta=0.01", steps=299)
    trace, grid = linviz.run(scene).runs[0], linviz.surface(scene, ("w1", -1300, 1900), ("b", 2300, 5400))
    x, y = (scene.table[name].values for name in (*scene.features, scene.target))
    figure, axes = plt.subplot_mosaic("ab;ab;cc", figsize=(19.2, 10.8), dpi=100)
    image = axes["a"].imshow(np.log(grid.values), origin="lower", extent=(-1300, 1900, 2300, 5400), aspect="auto")
    axes["a"].contour(grid.x, grid.y, np.log(grid.values), 12)
    figure.colorbar(image)
    axes["b"].scatter((x - np.nanmean(x)) / np.nanstd(x), y)
    axes["c"].semilogy(trace.losses)
    (path,), (line,), cursor = axes["a"].plot([], []), axes["b"].plot([], []), axes["c"].axvline(0)

    def frames():
        for step in range(0, 300, 30):
            path.set_data(*trace.thetas[: step + 1].T)
            line.set_data([-2, 2], np.polyval(trace.thetas[step], [-2, 2]))
            cursor.set_xdata([step])
            figure.savefig(folder / "peer.png")

    return best(frames, 2) / 10


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def ours(out):
            arguments = ("--optimizer", "gd:eta=0.01", "--steps", 299, "--overwrite", "--out", folder / out)
            return best(lambda: python("-m", "linviz", "export", *arguments), 2) / 300

        row("a PNG frame", ours("frames"), matplotlib_frame(folder), faster=6)
        row("a GIF frame", ours("film.gif"))
        row("an MP4 frame", ours("film.mp4")) if shutil.which("ffmpeg") else None

"""A model, a metric, a panel and an overlay that linviz knows nothing about, written from the public names alone."""

from types import SimpleNamespace
from typing import Annotated

import numpy as np

import linviz
from linviz import panels


def define_toys():
    class Growth(linviz.Model):
        """z = floor + size·exp(rate·k·x): not linear in k, and its bias comes first."""

        name, title = "growth", "Growth"
        rate: Annotated[float, linviz.Hint("Rate", slider=(0.1, 10))] = 1.0

        def parameters(self, terms):
            floor = linviz.Parameter("floor", penalized=False, role="bias")
            return [floor, linviz.Parameter("size"), *(linviz.Parameter(f"k{j + 1}", term=j) for j in range(terms))]

        def first_values(self, terms, rng):
            return np.append([0, 1], rng.uniform(0.05, 0.1, terms))

        def scores(self, thetas, terms):
            return thetas[:, :1] + thetas[:, 1:2] * np.exp(self.rate * thetas[:, 2:] @ terms.T)

    class Bias(linviz.Metric):
        """The mean residual."""

        name, title = "mean_residual", "drift"
        in_window = True

        def applies(self, target):
            return not target.classes

        def measure(self, trial):
            return trial.total(lambda scores, targets: scores - targets) / trial.rows

    class Strides(panels.Plot):
        """How far each step moves the parameters."""

        name, title = "strides", "Strides"
        on_request = True

        def lengths(self):
            return np.linalg.norm(np.diff(self.results.trace.thetas, axis=0), axis=1)

        def make_axes(self):
            longest = min(self.lengths().max(initial=0), 1e100)
            return panels.Axis(0, max(self.scene.steps, 1), "step"), panels.Axis(0, longest or 1, "length")

        def moving(self, moment):
            lengths = self.lengths()[: moment.step]
            yield panels.Lines(panels.xy(np.arange(len(lengths)), lengths), self.colour, role="strides")

    class Centre(panels.Overlay):
        """The mean of the points, and the way from the start as the crow flies."""

        name, title = "centre", "Centre & Crow"
        shortcut = "Shift+Y"
        brings = ("strides",)

        def applies(self, scene):
            return len(scene.features) == 1

        def model_moving(self, space, moment):
            ends = np.array([space.results.theta(0), space.results.theta(moment.step)])
            yield panels.Lines(space.place(ends), "#00ff00", 3, role="crow")

        def feature_over(self, space, moment):
            points = space.positions(space.train, space.predictor(moment.step))
            yield panels.Marks(points.mean(axis=0)[None], panels.Marker("square", 20, "#00ff00"), role="centre")

    return SimpleNamespace(model=Growth, metric=Bias, panel=Strides, overlay=Centre)

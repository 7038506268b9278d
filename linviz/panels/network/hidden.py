from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import subscript
from linviz.core.models.network.layers import Layers, with_ones
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, best_parts, xy
from linviz.panels.drawing.shapes import Area, Lines, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.markers import point_marker
from linviz.panels.network.of_scene import layers_of
from linviz.scene import Scene

# Steps of the run at which the axes' range is measured, and the most rows that are drawn.
SAMPLED_STEPS, MOST_ROWS = 12, 600


class HiddenSpace(Plot):
    """The rows as the last hidden layer sees them. There the model is linear, and its boundary straight.

    Two units are the axes themselves. Of more, the plane is taken that holds all that decides the score.
    """

    name, title, rank = "hidden", "Last hidden layer", 115
    shortcut = "Y"
    on_request = roomy = True
    share = 1.5
    displaces = ("model",)

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.layered

    @cached_property
    def _layers(self) -> Layers:
        return layers_of(self.scene)

    @cached_property
    def _rows(self) -> tuple[Array, Array]:
        """The first layer's inputs, and the targets."""
        assert self.results.feature_grid is not None
        rows = self.results.feature_grid.parts[0].rows
        rows = rows[:: 1 + len(rows) // MOST_ROWS]
        return with_ones(rows.terms), rows.targets

    def _seen(self, theta: Array) -> tuple[Array, Array]:
        """(rows, units); and the last layer."""
        matrices = self._layers.matrices(theta)
        return self._layers.forward(matrices, self._rows[0])[-2][:-1].T, self._layers.stretched(matrices[-1])

    @cached_property
    def _spread(self) -> Array:
        """The directions in which the rows differ most at the run's end, as lines. They hold still during play."""
        outputs, _ = self._seen(self.results.trace.thetas[-1])
        outputs = np.nan_to_num(outputs - outputs.mean(axis=0))
        return np.asarray(np.linalg.eigh(outputs.T @ outputs)[1].T[::-1])

    def _basis(self, last: Array) -> Array:
        """(units, 2), at right angles."""
        units = last.shape[1] - 1
        if units <= 2:
            return np.eye(2)[:units]
        # With many classes only the differences between their scores count.
        deciding = last[:, :-1] if len(last) == 1 else last[1:, :-1] - last[0, :-1]
        kept: list[Array] = []
        for direction in (*np.nan_to_num(deciding), *self._spread):
            rest = direction - sum((direction @ each) * each for each in kept)
            if len(kept) < 2 and (length := np.linalg.norm(rest)) > 1e-6 * np.linalg.norm(direction):
                kept.append(rest / length)
        return np.column_stack(kept)

    def view(self, step: int) -> tuple[Array, Array]:
        """The rows' points; and for each score, its slopes along the two axes and its value at their origin."""
        outputs, last = self._seen(self.results.theta(step))
        basis = self._basis(last)
        centre = outputs.mean(axis=0)
        # What the plane leaves out is held at its mean.
        origin = centre - basis @ (centre @ basis)
        planes = np.column_stack([last[:, :-1] @ basis, last[:, :-1] @ origin + last[:, -1]])
        points = outputs @ basis
        return points if self.scene.classifies else xy(points @ planes[0, :2] + planes[0, 2], self._rows[1]), planes

    def subtitle(self) -> str:
        units = self._layers.sizes[-2]
        if not self.scene.classifies:
            return "its units' weighted sum"
        return "" if units <= 2 else f"2 of {units} directions"

    def legend(self) -> Sequence[Shape]:
        return [self._boundary]

    @property
    def _boundary(self) -> Lines:
        return Lines(NOWHERE, self.colour, 3.0 * self.theme.weight, role="model")

    def make_axes(self) -> tuple[Axis, Axis]:
        steps = np.linspace(0, self.results.trace.steps, SAMPLED_STEPS).astype(int)
        steps = steps[:1] if self.results.trace.status == "diverged" else steps
        points = np.vstack([self.view(step)[0] for step in np.unique(steps).tolist()])
        layer = subscript(len(self._layers.sizes) - 2)
        labels = {1: (f"a{layer},₁", ""), 2: (f"a{layer},₁", f"a{layer},₂")}.get(
            self._layers.sizes[-2], ("along the weights", "across")
        )
        across, up = labels if self.scene.classifies else ("score z", self.scene.target)
        return Axis.around(points[:, 0], across), Axis.around(points[:, 1], up)

    def still_depends_on(self) -> tuple[Any, ...]:
        return ()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        assert self.problem.fitting is not None
        target = self.problem.fitting.target
        points, planes = self.view(moment.step)
        if not target.classes:
            scores = np.linspace(*self.axes.box[:2], 60)
            yield Marks(points, point_marker(self.theme, len(points)), role="points")
            yield replace(self._boundary, points=xy(scores, target.outputs(scores)))
            return
        box = self.axes.box
        corners = xy(np.array(box)[[0, 1, 1, 0]], np.array(box)[[2, 2, 3, 3]])
        scores = planes[:, :2] @ corners.T + planes[:, 2:]
        regions, borders = best_parts(
            corners, scores if self.scene.many else np.vstack([np.full(4, self.scene.cut), scores])
        )
        for region, colour in zip(regions, self.theme.classes, strict=False):
            yield Area(region, faded(colour, 0.13), role="region")
        yield replace(self._boundary, points=borders)
        labels = target.labels(self._rows[1])
        for label in range(len(target.classes)):
            yield Marks(points[labels == label], point_marker(self.theme, len(points), label), role="points")

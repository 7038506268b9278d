from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.training.fitting import Fitting
from linviz.engine.feature_grid import padded
from linviz.panels.base.panel import Moment
from linviz.panels.base.solid import Solid
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.shapes import Area, Drawing, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.markers import point_marker
from linviz.scene import Scene


class Lift(Solid):
    """The rows in the space of three features, where the boundary is a plane."""

    name, title, rank = "lift", "Feature space", 20
    slot = "feature"

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.two_classes and scene.model.linear and len(scene.features) == scene.terms == 3

    @property
    def _fitting(self) -> Fitting:
        assert self.problem.fitting is not None
        return self.problem.fitting

    def _rows(self) -> list[tuple[Array, Array]]:
        """Each drawn part's features and targets."""
        assert self.results.feature_grid is not None
        scaling = self._fitting.design.feature_map
        return [(scaling.unscaled(part.rows.terms), part.rows.targets) for part in self.results.feature_grid.parts]

    def make_axes(self) -> tuple[Axis, Axis, Axis]:
        points = np.vstack([points for points, _ in self._rows()])
        across, deep, up = (
            Axis(*padded(values), name) for values, name in zip(points.T, self.scene.features, strict=True)
        )
        return across, deep, up

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.inside(self.pixel_axes, self.moving(moment))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        predictor = self._fitting.predictor(self.results.theta(moment.step))

        def heights(points: Array) -> Array:
            return predictor(self._fitting.design.feature_map(points)[:, :-1]) - self.scene.cut

        corners = np.array(list(product(*((axis.low, axis.high) for axis in self.edges))))
        near_side = heights(corners.mean(axis=0, keepdims=True) + self.towards_eye())[0] >= heights(corners).mean()
        for in_front in (False, True):
            for index, (points, targets) in enumerate(self._rows()):
                chosen = ((heights(points) >= 0) == near_side) == in_front
                for label in (0, 1):
                    marker = replace(
                        point_marker(self.theme, len(points), label, index > 0), edge=self.theme.ink, width=0.6
                    )
                    yield Marks(self.place(points[chosen & ((targets > 0) == label)]), marker, role="points")
            if not in_front:
                yield Area(
                    self._cut_through(corners, heights(corners)), faded(self.colour, 0.3), self.colour, role="boundary"
                )

    def _cut_through(self, corners: Array, heights: Array) -> Array:
        """The outline, in pixels, of where the heights are zero in the cube."""
        crossings = [
            corners[one] + (corners[other] - corners[one]) * heights[one] / (heights[one] - heights[other])
            for one, other in combinations(range(8), 2)
            if (one ^ other).bit_count() == 1 and (heights[one] >= 0) != (heights[other] >= 0)
        ]
        pixels = self.project(np.reshape(crossings, (-1, 3)))
        offsets = pixels - pixels.sum(axis=0) / max(len(pixels), 1)
        return np.asarray(pixels[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))])

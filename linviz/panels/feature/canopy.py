from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.surface.heatmap_data import contour_lines
from linviz.core.training.fitting import Predictor
from linviz.engine import Results
from linviz.engine.feature_grid import padded
from linviz.panels.base.panel import Moment
from linviz.panels.base.solid import Solid
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import strokes
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Drawing, Lines, Marks, Shape
from linviz.panels.drawing.theme import Theme, class_ramp, faded
from linviz.panels.feature.markers import point_marker
from linviz.scene import Scene


class Canopy(Solid):
    """The model as a sheet over two features."""

    name, title, rank = "canopy", "Feature space", 25
    slot = "feature"

    def __init__(self, results: Results, theme: Theme, rect: Rect, measure: TextMeasure) -> None:
        super().__init__(results, theme, rect, measure)
        assert results.feature_grid is not None and results.problem.fitting is not None
        self._fitting = results.problem.fitting
        self._target = self._fitting.target
        self._drawn = results.feature_grid

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return len(scene.showing.axes) == 2 and not scene.many

    def make_axes(self) -> tuple[Axis, Axis, Axis]:
        box = self._drawn.box
        target = self._target
        if self._squashed:
            upright = Axis(0.0, 1.0, f"P({target.classes[1]})" if target.classes else target.name)
        elif target.classes:
            upright = Axis(-self._reach, self._reach, "score z")
        else:
            upright = Axis(*padded(np.concatenate([part.rows.targets for part in self._drawn.parts])), target.name)
        first, second = self.scene.showing.axes
        return Axis(box.left, box.right, first), Axis(box.bottom, box.top, second), upright

    @property
    def _squashed(self) -> bool:
        """Whether the sheet is σ of the score."""
        return self._target.loss.squashed and (not self._target.classes or self.scene.view.height == "probability")

    @cached_property
    def _reach(self) -> float:
        """Enough for the scores where the run starts and ends, so that it holds still while the run plays."""
        trace = self.results.trace
        thetas = trace.thetas[:1] if trace.status == "diverged" else trace.thetas[[0, -1]]
        scores = np.abs([self._drawn.scores(self._fitting.predictor(theta)) for theta in thetas])
        return float(np.clip(np.nan_to_num(np.quantile(scores, 0.98, axis=(1, 2))).max(), 2.5, 1e100))

    def _heights(self, scores: Array) -> Array:
        return self._target.outputs(scores) if self._squashed else scores

    def _floor(self, predictor: Predictor) -> Iterator[Shape]:
        """The level at which the class changes, and the boundary, where the sheet cuts through it."""
        left, right, bottom, top = self._drawn.box
        level = float(self._heights(np.array(self.scene.cut)))
        corners = np.array([[left, bottom, level], [right, bottom, level], [right, top, level], [left, top, level]])
        yield Area(self.project(corners), faded(self.theme.muted, 0.16), self.theme.muted, role="floor")
        line = contour_lines(self._drawn.x, self._drawn.y, self._drawn.scores(predictor), [self.scene.cut])
        on_floor = self.project(np.column_stack([line, np.full(len(line), level)]))
        yield Lines(on_floor, self.colour, 3.0 * self.theme.weight, halo=self.theme.paper, role="boundary")

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        predictor = self._fitting.predictor(self.results.theta(moment.step))
        heights = self._heights(self._drawn.scores(predictor))
        shares = self.edges[2].share(heights)
        shades = np.nan_to_num(255 * shares.clip(0, 1)).astype(np.uint8)
        # What lies well above or below the cube is left out.
        heights = np.where(np.abs(shares - 0.5) < 0.62, heights, np.nan)
        points = np.stack([*np.meshgrid(self._drawn.x, self._drawn.y), heights], axis=-1)
        yield Drawing.inside(self.pixel_axes, self._rows(predictor, above=False))
        yield self.mesh(points, shades, class_ramp(self.theme, 0.5 if self._target.classes else 0.9), 0.8)
        if self._target.classes:
            yield Drawing.inside(self.pixel_axes, self._floor(predictor))
        yield Drawing.inside(self.pixel_axes, self._rows(predictor, above=True))

    def _rows(self, predictor: Predictor, above: bool) -> Iterator[Shape]:
        """The rows on one side of the sheet, each with its residual."""
        for index, part in enumerate(self._drawn.parts):
            targets = self._target.ideal_outputs(part.rows.targets)
            fitted = self._heights(predictor(part.rows.terms))
            # Unless the loss aims at ±1, a classifier's rows lie on the floor, with stems to their scores.
            on_floor = self._target.classes and not self._squashed and self._target.loss.shape != "quadratic"
            targets = np.full(len(targets), self.scene.cut) if on_floor else targets
            side = np.full(len(targets), above) if on_floor else (targets >= fitted) == above
            points = self.place(np.column_stack([part.x, targets]))
            feet = self.place(np.column_stack([part.x, fitted]))
            yield Lines(strokes(points[side], feet[side]), faded(self.theme.muted, 0.5), 0, role="residuals")
            for label in (0, 1) if self._target.classes else (None,):
                chosen = side if label is None else side & ((part.rows.targets > 0) == label)
                marker = point_marker(self.theme, len(points), label, index > 0)
                yield Marks(points[chosen], replace(marker, edge=self.theme.ink, width=0.6), role="points")

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.core.training.fitting import Predictor
from linviz.engine import Results
from linviz.engine.feature_grid import padded
from linviz.panels.base.panel import Moment
from linviz.panels.base.solid import Solid
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import strokes
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Lines, Marks, Shape
from linviz.panels.drawing.theme import Theme, class_ramp, faded
from linviz.panels.feature.markers import point_marker
from linviz.scene import Scene


class Canopy(Solid):
    """The model as a sheet over two features."""

    name, title, rank = "canopy", "Feature space", 10
    slot = "feature"

    def __init__(self, results: Results, theme: Theme, rect: Rect, measure: TextMeasure) -> None:
        super().__init__(results, theme, rect, measure)
        assert results.feature_grid is not None and results.problem.fitting is not None
        self._fitting = results.problem.fitting
        self._target = self._fitting.target
        self._drawn = results.feature_grid

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return len(scene.features) == 2

    def make_axes(self) -> tuple[Axis, Axis, Axis]:
        box = self._drawn.box
        target = self._target
        if target.loss.squashed:
            upright = Axis(0.0, 1.0, f"P({target.classes[1]})" if target.classes else target.name)
        elif target.classes:
            upright = Axis(-2.5, 2.5, "score z")
        else:
            upright = Axis(*padded(np.concatenate([part.rows.targets for part in self._drawn.parts])), target.name)
        first, second = self.scene.features
        return Axis(box.left, box.right, first), Axis(box.bottom, box.top, second), upright

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        predictor = self._fitting.predictor(self.results.theta(moment.step))
        heights = self._target.outputs(self._drawn.scores(predictor))
        shares = self.edges[2].share(heights)
        shades = np.nan_to_num(255 * shares.clip(0, 1)).astype(np.uint8)
        # What lies well above or below the cube is left out.
        heights = np.where(np.abs(shares - 0.5) < 0.62, heights, np.nan)
        points = np.stack([*np.meshgrid(self._drawn.x, self._drawn.y), heights], axis=-1)
        yield Drawing.inside(self.pixel_axes, self._rows(predictor, above=False))
        yield self.mesh(points, shades, class_ramp(self.theme, 0.5 if self._target.classes else 0.9), 0.8)
        yield Drawing.inside(self.pixel_axes, self._rows(predictor, above=True))

    def _rows(self, predictor: Predictor, above: bool) -> Iterator[Shape]:
        """The rows on one side of the sheet, each with its residual."""
        for index, part in enumerate(self._drawn.parts):
            targets = self._target.ideal_outputs(part.rows.targets)
            fitted = self._target.outputs(predictor(part.rows.terms))
            side = (targets >= fitted) == above
            points = self.place(np.column_stack([part.x, targets]))
            feet = self.place(np.column_stack([part.x, fitted]))
            yield Lines(strokes(points[side], feet[side]), faded(self.theme.muted, 0.5), 0, role="residuals")
            for label in (0, 1) if self._target.classes else (None,):
                chosen = side if label is None else side & ((part.rows.targets > 0) == label)
                marker = point_marker(self.theme, len(points), label, index > 0)
                yield Marks(points[chosen], replace(marker, edge=self.theme.ink, width=0.6), role="points")

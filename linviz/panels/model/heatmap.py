from collections.abc import Iterator

import numpy as np

from linviz.core.surface.heatmap_data import contour_lines
from linviz.panels.base.naming import axis_label
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Drawing, Lines, Marker, Marks, Picture, Shape
from linviz.panels.drawing.theme import PAPER, VIOLET, faded
from linviz.panels.model import colour_bar
from linviz.panels.model.fog import fogged
from linviz.panels.model.space import ModelSpace
from linviz.scene import Box, Scene

# Grid points along each side on which one row's score is traced, if it is not linear.
ROW_CELLS = 65


class Heatmap(ModelSpace):
    """Over two parameters, or a plane through more: the loss in colours, with their scale in a bar."""

    name, title, rank = "heatmap", ModelSpace.title, 3
    right_margin = colour_bar.WIDTH
    spatial = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.dimensions > 1

    def make_axes(self) -> tuple[Axis, Axis]:
        left, right, bottom, top = self.results.plane.box
        return Axis(left, right, axis_label(self.results, 0)), Axis(bottom, top, axis_label(self.results, 1))

    def own_legend(self) -> list[Shape]:
        if not self.results.sliced:
            return []
        others = "this step" if self.results.follows_step else "the optimum"
        words = "plane along the path" if self.scene.along_path else f"slice at {others}, path projected"
        return [Marks(NOWHERE, Marker("circle", 0, None), role=words)]

    def still(self) -> Iterator[Shape]:
        if (heatmap := self.results.heatmap) is not None and not self.scene.hides("surface"):
            x, y = heatmap.surface.x, heatmap.surface.y
            yield Picture(heatmap.shades, self.theme.colour_map, Box(x[0], x[-1], y[0], y[-1]), not heatmap.crisp)
            overlays = self.overlays
            if not any(overlay.replaces_contours and overlay.data(self) is not None for overlay in overlays):
                yield Lines(heatmap.contours, faded("#0c1a33", 0.3), 0, role="contours")
        yield from super().still()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        if (heatmap := self.results.heatmap) is not None and self.scene.hides("surface"):
            yield from fogged(heatmap, self.tried(moment.step), self.axes, self.theme)
        yield from super().moving(moment)

    def over_the_paths(self, moment: Moment) -> Iterator[Shape]:
        yield from super().over_the_paths(moment)
        if moment.pointer.row is not None:
            yield from self._row_line(*moment.pointer.row)

    def _row_line(self, part: int, position: int) -> Iterator[Shape]:
        """The models that fit one row exactly, or for which it changes class."""
        fitting = self.problem.fitting
        drawn = self.results.feature_grid
        plane = self.results.plane
        if fitting is None or drawn is None or self.scene.many:
            return
        row = drawn.parts[part].rows[position : position + 1]
        x, y = plane.grid(2 if fitting.model.linear else ROW_CELLS)
        thetas = plane.slice.thetas(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))
        scores = fitting.model.scores(thetas, row.terms).reshape(len(y), len(x))
        line = contour_lines(x, y, scores, [fitting.target.critical_score(row.targets[0])])
        yield Lines(line[:-1], VIOLET, 2.4, halo=PAPER, role="row")

    def draw_still(self) -> Iterator[Drawing]:
        yield from super().draw_still()
        if (heatmap := self.results.heatmap) is not None:
            yield from colour_bar.colour_bar(self, self.axes.rect, heatmap.scale, heatmap.crisp)

from collections.abc import Iterator

import numpy as np

from linviz.core.base.text import rounded
from linviz.core.surface.colour_scale import ColourScale
from linviz.core.surface.heatmap_data import UNDEFINED, HeatmapData, contour_lines
from linviz.panels.base.naming import axis_label
from linviz.panels.base.panel import LINE, Moment
from linviz.panels.base.plot import LABEL_SIZE, TICK_SIZE
from linviz.panels.drawing.axes import PLAIN_ON_LOG_AXES, Axis, PixelAxes, Tick, labelled
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Border, Drawing, Lines, Marker, Marks, Picture, Shape, Text
from linviz.panels.drawing.theme import PAPER, VIOLET, faded
from linviz.panels.model.space import ModelSpace
from linviz.scene import Box, Scene

# Grid points along each side on which one row's score is traced, if it is not linear.
ROW_CELLS = 65


class Heatmap(ModelSpace):
    """Over two parameters, or a plane through more: the loss in colours, with their scale in a bar."""

    name, title, rank = "heatmap", ModelSpace.title, 2
    right_margin = 78
    spatial = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return len(scene.free_names) > 1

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
        if (heatmap := self.results.heatmap) is not None:
            x, y = heatmap.surface.x, heatmap.surface.y
            yield Picture(heatmap.shades, self.theme.colour_map, Box(x[0], x[-1], y[0], y[-1]), not heatmap.crisp)
            overlays = self.overlays
            if not any(overlay.replaces_contours and overlay.data(self) is not None for overlay in overlays):
                yield Lines(heatmap.contours, faded("#0c1a33", 0.3), 0, role="contours")
        yield from super().still()

    def over_the_paths(self, moment: Moment) -> Iterator[Shape]:
        yield from super().over_the_paths(moment)
        if moment.pointer.row is not None:
            yield from self._row_line(*moment.pointer.row)

    def _row_line(self, part: int, position: int) -> Iterator[Shape]:
        """The models that fit one row exactly, or for which it changes class."""
        fitting = self.problem.fitting
        drawn = self.results.feature_grid
        plane = self.results.plane
        if fitting is None or drawn is None:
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
            plot = self.axes.rect
            bar = Rect(plot.right + 10, plot.top, 11, plot.height)
            shades = np.arange(UNDEFINED, dtype=np.uint8)[:, None]
            colours = Picture(shades, self.theme.colour_map, Box(bar.left, bar.right, bar.bottom, bar.top))
            yield Drawing([colours], PixelAxes.over(bar), bar)
            yield Drawing.in_pixels(self.rect, self._bar_scale(heatmap, bar))

    def _bar_scale(self, heatmap: HeatmapData, bar: Rect) -> Iterator[Shape]:
        theme = self.theme
        room = self.rect.right - bar.right - 5
        yield Border(bar, theme.rule)
        yield Text(Rect(bar.left, bar.bottom + LINE + 1, room + 16, LINE), "loss J", theme.ink, LABEL_SIZE)
        last = np.inf
        for value, label in _bar_ticks(heatmap.scale, bar.height / 48, heatmap.crisp):
            y = bar.bottom - bar.height * float(heatmap.scale.position(np.array(value)))
            if last - y >= LINE:
                last = y
                size = min(TICK_SIZE, int(TICK_SIZE * room / self.measure.width(label, TICK_SIZE)))
                place = Rect(bar.right + 5, min(y, bar.bottom - 4) - LINE / 2, room, LINE)
                yield Lines(xy(np.array([bar.right, bar.right + 3]), y), theme.muted, 1.0)
                yield Text(place, label, theme.muted, size, role="bar tick")


def _bar_ticks(scale: ColourScale, most: float, level: bool) -> list[Tick]:
    """Round losses along the bar. `level` is for plateaus, whose heights are evenly spaced."""
    if scale.low >= 0 and not level:
        ticks = Axis(max(scale.low, scale.floor / 2), scale.high, log=True).ticks(1.3 * most)
    else:
        ticks = Axis(scale.low, scale.high).ticks(most * (0.8 if level else 2))
    # The bar has less room for its labels than an axis has.
    values = [value for value, _ in ticks]
    digits = next(n for n in range(1, 18) if all(rounded(value, n) == rounded(value, 12) for value in values))
    return labelled(values, digits, PLAIN_ON_LOG_AXES)

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.base.jobs import finish
from linviz.core.data.rows import sample
from linviz.core.surface.grid import compute_surface
from linviz.core.surface.heatmap_data import contour_lines
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import MAGENTA
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene

STYLE = Lines(NOWHERE, MAGENTA, 1.2, role="batch's loss")
# They are traced anew for every step, so on a coarse grid and from no more rows than this.
CELLS, MOST_ROWS = 49, 200


class BatchContours(Overlay):
    """The loss that the next batch sees."""

    name, title, rank = "batch-contours", "Mini-Batch Contours", 101
    gives_away = ("surface",)
    shortcut = "B"

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None and scene.dimensions > 1

    def model_legend(self, space: ModelSpace) -> Sequence[Shape]:
        return [STYLE]

    def model_moving(self, space: ModelSpace, moment: Moment) -> Iterator[Shape]:
        results = space.results
        fitting = space.problem.fitting
        rows = results.next_batch(moment.step)
        if rows is None or results.heatmap is None or fitting is None:
            return
        batch = fitting.objective.on_batch(rows if fitting.objective.quadratic else rows[sample(len(rows), MOST_ROWS)])
        surface = finish(compute_surface(batch, results.plane.slice, *results.plane.grid(CELLS)))
        levels = [*results.heatmap.scale.value(np.linspace(0.1, 0.9, 5)), batch.value(results.theta(moment.step))]
        yield replace(STYLE, points=contour_lines(surface.x, surface.y, surface.values, levels))

from collections.abc import Iterator
from typing import Any

import numpy as np

from linviz.core.surface.grid import Surface
from linviz.panels.base.overlay import Overlay
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Arrows, Shape
from linviz.panels.drawing.theme import INK, PAPER, faded
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene

# Arrows along each side, and the longest as a share of the plot.
ARROWS, LONGEST = 14, 0.06


class GradientField(Overlay):
    """Steepest descent, everywhere."""

    name, title, rank = "field", "Gradient Field", 106
    gives_away = ("surface",)
    shortcut = "Shift+G"

    def applies(self, scene: Scene) -> bool:
        return scene.dimensions > 1

    def model_still(self, space: ModelSpace) -> Iterator[Shape]:
        if (heatmap := space.results.heatmap) is None:
            return
        x, y = heatmap.surface.x, heatmap.surface.y
        across, up = (np.linspace(axis[0], axis[-1], 2 * ARROWS + 1)[1::2] for axis in (x, y))
        points = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        slopes: Any = np.gradient(heatmap.surface.values, y[1] - y[0], x[1] - x[0])
        by_y, by_x = (Surface(x, y, slope).at(points) for slope in slopes)
        downhill = -xy(by_x, by_y)
        steepness = np.hypot(by_x, by_y)
        # Lengths follow the square root of the steepness, so that gentle slopes still show their direction.
        longest = LONGEST * min(space.axes.rect.width, space.axes.rect.height)
        lengths = longest * np.sqrt(steepness / np.nan_to_num(steepness).max())
        arrows = downhill * (lengths / np.hypot(*(downhill * space.axes.scale).T))[:, None]
        yield Arrows(points - arrows / 2, points + arrows / 2, INK, 1.0, faded(PAPER, 0.55), role="field")

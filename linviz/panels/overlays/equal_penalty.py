from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Job
from linviz.core.surface.heatmap_data import HeatmapData, contour_lines, filled_outlines
from linviz.engine.requests import Request
from linviz.panels.base.overlay import Overlay
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Area, Lines, Shape
from linviz.panels.drawing.theme import INK, PAPER, VIOLET, faded
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene

STYLE = Lines(NOWHERE, VIOLET, 2.4, halo=PAPER, role="equal penalty")


class EqualPenalty(Overlay):
    """Equal penalty over the unpenalized contours; needs λ > 0."""

    name, title, rank = "penalty", "Circle or Diamond", 201
    gives_away = ("optimum", "surface")
    replaces_contours = True

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None and scene.dimensions > 1

    def needs(self, request: Request) -> Job[HeatmapData] | None:
        scene = request.solution.scene
        return request.heatmap(request.unpenalized(scene.loss)) if scene.lam else None

    def model_legend(self, space: ModelSpace) -> Sequence[Shape]:
        return [] if self.data(space) is None else [STYLE]

    def model_still(self, space: ModelSpace) -> Iterator[Shape]:
        """The contour of the loss alone that touches, at the optimum, the curve on which the penalty is the same."""
        unpenalized: HeatmapData | None = self.data(space)
        fitting = space.problem.fitting
        optimum = space.results.optimum
        plane = space.results.plane.slice
        if unpenalized is None:
            return
        yield Lines(unpenalized.contours, faded(INK, 0.5), 0, role="unpenalized contours")
        if optimum is None or fitting is None:
            return
        penalty = fitting.objective.penalty
        x, y = unpenalized.surface.x, unpenalized.surface.y
        theta = plane.theta(plane.points(optimum.theta))
        height = float(penalty.values(theta))
        touching = contour_lines(x, y, unpenalized.surface.values, [fitting.objective.value(theta) - height])
        yield Lines(touching, INK, 1.6, role="touching contour")
        if plane.axes is not None and penalty.other is None:
            outline = _exact_outline(
                theta[plane.axes], penalty.l1[plane.axes], penalty.l2[plane.axes], space.axes.scale
            )
            inside = outline
        else:
            heights = penalty.grid(plane.origin, plane.basis, x, y)
            outline = contour_lines(x, y, heights, [height])
            inside = filled_outlines(x, y, heights, height)
        yield Area(inside, faded(VIOLET, 0.13), role="lower penalty")
        yield replace(STYLE, points=outline)


def _exact_outline(point: Array, l1: Array, l2: Array, scale: Array) -> Array:
    """The circle or diamond through `point`, with sharp corners, from how far it reaches along each ray."""
    angles = np.linspace(0, 2 * np.pi, 361)
    rays = xy(np.cos(angles), np.sin(angles)) / scale
    height = np.abs(point) @ l1 + point**2 @ l2 / 2
    linear = np.abs(rays) @ l1
    square = rays**2 @ l2
    reach = 2 * height / (linear + np.sqrt(linear**2 + 2 * square * height))
    return np.asarray(rays * np.minimum(reach, 1e7)[:, None])

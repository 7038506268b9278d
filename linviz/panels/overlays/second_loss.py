from collections.abc import Iterator, Sequence
from dataclasses import replace

from linviz.core.base.jobs import Job
from linviz.core.surface.heatmap_data import HeatmapData, filled_outlines
from linviz.engine.requests import Request
from linviz.panels.base.overlay import Overlay
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Area, Lines, Shape
from linviz.panels.drawing.theme import MAGENTA, faded
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene


class SecondLoss(Overlay):
    """Another loss's contours or regions over the surface. The view's `second_loss` turns it on."""

    name, title, rank = "second-loss", "Second Loss", 100
    gives_away = ("surface",)
    switched = False

    def is_on(self, scene: Scene) -> bool:
        return scene.view.second_loss is not None

    def applies(self, scene: Scene) -> bool:
        return scene.formula is None

    def needs(self, request: Request) -> Job[HeatmapData] | None:
        loss = request.solution.scene.view.second_loss
        return None if loss is None else request.heatmap(request.unpenalized(loss))

    def model_legend(self, space: ModelSpace) -> Sequence[Shape]:
        loss = space.scene.view.second_loss
        return [] if loss is None else [replace(_style(space), role=loss.title)]

    def model_still(self, space: ModelSpace) -> Iterator[Shape]:
        second: HeatmapData | None = self.data(space)
        if second is None:
            return
        x = second.surface.x
        y = second.surface.y
        values = second.surface.values
        if space.over_two and second.crisp:
            lowest = filled_outlines(x, y, (values > values.min()).astype(float), 0.5)
            yield Area(lowest, faded(MAGENTA, 0.3), role="lowest region")
        yield replace(_style(space), points=second.contours if space.over_two else xy(x, values[0]))


def _style(space: ModelSpace) -> Lines:
    if space.over_two:
        return Lines(NOWHERE, MAGENTA, 1.3, role="second loss")
    return Lines(NOWHERE, space.theme.muted, 1.5, dashed=True, role="second loss")

from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import rectangles, xy
from linviz.panels.drawing.shapes import Area, Label, Lines, Shape
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.scene import Scene


class Folds(Plot):
    """Each fold's loss under the optimum of the others."""

    name, title, rank = "folds", "Folds", 144
    gives_away = ("optimum",)
    on_request = needs_overlay = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.folds is not None

    @property
    def _losses(self) -> Array:
        return np.array(self.results.validation.fold_losses if self.results.validation else [])

    def subtitle(self) -> str:
        validation = self.results.validation
        return "" if validation is None or validation.loss is None else f"mean {number(validation.loss, 4)}"

    def make_axes(self) -> tuple[Axis, Axis]:
        highest = float(np.nan_to_num(self._losses, posinf=0).max(initial=0))
        return Axis(0.4, (self.scene.folds or 0) + 0.6, "fold left out", whole=True), Axis(
            0, 1.08 * highest if highest > 1e-280 else 1, "its loss"
        )

    def _bars(self, folds: Array) -> Array:
        return rectangles(xy(folds + 0.64, 0.0), xy(folds + 1.36, self._losses[folds.astype(int)]))

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        validation = self.results.validation
        if validation is None or validation.loss is None:
            middle = self.axes.point(*self.axes.rect.centre)
            yield Label(middle, "fitting…" if validation is None else "no result", self.theme.muted)
            return
        yield Area(self._bars(np.arange(float(validation.folds))), faded(VIOLET, 0.28), role="bars")
        yield Lines(self.horizontal(validation.loss), self.theme.ink, 1.3, dashed=True, role="mean")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        if len(self._losses):
            yield Area(self._bars(np.array([float(self.results.fold_at(moment.step))])), VIOLET, role="in turn")

    def handle(self, touch: Touch) -> Handle:
        folds = self.scene.folds or 1

        def seek(point: Array) -> None:
            fold = min(max(round(point[0]), 1), folds)
            touch.editor.seek(-(-fold * (self.results.last_step + 1) // folds) - 1)

        return Handle("Click to see this fold's turn", "finger", click=seek, drag=seek)

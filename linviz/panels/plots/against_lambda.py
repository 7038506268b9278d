"""What the plots against λ share: the axis, the line at the scene's λ, and setting that by a click."""

from collections.abc import Iterator
from typing import Any

from linviz.core.base.arrays import Array
from linviz.core.base.text import rounded
from linviz.engine.sweep import Sweep
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import VIOLET
from linviz.panels.overlays.lambda_plots import LambdaPlots


class AgainstLambda(Plot):
    on_request = needs_overlay = True

    @property
    def sweep(self) -> Sweep | None:
        found: Sweep | None = LambdaPlots().data(self)
        return found

    def lambda_axis(self) -> Axis:
        low, high = self.sweep.lams[[0, -1]] if self.sweep else (1e-3, 1e3)
        return Axis(low, high, "λ", log=True)

    def still_depends_on(self) -> tuple[Any, ...]:
        return self.sweep, self.colour

    def moving(self, moment: Moment) -> Iterator[Shape]:
        axis = self.axes.x
        lam = min(max(self.scene.lam, axis.value(0.004)), axis.value(0.996))
        yield Lines(self.vertical(lam), VIOLET, 1.8, role="λ")

    def handle(self, touch: Touch) -> Handle:
        gesture = object()

        def choose(point: Array) -> None:
            touch.editor.edit("λ", lambda scene: scene.edit(lam=rounded(point[0])), gesture)

        return Handle("Click or drag to choose λ", "finger", click=choose, drag=choose)

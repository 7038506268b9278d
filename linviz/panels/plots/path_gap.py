from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linviz.core.checking.check import Check
from linviz.engine.own_paths import checked_paths
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Lines, Marker, Marks, Shape
from linviz.panels.overlays.path_check import PathCheck, checked_path
from linviz.scene import Scene


class PathGap(Plot):
    """How far your path is from the right one at each step. A near miss would hide under that in model space."""

    name, title, rank = "gap", "Gap", 150
    on_request = needs_overlay = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return bool(checked_paths(scene))

    @property
    def _check(self) -> Check | None:
        found: Check | None = PathCheck().data(self)
        return found if found is not None and len(found.gaps) else None

    @property
    def _colour(self) -> str:
        path = checked_path(self.scene)
        return next(self.theme.runs[run.colour] for run in self.scene.runs if run.optimizer is path)

    def make_axes(self) -> tuple[Axis, Axis]:
        check = self._check
        steps = Axis(0, max(checked_path(self.scene).planned(), 1), "step", whole=True)
        sizes = np.ones(1) if check is None else np.append(check.gaps, check.allowed)
        sizes = sizes[(sizes > 1e-100) & (sizes < 1e100)]
        # Where a path diverges, its first difference matters more than its last.
        shown = np.minimum(sizes, 1e15 * sizes.min()) if len(sizes) else np.ones(1)
        return steps, Axis.around(shown, "difference", log=True)

    def legend(self) -> Sequence[Shape]:
        return [Lines(NOWHERE, self.theme.muted, 1.4, dashed=True, role="rounding")]

    def still_depends_on(self) -> tuple[Any, ...]:
        return self._check, self._colour

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (check := self._check) is None:
            return
        steps = np.arange(len(check.gaps))
        # No difference at all lies along the floor.
        gaps, allowed = (xy(steps, np.maximum(each, self.axes.y.low)) for each in (check.gaps, check.allowed))
        yield Lines(allowed, self.theme.muted, 1.4, dashed=True, role="rounding")
        yield Lines(gaps, self._colour, 2.2, role="gap")
        if check.step is not None:
            yield Marks(
                gaps[check.step : check.step + 1], Marker("circle", 12, None, self.theme.alarm, 2), role="first"
            )

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield Lines(self.vertical(moment.step), self.theme.muted, 1.0, role="step")

    def handle(self, touch: Touch) -> Handle:
        def seek(point: Any) -> None:
            touch.editor.seek(max(round(point[0]), 0))

        return Handle("Click or drag to go to a step", "finger", click=seek, drag=seek)

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.limits import MAX_STEPS
from linviz.core.training.trace import Trace
from linviz.panels.base.handles import Handle, Pointer, Touch, step_handle
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, extra_widths, rectangles, xy
from linviz.panels.drawing.shapes import Area, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.scene import Scene

# A longer curve keeps the lowest and highest loss of each of this many stretches.
STRETCHES = 500
_LABELS = {"steps": "step", "epochs": "epochs", "evaluations": "loss evaluations"}


class _Curve(NamedTuple):
    points: Array
    colour: str
    held_out: bool
    trace: Trace


class LearningCurve(Plot):
    """The loss of each run against steps, epochs or evaluations."""

    name, title, rank = "curve", "Learning curve", 110

    @classmethod
    def worth_showing(cls, scene: Scene) -> bool:
        """Without steps it is one dot."""
        return scene.steps > 0 and any(run.optimizer.planned() != 0 for run in scene.runs)

    @classmethod
    def reads_surface(cls, scene: Scene) -> bool:
        return scene.hides("future")

    def make_axes(self) -> tuple[Axis, Axis]:
        view = self.scene.view
        end = max((self._end(curve) for curve in self._curves), default=0.0) or 1.0
        across = Axis(-0.015 * end, 1.015 * end, _LABELS[view.curve_axis], whole=view.curve_axis != "epochs")
        return across, Axis.around(self._losses_in_view(), "loss J", view.curve_log)

    def legend(self) -> Sequence[Shape]:
        held_out = any(curve.held_out for curve in self._curves)
        return [Lines(NOWHERE, self.colour, 1.6, dashed=True, role="held out")] if held_out else self._optimum_line()

    def still_depends_on(self) -> tuple[Any, ...]:
        return list(self.shown_runs()), self.results.optimum, self.scene.hides("future")

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (optimum := self.results.optimum) is not None:
            yield from (replace(style, points=self.horizontal(optimum.loss)) for style in self._optimum_line())
        yield from () if self.scene.hides("future") else self._lines(self._curves)

    def _lines(self, curves: Sequence[_Curve]) -> Iterator[Shape]:
        solid = [NOWHERE if curve.held_out else curve.points[:: 1 + len(curve.points) // 40] for curve in curves]
        wider = extra_widths(solid, self.axes.pixels)
        for (points, colour, held_out, trace), extra in zip(curves, wider, strict=True):
            noisy = trace.steps > STRETCHES and (np.diff(points[:, 1]) > 0).sum() > STRETCHES / 5
            width = 0 if noisy else (1.6 if held_out else 2.2) * self.theme.weight + extra
            yield Lines(points, colour, width, held_out, dense=noisy, role="held-out loss" if held_out else "loss")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme = self.theme
        box = self.axes.box
        trace = self.results.trace
        now = float(self._spent(trace, moment.step if self.scene.view.curve_axis == "steps" else trace.at(moment.step)))
        if self.scene.hides("future"):
            yield from self._lines(self._curves_up_to(moment.step))
        elif moment.step < self.results.last_step:
            yield Area(rectangles(xy(now, box.bottom), xy(box.right, box.top)), faded(theme.paper, 0.62))
        yield Lines(self.vertical(now), theme.muted, 1.0, role="cursor")
        if moment.pointer.step is not None:
            for trace, colour in self.shown_runs():
                ring = Marker("circle", 9, theme.paper, colour, 1.6)
                yield Marks(self._point(trace, moment.pointer.step), ring, role="hovered step")
        for trace, colour in self.shown_runs():
            yield Marks(self._point(trace, moment.step), Marker("circle", 9, colour, theme.paper, 1.6), role="step")

    def handle(self, touch: Touch) -> Handle:
        def seek(point: Array) -> None:
            touch.editor.seek(self._step_at(point[0]))

        step = self._step_at(touch.point[0])
        handle = step_handle(step, seek, seek)
        unseen = self.scene.hides("future") and step > touch.editor.step
        return replace(handle, pointer=Pointer()) if unseen else handle

    def _spent(self, trace: Trace, rows: Indices | int) -> Array:
        """What the run has spent by these steps, in the axis's unit."""
        axis = self.scene.view.curve_axis
        return np.asarray(rows if axis == "steps" else getattr(trace, axis)[rows], dtype=float)

    def _step_at(self, spent: float) -> int:
        """The selected run's step nearest to a position on the axis."""
        axis = self.scene.view.curve_axis
        trace = self.results.trace
        step = spent if axis == "steps" else np.interp(spent, getattr(trace, axis), np.arange(trace.steps + 1))
        return min(max(round(step), 0), self.results.last_step)

    def _point(self, trace: Trace, step: int) -> Array:
        row = trace.at(step)
        return xy(self._spent(trace, row), max(trace.outline[row], self.axes.y.low))

    @cached_property
    def _curves(self) -> list[_Curve]:
        return self._curves_up_to(MAX_STEPS)

    def _curves_up_to(self, step: int) -> list[_Curve]:
        curves = []
        for trace, colour in self.shown_runs():
            for held_out, losses in ((True, trace.outlines.get("test_loss")), (False, trace.outline)):
                if losses is not None:
                    rows = _extremes(losses[: step + 1])
                    curves.append(_Curve(xy(self._spent(trace, rows), losses[rows]), colour, held_out, trace))
        return curves

    def _end(self, curve: _Curve) -> float:
        """Where the curve ends, or is due to."""
        done = max(curve.trace.steps, 1) / max(self.scene.steps, 1) if self.results.end_unknown(curve.trace) else 1
        return float(curve.points[-1, 0]) / done

    def _losses_in_view(self) -> Array:
        losses = [curve.points[:, 1] for curve in self._curves]
        sound = [curve.points[:, 1] for curve in self._curves if curve.trace.status != "diverged"]
        if self.scene.hides("future") and (heatmap := self.results.heatmap) is not None:
            # The range of the surface says nothing about where the runs will go.
            losses = [np.array([heatmap.scale.low, heatmap.scale.high]), *(each[:1] for each in losses)]
        elif sound:
            # A run that blew up leaves the top, and does not flatten the others.
            ceiling = 10 * max(np.abs(each).max() for each in sound)
            # Nor does a held-out loss that soars.
            trained = [curve.points[:, 1] for curve in self._curves if not curve.held_out]
            ceiling = min(ceiling, 30 * max(np.abs(each).max() for each in trained))
            losses = [np.minimum(each, ceiling) for each in losses]
        optimum = self.results.optimum
        if optimum is not None and optimum.exists:
            # An exact fit's loss is rounding, and would stretch a log scale over thirty powers of ten.
            lowest = min((each.min() for each in losses), default=0.0)
            losses.append(np.array([0.0 if 0 < optimum.loss < 1e-4 * lowest else optimum.loss]))
        return np.concatenate([np.empty(0), *losses])

    def _optimum_line(self) -> list[Lines]:
        """Its style, if there is an optimum."""
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return []
        return [Lines(NOWHERE, self.theme.muted, 1.0, dashed=True, role=optimum.kind)]


def _extremes(values: Array) -> Indices:
    """The positions that keep the outline of a long curve."""
    length = -(-len(values) // STRETCHES)
    if length <= 2:
        return np.arange(len(values))
    stretches = values[: len(values) // length * length].reshape(-1, length)
    starts = length * np.arange(len(stretches))
    ends = [0, len(values) - 1]
    return np.unique(np.concatenate([ends, starts + stretches.argmin(1), starts + stretches.argmax(1)]))

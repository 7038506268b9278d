"""The loss of each run against steps, epochs or evaluations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.trace import Trace
from linviz.views.frame import Axis, loss_axis
from linviz.views.geometry import NOWHERE, extra_widths, xy
from linviz.views.panel import Moment, Plot
from linviz.views.shapes import Area, Lines, Marker, Marks, Shape, rectangles
from linviz.views.theme import faded

# A longer curve keeps the lowest and highest loss of each of this many stretches.
STRETCHES = 500
_LABELS = {"steps": "step", "epochs": "epochs", "evaluations": "loss evaluations"}


class LearningCurve(Plot):
    name, title = "curve", "Learning curve"

    def spent(self, trace: Trace, rows: Any) -> Array:
        """What the run has spent by these steps, in the axis's unit."""
        axis = self.scene.view.curve_axis
        return np.asarray(rows if axis == "steps" else getattr(trace, axis)[rows], dtype=float)

    def step_at(self, spent: float) -> int:
        """The selected run's step nearest to a position on the axis."""
        axis, trace = self.scene.view.curve_axis, self.results.trace
        step = spent if axis == "steps" else np.interp(spent, getattr(trace, axis), np.arange(trace.steps + 1))
        return min(max(round(step), 0), self.results.last_step)

    @cached_property
    def _curves(self) -> list[tuple[Array, str, bool, Trace]]:
        """Points, colour, whether it is the held-out loss, and the trace."""
        return [
            (xy(self.spent(trace, rows), losses[rows]), colour, held_out, trace)
            for trace, colour in self.shown_runs()
            for held_out, losses in ((True, trace.outlines.get("test_loss")), (False, trace.outline))
            if losses is not None
            for rows in [_extremes(losses)]
        ]

    def axes(self) -> tuple[Axis, Axis]:
        view, optimum = self.scene.view, self.results.optimum
        ends = [
            points[-1, 0] * (self.scene.steps / max(trace.steps, 1) if trace.status == "running" else 1)
            for points, _, _, trace in self._curves
        ]
        losses = [points[:, 1] for points, _, _, _ in self._curves]
        sound = [points[:, 1] for points, _, _, trace in self._curves if trace.status != "diverged"]
        if sound:
            # A run that blew up leaves the top, and does not flatten the others.
            losses = [np.minimum(curve, 10 * max(np.abs(other).max() for other in sound)) for curve in losses]
        if optimum is not None and optimum.exists:
            # An exact fit's loss is rounding, and would stretch a log scale over thirty powers of ten.
            lowest = min((curve.min() for curve in losses), default=0.0)
            losses.append(np.array([0.0 if 0 < optimum.loss < 1e-4 * lowest else optimum.loss]))
        end = max([*ends, 0.0]) or 1.0
        across = Axis(-0.015 * end, 1.015 * end, _LABELS[view.curve_axis], whole=view.curve_axis != "epochs")
        return across, loss_axis(np.concatenate([np.empty(0), *losses]), "loss J", view.curve_log)

    def _optimum(self) -> list[Lines]:
        """Its line's style, if there is one."""
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return []
        return [Lines(NOWHERE, self.theme.muted, 1.0, dashed=True, role=optimum.kind)]

    def key(self) -> Sequence[Shape]:
        held_out = "test_loss" in self.results.trace.recorded
        return [Lines(NOWHERE, self.colour, 1.6, dashed=True, role="held out")] if held_out else self._optimum()

    def still_key(self) -> tuple[Any, ...]:
        return (
            list(self.shown_runs()),
            self.results.optimum,
        )

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (optimum := self.results.optimum) is not None:
            yield from (replace(style, points=self.horizontal(optimum.loss)) for style in self._optimum())
        solid = [NOWHERE if held_out else points[:: 1 + len(points) // 40] for points, _, held_out, _ in self._curves]
        wider = extra_widths([self.frame.pixels(points) for points in solid])
        for (points, colour, held_out, trace), extra in zip(self._curves, wider, strict=True):
            noisy = trace.steps > STRETCHES and (np.diff(points[:, 1]) > 0).sum() > STRETCHES / 5
            width = 0 if noisy else 1.6 * self.theme.weight if held_out else 2.2 * self.theme.weight + extra
            yield Lines(points, colour, width, held_out, dense=noisy, role="held-out loss" if held_out else "loss")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme, frame, trace = self.theme, self.frame, self.results.trace
        x = float(self.spent(trace, moment.step if self.scene.view.curve_axis == "steps" else trace.at(moment.step)))
        if moment.step < self.results.last_step:
            yield Area(rectangles(xy(x, frame.y.low), xy(frame.x.high, frame.y.high)), faded(theme.paper, 0.62))
        yield Lines(self.vertical(x), theme.muted, 1.0, role="cursor")
        for step, hovered in ((moment.pointer.step, True), (moment.step, False)):
            for trace, colour in self.shown_runs() if step is not None else ():
                row = trace.at(step or 0)
                marker = Marker("circle", 9, *((theme.paper, colour) if hovered else (colour, theme.paper)), 1.6)
                point = xy(self.spent(trace, row), max(trace.outline[row], frame.y.low))
                yield Marks(point, marker, role="hovered step" if hovered else "step")


def _extremes(values: Array) -> Any:
    length = -(-len(values) // STRETCHES)
    if length <= 2:
        return np.arange(len(values))
    blocks = values[: len(values) // length * length].reshape(-1, length)
    starts = length * np.arange(len(blocks))
    return np.unique(np.concatenate([[0, len(values) - 1], starts + blocks.argmin(1), starts + blocks.argmax(1)]))

"""What stands over each column of a comparison."""

import re
from collections.abc import Iterator

import numpy as np

from linviz.core.base.text import number
from linviz.core.training.fitting import HELD_OUT
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment, Panel
from linviz.panels.drawing.axes import Axes, PixelAxes
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Lines, Shape, Text

HEIGHT = 66


class VariantHeading(Panel):
    """The variant's value, and its selected run's numbers. It is no choice of the user's, so it has no name."""

    slot = title = "heading"

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self.moving(moment))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme = self.theme
        left, top, width, _ = self.rect
        trace = self.results.trace
        reading = trace.reading(moment.step)
        lines = [(text, theme.ink) for prefix in ("", HELD_OUT) if (text := self._numbers(reading, prefix))]
        stopped = trace.status in ("diverged", "refused")
        if (stopped or trace.remedy is not None) and moment.step >= trace.steps:
            # The pointer shows the rest of a long note.
            fits = self.measure.width(self._note, 13) <= width - 8
            note = self._note if fits else re.split(r": |\. ", self._note)[0]
            # Between held-out numbers that look like a lesson, it must not be overlooked.
            lines.append((note, theme.alarm if stopped or len(lines) > 1 else theme.ink))
        yield Text(Rect(left + 4, top, width - 8, 24), self.results.label, theme.accent, 17, bold=True, role="variant")
        first, pitch, size = (25, 18, 13) if len(lines) < 3 else (22, 14, 12)
        for at, (line, colour) in enumerate(lines):
            yield Text(Rect(left + 4, top + first + pitch * at, width - 8, pitch), line, colour, size, role="numbers")
        yield Lines(xy(np.array([left + 4, left + width - 4]), self.rect.bottom - 1), theme.rule, 1.0)

    @property
    def touchable(self) -> Axes:
        return PixelAxes.over(self.rect)

    def handle(self, touch: Touch) -> Handle:
        return Handle(self._note)

    @property
    def _note(self) -> str:
        return self.scene.letters.spelled(self.results.trace.note or "")

    def _numbers(self, reading: dict[str, float], prefix: str) -> str:
        if prefix + "loss" not in reading:
            return ""
        fitting = self.problem.fitting
        parts = [f"{'held out' if prefix else 'J'} = {number(reading[prefix + 'loss'], 4)}"]
        for metric in fitting.metrics if fitting else ():
            if metric.in_window:
                parts.append(f"{metric.title} {metric.text(reading[prefix + metric.name], 3)}")
        return " · ".join(parts)

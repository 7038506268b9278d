from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from linviz.core.base.text import isolated, number
from linviz.core.training.fitting import HELD_OUT, Fitting
from linviz.panels.base.handles import Handle, Pointer, Touch
from linviz.panels.base.panel import LINE, Moment, Panel
from linviz.panels.drawing.axes import Axes, PixelAxes
from linviz.panels.drawing.geometry import outline_of, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Drawing, Lines, Marker, Marks, Shape, Text
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.panels.evaluation.threshold import threshold_handle
from linviz.panels.feature.markers import point_marker
from linviz.panels.overlays.evaluation import Evaluation
from linviz.scene import Scene

# The metrics that stand beside the matrix, where they apply.
SUMMARY = ("accuracy", "precision", "recall", "f1")
# In pixels: a line of the summary and a column of it, the threshold's slider, and the largest cell.
ROW = 17
COLUMN = 66
SLIDER = 30
CELL = (96, 64)
_PARTS = {"": "training", HELD_OUT: "held out"}


class ConfusionMatrix(Panel):
    """How many rows of each class get each class, with what follows from that, beside the baseline."""

    name, title, rank = "confusion", "Confusion", 140
    on_request = needs_overlay = roomy = True
    displaces = ("curve", "numbers")
    share = 1.9

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.classifies

    @property
    def _fitting(self) -> Fitting:
        assert self.problem.fitting is not None
        return self.problem.fitting

    @cached_property
    def _prefixes(self) -> list[str]:
        return list(_PARTS)[: len(self._fitting.design.parts)]

    @property
    def _marked(self) -> bool:
        """Whether feature space's markers stand for the classes, and not for a feature's labels."""
        return self.scene.showing.groups is None

    # Layout

    @cached_property
    def _summary(self) -> Rect:
        """Below the matrices; beside them where the panel is wide."""
        rect = self.rect
        below = rect.top + LINE + 56 + CELL[1] * len(self._fitting.target.classes)
        height = ROW * (2 * len(self._prefixes) + 1)
        width = min(120 + COLUMN * sum(self._fitting.metric(name) is not None for name in SUMMARY), rect.width - 8)
        if rect.width > max(2.4 * rect.height, width + 160 * len(self._prefixes)):
            return Rect(rect.right - width - 8, rect.top + 2 * LINE + 4, width, height)
        return Rect(rect.left + 4, min(below, self._slider.top - height - 2), width, height)

    @cached_property
    def _slider(self) -> Rect:
        height = SLIDER if self.scene.probabilistic else 0
        return Rect(self.rect.left + 124, self.rect.bottom - height, min(self.rect.width - 144, 400), height)

    @cached_property
    def _names_width(self) -> float:
        widest = max(self.measure.width(name, 12) for name in self._fitting.target.classes)
        return min(widest + 26, 0.25 * self.rect.width)

    @cached_property
    def _matrices(self) -> list[Rect]:
        rect = self.rect
        beside = self._summary.left > rect.left + 4
        classes = len(self._fitting.target.classes)
        top = rect.top + LINE + 42
        left = rect.left + 4 + self._names_width
        across = ((self._summary.left if beside else rect.right) - left) / len(self._prefixes)
        width = max(min(across - 16, CELL[0] * classes), classes)
        height = max(min((self._slider.top if beside else self._summary.top) - top - 6, CELL[1] * classes), classes)
        return [Rect(left + (width + 16) * at, top, width, height) for at in range(len(self._prefixes))]

    def cell(self, part: int, true: int, predicted: int) -> Rect:
        matrix = self._matrices[part]
        classes = len(self._fitting.target.classes)
        width = matrix.width / classes
        height = matrix.height / classes
        return Rect(matrix.left + width * predicted, matrix.top + height * true, width, height)

    # Drawing

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self.moving(moment))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        fitting = self._fitting
        metrics = [metric for metric in fitting.metrics if metric.name in (*SUMMARY, "confusion")]
        found = {
            name: values[0] for name, values in fitting.measure(self.results.theta(moment.step)[None], metrics).items()
        }
        yield from self.heading(self.title, f"at step {moment.step:,} · a row for each true class")
        for label, name in enumerate(fitting.target.classes):
            row = self.cell(0, label, 0)
            if self._marked:
                yield Marks(xy(row.left - 10, row.centre[1]), point_marker(self.theme, 60, label))
            yield Text(
                Rect(self.rect.left + 2, row.top, self._names_width - 18, row.height),
                isolated(name),
                self.theme.ink,
                12 if row.height > 14 else 10,
                "right",
            )
        for part, prefix in enumerate(self._prefixes):
            yield from self._matrix(part, found[f"{prefix}confusion"], _PARTS[prefix])
        if moment.pointer.cell is not None and max(moment.pointer.cell[1:]) < len(fitting.target.classes):
            yield Lines(outline_of(self.cell(*moment.pointer.cell)), VIOLET, 2.4, role="hovered cell")
        yield from self._table(found)
        yield from self._threshold() if self.scene.probabilistic else ()

    def _matrix(self, part: int, counts: Any, words: str) -> Iterator[Shape]:
        theme = self.theme
        matrix = self._matrices[part]
        yield Text(
            Rect(matrix.left - 8, matrix.top - 36, matrix.width + 16, 16), f"{words}, called", theme.muted, 12, "centre"
        )
        for label, name in enumerate(self._fitting.target.classes):
            above = self.cell(part, 0, label)._replace(top=matrix.top - 19, height=18)
            if self._marked:
                yield Marks(xy(*above.centre), point_marker(theme, 60, label))
            else:
                yield Text(above, isolated(name), theme.ink, 12, "centre")
        for true, predicted in product(range(len(counts)), repeat=2):
            place = self.cell(part, true, predicted)
            amount = int(counts[true, predicted])
            strength = 0.08 + 0.42 * amount / counts[true].sum() if amount else 0.0
            yield Area(
                outline_of(place), faded(theme.accent if true == predicted else theme.alarm, strength), theme.rule
            )
            size = int(min(15, place.height - 3, 15 * (place.width - 3) / self.measure.width(f"{amount:,}", 15)))
            yield Text(place, f"{amount:,}", theme.ink if amount else theme.muted, max(size, 6), "centre", role="count")

    def _table(self, found: dict[str, Any]) -> Iterator[Shape]:
        theme = self.theme
        place = self._summary
        metrics = [metric for name in SUMMARY if (metric := self._fitting.metric(name)) is not None]
        baseline = Evaluation().data(self)
        lines = [("", [metric.title for metric in metrics], theme.muted)]
        for prefix in self._prefixes:
            lines.append((_PARTS[prefix], [each.text(found[prefix + each.name], 3) for each in metrics], theme.ink))
            if baseline is not None:
                lines.append(
                    ("  its baseline", [each.text(baseline[prefix + each.name], 3) for each in metrics], theme.muted)
                )
        column = (place.width - 100) / len(metrics)
        for row, (words, cells, colour) in enumerate(lines):
            y = place.top + ROW * row
            yield Text(Rect(place.left, y, 100, ROW), words, colour, 12, role="summary")
            for at, text in enumerate(cells):
                yield Text(
                    Rect(place.left + 100 + column * at, y, column, ROW), text, colour, 12, "right", role="summary"
                )

    def _threshold(self) -> Iterator[Shape]:
        slider = self._slider
        y = slider.centre[1]
        words = f"threshold {number(self.scene.threshold, 3)}"
        yield Text(Rect(self.rect.left + 4, slider.top, 112, slider.height), words, self.theme.ink, 12)
        yield Lines(xy([slider.left, slider.right], y), self.theme.rule, 4.0)
        dot = Marker("circle", 14, self.colour, self.theme.paper, 2.0)
        yield Marks(xy(slider.left + slider.width * self.scene.threshold, y), dot, role="threshold")

    # Gestures

    @cached_property
    def touchable(self) -> Axes:
        return PixelAxes.over(self.rect.below(self.rect.top + LINE + 4))

    def handle(self, touch: Touch) -> Handle | None:
        slider = self._slider
        if slider.height and slider.grown(6).contains(*touch.point):
            return threshold_handle(
                touch, lambda point: float(np.clip(round((point[0] - slider.left) / slider.width, 2), 0.01, 0.99))
            )
        names = self._fitting.target.classes
        for part, true, predicted in product(range(len(self._prefixes)), range(len(names)), range(len(names))):
            if self.cell(part, true, predicted).contains(*touch.point):
                return Handle(
                    f"Rows that are {names[true]} and are called {names[predicted]}",
                    pointer=Pointer(cell=(part, true, predicted)),
                )
        return None

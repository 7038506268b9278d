from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from linviz.core.base.text import isolated, number
from linviz.core.metrics import Metric
from linviz.core.training.fitting import HELD_OUT, Fitting
from linviz.panels.base.handles import Handle, Pointer, Touch
from linviz.panels.base.panel import LINE, Moment, Panel
from linviz.panels.drawing.axes import Axes, PixelAxes
from linviz.panels.drawing.geometry import outline_of, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Drawing, Lines, Marker, Marks, Shape, Text
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.panels.evaluation.confusion_layout import WORDS, ConfusionLayout, laid_out
from linviz.panels.evaluation.threshold import threshold_handle
from linviz.panels.feature.markers import point_marker
from linviz.panels.overlays.evaluation import Evaluation
from linviz.scene import Scene

# The metrics that stand beside the matrix, where they apply.
SUMMARY = ("accuracy", "precision", "recall", "f1")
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
    def _layout(self) -> ConfusionLayout:
        fitting = self._fitting
        widest = max(self.measure.width(name, 12) for name in fitting.target.classes)
        classes = len(fitting.target.classes)
        return laid_out(self.rect, classes, len(self._prefixes), len(self._metrics), widest, self.scene.probabilistic)

    @cached_property
    def _metrics(self) -> list[Metric]:
        return [metric for name in SUMMARY if (metric := self._fitting.metric(name)) is not None]

    def cell(self, part: int, true: int, predicted: int) -> Rect:
        matrix = self._layout.matrices[part]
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
        step = self.results.trace.at(moment.step)
        yield from self.heading(self.title, f"at step {step:,} · a row for each true class")
        for label, name in enumerate(fitting.target.classes):
            row = self.cell(0, label, 0)
            if self._marked:
                yield Marks(xy(row.left - 10, row.centre[1]), point_marker(self.theme, 60, label))
            yield Text(
                Rect(self.rect.left + 2, row.top, self._layout.names - 18, row.height),
                isolated(name),
                self.theme.ink,
                12 if row.height > 14 else 10,
                "right",
            )
        for part, prefix in enumerate(self._prefixes):
            yield from self._matrix(part, found[f"{prefix}confusion"], _PARTS[prefix])
        if moment.pointer.cell is not None and max(moment.pointer.cell[1:]) < len(fitting.target.classes):
            yield Lines(outline_of(self.cell(*moment.pointer.cell)), VIOLET, 2.4, role="hovered cell")
        yield from self._table(found) if self._layout.metrics else ()
        yield from self._threshold() if self._layout.slider.height else ()

    def _matrix(self, part: int, counts: Any, words: str) -> Iterator[Shape]:
        theme = self.theme
        matrix = self._layout.matrices[part]
        place = Rect(matrix.left - 8, matrix.top - 36, matrix.width + 16, 16)
        whole = f"{words}, predicted"
        yield Text(place, whole if self.measure.width(whole, 12) <= place.width else words, theme.muted, 12, "centre")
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
        place = self._layout.summary
        metrics = self._metrics[: self._layout.metrics]
        baseline = Evaluation().data(self)
        lines = [("", [metric.title for metric in metrics], theme.muted)]
        for prefix in self._prefixes:
            lines.append((_PARTS[prefix], [each.text(found[prefix + each.name], 3) for each in metrics], theme.ink))
            if baseline is not None:
                lines.append(
                    ("  its baseline", [each.text(baseline[prefix + each.name], 3) for each in metrics], theme.muted)
                )
        column = (place.width - WORDS) / len(metrics)
        height = place.height / (2 * len(self._prefixes) + 1)
        for row, (words, cells, colour) in enumerate(lines):
            y = place.top + height * row
            yield Text(Rect(place.left, y, WORDS, height), words, colour, 12, role="summary")
            for at, text in enumerate(cells):
                yield Text(
                    Rect(place.left + WORDS + column * at, y, column, height), text, colour, 12, "right", role="summary"
                )

    def _threshold(self) -> Iterator[Shape]:
        slider = self._layout.slider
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
        slider = self._layout.slider
        if slider.height and slider.grown(6).contains(*touch.point):
            return threshold_handle(
                touch, lambda point: float(np.clip(round((point[0] - slider.left) / slider.width, 2), 0.01, 0.99))
            )
        names = self._fitting.target.classes
        for part, true, predicted in product(range(len(self._prefixes)), range(len(names)), range(len(names))):
            if self.cell(part, true, predicted).contains(*touch.point):
                return Handle(
                    f"Rows that are {names[true]} and are predicted as {names[predicted]}",
                    pointer=Pointer(cell=(part, true, predicted)),
                )
        return None

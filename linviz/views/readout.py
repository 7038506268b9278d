"""The numbers at the current step, for each run and for the optimum."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from linviz.core.arrays import Array
from linviz.core.equation import equation
from linviz.core.wording import number, symbols
from linviz.views.frame import pixel_frame
from linviz.views.geometry import xy
from linviz.views.panel import LINE, Moment, Panel
from linviz.views.shapes import Align, Marker, Marks, pen, wrapped, write
from linviz.views.theme import GOLD, INK, text_width

_HEADINGS = {
    "r2": "R²",
    "accuracy": "accuracy",
    "test_loss": "loss",
    "test_r2": "R²",
    "test_accuracy": "accuracy",
}
# Pixels that a number may take, that lie between two columns, and that are kept for the runs' names.
_CELL, _GAP, _LABEL = 66, 12, 104
# With more terms, the equation would crowd out the notes.
_WRITTEN_TERMS = 6


class Row(NamedTuple):
    marker: Marker
    label: str
    cells: list[str]


class Readout(Panel):
    name, title = "numbers", "Numbers"

    @cached_property
    def _metrics(self) -> list[str]:
        return [name for name in _HEADINGS if name in self.results.trace.recorded]

    @cached_property
    def _parameters(self) -> list[int]:
        """The free ones if they fit. Else the weights are left to their own panel, and the bias stays if it can."""
        free = self.problem.free.tolist()
        room = (self.rect.width() - _LABEL - sum(self._metric_widths)) // (_CELL + _GAP) - 1
        bias = [index for index in free if self.problem.names[index] == "b"]
        return next(choice for choice in (free, bias, []) if len(choice) <= max(room, 0))

    @cached_property
    def _metric_widths(self) -> list[float]:
        return [max(text_width(_HEADINGS[name], 12), 52) + _GAP for name in self._metrics]

    @cached_property
    def _widths(self) -> list[float]:
        return [*[_CELL + _GAP] * (len(self._parameters) + 1), *self._metric_widths]

    def headings(self) -> list[str]:
        names = symbols(self.problem.names)
        return [*(names[index] for index in self._parameters), "loss J", *(_HEADINGS[name] for name in self._metrics)]

    def _cells(self, theta: Array, loss: float, metrics: Mapping[str, float]) -> list[str]:
        cells = [_short(value, 5, _CELL) for value in (*theta[self._parameters], loss)]
        for name, width in zip(self._metrics, self._metric_widths, strict=True):
            cells.append(f"{metrics[name]:.1%}" if "accuracy" in name else _short(metrics[name], 4, width - _GAP))
        return cells

    def rows(self, step: int) -> list[Row]:
        rows, optimum = [], self.results.optimum
        for index in sorted(self.results.shown):
            trace, colour = self.results.traces[index], self.theme.runs[self.scene.runs[index].colour]
            reading = trace.reading(step)
            cells = self._cells(trace.thetas[trace.at(step)], reading["loss"], reading)
            rows.append(Row(Marker("circle", 10, colour), self._labels[index], cells))
        if optimum is not None and optimum.exists:
            star = Marker("star", 14, GOLD, INK, 1.0)
            rows.append(Row(star, optimum.kind, self._cells(optimum.theta, optimum.loss, optimum.metrics)))
        return rows

    @cached_property
    def _labels(self) -> dict[int, str]:
        """With titles if all fit; else with names; else closed up."""
        optimizers = {index: self.results.traces[index].optimizer for index in self.results.shown}
        titled = {index: optimizer.label() for index, optimizer in optimizers.items()}
        named = {index: each.label().replace(each.title, each.name) for index, each in optimizers.items()}
        for labels in (titled, named):
            if all(text_width(label, 12) <= self._label_width for label in labels.values()):
                return labels
        return {index: re.sub(r"η = |radius |,", "", label) for index, label in named.items()}

    @cached_property
    def _label_width(self) -> float:
        return self.rect.width() - 26 - sum(self._widths)

    def remarks(self, step: int) -> list[tuple[str, str]]:
        """Sentences below the table with their colours, the most urgent first."""
        results, theme = self.results, self.theme
        alarms, notes = [], []
        for index in sorted(results.shown, key=lambda index: index != self.scene.view.run):
            trace = results.traces[index]
            who = f"{self._labels[index]}: " if len(results.shown) > 1 and trace.status != "refused" else ""
            if trace.note and trace.status in ("diverged", "refused"):
                alarms.append((who + trace.note, theme.alarm))
            elif trace.note and step >= trace.steps:
                notes.append((who + trace.note, theme.ink))
        about = [note for note in results.remarks if "dropped" not in note]
        return [*alarms, *notes[:1], *self._equation(step), *notes[1:], *((note, theme.muted) for note in about)]

    def _equation(self, step: int) -> list[tuple[str, str]]:
        design = self.problem.design
        if design is None or len(design.term_names) > _WRITTEN_TERMS:
            return []
        left = "z" if self.scene.classifies or self.scene.loss.squashed else design.target
        units = "" if self.scene.scale == "none" else "In data units: "
        colour = self.colour if len(self.results.shown) > 1 else self.theme.muted
        return [(units + equation(left, design, self.results.theta(step)), colour)]

    def paint_moving(self, painter: QPainter, moment: Moment) -> None:
        theme, rect, step = self.theme, self.rect, moment.step
        self.paint_heading(painter, f"Step {step:,}", f"of {self.results.last_step:,}")
        rows = self.rows(step)
        height = min(LINE + 1, (rect.height() - LINE - 8) / (len(rows) + 1))
        y = rect.top() + LINE + 4
        self._paint_held_out(painter, y)
        self._paint_cells(painter, y, height, self.headings(), theme.muted)
        y += height
        painter.setPen(pen(theme.rule))
        painter.drawLine(QLineF(rect.left() + 4, y, rect.right() - 6, y))
        for row in rows:
            Marks(xy(rect.left() + 12, y + height / 2 + 1), row.marker).paint(painter, pixel_frame(rect))
            write(painter, QRectF(rect.left() + 24, y + 1, self._label_width, height), row.label, theme.ink, 12)
            self._paint_cells(painter, y + 1, height, row.cells, theme.ink)
            y += height
        y += 6
        for text, colour in self.remarks(step):
            lines, room = wrapped(text, rect.width() - 10, 12), max(int((rect.bottom() - y) // 16), 0)
            for index, line in enumerate(lines[:room]):
                rest = " ".join(lines[index:]) if index == room - 1 else line
                write(painter, QRectF(rect.left() + 4, y, rect.width() - 10, 16), rest, colour, 12)
                y += 16
            y += 3

    def _paint_held_out(self, painter: QPainter, y: float) -> None:
        """One heading over the columns of the held-out rows."""
        width = sum(w for name, w in zip(self._metrics, self._metric_widths, strict=True) if name.startswith("test_"))
        if width:
            place = QRectF(self.rect.right() - 6 - width + _GAP, y - LINE + 2, width - _GAP, LINE - 2)
            write(painter, place, "held out", self.theme.muted, 12, Align.AlignHCenter)
            painter.setPen(pen(self.theme.rule))
            painter.drawLine(QLineF(place.bottomLeft(), place.bottomRight()))

    def _paint_cells(self, painter: QPainter, y: float, height: float, cells: list[str], colour: str) -> None:
        x = self.rect.right() - 6 - sum(self._widths)
        for cell, width in zip(cells, self._widths, strict=True):
            write(painter, QRectF(x, y, width, height), cell, colour, 12, Align.AlignRight)
            x += width


def _short(value: float, digits: int, width: float) -> str:
    """As many of the digits as fit."""
    texts = (number(value, most, whole=7) for most in range(digits, 1, -1))
    return next((text for text in texts if text_width(text, 12) <= width), number(value, 1, whole=5))

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from linviz.core.base.advice import followable
from linviz.core.base.arrays import Array
from linviz.core.base.text import isolated, number
from linviz.core.metrics.base import Trial
from linviz.core.training.fitting import HELD_OUT
from linviz.engine.prediction import prediction_text
from linviz.panels.base.panel import LINE, Moment, Panel
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Lines, Marker, Marks, Shape, Text
from linviz.panels.drawing.theme import GOLD, INK, LIGHT_VIOLET, VIOLET
from linviz.scene import Scene

# Pixels that a parameter and a metric may take, that lie between two columns, and that are kept for the runs' names.
NUMBER_WIDTH, METRIC_WIDTH, GAP, NAME_WIDTH = 66, 52, 12, 104
SHORT_NAME = 60
REMARK_LINE = 16
# The share of the rows from which on one class outnumbers the rest.
LOPSIDED = 0.75


class TableLine(NamedTuple):
    marker: Marker
    label: str
    cells: list[str]


class _Measured(NamedTuple):
    """A column after J."""

    name: str
    heading: str
    width: float
    # From a value and its digits.
    text: Callable[[float, int], str]


class Readout(Panel):
    """The numbers at the current step, for each run and for the optimum; and below them the notes."""

    name, title, rank = "numbers", "Numbers", 900
    share = 2.05

    @classmethod
    def height_needed(cls, runs: int) -> float:
        return 118 + 20 * runs

    @classmethod
    def holds_an_answer(cls, scene: Scene) -> bool:
        return scene.predict is not None

    def headings(self) -> list[str]:
        names = self.scene.symbols
        return [*(names[index] for index in self._parameters), "loss J", *(each.heading for each in self._measured)]

    def rows(self, step: int) -> list[TableLine]:
        rows = []
        for index in sorted(self.results.shown):
            trace = self.results.traces[index]
            reading = trace.reading(step)
            cells = self._cells(trace.thetas[trace.at(step)], reading["loss"], reading)
            dot = Marker("circle", 10, self.theme.runs[self.scene.runs[index].colour])
            rows.append(TableLine(dot, self.scene.letters.spelled(self._labels[index]), cells))
        optimum = self.results.optimum
        if optimum is not None and optimum.exists:
            cells = self._cells(optimum.theta, optimum.loss, optimum.metrics)
            rows.append(TableLine(Marker("star", 14, GOLD, INK, 1.0), optimum.kind, cells))
        return rows

    def remarks(self, step: int) -> list[tuple[str, str]]:
        """Sentences below the table with their colours, the most urgent first."""
        results = self.results
        theme = self.theme
        alarms: list[tuple[str, str]] = []
        notes: list[tuple[str, str]] = []
        for index in sorted(results.shown, key=lambda index: index != self.scene.view.run):
            trace = results.traces[index]
            who = f"{self._labels[index]}: " if len(results.shown) > 1 and trace.status != "refused" else ""
            unseen = trace.status == "diverged" and step < trace.steps and self.scene.hides("future")
            if trace.note and trace.status in ("diverged", "refused") and not unseen:
                alarms.append((who + trace.note, theme.alarm))
            elif trace.note and step >= trace.steps:
                notes.append((who + trace.note, theme.ink))
        # Feature space's heading counts the dropped rows.
        about = [
            (remark, theme.muted)
            for remark in results.remarks
            if "dropped" not in remark and remark not in self._folds()
        ]
        alarms, notes = (
            [(self.scene.letters.spelled(text), colour) for text, colour in each] for each in (alarms, notes)
        )
        asked = [
            (text, VIOLET if theme.name == "light" else LIGHT_VIOLET)
            for text in (*self._prediction(step), *self._folds())
        ]
        sizes = self.problem.fitting.class_sizes if self.problem.fitting and self.scene.classifies else np.ones(2)
        model = [*self._equation(step), *self._baseline(step)]
        # Where one class outnumbers the rest, the accuracy misleads unless its baseline comes first.
        model = model[::-1] if sizes.max() > LOPSIDED * sizes.sum() else model
        return [*alarms, *asked, *notes[:1], *model, *notes[1:], *about]

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self.moving(moment))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme = self.theme
        rect = self.rect
        rows = self.rows(moment.step)
        height = min(LINE + 1, (rect.height - LINE - 8) / (len(rows) + 1))
        y = rect.top + LINE + 4
        yield from self.heading(f"Step {moment.step:,}", f"of {self.results.last_step:,}")
        yield from self._held_out_heading(y)
        yield from self._cell_texts(y, height, self.headings(), theme.muted)
        y += height
        yield Lines(xy(np.array([rect.left + 4, rect.right - 6]), y), theme.rule, 1.0)
        for row in rows:
            yield Marks(xy(rect.left + 12, y + height / 2 + 1), row.marker)
            yield Text(Rect(rect.left + 24, y + 1, self._label_width, height), row.label, theme.ink, 12)
            yield from self._cell_texts(y + 1, height, row.cells, theme.ink)
            y += height
        yield from self._remark_texts(y + 6, moment)

    @cached_property
    def _measured(self) -> list[_Measured]:
        fitting = self.problem.fitting
        if fitting is None:
            return []
        columns = []
        for name in list(self.results.trace.recorded)[1:]:
            metric = fitting.metric(name)
            if metric is None or metric.in_window:
                heading = "loss" if metric is None else metric.title
                width = max(self.measure.width(heading, 12), METRIC_WIDTH) + GAP
                columns.append(_Measured(name, heading, width, _plain if metric is None else metric.text))
        return columns

    @cached_property
    def _parameters(self) -> list[int]:
        """The free ones if they fit. Else the weights are left to their own panel, and a bias stays if it can."""
        free = [index for index in self.scene.letters.order(self.problem.names) if index in self.problem.free]
        if self.scene.discrete:
            return []
        # A line's two parameters matter more than the run's full name.
        taken = (SHORT_NAME if len(free) <= 2 else NAME_WIDTH) + sum(each.width for each in self._measured)
        room = max((self.rect.width - taken) // (NUMBER_WIDTH + GAP) - 1, 0)
        biases = [index for index in free if self.problem.parameters[index].role == "bias"]
        return next(choice for choice in (free, biases, []) if len(choice) <= room)

    @cached_property
    def _widths(self) -> list[float]:
        return [*[NUMBER_WIDTH + GAP] * (len(self._parameters) + 1), *(each.width for each in self._measured)]

    @cached_property
    def _label_width(self) -> float:
        return self.rect.width - 26 - sum(self._widths)

    @cached_property
    def _labels(self) -> dict[int, str]:
        """With titles if all fit; else with names; else closed up."""
        optimizers = {index: self.results.traces[index].optimizer for index in self.results.shown}
        titled = {index: optimizer.label() for index, optimizer in optimizers.items()}
        named = {index: each.label().replace(each.title, each.name) for index, each in optimizers.items()}
        for labels in (titled, named):
            if all(self.measure.width(label, 12) <= self._label_width for label in labels.values()):
                return labels
        return {index: re.sub(r"η = |radius |,", "", label) for index, label in named.items()}

    def _cells(self, theta: Array, loss: float, metrics: Mapping[str, float]) -> list[str]:
        cells = [self._fitted(partial(_plain, value), 5, NUMBER_WIDTH) for value in (*theta[self._parameters], loss)]
        for column in self._measured:
            cells.append(self._fitted(partial(column.text, metrics[column.name]), 4, column.width - GAP))
        return cells

    def _fitted(self, text: Callable[[int], str], digits: int, width: float) -> str:
        """With as many of the digits as fit."""
        return next(
            (text(most) for most in range(digits, 1, -1) if self.measure.width(text(most), 12) <= width), text(1)
        )

    def _equation(self, step: int) -> list[tuple[str, str]]:
        fitting = self.problem.fitting
        equation = None if fitting is None else fitting.equation(self.results.theta(step))
        if equation is None:
            return self._unlisted_biases(step)
        units = "" if self.scene.scale == "none" else "In data units: "
        return [(units + equation, self.colour if len(self.results.shown) > 1 else self.theme.muted)]

    def _baseline(self, step: int) -> list[tuple[str, str]]:
        fitting = self.problem.fitting
        if fitting is None or not fitting.target.classes:
            return []
        sizes = fitting.class_sizes
        names = [isolated(name) for name in fitting.target.classes]
        # A tie between two goes to the positive class, as in the confusion panel's baseline.
        commonest = int(sizes[1] >= sizes[0]) if self.scene.two_classes else sizes.argmax()
        words = f"Always “{names[commonest]}” would get {sizes.max() / sizes.sum():.1%}."
        if sizes.max() <= LOPSIDED * sizes.sum():
            return [(words, self.theme.muted)]
        rare = int(np.where(sizes > 0, sizes, sizes.sum()).argmin())
        found = Trial(fitting.objective, fitting.target, self.results.theta(step)[None]).confusion[0, rare, rare]
        return [(f"{words} The model finds {int(found):,} of {sizes[rare]:,} “{names[rare]}”.", self.theme.ink)]

    def _prediction(self, step: int) -> list[str]:
        fitting = self.problem.fitting
        if fitting is None or self.results.asked_terms is None:
            return []
        scores = fitting.predictor(self.results.theta(step))(self.results.asked_terms)
        return [f"The new row: {prediction_text(fitting.target, scores)}"]

    def _folds(self) -> list[str]:
        validation = self.results.validation
        fitting = self.problem.fitting
        if validation is None or fitting is None:
            return []
        if validation.loss is None:
            return [validation.note or ""]
        shown = [
            f"{each.title} {each.text(validation.metrics[each.name], 4)}" for each in fitting.metrics if each.in_window
        ]
        return [
            f"The optimum in {validation.folds:,} folds: " + ", ".join([f"loss {number(validation.loss, 4)}", *shown])
        ]

    def _unlisted_biases(self, step: int) -> list[tuple[str, str]]:
        """The weights' panel leaves out a bias that would dwarf them, so it must be somewhere here."""
        theta = self.results.theta(step)
        biases = [index for index, parameter in enumerate(self.problem.parameters) if parameter.role == "bias"]
        unlisted = [f"{self.scene.symbols[at]} = {_plain(theta[at], 5)}" for at in biases if at not in self._parameters]
        return [(", ".join(unlisted), self.theme.muted)] if 0 < len(unlisted) <= 4 else []

    def _held_out_heading(self, y: float) -> Iterator[Shape]:
        """One heading over the columns of the held-out rows."""
        width = sum(column.width for column in self._measured if column.name.startswith(HELD_OUT))
        if width:
            place = Rect(self.rect.right - 6 - width + GAP, y - LINE + 2, width - GAP, LINE - 2)
            yield Text(place, "held out", self.theme.muted, 12, "centre")
            yield Lines(xy(np.array([place.left, place.right]), place.bottom), self.theme.rule, 1.0)

    def _cell_texts(self, y: float, height: float, cells: list[str], colour: str) -> Iterator[Shape]:
        x = self.rect.right - 6 - sum(self._widths)
        for cell, width in zip(cells, self._widths, strict=True):
            yield Text(Rect(x, y, width, height), cell, colour, 12, "right", role="cell")
            x += width

    def _remark_texts(self, y: float, moment: Moment) -> Iterator[Shape]:
        width = self.rect.width - 10
        for remark, colour in self.remarks(moment.step):
            lines = self.measure.wrapped(followable(remark, moment.locked), width, 12)
            room = max(int((self.rect.bottom - y) // REMARK_LINE), 0)
            for index, line in enumerate(lines[:room]):
                # The last line that fits takes the rest, and is cut short.
                text = " ".join(lines[index:]) if index == room - 1 else line
                yield Text(Rect(self.rect.left + 4, y, width, REMARK_LINE), text, colour, 12, role="remark")
                y += REMARK_LINE
            y += 3


def _plain(value: float, digits: int) -> str:
    return number(value, digits, whole=7 if digits > 1 else 5)

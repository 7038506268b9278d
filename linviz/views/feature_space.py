"""Feature space: the data and the current models. Subclasses suit the number of features."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from linviz.core.arrays import Array
from linviz.core.design import Part
from linviz.core.metrics import mistakes
from linviz.core.wording import count, isolated
from linviz.engine import Results
from linviz.views.geometry import NOWHERE, extra_widths, has_room
from linviz.views.panel import Moment, Plot
from linviz.views.shapes import Lines, Marker, Marks, Shape, Symbol
from linviz.views.theme import VIOLET, Theme, faded

TRAIL = 30
# Above this many points, a mistake is ringed only if few others lie in its square of so many pixels.
CROWD, RING_ROOM = 400, 22


def point_marker(theme: Theme, rows: int, label: int | None = None, held_out: bool = False) -> Marker:
    """Smaller and fainter as there are more. Classes differ in shape as well as colour; held-out rows are hollow."""
    size = theme.weight * float(np.interp(np.log10(max(rows, 1)), [1, 2, 2.7, 3.5], [12, 9, 6.5, 4]))
    colour = theme.points if label is None else theme.classes[label]
    symbol: Symbol = "triangle" if label else "circle"
    if held_out:
        return Marker(symbol, round(size - 1, 1), theme.paper, colour, 1.4)
    fill = colour if rows <= 150 else faded(colour, 0.72 if rows <= 1000 else 0.5)
    return Marker(symbol, round(size, 1), fill, theme.paper if rows <= 1000 else None, 0.7)


class FeatureSpace(Plot):
    name, title = "feature", "Feature space"
    keyed = True

    def __init__(self, results: Results, theme: Theme, rect: QRectF) -> None:
        super().__init__(results, theme, rect)
        assert results.canvas is not None and results.problem.design is not None
        self.canvas, self.design, self.train = results.canvas, results.problem.design, results.canvas.parts[0]

    @abstractmethod
    def positions(self, part: Part, theta: Array) -> Array:
        """Where the rows are drawn."""

    def outline(self, theta: Array) -> Array:
        """A model as a line: its curve or its boundary."""
        return NOWHERE

    def subtitle(self) -> str:
        design, drawn = self.design, sum(len(part.x) for part in self.canvas.parts)
        rows = count(design.rows, "row") if drawn == design.rows else f"{drawn:,} of {design.rows:,} rows drawn"
        return " · ".join(
            [isolated(self.scene.table.title), rows, *([f"{design.dropped:,} dropped"] if design.dropped else [])]
        )

    def still_key(self) -> tuple[Any, ...]:
        return (self.canvas,)

    def key(self) -> Sequence[Shape]:
        theme, classes = self.theme, self.design.classes
        shown: list[Shape] = []
        if classes is not None:
            prefix = f"{isolated(self.design.target)} = " if self.scene.table[self.scene.target].numeric else ""
            shown += [Marks(NOWHERE, point_marker(theme, 1, label), role=prefix + classes[label]) for label in (1, 0)]
            shown.append(Marks(NOWHERE, self._ring(theme.alarm), role="lone mistake" if self._crowded else "mistake"))
        elif self.design.test is not None:
            shown.append(Marks(NOWHERE, point_marker(theme, 1), role="training"))
        if self.design.test is not None:
            shown.append(Marks(NOWHERE, self.held_out_marker(), role="held out"))
        if self.results.next_batch(0) is not None:
            shown.append(Marks(NOWHERE, self._ring(self.colour, "square"), role="batch"))
        return shown

    def held_out_marker(self) -> Marker:
        return point_marker(self.theme, 1, None, True)

    def _ring(self, colour: str, symbol: Symbol = "circle") -> Marker:
        size = point_marker(self.theme, len(self.train.x)).size
        return Marker(symbol, round(1.5 * size + 4), None, colour, 1.6 if size > 5 else 0.9)

    def points(self, theta: Array) -> Iterator[Shape]:
        rows = sum(len(part.x) for part in self.canvas.parts)
        for index, part in reversed(list(enumerate(self.canvas.parts))):
            positions, role = self.positions(part, theta), "held out" if index else "points"
            if self.design.classes is None:
                yield Marks(positions, point_marker(self.theme, rows, None, index > 0), role=role)
                continue
            for label in (0, 1):
                marker = point_marker(self.theme, rows, label, index > 0)
                yield Marks(positions[(part.rows.targets > 0) == label], marker, role=role)

    def highlights(self, moment: Moment) -> Iterator[Shape]:
        """Rings around the mistakes, the next batch and the row under the pointer."""
        theta = self.results.theta(moment.step)
        positions = self.positions(self.train, theta)
        if self.design.classes is not None:
            yield from self._mistakes(theta)
        if (batch := self.results.next_batch(moment.step)) is not None:
            shown = positions[np.isin(self.canvas.drawn, batch)]
            yield Marks(shown, self._ring(self.colour, "square"), role="batch")
        if moment.pointer.row is not None:
            part, position = moment.pointer.row
            point = self.positions(self.canvas.parts[part], theta)[position : position + 1]
            yield Marks(point, replace(self._ring(VIOLET), width=2.4), role="row")

    def _mistakes(self, theta: Array) -> Iterator[Shape]:
        for index, part in enumerate(self.canvas.parts):
            wrong = self.positions(part, theta)[mistakes(part.rows.scores(theta), part.rows.targets, self.scene.cut)]
            if self._crowded:
                wrong = wrong[has_room(self.frame.pixels(wrong), RING_ROOM)]
            yield Marks(wrong, self._ring(self.theme.alarm), role="held-out mistakes" if index else "mistakes")

    @property
    def _crowded(self) -> bool:
        """With so many points, rings around all the mistakes would merge into a blot that hides the classes."""
        return len(self.train.x) > CROWD

    def models(self, moment: Moment) -> Iterator[Shape]:
        """Each run's model, over fainter ones: earlier fits, the optimum, the trail and what the pointer is on."""
        results, theme, pointer = self.results, self.theme, moment.pointer
        for theta in results.extras.earlier if results.extras.earlier is not None else ():
            yield Lines(self.outline(theta), faded(theme.muted, 0.45), 1.2, role="earlier fit")
        if results.optimum is not None and results.optimum.exists:
            yield replace(self.optimum_line, points=self.outline(results.optimum.theta))
        if "trail" in self.scene.view.overlays:
            visited = results.trace.thetas[max(0, results.trace.at(moment.step) - 2000) : moment.step + 1]
            left = visited[:-1][(visited[1:] != visited[:-1]).any(axis=1)][-TRAIL:]
            for age, theta in zip(range(len(left), 0, -1), left, strict=True):
                yield Lines(self.outline(theta), faded(self.colour, 0.55 - 0.45 * age / TRAIL), 1.2, role="trail")
        lines = [self.outline(trace.thetas[trace.at(moment.step)]) for trace, _ in self.shown_runs()]
        wider = extra_widths([self.frame.pixels(line[:: 1 + len(line) // 40]) for line in lines])
        for line, extra, (_, colour) in zip(lines, wider, self.shown_runs(), strict=True):
            yield Lines(line, colour, 3.0 * theme.weight + extra, role="model")
        ghost = pointer.ghost if pointer.step is None else results.theta(pointer.step)
        if ghost is not None:
            yield Lines(self.outline(ghost), faded(theme.ink, 0.55), 2.2, role="ghost")

    @property
    def optimum_line(self) -> Lines:
        optimum = self.results.optimum
        return Lines(NOWHERE, self.theme.muted, 1.4, dashed=True, role=optimum.kind if optimum else "")

    def model_key(self) -> list[Shape]:
        optimum = self.results.optimum
        model = Lines(NOWHERE, self.colour, 3.0, role="model")
        return [model, self.optimum_line] if optimum is not None and optimum.exists else [model]

"""Feature space: the data and the current models. Subclasses suit the number of features and the target.

A model is drawn from its predictor, a function from terms to scores. Nothing here reads parameters.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import count, isolated
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.engine import Results
from linviz.panels.base.handles import REACH, Handle, Touch, panning
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.geometry import NOWHERE, distances_to, extra_widths, has_room
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Lines, Marker, Marks, Shape, Symbol
from linviz.panels.drawing.theme import VIOLET, Theme, faded
from linviz.panels.feature.gestures import bending, drawing_handle, erasing_handle, row_handle
from linviz.panels.feature.markers import point_marker

# Up to so many points lie over the models. More would hide them.
FEW = 60
# Above this many points, a mistake is ringed only if few others lie in its square of so many pixels.
CROWD, RING_ROOM = 400, 22


class FeatureSpace(Plot):
    slot = "feature"
    title = "Feature space"
    large = True
    # Whether a place on the plot stands for values of the features, so that points can be moved and drawn.
    editable: ClassVar[bool] = False
    # Whether the model is a line that can be taken hold of.
    bendable: ClassVar[bool] = False

    def __init__(self, results: Results, theme: Theme, rect: Rect, measure: TextMeasure) -> None:
        super().__init__(results, theme, rect, measure)
        assert results.feature_grid is not None and results.problem.fitting is not None
        self.fitting = results.problem.fitting
        self.design = self.fitting.design
        self.target = self.fitting.target
        self.drawn = results.feature_grid
        self.train = self.drawn.parts[0]

    # What subclasses and overlays work with

    def predictor(self, step: int) -> Predictor:
        """The selected run's model at `step`."""
        return self.fitting.predictor(self.results.theta(step))

    @abstractmethod
    def positions(self, part: Part, predictor: Predictor) -> Array:
        """Where the rows are drawn."""

    def ideal_positions(self, part: Part, predictor: Predictor) -> Array:
        """The other ends of their residuals: where rows and model would meet."""
        return self.positions(part, predictor)

    def outline(self, predictor: Predictor) -> Array:
        """A model as a line: its curve or its boundary."""
        return NOWHERE

    def level(self, predictor: Predictor, scores: Sequence[float]) -> Array:
        """Lines along which the score has these values."""
        return NOWHERE

    @property
    def few(self) -> bool:
        return len(self.train.x) <= FEW

    # Heading and legend

    def subtitle(self) -> str:
        design = self.design
        drawn = sum(len(part.x) for part in self.drawn.parts)
        rows = count(design.rows, "row") if drawn == design.rows else f"{drawn:,} of {design.rows:,} rows drawn"
        dropped = [f"{design.dropped:,} dropped"] if design.dropped else []
        return " · ".join([isolated(self.scene.table.title), rows, *dropped])

    def legend(self) -> Sequence[Shape]:
        theme = self.theme
        classes = self.target.classes
        shown: list[Shape] = []
        if classes:
            prefix = f"{isolated(self.target.name)} = " if self.scene.table[self.scene.target].numeric else ""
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

    def optimum_line(self) -> list[Lines]:
        """Its style, if there is an optimum."""
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return []
        return [Lines(NOWHERE, self.theme.muted, 1.4, dashed=True, role=optimum.kind)]

    # Shapes

    def still_depends_on(self) -> tuple[Any, ...]:
        return (self.drawn,)

    def under(self, moment: Moment) -> Iterator[Shape]:
        for overlay in self.ready_overlays:
            yield from overlay.feature_under(self, moment)

    def over(self, moment: Moment) -> Iterator[Shape]:
        """What overlays put on top, and rings around the mistakes, the next batch and the row under the pointer."""
        for overlay in self.ready_overlays:
            yield from overlay.feature_over(self, moment)
        predictor = self.predictor(moment.step)
        if self.target.classes:
            yield from self._mistakes(predictor)
        if (batch := self.results.next_batch(moment.step)) is not None:
            in_batch = self.positions(self.train, predictor)[np.isin(self.drawn.drawn, batch)]
            yield Marks(in_batch, self._ring(self.colour, "square"), role="batch")
        if moment.pointer.row is not None:
            part, position = moment.pointer.row
            point = self.positions(self.drawn.parts[part], predictor)[position : position + 1]
            yield Marks(point, replace(self._ring(VIOLET), width=2.4), role="row")

    def points(self, predictor: Predictor) -> Iterator[Shape]:
        rows = sum(len(part.x) for part in self.drawn.parts)
        for index, part in reversed(list(enumerate(self.drawn.parts))):
            held_out = index > 0
            positions = self.positions(part, predictor)
            for label in (0, 1) if self.target.classes else (None,):
                chosen = positions if label is None else positions[(part.rows.targets > 0) == label]
                marker = point_marker(self.theme, rows, label, held_out)
                yield Marks(chosen, marker, role="held out" if held_out else "points")

    def models(self, moment: Moment) -> Iterator[Shape]:
        """Each run's model, between the optimum's and the one that the pointer is on."""
        if (optimum := self.results.optimum) is not None:
            for style in self.optimum_line():
                yield replace(style, points=self.outline(self.fitting.predictor(optimum.theta)))
        runs = list(self.shown_runs())
        lines = [self.outline(self.fitting.predictor(trace.thetas[trace.at(moment.step)])) for trace, _ in runs]
        wider = extra_widths([self.axes.pixels(line[:: 1 + len(line) // 40]) for line in lines])
        for line, extra, (_, colour) in zip(lines, wider, runs, strict=True):
            yield Lines(line, colour, 3.0 * self.theme.weight + extra, role="model")
        if (ghost := self.ghost(moment)) is not None:
            yield Lines(self.outline(ghost), faded(self.theme.ink, 0.55), 2.2, role="ghost")

    def ghost(self, moment: Moment) -> Predictor | None:
        """The model that the pointer is on in another panel."""
        theta = self.ghost_theta(moment)
        return None if theta is None else self.fitting.predictor(theta)

    def ghost_theta(self, moment: Moment) -> Array | None:
        pointer = moment.pointer
        if pointer.step is not None:
            return self.results.theta(pointer.step)
        return pointer.ghost

    def _mistakes(self, predictor: Predictor) -> Iterator[Shape]:
        for index, part in enumerate(self.drawn.parts):
            wrong = self.positions(part, predictor)[self.target.mistakes(predictor(part.rows.terms), part.rows.targets)]
            if self._crowded:
                wrong = wrong[has_room(self.axes.pixels(wrong), RING_ROOM)]
            yield Marks(wrong, self._ring(self.theme.alarm), role="held-out mistakes" if index else "mistakes")

    @cached_property
    def _crowded(self) -> bool:
        """With so many points, rings around all the mistakes would merge into a blot that hides the classes."""
        return len(self.train.x) > CROWD

    def _ring(self, colour: str, symbol: Symbol = "circle") -> Marker:
        size = point_marker(self.theme, len(self.train.x)).size
        return Marker(symbol, round(1.5 * size + 4), None, colour, 1.6 if size > 5 else 0.9)

    # Gestures

    def handle(self, touch: Touch) -> Handle:
        predictor = self.predictor(touch.editor.step)

        def predicted(point: Array) -> float:
            return float(self.target.outputs(predictor(self.design.feature_map(point[None])[:, :-1]))[0])

        drawing = drawing_handle(touch, self.axes, predicted)
        if self.editable and touch.tool != "move":
            return drawing if touch.tool == "draw" else erasing_handle(touch, self.axes)
        for overlay in self.ready_overlays:
            if (handle := overlay.feature_handle(self, touch)) is not None:
                return handle
        for index, part in enumerate(self.drawn.parts):
            if (position := self.axes.nearest(self.positions(part, predictor), touch.point, 0.8 * REACH)) is not None:
                return row_handle(touch, self.axes, self.scene, part, (index, position), self.editable)
        if not self.editable:
            return Handle()
        if self.bendable and self.scene.dimensions and self._is_on(self.outline(predictor), touch.point):
            return Handle("Drag the model; the run starts from it.", "open hand", drag=bending(touch, self.results))
        hint = "Double-click to add a point · drag to pan · scroll to zoom · D draws points"
        return Handle(hint, drag=panning(touch, "feature_box", self.axes), double_click=drawing.click)

    def _is_on(self, line: Array, point: Array) -> bool:
        return bool(distances_to(self.axes.pixels(line), self.axes.pixels(point[None]))[0] < 0.7 * REACH)

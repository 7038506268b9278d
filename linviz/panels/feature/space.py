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
from linviz.core.base.settings import points_field
from linviz.core.base.text import count, isolated, number
from linviz.core.data.design import Part
from linviz.core.training.fitting import Predictor
from linviz.core.training.trace import Trace
from linviz.engine import Results
from linviz.engine.prediction import prediction_text
from linviz.panels.base.handles import REACH, Handle, Pointer, Touch, panning
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, distances_to, extra_widths, has_room
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Label, Lines, Marker, Marks, Shape, Symbol
from linviz.panels.drawing.theme import GOLD, INK, PAPER, VIOLET, Theme, faded
from linviz.panels.feature.gestures import bending, drawing_handle, erasing_handle, row_handle
from linviz.panels.feature.markers import point_marker

# Up to so many points lie over the models. More would hide them.
FEW = 60
# Above this many points, a mistake is ringed only if few others lie in its square of so many pixels.
CROWD, RING_ROOM = 400, 22
# Steps of these sizes, for the two axes, fill a unit square evenly.
EVEN_STRIDES = (0.7548776662, 0.5698402910)


class FeatureSpace(Plot):
    slot = "feature"
    title = "Feature space"
    large = True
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
        self._last_predictor: tuple[Trace, int, Predictor] | None = None

    # What subclasses and overlays work with

    def predictor(self, step: int) -> Predictor:
        """The selected run's model at `step`."""
        return self._predictor_of(self.results.trace, step)

    def _predictor_of(self, trace: Trace, step: int) -> Predictor:
        """The very same for as long as it is asked for, so that what comes of it can be kept."""
        if self._last_predictor is None or self._last_predictor[:2] != (trace, trace.at(step)):
            self._last_predictor = trace, trace.at(step), self.fitting.predictor(trace.thetas[trace.at(step)])
        return self._last_predictor[2]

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

    def scattered(self, part: Part) -> Array:
        """The rows' values on the axes. Along an axis of labels many are spread a little, or they would be one dot."""
        table = self.scene.table
        points = part.x
        for position, name in enumerate(() if self.few else self.scene.showing.axes):
            if name in self.scene.column_names and not table[name].numeric:
                width = min(0.12 * (len(table[name].classes) - 1), 0.6)
                points = points.copy()
                points[:, position] += width * (part.origin * EVEN_STRIDES[position] % 1 - 0.5)
        return points

    def variable_axis(self, position: int) -> Axis:
        """One of those that show a feature or a column. Labels stand at their numbers."""
        name = self.scene.showing.axes[position]
        low, high = self.drawn.box[2 * position : 2 * position + 2]
        if name not in self.scene.column_names or self.scene.table[name].numeric:
            return Axis(low, high, name)
        labels = {label: code for label, code in self.scene.table[name].classes.items() if low <= code <= high}
        room = self.rect.width / 4 if position else 0.8 * self.rect.width / (len(labels) + 1)
        every = 1 + len(labels) // (16 if position else 10)
        return Axis(
            low,
            high,
            name,
            named=tuple((code, self.measure.elided(label, every * room, 12)) for label, code in labels.items())[
                ::every
            ],
        )

    def prediction(self, predictor: Predictor, terms: Array) -> str:
        return prediction_text(self.target, predictor(terms))

    def predictions_at(self, predictor: Predictor, point: Array) -> list[str]:
        """The words for a point of the plot."""
        return [self.prediction(predictor, self.drawn.terms_at(point[None]))]

    @property
    def few(self) -> bool:
        return len(self.train.x) <= FEW

    # Heading and legend

    def subtitle(self) -> str:
        design = self.design
        drawn = sum(len(part.x) for part in self.drawn.parts)
        rows = count(design.rows, "row") if drawn == design.rows else f"{drawn:,} of {design.rows:,} rows drawn"
        if design.test is not None and design.test.foreign:
            rows += f", {len(design.test.x):,} of them from the test table"
        dropped = [f"{design.dropped:,} dropped"] if design.dropped else []
        return " · ".join([*self._held(), isolated(self.scene.table.title), rows, *dropped])

    def _held(self) -> list[str]:
        """Where the variables stand that are not shown."""
        names = self.scene.showing.held if self.scene.showing.axes else []
        if len(names) > 2:
            return [f"the other {len(names)} at their means or commonest labels"]

        def value(name: str) -> str:
            labels = self.scene.table[name].labels if name in self.scene.column_names else None
            return number(self.drawn.held[name], 3) if labels is None else isolated(labels[int(self.drawn.held[name])])

        return ["at " + ", ".join(f"{isolated(name)} = {value(name)}" for name in names)] if names else []

    def legend(self) -> Sequence[Shape]:
        theme = self.theme
        classes = self.target.classes
        shown: list[Shape] = []
        if classes:
            prefix = f"{isolated(self.target.name)} = " if self.scene.table[self.scene.target].numeric else ""
            order = range(len(classes)) if self.scene.many else (1, 0)
            prefixes = [prefix if not self.scene.many or not label else "" for label in order]
            for label, before in zip(order, prefixes, strict=True):
                shown.append(Marks(NOWHERE, point_marker(theme, 1, label), role=before + classes[label]))
        elif self.design.test is not None:
            shown.append(Marks(NOWHERE, point_marker(theme, 1), role="training"))
        return [*shown, *self.rings_legend()]

    def rings_legend(self) -> list[Shape]:
        shown: list[Shape] = []
        if self.target.classes:
            shown.append(
                Marks(NOWHERE, self.ring(self.theme.alarm), role="lone mistake" if self._crowded else "mistake")
            )
        if self.design.test is not None:
            shown.append(Marks(NOWHERE, self.held_out_marker(), role="held out"))
        if self.results.next_batch(0) is not None:
            shown.append(Marks(NOWHERE, self.ring(self.colour, "square"), role="batch"))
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
        of_overlays = [shape for overlay in self.ready_overlays for shape in overlay.feature_over(self, moment)]
        yield from (shape for shape in of_overlays if not isinstance(shape, Label))
        predictor = self.predictor(moment.step)
        if self.target.classes:
            yield from self._mistakes(predictor)
        if (batch := self.results.next_batch(moment.step)) is not None:
            in_batch = self.positions(self.train, predictor)[np.isin(self.drawn.drawn, batch)]
            yield Marks(in_batch, self.ring(self.colour, "square"), role="batch")
        if moment.pointer.row is not None:
            part, position = moment.pointer.row
            point = self.positions(self.drawn.parts[part], predictor)[position : position + 1]
            yield Marks(point, replace(self.ring(VIOLET), width=2.4), role="row")
        yield from (shape for shape in of_overlays if isinstance(shape, Label))
        yield from self._pointed_at(predictor, moment.pointer)

    def _pointed_at(self, predictor: Predictor, pointer: Pointer) -> Iterator[Shape]:
        """The rows of a cell of the confusion matrix, and the prediction under the pointer."""
        if pointer.cell is not None and self.target.classes and pointer.cell[0] < len(self.drawn.parts):
            index, true, predicted = pointer.cell
            part = self.drawn.parts[index]
            chosen = (self.target.labels(part.rows.targets) == true) & (
                self.target.predicted(predictor(part.rows.terms)) == predicted
            )
            glow = replace(self.ring(VIOLET), fill=faded(GOLD, 0.5), width=1.6)
            yield Marks(self.positions(part, predictor)[chosen], glow, role="cell's rows")
        if pointer.at is not None and self.scene.showing.axes:
            anchor = (0.5, -1.2 if pointer.at[1] > self.axes.y.value(0.85) else 1.5)
            words = " ".join(self.predictions_at(predictor, pointer.at))
            yield Label(pointer.at, words, PAPER, anchor, faded(INK, 0.85), role="prediction")

    def points(self, predictor: Predictor) -> Iterator[Shape]:
        rows = sum(len(part.x) for part in self.drawn.parts)
        for index, part in reversed(list(enumerate(self.drawn.parts))):
            held_out = index > 0
            positions = self.positions(part, predictor)
            for label in range(len(self.target.classes)) or (None,):
                chosen = positions if label is None else positions[self.target.labels(part.rows.targets) == label]
                marker = point_marker(self.theme, rows, label, held_out)
                yield Marks(chosen, marker, role="held out" if held_out else "points")

    def models(self, moment: Moment) -> Iterator[Shape]:
        """Each run's model, between the optimum's and the one that the pointer is on."""
        runs = list(self.shown_runs())
        lines = [self.outline(self._predictor_of(trace, moment.step)) for trace, _ in runs]
        yield from self._optimum_shapes
        wider = extra_widths(lines, lambda line: self.axes.pixels(line[:: 1 + len(line) // 40]))
        for line, extra, (_, colour) in zip(lines, wider, runs, strict=True):
            yield Lines(line, colour, 3.0 * self.theme.weight + extra, role="model")
        if (ghost := self.ghost(moment)) is not None:
            yield Lines(self.outline(ghost), faded(self.theme.ink, 0.55), 2.2, role="ghost")

    @cached_property
    def _optimum_shapes(self) -> list[Lines]:
        optimum = self.results.optimum
        styles = [] if optimum is None else [(style, optimum.theta) for style in self.optimum_line()]
        return [replace(style, points=self.outline(self.fitting.predictor(theta))) for style, theta in styles]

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
            yield Marks(wrong, self.ring(self.theme.alarm), role="held-out mistakes" if index else "mistakes")

    @cached_property
    def _crowded(self) -> bool:
        """With so many points, rings around all the mistakes would merge into a blot that hides the classes."""
        return len(self.train.x) > CROWD

    def ring(self, colour: str, symbol: Symbol = "circle") -> Marker:
        size = point_marker(self.theme, len(self.train.x)).size
        return Marker(symbol, round(1.5 * size + 4), None, colour, 1.6 if size > 5 else 0.9)

    # Gestures

    def handle(self, touch: Touch) -> Handle:
        predictor = self.predictor(touch.editor.step)
        showing = self.scene.showing

        def predicted(point: Array) -> float:
            return float(self.target.outputs(predictor(self.drawn.terms_at(point[None])))[0])

        editable = "data" not in touch.locked
        drawing = drawing_handle(touch, self.axes, predicted) if showing.drawable and editable else None
        if touch.tool == "draw" and drawing is not None:
            return drawing
        if touch.tool == "erase" and showing.movable and editable:
            return erasing_handle(touch, self.axes)
        for overlay in self.ready_overlays:
            if (handle := overlay.feature_handle(self, touch)) is not None:
                return handle
        for index, part in enumerate(self.drawn.parts):
            if (position := self.axes.nearest(self.positions(part, predictor), touch.point, 0.8 * REACH)) is not None:
                words = self.prediction(predictor, part.rows.terms[position : position + 1])
                return row_handle(touch, self.axes, self.scene, part, (index, position), words)
        if not showing.axes:
            return Handle()
        pointer = Pointer(at=touch.point)
        guessing = "start" in touch.locked and points_field(self.scene.run.optimizer) is not None
        movable = self.bendable and self.scene.dimensions and (guessing or "start" not in touch.locked)
        if movable and self._is_on(self.outline(predictor), touch.point):
            hint = "Drag the model to make a guess." if guessing else "Drag the model; the run starts from it."
            return Handle(hint, "open hand", pointer, drag=bending(touch, self.results))
        pan = panning(touch, "feature_box", self.axes)
        if drawing is None:
            return Handle("Drag to pan · scroll to zoom", pointer=pointer, drag=pan)
        hint = "Double-click to add a point · drag to pan · scroll to zoom · D draws points"
        return Handle(hint, pointer=pointer, drag=pan, double_click=drawing.click)

    def _is_on(self, line: Array, point: Array) -> bool:
        return bool(distances_to(self.axes.pixels(line), self.axes.pixels(point[None]))[0] < 0.7 * REACH)

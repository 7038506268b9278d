"""Model space: the runs, their start and the optimum. Subclasses draw the loss beneath."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.trace import Trace
from linviz.core.wording import number, symbols
from linviz.engine.report import objective_words
from linviz.views.geometry import NOWHERE, distances_to, extra_widths
from linviz.views.history import History
from linviz.views.naming import axis_label, formula_title
from linviz.views.panel import Layer, Moment, Plot
from linviz.views.shapes import Label, Marker, Marks, Shape
from linviz.views.theme import GOLD, INK, PAPER, faded

CHUNK = 100


class ModelSpace(Plot):
    name, title = "model", "Model space"
    keyed = True

    def place(self, thetas: Array, losses: Array | None = None) -> Array:
        """Where models lie on the plot."""
        return self.results.plane.slice.points(thetas)

    def axis_label(self, position: int) -> str:
        return axis_label(self.results, position)

    def subtitle(self) -> str:
        names = dict(zip(self.problem.names, symbols(self.problem.names), strict=True))
        pins = [f"{names[name]} pinned at {number(value)}" for name, value in self.scene.pins.items()]
        words = objective_words(self.scene) or [formula_title(self.scene)]
        return " · ".join([*words, *pins])

    @cached_property
    def histories(self) -> list[History]:
        return [
            History(trace, self._due(trace), colour, self.theme, self.place, self.problem.expand)
            for trace, colour in self.shown_runs()
        ]

    @cached_property
    def _wider(self) -> list[float]:
        """In a round bowl most methods go straight to the bottom, one on top of the other."""
        with np.errstate(all="ignore"):
            return extra_widths([self.frame.pixels(history.points(slice(50))) for history in self.histories])

    def _due(self, trace: Trace) -> int:
        return self.scene.steps if trace.status == "running" else trace.steps

    @cached_property
    def _chunk(self) -> int:
        return max(CHUNK, self.scene.steps // 40)

    def still_key(self) -> tuple[Any, ...]:
        results, extras, view = self.results, self.results.extras, self.scene.view
        under = extras.second_loss, extras.unpenalized, extras.sweep, extras.earlier
        return results.relief, results.optimum, view.overlays, *under

    def layers(self) -> list[Layer]:
        # A run is known by its list of what it has seen, which stays the same object as the run grows.
        runs = [(Same(trace.seen), self._due(trace), colour) for trace, colour in self.shown_runs()]
        return [
            *super().layers(),
            Layer((runs, self._chunk, self._wider), lambda painter: None),
        ]

    def chunks(self, step: int) -> int:
        return min(step, self.results.ready_step) // self._chunk

    def settled(self, chunk: int) -> Iterator[Shape]:
        yield from self._history(chunk * self._chunk, (chunk + 1) * self._chunk)

    def _history(self, first: int, last: int) -> Iterator[Shape]:
        for index, history in enumerate(self.histories):
            # Only the run on top shows what it rejected, or a race would drown in it.
            on_top = history is self.histories[-1]
            yield from history.between(first, last, on_top, self._wider[index], halo=not any(self._wider[:index]))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield from self._history(self.chunks(moment.step) * self._chunk, moment.step)
        yield from self.landmarks()
        yield from self.overlays(moment)
        yield from self._models(moment.step)
        if moment.pointer.step is not None:
            for history, (trace, colour) in zip(self.histories, self.shown_runs(), strict=True):
                ring = Marker("circle", 11, PAPER, colour, 2.2)
                yield Marks(history.points([trace.at(moment.pointer.step)]), ring, role="hovered step")
        yield from self._verdict(moment.step)
        if moment.pointer.ghost is not None and moment.pointer.text:
            point = self.place(moment.pointer.ghost[None])[0]
            below = point[1] > self.frame.y.value(0.85)
            yield Label(
                point, moment.pointer.text, PAPER, (0.5, -1.2 if below else 1.7), faded(INK, 0.85), role="hover"
            )

    def _models(self, step: int) -> Iterator[Shape]:
        """Each run's dot. One that others would cover is larger, and one on the optimum lies behind its star."""
        runs = list(self.shown_runs())
        points = np.vstack(
            [NOWHERE, *(h.points([run.at(step)]) for h, (run, _) in zip(self.histories, runs, strict=True))]
        )
        pixels, star = self.frame.pixels(points), self._star()
        arrived = distances_to(np.repeat(self.frame.pixels(star.points if star else NOWHERE), 2, axis=0), pixels) < 7
        for index, (history, (_, colour)) in enumerate(zip(self.histories, runs, strict=True)):
            above = int((np.hypot(*(pixels[index + 1 :] - pixels[index]).T) < 4).sum())
            yield from history.now(step, 7.0 * above + 12.0 * arrived[index])
            yield from self.edge_marker(points[index], colour)
        if star is not None and arrived.any():
            yield replace(star, marker=replace(star.marker, size=18), role="reached")

    def _star(self) -> Marks | None:
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return None
        point = self.place(optimum.theta[None], np.array([optimum.loss]))
        return Marks(point, Marker("star", 22, GOLD, INK, 1.4), role=optimum.kind)

    def overlays(self, moment: Moment) -> Iterator[Shape]:
        yield from ()

    def landmarks(self) -> list[Shape]:
        optimum, relief = self.results.optimum, self.results.relief
        starts = np.vstack([NOWHERE, *(history.points([0]) for history in self.histories)])
        found: list[Shape] = [Marks(starts, Marker("circle", 15, PAPER, INK, 1.8), role="start")]
        if relief is not None and len(relief.minima):
            minima = relief.minima[:, :2]
            if optimum is not None and optimum.exists and not self.results.sliced:
                minima = minima[relief.minima[:, -1] > optimum.loss + 1e-9 * abs(optimum.loss) + 1e-12]
            if len(minima):
                found.append(Marks(minima, Marker("star", 14, PAPER, INK), role="local minimum"))
        if (star := self._star()) is not None:
            found.insert(1, star)
        return found

    def key(self) -> Sequence[Shape]:
        runs = {shape.role: shape for history in self.histories for shape in history.key()}
        optimum = self.results.optimum
        none = [Marks(NOWHERE, Marker("star", 14, None, self.theme.rule), role="no finite optimum")]
        return [*self.landmarks(), *(none if optimum and not optimum.exists else []), *runs.values()]

    def _verdict(self, step: int) -> Iterator[Shape]:
        """A run that has blown up or cannot start says so where the eye is, in the corner furthest from it."""
        trace = self.results.trace
        if trace.status in ("diverged", "refused") and step >= trace.steps:
            text = f"Diverged after step {trace.steps:,}" if trace.status == "diverged" else "This run cannot start"
            start = self.frame.pixels(self.place(trace.thetas[:1], trace.outline[:1]))[0]
            side = float(start[0] < self.frame.rect.center().x())
            top = start[1] > self.frame.rect.center().y()
            corner = np.array([self.frame.x.value(side), self.frame.y.value(float(top))])
            yield Label(corner, text, self.theme.paper, (side, 1.0 - top), self.theme.alarm, 13, role="verdict")


class Same:
    """Equal only to a wrapper of the very same object, which it keeps alive."""

    def __init__(self, held: object) -> None:
        self._held = held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._held is self._held

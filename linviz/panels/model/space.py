"""Model space: the runs, their starts and the optimum. Subclasses draw the loss beneath."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number
from linviz.core.training.trace import Trace
from linviz.engine.report import objective_words
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.naming import formula_title
from linviz.panels.base.panel import Layer, Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.geometry import NOWHERE, extra_widths
from linviz.panels.drawing.shapes import Label, Marker, Marks, Shape
from linviz.panels.drawing.theme import GOLD, INK, PAPER, faded
from linviz.panels.model.gestures import model_handle
from linviz.panels.model.history import History

# The fewest steps in a chunk of history.
CHUNK = 100
# Pixels within which a dot counts as lying on the star, and on another dot.
ON_THE_STAR, ON_A_DOT = 7, 4


class ModelSpace(Plot):
    slot = "model"
    title = "Model space"
    large = True
    share = 1.1
    box_field = "model_box"

    @property
    def over_two(self) -> bool:
        """Whether both axes are parameters. Else the upright one is J."""
        return self.results.plane.slice.dimensions == 2

    def place(self, thetas: Array, losses: Array | None = None) -> Array:
        """Where models lie on the plot."""
        return self.results.plane.slice.points(thetas)

    def subtitle(self) -> str:
        names = dict(zip(self.problem.names, self.scene.symbols, strict=True))
        pins = [f"{names[name]} pinned at {number(value)}" for name, value in self.scene.pins.items()]
        words = objective_words(self.scene) or [formula_title(self.scene)]
        return " · ".join([*words, *pins])

    def legend(self) -> Sequence[Shape]:
        optimum = self.results.optimum
        shapes = self.landmarks()
        if optimum is not None and not optimum.exists:
            shapes.append(Marks(NOWHERE, Marker("star", 14, None, self.theme.rule), role="no finite optimum"))
        of_runs = {shape.role: shape for history in self.histories for shape in history.legend()}
        of_overlays = [shape for overlay in self.overlays for shape in overlay.model_legend(self)]
        return [*shapes, *of_runs.values(), *self.own_legend(), *of_overlays]

    def own_legend(self) -> list[Shape]:
        """What a subclass adds."""
        return []

    def handle(self, touch: Touch) -> Handle:
        for overlay in self.ready_overlays:
            if (handle := overlay.model_handle(self, touch)) is not None:
                return handle
        return model_handle(self.results, self.axes, self.place, touch)

    def still(self) -> Iterator[Shape]:
        for overlay in self.ready_overlays:
            yield from overlay.model_still(self)

    def still_depends_on(self) -> tuple[Any, ...]:
        overlays = [(overlay.name, overlay.data(self)) for overlay in self.overlays]
        return self.results.heatmap, self.results.optimum, overlays, self.scene.hides("surface")

    def layers(self) -> list[Layer]:
        # The paths' chunks are painted onto a layer of their own, which starts empty.
        # A run is known by its list of what it has seen, which stays the same object as the run grows.
        runs = [(_Same(trace.seen), self._due(trace), colour) for trace, colour in self.shown_runs()]
        projector = self.results.plane.slice.projector.tobytes()
        return [*super().layers(), Layer((runs, projector, self._chunk, self._wider), tuple)]

    def chunks(self, step: int) -> int:
        # What has been seen of a hidden surface grows with the step, and would cover the history.
        return 0 if self.scene.hides("surface") else min(step, self.results.ready_step) // self._chunk

    def tried(self, step: int) -> Array:
        """Where the runs have been so far."""
        runs = zip(self.histories, self.shown_runs(), strict=True)
        return np.vstack([NOWHERE, *(history.points(slice(trace.at(step) + 1)) for history, (trace, _) in runs)])

    def settled(self, chunk: int) -> Iterator[Shape]:
        return self._history(chunk * self._chunk, (chunk + 1) * self._chunk)

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield from self._history(self.chunks(moment.step) * self._chunk, moment.step)
        yield from self.landmarks()
        yield from self.over_the_paths(moment)
        yield from self._models(moment.step)
        yield from self._hovered_step(moment.pointer.step)
        yield from self._verdict(moment.step)
        if moment.pointer.ghost is not None and moment.pointer.text:
            point = self.place(moment.pointer.ghost[None])[0]
            near_the_top = point[1] > self.axes.y.value(0.85)
            anchor = (0.5, -1.2 if near_the_top else 1.7)
            yield Label(point, moment.pointer.text, PAPER, anchor, faded(INK, 0.85), role="hover")

    def over_the_paths(self, moment: Moment) -> Iterator[Shape]:
        for overlay in self.ready_overlays:
            yield from overlay.model_moving(self, moment)

    def landmarks(self) -> list[Shape]:
        starts = np.vstack([NOWHERE, *(history.points([0]) for history in self.histories)])
        found: list[Shape] = [Marks(starts, Marker("circle", 15, PAPER, INK, 1.8), role="start")]
        if (star := self._star()) is not None:
            found.append(star)
        if len(minima := self._local_minima()):
            found.append(Marks(minima, Marker("star", 14, PAPER, INK), role="local minimum"))
        return found

    @cached_property
    def histories(self) -> list[History]:
        # Weakly, or the panel would keep itself and its table in memory until the next collection.
        place = partial(type(self).place, weakref.proxy(self))
        return [
            History(trace, self._due(trace), colour, self.theme, place, self.problem.expand)
            for trace, colour in self.shown_runs()
        ]

    def _due(self, trace: Trace) -> int:
        return self.scene.steps if trace.status == "running" else trace.steps

    @cached_property
    def _chunk(self) -> int:
        return max(CHUNK, self.scene.steps // 40)

    @cached_property
    def _wider(self) -> list[float]:
        """In a round bowl most methods go straight to the bottom, one on top of the other."""
        with np.errstate(all="ignore"):
            return extra_widths(self.histories, lambda history: self.axes.pixels(history.points(slice(50))))

    def _history(self, first: int, last: int) -> Iterator[Shape]:
        for index, history in enumerate(self.histories):
            # Only the run on top shows what it rejected, or a race would drown in it.
            on_top = history is self.histories[-1]
            yield from history.between(first, last, on_top, self._wider[index], halo=not any(self._wider[:index]))

    def _star(self) -> Marks | None:
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return None
        point = self.place(optimum.theta[None], np.array([optimum.loss]))
        return Marks(point, Marker("star", 22, GOLD, INK, 1.4), role=optimum.kind)

    def _local_minima(self) -> Array:
        optimum = self.results.optimum
        heatmap = self.results.heatmap
        if heatmap is None:
            return NOWHERE
        if optimum is None or not optimum.exists or self.results.sliced:
            return heatmap.minima[:, :2]
        higher = heatmap.minima[:, -1] > optimum.loss + 1e-9 * abs(optimum.loss) + 1e-12
        return np.asarray(heatmap.minima[higher, :2])

    def _models(self, step: int) -> Iterator[Shape]:
        """Each run's dot. One that others would cover is larger, and one on the optimum lies behind its star."""
        runs = list(zip(self.histories, self.shown_runs(), strict=True))
        points = np.vstack([NOWHERE, *(history.points([trace.at(step)]) for history, (trace, _) in runs)])
        pixels = self.axes.pixels(points)
        star = self._star()
        arrived = np.zeros(len(runs), dtype=bool)
        if star is not None:
            arrived = np.hypot(*(pixels - self.axes.pixels(star.points)).T) < ON_THE_STAR
        for index, (history, (_, colour)) in enumerate(runs):
            covering = int((np.hypot(*(pixels[index + 1 :] - pixels[index]).T) < ON_A_DOT).sum())
            yield from history.now(step, 7.0 * covering + 12.0 * arrived[index])
            yield from self.edge_marker(points[index], colour)
        if star is not None and arrived.any():
            yield replace(star, marker=replace(star.marker, size=18), role="reached")

    def _hovered_step(self, step: int | None) -> Iterator[Shape]:
        if step is not None:
            for history, (trace, colour) in zip(self.histories, self.shown_runs(), strict=True):
                ring = Marker("circle", 11, PAPER, colour, 2.2)
                yield Marks(history.points([trace.at(step)]), ring, role="hovered step")

    def _verdict(self, step: int) -> Iterator[Shape]:
        """A run that has blown up or cannot start says so where the eye is, in the corner furthest from it."""
        trace = self.results.trace
        if trace.status not in ("diverged", "refused") or step < trace.steps:
            return
        text = f"Diverged after step {trace.steps:,}" if trace.status == "diverged" else "This run cannot start"
        start = self.axes.pixels(self.place(trace.thetas[:1], trace.outline[:1]))[0]
        right = float(start[0] < self.axes.rect.centre[0])
        top = float(start[1] > self.axes.rect.centre[1])
        corner = np.array([self.axes.x.value(right), self.axes.y.value(top)])
        yield Label(corner, text, self.theme.paper, (right, 1.0 - top), self.theme.alarm, 13, role="verdict")


class _Same:
    """Equal only to a wrapper of the very same object, which it keeps alive."""

    def __init__(self, held: object) -> None:
        self._held = held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._held is self._held

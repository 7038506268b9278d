from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.text import listing
from linviz.panels.base.naming import parameter_terms
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import rectangles, strokes, xy
from linviz.panels.drawing.shapes import Area, Lines, Shape
from linviz.scene import Scene

# Pixels that a name takes beside a lying bar, and below a standing one; and that the heading and the axis take.
LYING_PITCH, STANDING_PITCH, SURROUND = 15, 11, 54


class Weights(Plot):
    """Every parameter as a bar, named by its term."""

    name, title, rank = "weights", "Weights", 120
    share = 1.25

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.dimensions > 2

    @classmethod
    def worth_showing(cls, scene: Scene) -> bool:
        """A network's diagram has them all."""
        return not scene.layered

    def subtitle(self) -> str:
        left_out = [name for index, name in enumerate(self.scene.symbols) if index not in self._shown]
        return " · ".join(filter(None, [f"without {listing(left_out, 3)}" if left_out else "", self._terms[1]]))

    def make_axes(self) -> tuple[Axis, Axis]:
        sizes = Axis.around(self._extremes[:, self._shown], "", False)
        every = list(zip(self._terms[0], self.scene.symbols, strict=True))
        named = [every[index] for index in self._shown]
        if self._lying:
            ticks = tuple((-float(at), f"{term}  {symbol}".strip()) for at, (term, symbol) in enumerate(named))
            return sizes, Axis(0.4 - len(named), 0.6, named=ticks)
        stride = -(-len(named) * STANDING_PITCH // max(int(self.rect.width) - 60, STANDING_PITCH))
        # Terms that are cut down to the same beginning tell less than their parameters' letters.
        distinct = len(set(self._terms[0]) - {""}) > self.scene.terms / 2
        ticks = tuple(
            (float(at), (named[at][0] if distinct else "") or named[at][1]) for at in range(len(named) - 1, -1, -stride)
        )
        return Axis(-0.6, len(named) - 0.4, named=ticks, upright=True), sizes

    def legend(self) -> Sequence[Shape]:
        # What the terms' abbreviations stand for matters more, and there is room for one only.
        return [] if self._terms[1] else self._optimum()

    def still_depends_on(self) -> tuple[Any, ...]:
        return ()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theta = self.results.theta(moment.step)[self._shown]
        bars = rectangles(self._points(-0.33, 0.0), self._points(0.33, theta)).reshape(len(theta), -1, 2)
        labels = [self.problem.parameters[index].label for index in self._shown]
        for label in dict.fromkeys(labels):
            colour = self.colour if label is None else self.theme.classes[label]
            yield Area(bars[[each == label for each in labels]].reshape(-1, 2), colour, role="bars")
        yield Lines(self.vertical(0) if self._lying else self.horizontal(0), self.theme.muted, 1.0)
        yield from self._optimum()

    @cached_property
    def _extremes(self) -> Array:
        """Rows that hold zero, the optimum, and the least and the most that each parameter gets to."""
        trace = self.results.trace
        optimum = self.results.optimum
        thetas = trace.thetas[:2] if trace.status == "diverged" else trace.thetas[:: 1 + trace.steps // 500]
        goal = [optimum.theta] if optimum is not None and optimum.exists else []
        return np.array([np.zeros(thetas.shape[1]), thetas.min(axis=0), thetas.max(axis=0), *goal])

    @cached_property
    def _shown(self) -> Indices:
        """A bias is left to the numbers where it would dwarf the weights."""
        sizes = np.abs(self._extremes).max(axis=0)
        is_bias = np.array([parameter.role == "bias" for parameter in self.problem.parameters])
        largest_weight = sizes[~is_bias].max(initial=0)
        return np.flatnonzero(~(is_bias & (sizes > 5 * largest_weight) & (largest_weight > 0)))

    @cached_property
    def _lying(self) -> bool:
        """A few bars lie beside their names; many stand over them."""
        return len(self._shown) * LYING_PITCH <= self.rect.height - SURROUND

    @cached_property
    def _terms(self) -> tuple[list[str], str]:
        room = 0.42 * self.rect.width if self._lying else 0.3 * self.rect.height
        # Below a standing bar there is room for its term alone. Its colour is its class's.
        return parameter_terms(self.results, room, self.measure, classes=self._lying)

    def _points(self, side: float, sizes: Array | float) -> Array:
        """A point on each bar's line: so far along it, and so far to the side."""
        places = np.arange(len(self._shown), dtype=float) + side
        return xy(sizes, -places) if self._lying else xy(places, sizes)

    def _optimum(self) -> list[Lines]:
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return []
        sizes = optimum.theta[self._shown]
        marks = strokes(self._points(-0.42, sizes), self._points(0.42, sizes))
        return [Lines(marks, self.theme.ink, 1.6, role=optimum.kind)]

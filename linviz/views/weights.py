"""Every parameter as a bar, named by its term."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from linviz.core.arrays import Array
from linviz.core.wording import symbols
from linviz.views.frame import Axis, loss_axis
from linviz.views.geometry import strokes, xy
from linviz.views.naming import term_labels
from linviz.views.panel import Moment, Plot
from linviz.views.shapes import Area, Lines, Shape, rectangles

# Pixels that a name takes beside a lying bar, and below a standing one; and that the heading and the axis take.
LYING_PITCH, STANDING_PITCH, FURNITURE = 15, 11, 54


class Weights(Plot):
    name, title = "weights", "Weights"

    @cached_property
    def _shown(self) -> int:
        """The bias is left to the numbers where it would dwarf the weights."""
        weights, bias = np.abs(self._extremes[:, :-1]).max(initial=0), np.abs(self._extremes[:, -1]).max()
        return len(self.problem.names) - (len(self.problem.names) > 2 and bias > 5 * weights > 0)

    @cached_property
    def _extremes(self) -> Array:
        trace, optimum = self.results.trace, self.results.optimum
        thetas = trace.thetas[:2] if trace.status == "diverged" else trace.thetas[:: 1 + trace.steps // 500]
        goal = [optimum.theta] if optimum is not None and optimum.exists else []
        return np.array([np.zeros(thetas.shape[1]), thetas.min(axis=0), thetas.max(axis=0), *goal])

    @cached_property
    def _lying(self) -> bool:
        """A few bars lie beside their names; many stand over them."""
        return self._shown * LYING_PITCH <= self.rect.height() - FURNITURE

    @cached_property
    def _terms(self) -> tuple[list[str], str]:
        return term_labels(self.results, 0.42 * self.rect.width() if self._lying else 0.3 * self.rect.height())

    def subtitle(self) -> str:
        return " · ".join(filter(None, ["without b" if self._shown < len(self.problem.names) else "", self._terms[1]]))

    def axes(self) -> tuple[Axis, Axis]:
        sizes, terms = loss_axis(self._extremes[:, : self._shown], "", False), self._terms[0]
        if self._lying:
            *weights, bias = symbols(self.problem.names)
            names = [*(f"{term}  {symbol}" for term, symbol in zip(terms, weights, strict=True)), bias][: self._shown]
            return sizes, Axis(0.4 - len(names), 0.6, named=tuple((-float(at), name) for at, name in enumerate(names)))
        names = [*terms, "b"][: self._shown]
        stride = -(-len(names) * STANDING_PITCH // max(int(self.rect.width()) - 60, STANDING_PITCH))
        named = tuple((float(at), names[at]) for at in range(len(names) - 1, -1, -stride))
        return Axis(-0.6, len(names) - 0.4, named=named, upright=True), sizes

    def _points(self, side: float, sizes: Array | float) -> Array:
        """A point on each bar's line: so far along it, and so far to the side."""
        places = np.arange(self._shown, dtype=float) + side
        return xy(sizes, -places) if self._lying else xy(places, sizes)

    def _optimum(self) -> list[Lines]:
        optimum = self.results.optimum
        if optimum is None or not optimum.exists:
            return []
        sizes = optimum.theta[: self._shown]
        marks = strokes(self._points(-0.42, sizes), self._points(0.42, sizes))
        return [Lines(marks, self.theme.ink, 1.6, role=optimum.kind)]

    def key(self) -> Sequence[Shape]:
        # The key to the terms matters more, and there is room for one only.
        return [] if self._terms[1] else self._optimum()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theta = self.results.theta(moment.step)[: self._shown]
        yield Area(rectangles(self._points(-0.33, 0.0), self._points(0.33, theta)), self.colour, role="bars")
        yield Lines(self.vertical(0) if self._lying else self.horizontal(0), self.theme.muted, 1.0)
        yield from self._optimum()

"""Every parameter as a bar."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from linviz.core.arrays import Array
from linviz.core.wording import symbols
from linviz.views.frame import Axis, loss_axis
from linviz.views.geometry import strokes, xy
from linviz.views.panel import Moment, Plot
from linviz.views.shapes import Area, Lines, Shape, rectangles


class Weights(Plot):
    name, title = "weights", "Weights"

    @cached_property
    def _shown(self) -> int:
        """The bias is left out where it would dwarf the weights."""
        weights, bias = np.abs(self._extremes[:, :-1]).max(initial=0), np.abs(self._extremes[:, -1]).max()
        return len(self.problem.names) - (len(self.problem.names) > 2 and bias > 5 * weights > 0)

    @cached_property
    def _extremes(self) -> Array:
        trace, optimum = self.results.trace, self.results.optimum
        thetas = trace.thetas[:2] if trace.status == "diverged" else trace.thetas[:: 1 + trace.steps // 500]
        goal = [optimum.theta] if optimum is not None and optimum.exists else []
        return np.array([np.zeros(thetas.shape[1]), thetas.min(axis=0), thetas.max(axis=0), *goal])

    def subtitle(self) -> str:
        return "without b" if self._shown < len(self.problem.names) else ""

    def axes(self) -> tuple[Axis, Axis]:
        names = symbols(self.problem.names)[: self._shown]
        stride = -(-len(names) * 28 // max(int(self.rect.width()) - 60, 28))
        named = tuple((float(index), names[index]) for index in range(len(names) - 1, -1, -stride))
        return Axis(-0.6, len(names) - 0.4, named=named), loss_axis(self._extremes[:, : self._shown], "", False)

    def _optimum(self) -> list[Lines]:
        optimum, x = self.results.optimum, np.arange(self._shown, dtype=float)
        if optimum is None or not optimum.exists:
            return []
        heights = optimum.theta[: self._shown]
        return [Lines(strokes(xy(x - 0.42, heights), xy(x + 0.42, heights)), self.theme.ink, 1.6, role=optimum.kind)]

    def key(self) -> Sequence[Shape]:
        return self._optimum()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        x, theta = np.arange(self._shown, dtype=float), self.results.theta(moment.step)[: self._shown]
        yield Area(rectangles(xy(x - 0.33, 0.0), xy(x + 0.33, theta)), self.colour, role="bars")
        yield Lines(self.horizontal(0), self.theme.muted, 1.0)
        yield from self._optimum()

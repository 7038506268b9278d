"""A panel with two axes, their ticks, a heading and a legend."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.base.legend import Legend
from linviz.panels.base.panel import LINE, Layer, Moment, Panel
from linviz.panels.drawing.axes import Axes, Axis, Tick
from linviz.panels.drawing.geometry import strokes, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Arrows, Border, Drawing, Lines, Marker, Marks, Shape, Text
from linviz.panels.drawing.theme import PAPER

TICK_SIZE, UPRIGHT_SIZE, LABEL_SIZE = 12, 10, 13
# The length of a tick's mark, and the least distance between ticks across and up.
MARK = 4
SPACING_ACROSS, SPACING_UP = 52, 38


class Plot(Panel):
    """A subclass gives `make_axes`, and shapes in their units from `still` and `moving`."""

    # Room to the right of the plot.
    right_margin: ClassVar[float] = 14
    # Whether both axes are of one kind, so that angles mean something. Its box is then square on request.
    spatial: ClassVar[bool] = False
    # Whether the variants of a comparison have one upright range.
    shares_height: ClassVar[bool] = True

    @abstractmethod
    def make_axes(self) -> tuple[Axis, Axis]: ...

    def subtitle(self) -> str:
        return ""

    def legend(self) -> Sequence[Shape]:
        """Shapes to show as samples, each beside its role. Their points do not matter; the axes are not known yet."""
        return ()

    def still(self) -> Iterable[Shape]:
        """What does not depend on the step."""
        return self.grid()

    def still_depends_on(self) -> tuple[Any, ...]:
        """Besides the axes. The fewer things this names, the more rarely `still` is painted again."""
        return (self.results,)

    def settled(self, chunk: int) -> Iterable[Shape]:
        return ()

    def moving(self, moment: Moment) -> Iterable[Shape]:
        return ()

    # Helpers for subclasses

    def grid(self) -> list[Shape]:
        left, right, bottom, top = self.axes.box
        x, y = (np.array([value for value, _ in ticks]) for ticks in self.ticks)
        lines = np.vstack([strokes(xy(x, bottom), xy(x, top)), strokes(xy(left, y), xy(right, y))])
        return [Lines(lines, self.theme.grid, 1.0, role="grid")]

    def vertical(self, x: Array | float) -> Array:
        """Lines from the bottom to the top."""
        return strokes(xy(x, self.axes.y.low), xy(x, self.axes.y.high))[:-1]

    def horizontal(self, y: Array | float) -> Array:
        return strokes(xy(self.axes.x.low, y), xy(self.axes.x.high, y))[:-1]

    def edge_marker(self, point: Array, colour: str) -> list[Shape]:
        """If `point` is outside the plot, an arrow on the edge that points to it."""
        axes = self.axes
        offset = np.array([axes.x.share(point[:1])[0], axes.y.share(point[1:])[0]]) - 0.5
        if not 0.5 < np.abs(offset).max() < np.inf:
            return []
        outwards = offset / np.abs(offset).max() * (axes.rect.width / 2, -axes.rect.height / 2)
        edge = axes.rect.centre + outwards
        unit = outwards / np.hypot(*outwards)
        tip, tail = (axes.point(*(edge - back * unit))[None] for back in (4, 26))
        dot = Marks(tail, Marker("circle", 11, colour, PAPER, 1.6), role="beyond the edge")
        return [Arrows(tail, tip, colour, 2.6, PAPER, role="beyond the edge"), dot]

    # Layout

    @cached_property
    def axes(self) -> Axes:
        x, y = self.make_axes()
        # The spaces get their common ranges from the engine, which computes their pictures for those.
        for peer in () if self.large else self.peers:
            # The values of two different losses are not on one scale.
            if isinstance(peer, Plot) and peer.scene.loss.name == self.scene.loss.name:
                across, up = peer.make_axes()
                x, y = x.joined(across), y.joined(up) if self.shares_height else y
        # Variants stay level with each other, whatever their legends hold.
        legends = [plot._legend.height for plot in (self, *self.peers) if isinstance(plot, Plot)]
        top = self.rect.top + LINE + 8 + max(legends)
        below: float = 2 * LINE + 2 if x.label else LINE + 4
        if x.upright:
            below = 10 + round(self._widest(x.ticks(0), UPRIGHT_SIZE))
        height = max(self.rect.bottom - top - below, 10)
        # In steps, so that the plot does not shift with every digit while it is panned.
        labels = 16 * math.ceil(max(self._widest(y.ticks(height / SPACING_UP)), 30) / 16)
        left = self.rect.left + (LINE + 4 if y.label else 4) + 8 + labels
        rect = Rect(left, top, max(self.rect.right - self.right_margin - left, 10), height)
        if self.spatial and any(overlay.equal_aspect for overlay in self.overlays):
            side = min(rect.width, height)
            rect = Rect(rect.centre[0] - side / 2, top, side, side)
        return Axes(rect, x, y)

    @property
    def touchable(self) -> Axes:
        return self.axes

    @cached_property
    def ticks(self) -> tuple[list[Tick], list[Tick]]:
        x = self.axes.x
        y = self.axes.y
        rect = self.axes.rect
        spacing = max(SPACING_ACROSS, self._widest(x.ticks(rect.width / SPACING_ACROSS)) + 18)
        return x.ticks(rect.width / spacing), y.ticks(rect.height / SPACING_UP)

    def _widest(self, ticks: list[Tick], size: int = TICK_SIZE) -> float:
        return max((self.measure.width(label, size) for _, label in ticks), default=0)

    @cached_property
    def _legend(self) -> Legend:
        heading = self.measure.width(self.title, 15, bold=True) + self.measure.width(self.subtitle(), 12) + 14
        # The spaces always give their legends a line, so that they stay level with each other.
        room = -1 if self.large else max(self.rect.width - heading, 0)
        return Legend(self.legend(), self.rect, self.measure, room)

    # Drawing

    def layers(self) -> list[Layer]:
        return [
            Layer((self.axes, self._legend.look), self._draw_surround),
            Layer((self.subtitle(), *self.still_depends_on()), self.draw_still),
        ]

    def draw_still(self) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self.heading(self.title, self.subtitle()))
        yield Drawing.inside(self.axes, self.still())

    def draw_settled(self, chunk: int) -> Iterator[Drawing]:
        yield Drawing.inside(self.axes, self.settled(chunk))

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.inside(self.axes, self.moving(moment))

    def _draw_surround(self) -> Iterator[Drawing]:
        border = Border(self.axes.rect, self.theme.rule)
        legend = self._legend.shapes(self.axes.rect.left, self.theme.muted)
        yield Drawing.in_pixels(self.rect, [border, *self._horizontal_axis(), *self._vertical_axis(), *legend])

    def _horizontal_axis(self) -> Iterator[Shape]:
        axis = self.axes.x
        plot = self.axes.rect
        theme = self.theme
        ticks = self.ticks[0]
        places = plot.left + plot.width * axis.share(np.array([value for value, _ in ticks]))
        yield Lines(strokes(xy(places, plot.bottom), xy(places, plot.bottom + MARK)), theme.rule, 1.0)
        for x, (_, label) in zip(places.tolist(), ticks, strict=True):
            width = self.measure.width(label, TICK_SIZE) + 2
            if axis.upright:
                place = Rect(x - 7, plot.bottom + 6, 14, width)
                yield Text(place, label, theme.muted, UPRIGHT_SIZE, "right", turned=True, role="tick")
            else:
                place = Rect(min(x - width / 2, self.rect.right - width), plot.bottom + MARK, width, LINE - 2)
                yield Text(place, label, theme.muted, TICK_SIZE, "centre", role="tick")
        below = Rect(plot.left - 14, plot.bottom + LINE + 1, plot.width + 28, LINE)
        yield Text(below, axis.label, theme.ink, LABEL_SIZE, "centre")

    def _vertical_axis(self) -> Iterator[Shape]:
        axis = self.axes.y
        plot = self.axes.rect
        theme = self.theme
        ticks = self.ticks[1]
        places = plot.bottom - plot.height * axis.share(np.array([value for value, _ in ticks]))
        yield Lines(strokes(xy(plot.left - MARK, places), xy(plot.left, places)), theme.rule, 1.0)
        for y, (_, label) in zip(places.tolist(), ticks, strict=True):
            place = Rect(self.rect.left, y - LINE / 2, plot.left - self.rect.left - 7, LINE)
            yield Text(place, label, theme.muted, TICK_SIZE, "right", role="tick")
        left = max(self.rect.left + 2, plot.left - self._widest(ticks) - LINE - 28)
        beside = Rect(left, plot.top - 14, LINE, plot.height + 28)
        yield Text(beside, axis.label, theme.ink, LABEL_SIZE, "centre", turned=True)

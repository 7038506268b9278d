"""A plot's legend: small samples of its shapes, each beside its role. It never lies over the plot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.panels.base.panel import LINE
from linviz.panels.drawing.geometry import rectangles, xy
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Arrows, Lines, Marks, Shape, Text

LEGEND_LINE = LINE - 2
MOST_LINES = 3
WIDEST_ROLE = 260
# Pixels of an entry that its text does not take.
SAMPLE = 32


class Legend:
    def __init__(self, shapes: Sequence[Shape], panel: Rect, measure: TextMeasure, room_beside: float) -> None:
        """It stands at the right of the heading if `room_beside` that is enough, and else on lines of its own."""
        self._panel = panel
        entries = [(shape, min(measure.width(shape.role, 12), WIDEST_ROLE) + SAMPLE) for shape in shapes]
        self.below = sum(width for _, width in entries) > room_beside
        self._lines: list[list[tuple[Shape, float]]] = [[]]
        for shape, width in entries:
            taken = sum(each for _, each in self._lines[-1])
            if taken and taken + width > panel.width + 6 and len(self._lines) < MOST_LINES:
                self._lines.append([])
            self._lines[-1].append((shape, width))

    @property
    def height(self) -> float:
        """What it takes from the plot."""
        return 2 + LEGEND_LINE * len(self._lines) if self.below else 0

    @property
    def look(self) -> list[Any]:
        """How its samples look, wherever their shapes are."""
        shapes = [shape for line in self._lines for shape, _ in line]
        return [[value for value in vars(shape).values() if not isinstance(value, np.ndarray)] for shape in shapes]

    def shapes(self, plot_left: float, colour: str) -> Iterator[Shape]:
        """In pixels."""
        y = self._panel.top + LINE / 2 + 3 + (LINE + 1 if self.below else 0)
        for line in self._lines:
            x = self._panel.right + 6 - sum(width for _, width in line)
            if self.below:
                x = max(min(x, plot_left - 4), self._panel.left)
            for shape, width in line:
                yield _sample(shape, x, y)
                yield Text(Rect(x + 22, y - LINE / 2, width - 30, LINE), shape.role, colour, 12)
                x += width
            y += LEGEND_LINE


def _sample(shape: Shape, x: float, y: float) -> Shape:
    """`shape`, redrawn small at this pixel."""
    ends = np.array([[x + 1, y], [x + 17, y]])
    if isinstance(shape, Marks):
        largest = 14 if shape.marker.symbol == "star" else 10
        return Marks(xy(x + 11, y), replace(shape.marker, size=min(shape.marker.size, largest)))
    if isinstance(shape, Arrows):
        return replace(shape, starts=ends[:1], ends=ends[1:])
    if isinstance(shape, Area):
        return replace(shape, points=rectangles(xy(x + 3, y - 5), xy(x + 17, y + 5)))
    assert isinstance(shape, Lines)
    return replace(shape, points=ends, width=shape.width or 1.0)

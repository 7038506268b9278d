"""How rows look as points."""

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.drawing.shapes import Marker, Symbol
from linviz.panels.drawing.theme import Theme, faded

SYMBOLS: tuple[Symbol, ...] = (
    "circle",
    "triangle",
    "square",
    "diamond",
    "down",
    "star",
    "pentagon",
    "sparkle",
    "left",
    "right",
)


def point_marker(theme: Theme, rows: int, label: int | None = None, held_out: bool = False) -> Marker:
    """Smaller and fainter as there are more. Classes differ in shape as well as colour; held-out rows are hollow."""
    size = theme.weight * float(np.interp(np.log10(max(rows, 1)), [1, 2, 2.7, 3.5], [12, 9, 6.5, 4]))
    colour = theme.points if label is None else theme.classes[label]
    symbol = SYMBOLS[label or 0]
    if held_out:
        return Marker(symbol, round(size - 1, 1), theme.paper, colour, 1.4)
    fill = colour if rows <= 150 else faded(colour, 0.72 if rows <= 1000 else 0.5)
    return Marker(symbol, round(size, 1), fill, theme.paper if rows <= 1000 else None, 0.7)


def rug_height(labels: Array) -> Array:
    """Under the probabilities of many classes, each class's rows lie on a line of their own."""
    return -0.08 - 0.06 * labels

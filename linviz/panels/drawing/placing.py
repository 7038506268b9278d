"""Where shapes fall in pixels. Every painter shares this, so that all of them draw the same picture."""

import re

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.drawing.axes import Axes
from linviz.panels.drawing.geometry import clipped, straightened, strokes, thinned, xy
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Arrows, Label, Lines, Marks, Picture, Symbol

# Pixels beyond the axes up to which shapes are kept, so that no stroke's end or marker's edge is missed.
GUARD = 20
# By how much a halo is wider than its line.
HALO = 2.2
# What XML, and so SVG, cannot hold.
_UNPRINTABLE = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
# A line of so few points is painted sooner than it is simplified.
SHORT = 40
# A painter cannot address a picture whose sides add up to more.
LARGEST_PICTURE = 30_000
# For each symbol but the circle: its corners, their distances from its centre in turn, and its turning in corners.
_SYMBOLS = {
    "triangle": (3, (1.3,), 0.0),
    "square": (4, (1.25,), 0.5),
    "diamond": (4, (1.25,), 0.0),
    "star": (10, (1.15, 0.5), 0.0),
    "down": (3, (1.3,), 0.5),
    "left": (3, (1.3,), 0.25),
    "right": (3, (1.3,), 0.75),
    "pentagon": (5, (1.12,), 0.0),
    "sparkle": (8, (0.55, 1.4), 0.0),
    "cross": (8, (0.0, 1.2), 0.0),
}


def symbol_outline(symbol: Symbol, size: float) -> Array:
    """Around the origin."""
    corners, distances, turning = _SYMBOLS[symbol]
    angles = 2 * np.pi * (np.arange(corners) + turning) / corners
    radii = size / 2 * np.resize(distances, corners)
    return xy(radii * np.sin(angles), -radii * np.cos(angles))


def line_pixels(lines: Lines, axes: Axes) -> Array:
    pixels = axes.pixels(lines.points)
    if len(pixels) > SHORT:
        pixels = thinned(straightened(pixels) if lines.width else pixels, 1.0)
    return clipped(pixels, axes.rect.grown(GUARD))


def arrow_pixels(arrows: Arrows, axes: Axes) -> Array:
    """Shafts and heads as one polyline."""
    tails = axes.pixels(arrows.starts)
    tips = axes.pixels(arrows.ends)
    lengths = np.hypot(*(tips - tails).T)[:, None]
    back = (tails - tips) / lengths * np.minimum(3 + 2.6 * arrows.width, 0.6 * lengths)
    side = 0.45 * back[:, ::-1] * (1, -1)
    heads = strokes(tips + back + side, tips, tips + back - side)
    return clipped(np.vstack([strokes(tails, tips), heads]), axes.rect.grown(GUARD))


def area_pixels(area: Area, axes: Axes) -> Array:
    guard = axes.rect.grown(GUARD)
    return np.clip(axes.pixels(area.points), (guard.left, guard.top), (guard.right, guard.bottom))


def mark_pixels(marks: Marks, axes: Axes) -> Array:
    guard = axes.rect.grown(GUARD)
    pixels = axes.pixels(marks.points)
    if len(pixels) == 1:
        return pixels if guard.contains(*pixels[0].tolist()) else pixels[:0]
    x, y = pixels.T
    return np.asarray(pixels[(guard.left < x) & (x < guard.right) & (guard.top < y) & (y < guard.bottom)])


def picture_rect(picture: Picture, axes: Axes) -> Rect | None:
    """Half a cell larger than its box on every side. None if it cannot be seen, or is left over from before a zoom."""
    rows, columns = picture.shades.shape
    box = picture.box
    (left, top), (right, bottom) = axes.pixels(xy(np.array([box.left, box.right]), np.array([box.top, box.bottom])))
    across = (right - left) / max(columns - 1, 1) / 2
    down = (bottom - top) / max(rows - 1, 1) / 2
    rect = Rect(left - across, top - down, right - left + 2 * across, bottom - top + 2 * down)
    return rect if rect.width + rect.height < LARGEST_PICTURE and rect.overlaps(axes.rect) else None


def label_rect(label: Label, axes: Axes, measure: TextMeasure) -> Rect | None:
    """None if its point is out of view."""
    x, y = axes.pixels(label.point[None])[0]
    room = axes.rect
    if not room.grown(GUARD).contains(x, y):
        return None
    width = min(measure.width(label.text, label.size) + 10, room.width - 4)
    height = label.size + 7
    left = min(max(x - label.anchor[0] * width, room.left + 2), room.right - width - 2)
    top = min(max(y - label.anchor[1] * height, room.top + 2), room.bottom - height - 2)
    return Rect(left, top, width, height)


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)

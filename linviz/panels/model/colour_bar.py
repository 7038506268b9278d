"""The scale from loss to colour, beside a plot."""

from collections.abc import Iterator

import numpy as np

from linviz.core.base.text import rounded
from linviz.core.surface.colour_scale import ColourScale
from linviz.core.surface.heatmap_data import UNDEFINED
from linviz.panels.base.panel import LINE, Panel
from linviz.panels.base.plot import LABEL_SIZE, TICK_SIZE
from linviz.panels.drawing.axes import PLAIN_ON_LOG_AXES, Axis, PixelAxes, Tick, labelled
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Border, Drawing, Lines, Picture, Shape, Text
from linviz.scene import Box

# What it takes to the right of the plot.
WIDTH = 78


def colour_bar(panel: Panel, plot: Rect, scale: ColourScale, level: bool) -> Iterator[Drawing]:
    """`level` is for plateaus, whose heights are evenly spaced."""
    bar = Rect(plot.right + 10, plot.top, 11, plot.height)
    shades = np.arange(UNDEFINED, dtype=np.uint8)[:, None]
    colours = Picture(shades, panel.theme.colour_map, Box(bar.left, bar.right, bar.bottom, bar.top))
    yield Drawing([colours], PixelAxes.over(bar), bar)
    yield Drawing.in_pixels(panel.rect, _labels(panel, bar, scale, level))


def _labels(panel: Panel, bar: Rect, scale: ColourScale, level: bool) -> Iterator[Shape]:
    theme = panel.theme
    room = panel.rect.right - bar.right - 5
    yield Border(bar, theme.rule)
    yield Text(Rect(bar.left, bar.bottom + LINE + 1, room + 16, LINE), "loss J", theme.ink, LABEL_SIZE)
    last = np.inf
    for value, label in _ticks(scale, bar.height / 48, level):
        y = bar.bottom - bar.height * float(scale.position(np.array(value)))
        if last - y >= LINE:
            last = y
            size = min(TICK_SIZE, int(TICK_SIZE * room / panel.measure.width(label, TICK_SIZE)))
            place = Rect(bar.right + 5, min(y, bar.bottom - 4) - LINE / 2, room, LINE)
            yield Lines(xy(np.array([bar.right, bar.right + 3]), y), theme.muted, 1.0)
            yield Text(place, label, theme.muted, size, role="bar tick")


def _ticks(scale: ColourScale, most: float, level: bool) -> list[Tick]:
    """Round losses along the bar."""
    if scale.low >= 0 and not level:
        ticks = Axis(max(scale.low, scale.floor / 2), scale.high, log=True).ticks(1.3 * most)
    else:
        ticks = Axis(scale.low, scale.high).ticks(most * (0.8 if level else 2))
    # The bar has less room for its labels than an axis has.
    values = [value for value, _ in ticks]
    digits = next(n for n in range(1, 18) if all(rounded(value, n) == rounded(value, 12) for value in values))
    return labelled(values, digits, PLAIN_ON_LOG_AXES)

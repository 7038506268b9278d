"""Shapes as strokes of a brush that knows nothing: all is in pixels, cut to the view and fitted to its room."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.drawing import placing
from linviz.panels.drawing.axes import Axes
from linviz.panels.drawing.geometry import pieces
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.palettes import colour_table
from linviz.panels.drawing.shapes import (
    Area,
    Arrows,
    Border,
    Drawing,
    Label,
    Lines,
    Marks,
    Palette,
    Picture,
    Shape,
    Symbol,
    Text,
)

# Its kind, and then its arguments; `front/painter.js` has a function for each kind.
Stroke = list[Any]
# In pixels.
HAIRLINE = 0.8
_ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}


class Brush:
    """Points and pixels go into `blob`, and a stroke says where they start and how many there are."""

    def __init__(self, measure: TextMeasure) -> None:
        self.blob = bytearray()
        self._measure = measure
        self._strokes: list[Stroke] = []
        self._methods: dict[type[Shape], Callable[[Any, Axes], None]] = {
            Lines: self._lines,
            Arrows: self._arrows,
            Area: self._area,
            Marks: self._marks,
            Picture: self._picture,
            Label: self._label,
            Text: self._text,
            Border: self._border,
        }

    def strokes(self, drawings: Iterable[Drawing]) -> list[Stroke]:
        self._strokes = []
        # A diverging model overflows on its way to the screen; what is not finite is not drawn.
        with np.errstate(all="ignore"):
            for shapes, axes, clip in drawings:
                self._strokes.append(["clip", clip and _rounded(clip)])
                for shape in shapes:
                    self._methods[type(shape)](shape, axes)
        return self._strokes

    def _points(self, pixels: Array) -> list[int]:
        start = len(self.blob)
        self.blob += pixels.astype("<f4").tobytes()
        return [start, len(pixels)]

    def _lines(self, lines: Lines, axes: Axes) -> None:
        if len(lines.points):
            self._stroke(lines, placing.line_pixels(lines, axes))

    def _arrows(self, arrows: Arrows, axes: Axes) -> None:
        pixels = placing.arrow_pixels(arrows, axes)
        self._stroke(Lines(pixels, arrows.colour, arrows.width, halo=arrows.halo), pixels)

    def _stroke(self, style: Lines, pixels: Array) -> None:
        points = self._points(pixels)
        if style.halo:
            self._strokes.append(["line", points, css(style.halo), style.width + placing.HALO, False])
        self._strokes.append(["line", points, css(style.colour), style.width or HAIRLINE, style.dashed])

    def _area(self, area: Area, axes: Axes) -> None:
        fill = area.fill
        colour = css(fill if isinstance(fill, str) else f"#{colour_table(fill.palette)[fill.position]:08x}")
        pixels = placing.area_pixels(area, axes)
        for outlines in pieces(pixels) if area.overlapping else [pixels]:
            self._strokes.append(["area", self._points(outlines), colour, css(area.edge)])

    def _marks(self, marks: Marks, axes: Axes) -> None:
        marker = marks.marker
        if len(marks.points) and len(pixels := placing.mark_pixels(marks, axes)):
            style = [
                _outline(marker.symbol, marker.size),
                marker.size,
                css(marker.fill),
                css(marker.edge),
                marker.width,
            ]
            self._strokes.append(["marks", self._points(pixels), *style])

    def _picture(self, picture: Picture, axes: Axes) -> None:
        if (place := placing.picture_rect(picture, axes)) is not None:
            start = len(self.blob)
            self.blob += _as_rgba(picture.palette)[picture.shades[::-1]].tobytes()
            self._strokes.append(["picture", start, *picture.shades.shape[::-1], _rounded(place), picture.smooth])

    def _label(self, label: Label, axes: Axes) -> None:
        if (place := placing.label_rect(label, axes, self._measure)) is not None:
            if label.ground:
                self._strokes.append(["plate", _rounded(place), css(label.ground)])
            self._text(Text(place, label.text, label.colour, label.size, "centre"), axes)

    def _text(self, text: Text, axes: Axes) -> None:
        left, top, width, height = text.rect
        share = _ALIGNMENTS[text.align]
        room = height if text.turned else width
        words = self._measure.elided(placing.printable(text.text), room + 1, text.size, text.bold)
        at = (left + width / 2, top + (1 - share) * height) if text.turned else (left + share * width, top + height / 2)
        style = f"{'italic ' * text.italic}{'bold ' * text.bold}{text.size}px"
        if words:
            self._strokes.append(["text", words, _rounded(at), css(text.colour), style, share, text.turned])

    def _border(self, border: Border, axes: Axes) -> None:
        self._strokes.append(["border", _rounded(border.rect), css(border.colour)])


def css(colour: str | None) -> str | None:
    """There the opacity comes last."""
    return colour if colour is None or len(colour) == len("#rrggbb") else f"#{colour[3:]}{colour[1:3]}"


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(float(value), 2) for value in values]


@lru_cache(maxsize=128)
def _outline(symbol: Symbol, size: float) -> list[list[float]] | None:
    return None if symbol == "circle" else placing.symbol_outline(symbol, size).round(2).tolist()


@lru_cache(maxsize=32)
def _as_rgba(palette: Palette) -> np.ndarray[Any, Any]:
    channels = colour_table(palette).astype("<u4").view(np.uint8).reshape(-1, 4)
    return np.ascontiguousarray(channels[:, [2, 1, 0, 3]]).view("<u4")[:, 0]

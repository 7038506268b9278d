"""One picture's strokes as an SVG, for a notebook that is read without its kernel."""

import base64
import io
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image

from linviz.panels.drawing.geometry import pieces

_ANCHORS = {0.0: "start", 0.5: "middle", 1.0: "end"}


def as_svg(picture: dict[str, Any], blob: bytes) -> str:
    """From a picture that has all its layers."""
    width, height = picture["size"]
    strokes = [stroke for number in picture["still"] for stroke in picture["layers"][str(number)]] + picture["moving"]
    writer = _Writer(blob)
    body = "".join(element for kind, *arguments in strokes for element in getattr(writer, kind)(*arguments))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" '
        'fill="none" stroke-linecap="round" stroke-linejoin="round" fill-rule="evenodd" xml:space="preserve">'
        f'<rect width="100%" height="100%" fill="{picture["paper"]}"/><g>{body}</g></svg>'
    )


class _Writer:
    """A method for each kind of stroke."""

    def __init__(self, blob: bytes) -> None:
        self._blob = blob
        self._clips = 0

    def _pixels(self, points: list[int]) -> np.ndarray[Any, Any]:
        start, count = points
        return np.frombuffer(self._blob, "<f4", 2 * count, start).reshape(-1, 2).astype(float)

    def _path(self, points: list[int], end: str = "") -> str:
        return "".join(
            "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line.tolist()) + end for line in pieces(self._pixels(points))
        )

    def clip(self, rect: list[float] | None) -> Iterator[str]:
        self._clips += 1
        if rect is None:
            yield "</g><g>"
        else:
            name = f"c{self._clips}"
            yield f'</g><clipPath id="{name}"><rect {_box(rect)}/></clipPath><g clip-path="url(#{name})">'

    def line(self, points: list[int], colour: str, width: float, dashed: bool) -> Iterator[str]:
        dashes = f' stroke-dasharray="{4 * width} {3 * width}" stroke-linecap="butt"' if dashed else ""
        yield f'<path d="{self._path(points)}" stroke="{colour}" stroke-width="{width}"{dashes}/>'

    def area(self, points: list[int], fill: str, edge: str | None) -> Iterator[str]:
        yield f'<path d="{self._path(points, "Z")}" fill="{fill}" stroke="{edge or "none"}" stroke-width="0.8"/>'

    def marks(self, points: list[int], outline: Any, size: float, fill: Any, edge: Any, width: float) -> Iterator[str]:
        yield f'<g fill="{fill or "none"}" stroke="{edge or "none"}" stroke-width="{width}">'
        for x, y in self._pixels(points).tolist():
            if outline is None:
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size / 2}"/>'
            else:
                yield f'<polygon points="{" ".join(f"{x + across:.1f},{y + down:.1f}" for across, down in outline)}"/>'
        yield "</g>"

    def picture(self, start: int, columns: int, rows: int, rect: list[float], smooth: bool) -> Iterator[str]:
        png = io.BytesIO()
        Image.frombytes("RGBA", (columns, rows), self._blob[start : start + 4 * columns * rows]).save(png, "png")
        source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        rendering = "auto" if smooth else "pixelated"
        yield f'<image {_box(rect)} preserveAspectRatio="none" style="image-rendering:{rendering}" href="{source}"/>'

    def plate(self, rect: list[float], colour: str) -> Iterator[str]:
        yield f'<rect {_box(rect)} rx="4" fill="{colour}"/>'

    def border(self, rect: list[float], colour: str) -> Iterator[str]:
        yield f'<rect {_box(rect)} stroke="{colour}"/>'

    def text(self, words: str, at: list[float], colour: str, style: str, share: float, turned: bool) -> Iterator[str]:
        place = f'transform="translate({at[0]} {at[1]}){" rotate(-90)" * turned}" dy="0.346em"'
        font = f"font:{style} 'DejaVu Sans',Verdana,sans-serif"
        yield f'<text {place} text-anchor="{_ANCHORS[share]}" fill="{colour}" style="{font}">{escape(words)}</text>'


def _box(rect: list[float]) -> str:
    return 'x="{}" y="{}" width="{}" height="{}"'.format(*rect)

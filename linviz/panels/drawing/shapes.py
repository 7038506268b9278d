"""The few kinds of thing that panels draw, as plain data. Positions are in their axes' units, and sizes in pixels.

Colours are #rrggbb, or #aarrggbb with an opacity.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linviz.core.base.arrays import Array
from linviz.panels.drawing.axes import Axes, PixelAxes
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.theme import MapName
from linviz.scene import Box

Symbol = Literal[
    "circle", "triangle", "square", "diamond", "star", "cross", "down", "left", "right", "pentagon", "sparkle"
]
Align = Literal["left", "centre", "right"]
# A colour map by its name, or 256 colours as 0xffrrggbb.
Palette = MapName | tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Shape:
    # What it stands for, such as "path". A legend shows these words.
    role: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        points = getattr(self, "points", None)
        if points is not None and np.shape(points)[1:] != (2,):
            raise ValueError(
                f"{type(self).__name__} takes points of shape (n, 2), not {np.shape(points)}; `xy` makes those."
            )


@dataclass(frozen=True, eq=False)
class Lines(Shape):
    # (points, 2), with a row of NaN wherever the pen lifts.
    points: Array
    colour: str
    # 0 is a hairline.
    width: float = 1.5
    dashed: bool = False
    # An outline that keeps the line visible on any background.
    halo: str | None = None
    # A dense scribble needs no real width until the scale is very large.
    dense: bool = False


@dataclass(frozen=True, eq=False)
class Arrows(Shape):
    starts: Array
    ends: Array
    colour: str
    width: float = 2.0
    halo: str | None = None


class Shade(NamedTuple):
    """One of a palette's colours."""

    palette: Palette
    position: int


@dataclass(frozen=True, eq=False)
class Area(Shape):
    """Closed outlines, filled by the even-odd rule; or, with `overlapping`, each on top of the last."""

    points: Array
    fill: str | Shade
    edge: str | None = None
    overlapping: bool = False


@dataclass(frozen=True)
class Marker:
    symbol: Symbol
    size: float
    fill: str | None
    edge: str | None = None
    width: float = 1.2


@dataclass(frozen=True, eq=False)
class Marks(Shape):
    points: Array
    marker: Marker


@dataclass(frozen=True, eq=False)
class Picture(Shape):
    """Shades on a grid whose outermost points lie on the box's edges. Row 0 is at the bottom."""

    shades: NDArray[np.uint8]
    palette: Palette
    box: Box
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Label(Shape):
    """Text at a point. It is moved as far as it takes to stay inside the axes."""

    point: Array
    text: str
    colour: str
    # Which point of the text lies at `point`: (0, 0) is its top left, (1, 1) its bottom right.
    anchor: tuple[float, float] = (0.5, 0.5)
    ground: str | None = None
    size: int = 12


@dataclass(frozen=True, eq=False)
class Text(Shape):
    """One line in a rectangle of pixels, cut short if it does not fit."""

    rect: Rect
    text: str
    colour: str
    size: int
    align: Align = "left"
    bold: bool = False
    # Whether it reads from the bottom up.
    turned: bool = False
    italic: bool = False


@dataclass(frozen=True, eq=False)
class Border(Shape):
    """The edge of a rectangle of pixels."""

    rect: Rect
    colour: str


@dataclass(frozen=True, eq=False)
class Mesh(Shape):
    """A shaded grid of vertices that fills a rectangle of pixels. Cells with a corner that is NaN are left out."""

    rect: Rect
    # (rows, columns, 3): across and up from −1 to 1 in the rectangle, and depth.
    vertices: Array
    # (rows, columns): each vertex's place in the palette, and how brightly it is lit, from 0 to 1.
    shades: NDArray[np.uint8]
    brightness: Array
    palette: Palette
    opacity: float = 1.0


class Drawing(NamedTuple):
    """Shapes, from the bottom up, with the axes that place them."""

    shapes: Iterable[Shape]
    axes: Axes
    # Nothing shows outside this.
    clip: Rect | None = None

    @classmethod
    def inside(cls, axes: Axes, shapes: Iterable[Shape]) -> "Drawing":
        """Cut off just inside the axes' border."""
        return cls(shapes, axes, axes.rect.grown(-0.5))

    @classmethod
    def in_pixels(cls, rect: Rect, shapes: Iterable[Shape]) -> "Drawing":
        return cls(shapes, PixelAxes.over(rect))

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number
from linviz.panels.base.handles import REACH, Handle, Touch, tidy
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Arrows, Label, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.panels.feature.space import FeatureSpace
from linviz.panels.overlays.normal import Normal, weights_of
from linviz.scene import Scene
from linviz.scene.edits import with_view

# In pixels: the radius of the angle's arc, and how far a letter stands from its point.
ARC, ASIDE = 30, 14
# Of the type in which the product is written out.
SIZE = 13


class Vectors(NamedTuple):
    """In the data's units."""

    w: Array
    # Where both arrows start: the origin or, if that is out of view, a point of the boundary.
    tail: Array
    probe: Array
    # The score at the tail, above the cut if that is on the boundary.
    offset: float
    from_origin: bool


class DotProduct(Overlay):
    """w·x as two lengths and an angle, for a point that you can drag."""

    name, title, rank = "dot-product", "Dot Product", 7
    equal_aspect = True

    def applies(self, scene: Scene) -> bool:
        return Normal().applies(scene)

    def feature_over(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        theme = space.theme
        w, tail, probe, _, from_origin = vectors = _vectors(space, moment.step)
        x = probe - tail
        pixel = 1 / space.axes.scale[0]
        if w.any() and x.any():
            foot = tail + w * (x @ w) / (w @ w)
            start = np.arctan2(w[1], w[0])
            turn = np.arctan2(w[0] * x[1] - w[1] * x[0], w @ x)
            angles = start + turn * np.linspace(0, 1, 25)
            arc = xy(np.cos(angles), np.sin(angles))
            yield Lines(np.array([tail, foot]), faded(VIOLET, 0.4), 9.0, role="projection")
            yield Lines(np.array([probe, foot]), theme.muted, 1.3, dashed=True, role="drop")
            yield Lines(tail + ARC * pixel * arc, theme.ink, 1.3, role="angle")
            yield Label(tail + (ARC + 10) * pixel * arc[12], _angle_letter(space), theme.ink, size=14, role="angle")
        for letter, vector, colour in ((_weights_letter(space), w, theme.ink), ("x", x, VIOLET)):
            if vector.any():
                yield Arrows(tail[None], (tail + vector)[None], colour, 2.4, theme.paper, role=f"vector {letter}")
                reach = min(np.hypot(*vector), 0.45 * space.axes.rect.width * pixel if letter != "x" else np.inf)
                yield Label(tail + vector / np.hypot(*vector) * (reach + ASIDE * pixel), letter, colour, size=15)
        if not from_origin:
            yield Label(tail, "x₀", theme.ink, (1.1, 0.0), size=14)
        yield Marks(probe[None], Marker("square", 9, VIOLET, theme.paper, 1.5), role="probe")
        taken = np.vstack([space.train.x, _along(space.outline(space.predictor(moment.step))), probe, tail + w])
        yield from _in_the_emptiest_corner(space, _sums(space, vectors), taken)

    def feature_handle(self, space: FeatureSpace, touch: Touch) -> Handle | None:
        probe = _vectors(space, touch.editor.step).probe
        if space.axes.nearest(probe[None], touch.point, REACH) is None:
            return None
        axes = space.axes
        gesture = object()

        def drag(point: Array) -> None:
            touch.editor.edit("Move x", lambda scene: with_view(scene, probe=tidy(point, axes).tolist()), gesture)

        return Handle("Drag x, and watch its dot product with the weights.", "move", drag=drag)


def _along(line: Array) -> Array:
    ends = line[np.isfinite(line).all(axis=1)]
    return np.linspace(ends[0], ends[-1], 60) if len(ends) else ends


def _in_the_emptiest_corner(space: FeatureSpace, lines: list[str], taken: Array) -> Iterator[Shape]:
    axes = space.axes
    width = max(space.measure.width(line, SIZE) for line in lines) + 16
    height = (SIZE + 7) * len(lines) + 8
    pixels = axes.pixels(taken)

    def covered(corner: tuple[int, int]) -> int:
        at = axes.pixels(np.array([[axes.x.value(corner[0]), axes.y.value(corner[1])]]))
        return int((np.abs(pixels - at) < (width, height)).all(axis=1).sum())

    right, top = min(((0, 1), (1, 0), (0, 0), (1, 1)), key=covered)
    point = np.array([axes.x.value(right), axes.y.value(top)])
    for row, line in enumerate(lines):
        anchor = (right, -0.1 - row if top else 0.1 + len(lines) - row)
        yield Label(point, line, space.theme.ink, anchor, faded(space.theme.paper, 0.88), SIZE, role="dot product")


def _vectors(space: FeatureSpace, step: int) -> Vectors:
    axes = space.axes
    predictor = space.predictor(step)
    w = weights_of(space, predictor)
    probe = np.array(space.scene.view.probe or tidy(np.array([axes.x.value(0.78), axes.y.value(0.6)]), axes))

    def score(point: Array) -> float:
        return float(predictor(space.design.feature_map(point[None])[:, :-1])[0])

    if axes.holds(np.zeros((1, 2)))[0] or not w.any():
        return Vectors(w, np.zeros(2), probe, score(np.zeros(2)), True)
    centre = np.array([axes.x.value(0.5), axes.y.value(0.5)])
    return Vectors(w, centre - w * score(centre) / (w @ w), probe, 0.0, False)


def _sums(space: FeatureSpace, vectors: Vectors) -> list[str]:
    w = _weights_letter(space)
    x = vectors.probe - vectors.tail
    product = float(vectors.w @ x)
    lengths = np.hypot(*vectors.w), np.hypot(*x)
    angle = np.degrees(np.arccos(np.clip(product / (lengths[0] * lengths[1] or np.inf), -1, 1)))
    # What is left of a right angle's cosine is rounding.
    product = product if abs(product) > 1e-12 * lengths[0] * lengths[1] else 0.0
    times = f"{number(lengths[0], 3)} × {number(lengths[1], 3)} × cos {angle:.0f}°"
    if not vectors.from_origin:
        return [f"z = {w}·(x − x₀) = ‖{w}‖ ‖x − x₀‖ cos {_angle_letter(space)}", f"= {times} = {number(product, 3)}"]
    lines = [f"{w}·x = ‖{w}‖ ‖x‖ cos {_angle_letter(space)}", f"= {times} = {number(product, 3)}"]
    with_bias = f"z = {w}·x + {space.scene.symbols[-1]} = {number(product + vectors.offset, 3)}"
    return [*lines, with_bias] if vectors.offset else lines


def _weights_letter(space: FeatureSpace) -> str:
    return "θ" if space.scene.letters.theta else "w"


def _angle_letter(space: FeatureSpace) -> str:
    return "φ" if space.scene.letters.alpha else "α"

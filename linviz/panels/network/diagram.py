from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.limits import MAX_HIDDEN_LAYERS, MAX_UNITS
from linviz.core.base.text import count, number, rounded
from linviz.core.models import Model
from linviz.core.models.network.layers import Layers
from linviz.panels.base.handles import Editor, Handle, Pointer, Touch
from linviz.panels.base.panel import LINE, Layer, Moment, Panel
from linviz.panels.drawing.axes import Axes, PixelAxes
from linviz.panels.drawing.geometry import outline_of, strokes
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Drawing, Label, Lines, Marker, Marks, Shape, Text
from linviz.panels.drawing.theme import INK, PAPER, faded
from linviz.panels.network.layout import BUTTON, Layout, Unit
from linviz.panels.network.of_scene import layers_of
from linviz.panels.network.tiles import Tiles
from linviz.scene import Scene
from linviz.scene.edits import revise, with_start

# Lines are of these widths, by the weight's share of the largest in its layer.
WIDTHS = (0.0, 1.0, 1.6, 2.4, 3.4)
# Pixels within which a weight is under the pointer, and those that a drag takes to change it by its layer's size.
REACH, DRAG = 5, 80


class Button(NamedTuple):
    rect: Rect
    sign: str
    hint: str
    # The hidden layers that it gives.
    units: tuple[int, ...]


class NetworkDiagram(Panel):
    """Each unit's output as a small picture, and each weight as a line."""

    name, title, rank = "network", "Network", 0
    large = True
    share = 1.5

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.layered

    @cached_property
    def _layers(self) -> Layers:
        return layers_of(self.scene)

    @cached_property
    def _names(self) -> tuple[list[str], list[str]]:
        """Of the inputs and of the outputs."""
        fitting = self.problem.fitting
        assert fitting is not None
        if self.scene.many:
            return fitting.drawn_terms, list(fitting.target.classes)
        return fitting.drawn_terms, ["z" if self.scene.classifies or self.scene.loss.squashed else "ŷ"]

    @cached_property
    def layout(self) -> Layout:
        left, right = (
            min(max(self.measure.width(name, 12) for name in names), self.rect.width / 5) for names in self._names
        )
        top = self.rect.top + 2 * LINE + 16
        room = Rect(self.rect.left + left + 10, top, self.rect.width - left - right - 24, self.rect.bottom - top - LINE)
        return Layout(self._layers, room)

    @cached_property
    def _tiles(self) -> Tiles:
        return Tiles(self.results, self._layers, self.theme)

    @cached_property
    def buttons(self) -> list[Button]:
        units = self._layers.sizes[1:-1]
        top = self.rect.top + LINE + 10
        found = []
        for at, size in enumerate(units):
            middle = self.layout.middle(at + 1)
            for by, sign, verb, left in ((-1, "−", "Remove", middle - BUTTON - 1), (1, "+", "Add", middle + 1)):
                if 0 < size + by <= MAX_UNITS:
                    changed = (*units[:at], size + by, *units[at + 1 :])
                    found.append(Button(Rect(left, top, BUTTON, BUTTON), sign, f"{verb} a unit", changed))
        right = self.rect.right - 8
        if len(units) < MAX_HIDDEN_LAYERS:
            found.append(
                Button(
                    Rect(right - 56, self.rect.top + 4, 56, BUTTON + 2), "+ layer", "Add a layer", (*units, units[-1])
                )
            )
        if len(units) > 1:
            found.append(
                Button(
                    Rect(right - 116, self.rect.top + 4, 56, BUTTON + 2), "− layer", "Remove the last layer", units[:-1]
                )
            )
        return found

    # Drawing

    def layers(self) -> list[Layer]:
        return [Layer((self.scene.whole_model, self._names), self._draw_surround)]

    def _draw_surround(self) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self._surround())

    def _surround(self) -> Iterator[Shape]:
        theme = self.theme
        layout = self.layout
        sizes = "-".join(map(str, self._layers.sizes))
        title, subtitle = self.heading(self.title, f"{sizes} · {self._layers.activation.symbol or 'linear'}")
        yield from (title, subtitle)
        for position, name in enumerate(self._names[0][: layout.sizes[0]]):
            tile = layout.tiles[Unit(0, position)]
            yield Text(
                Rect(self.rect.left, tile.top, tile.left - self.rect.left - 5, tile.height),
                name,
                theme.ink,
                12,
                "right",
            )
        for position, name in enumerate(self._names[1]):
            tile = layout.tiles[Unit(len(layout.sizes) - 1, position)]
            yield Text(
                Rect(tile.right + 5, tile.top, self.rect.right - tile.right - 5, tile.height), name, theme.ink, 12
            )
        x, y = self.rect.left + 6, self.rect.bottom - LINE / 2
        for colour, words in zip(theme.classes, ("negative", "positive"), strict=False):
            yield Lines(np.array([[x, y], [x + 16, y]]), colour, 3)
            yield Text(Rect(x + 21, y - LINE / 2, 70, LINE), words, theme.muted, 12)
            x += 88
        undrawn = self._layers.sizes[0] - layout.sizes[0]
        words = f"{count(undrawn, 'more input')} not drawn" if undrawn else "dots are biases"
        yield Text(Rect(x, y - LINE / 2, self.rect.right - x, LINE), words, theme.muted, 12)

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing(self.moving(moment), self.touchable, self.rect)

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme = self.theme
        theta = self.results.theta(moment.step)
        yield from self._weights(theta)
        yield from self._tiles.small(theta, self.layout.tiles)
        places, points = self.layout.biases
        for colour, chosen in zip(
            (*theme.classes[:2], theme.rule), np.sign(theta[places]) == [[-1], [1], [0]], strict=True
        ):
            yield Marks(points[chosen], Marker("circle", 7, colour, theme.paper, 1.0), role="bias")
        for button in self.buttons if moment.live and "features" not in moment.locked else ():
            yield Area(outline_of(button.rect), faded(theme.accent, 0.13), role="button")
            yield Text(button.rect, button.sign, theme.accent, 12, "centre", role="button")
        if moment.pointer.unit is not None and (unit := Unit(*moment.pointer.unit)) in self.layout.tiles:
            yield from self._tiles.large(theta, unit, self._beside(self.layout.tiles[unit]), self._called(unit))
        if (place := moment.pointer.parameter) is not None and place < len(theta):
            yield from self._pointed_at(place, theta)

    def _shares(self, theta: Array) -> Array:
        """Each parameter over its layer's size."""
        return theta / self._sizes(theta)

    def _sizes(self, theta: Array) -> Array:
        """For each parameter, the largest weight of its layer; but at least 1, so that small ones look small."""
        largest = [max(float(np.abs(matrix[:, :-1]).max()), 1.0) for matrix in self._layers.matrices(theta)]
        return np.repeat(largest, [units * columns for units, columns in self._layers.shapes])

    def _weights(self, theta: Array) -> Iterator[Shape]:
        """The thinnest first. One that is exactly zero is grey."""
        places, starts, ends = self.layout.links
        shares = np.nan_to_num(self._shares(theta)[places])
        grades = np.minimum((np.abs(shares) * len(WIDTHS)).astype(int), len(WIDTHS) - 1)
        yield Lines(strokes(starts[shares == 0], ends[shares == 0]), self.theme.rule, 0.0, role="zero weight")
        for grade, width in enumerate(WIDTHS):
            for colour, sign in zip(self.theme.classes, (-1, 1), strict=False):
                if (chosen := (grades == grade) & (np.sign(shares) == sign)).any():
                    ink = faded(colour, 0.45 + 0.12 * grade)
                    yield Lines(strokes(starts[chosen], ends[chosen]), ink, width, role="weight")

    def _pointed_at(self, place: int, theta: Array) -> Iterator[Shape]:
        places, starts, ends = self.layout.links
        if (chosen := places == place).any():
            yield Lines(strokes(starts[chosen], ends[chosen]), self.theme.ink, 2.4, role="pointed at")
            point = (starts[chosen][0] + ends[chosen][0]) / 2
        elif (chosen := self.layout.biases[0] == place).any():
            point = self.layout.biases[1][chosen][0]
        else:
            return
        text = f"{self.scene.symbols[place]} = {number(theta[place], 4)}"
        yield Label(point, text, PAPER, (0.5, 1.5), faded(INK, 0.85), role="hover")

    def _called(self, unit: Unit) -> str:
        if 0 < unit.layer < len(self.layout.sizes) - 1:
            return f"Unit {unit.position + 1} of layer {unit.layer}"
        return self._names[bool(unit.layer)][unit.position]

    def _beside(self, tile: Rect) -> Rect:
        """For a unit's large picture, on whichever side has more room."""
        rect = self.rect
        before, after = tile.left - rect.left, rect.right - tile.right
        side = min(max(before, after) - 24, self.layout.room.height - LINE - 8)
        left = tile.right + 14 if after > before else tile.left - 14 - side
        return Rect(left, self.layout.room.centre[1] - side / 2 + LINE / 2, side, side)

    # Gestures

    @property
    def touchable(self) -> Axes:
        return PixelAxes.over(self.rect)

    def handle(self, touch: Touch) -> Handle | None:
        # The point is in the units of pixel axes, which are pixels.
        x, y = touch.point.tolist()
        for button in self.buttons if "features" not in touch.locked else ():
            if button.rect.grown(2).contains(x, y):
                model = self.scene.model.edit(hidden=button.units)
                return Handle(button.hint, "finger", click=partial(_rebuild, touch.editor, button.hint, model))
        places, points = self.layout.biases
        if (distances := np.hypot(*(points - touch.point).T)).min() < REACH:
            return self._parameter_handle(touch, int(places[distances.argmin()]))
        for unit, tile in self.layout.tiles.items():
            if tile.contains(x, y):
                return Handle(
                    f"{self._called(unit)}: its output for each point of feature space", pointer=Pointer(unit=unit)
                )
        places, starts, ends = self.layout.links
        along = ends - starts
        shares = np.clip(((touch.point - starts) * along).sum(axis=1) / (along**2).sum(axis=1), 0, 1)
        distances = np.hypot(*(starts + shares[:, None] * along - touch.point).T)
        return self._parameter_handle(touch, int(places[distances.argmin()])) if distances.min() < REACH else None

    def _parameter_handle(self, touch: Touch, place: int) -> Handle:
        pointer = Pointer(parameter=place)
        name = self.problem.names[place]
        if "start" in touch.locked or name in self.scene.pins:
            return Handle(pointer=pointer)
        editor = touch.editor
        theta = self.results.theta(editor.step)
        gesture = object()

        def set_to(value: float) -> None:
            start = {**self.problem.named(theta), name: value}
            editor.seek(0)
            editor.edit("Weight", lambda scene: with_start(scene, start), gesture)

        def drag(point: Array) -> None:
            set_to(rounded(theta[place] + (touch.point[1] - point[1]) / DRAG * self._sizes(theta)[place], 3))

        hint = "Drag up or down to change it, or double-click for zero; the run starts from there."
        return Handle(hint, "open hand", pointer, drag=drag, double_click=lambda _: set_to(0.0))


def _rebuild(editor: Editor, label: str, model: Model, point: Array) -> None:
    # Weights that were set by hand belong to the old layers.
    editor.edit(label, lambda scene: revise(scene, model=model, start={}))

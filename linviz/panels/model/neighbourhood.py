from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import count, number
from linviz.core.objectives.discrete import DiscreteSpace
from linviz.core.surface.colour_scale import ColourScale
from linviz.core.surface.heatmap_data import UNDEFINED
from linviz.core.training.trace import Trace
from linviz.engine.report import objective_words
from linviz.panels.base.handles import Handle, Pointer, Touch
from linviz.panels.base.legend import Legend
from linviz.panels.base.panel import LINE, Layer, Moment, Panel
from linviz.panels.drawing.axes import Axes, Axis, PixelAxes
from linviz.panels.drawing.geometry import NOWHERE, outline_of, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Drawing, Label, Lines, Marker, Marks, Shade, Shape, Text
from linviz.panels.drawing.theme import INK, PAPER, VIOLET, faded
from linviz.panels.model import colour_bar
from linviz.panels.model.diagram import borders, diagram, places_of, skeleton
from linviz.panels.model.tiles import BAND, ring
from linviz.scene import Scene
from linviz.scene.edits import with_guess_after

# In pixels: a tile of the walk, the pitch of those, and the smallest tile that shows its model.
WALK_TILE, WALK_PITCH, SMALLEST_SIGN = 30, 39, 20
# The runs whose walks are shown, and the steps that a walk looks back.
MOST_WALKS, LOOK_BACK = 2, 5000


class Tile(NamedTuple):
    rect: Rect
    theta: Array
    loss: float
    # In a walk, the step at which the run got there.
    step: int | None = None


class _Around(NamedTuple):
    """A model's neighbours."""

    key: bytes
    tiles: list[Tile]
    total: int
    shapes: list[Shape]


class Neighbourhood(Panel):
    """In a discrete model space: the current model, its neighbours in the colours of their J, and the walk."""

    name, title, rank = "neighbourhood", "Model space", 5
    slot = "model"
    large = True
    share = 1.25
    _latest: _Around | None = None

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.discrete

    @property
    def space(self) -> DiscreteSpace:
        space = self.problem.objective.discrete
        assert space is not None
        return space

    def subtitle(self) -> str:
        return " · ".join(objective_words(self.scene))

    # Layout

    @cached_property
    def _walkers(self) -> list[tuple[Trace, str]]:
        """The selected run first."""
        return list(self.shown_runs())[::-1][: MOST_WALKS if self.rect.height > 360 else 1]

    @cached_property
    def _room(self) -> Rect:
        """That of the ring."""
        rect = self.rect
        top = rect.top + LINE + 8 + self._legend.height
        below = max(LINE + (WALK_TILE + 16) * len(self._walkers), 2 * LINE + 2)
        return Rect(
            rect.left + 4,
            top,
            max(rect.width - colour_bar.WIDTH - 4, 2 * BAND),
            max(rect.bottom - top - below, 2 * BAND),
        )

    @cached_property
    def _legend(self) -> Legend:
        samples = [
            Area(NOWHERE, Shade(self.theme.colour_map, 110), role="neighbour"),
            Marks(NOWHERE, self._better, role="lower J"),
            Marks(NOWHERE, Marker("square", 10, None, self.colour, 2.2), role="taken next"),
            Marks(NOWHERE, self._rejected, role="rejected"),
        ]
        return Legend(samples, self.rect, self.measure, -1)

    @property
    def _better(self) -> Marker:
        return Marker("circle", 7, PAPER, INK, 1.2)

    @property
    def _rejected(self) -> Marker:
        return Marker("cross", 9, None, self.colour, 2.0)

    @cached_property
    def scale(self) -> ColourScale:
        """From the optimum up to the worst that the runs come to or start beside. It holds still during play."""
        optimum = self.results.optimum
        beside_start = self.problem.objective.values(self.space.neighbours(self.results.theta(0)))
        extremes = [bound(trace.outline) for trace in self.results.traces for bound in (np.min, np.max)]
        return ColourScale.of(np.append(beside_start, extremes), optimum.loss if optimum else np.inf, depth=4)

    def neighbours(self, step: int) -> list[Tile]:
        return self._around(step).tiles

    def _around(self, step: int) -> _Around:
        theta = self.results.theta(step)
        if self._latest is None or self._latest.key != theta.tobytes():
            thetas = self.space.neighbours(theta)
            hidden = self.scene.hides("surface")
            losses = np.full(len(thetas), np.nan) if hidden else self.problem.objective.values(thetas)
            rects = ring(self._room, len(thetas)) if len(thetas) else []
            shown = np.sort(np.argsort(losses, kind="stable")[: len(rects)])
            tiles = [Tile(rect, thetas[at], float(losses[at])) for rect, at in zip(rects, shown, strict=True)]
            here = self.problem.objective.value(theta)
            corners = [(tile.rect.right - 2, tile.rect.top + 2) for tile in tiles if tile.loss < here * (1 - 1e-12)]
            better = Marks(np.reshape(corners, (-1, 2)), self._better, role="lower J")
            self._latest = _Around(theta.tobytes(), tiles, len(thetas), [*self._tiles(tiles, "neighbour"), better])
        return self._latest

    def walk(self, position: int, step: int) -> list[Tile]:
        """The last different models of one run up to `step`."""
        trace = self._walkers[position][0]
        last = trace.at(step)
        first = max(last - LOOK_BACK, 0)
        thetas = trace.thetas[first : last + 1]
        arrivals = first + np.flatnonzero(np.append(True, (thetas[1:] != thetas[:-1]).any(axis=1)))
        top = self._room.bottom + LINE + 2 + (WALK_TILE + 16) * position
        fitting = max(int(self._room.width + WALK_PITCH - WALK_TILE) // WALK_PITCH, 1)
        return [
            Tile(
                Rect(self._room.left + 2 + WALK_PITCH * at, top, WALK_TILE, WALK_TILE),
                trace.thetas[row],
                trace.outline[row],
                row,
            )
            for at, row in enumerate(arrivals[-fitting:].tolist())
        ]

    # Drawing

    def layers(self) -> list[Layer]:
        return [Layer((self.subtitle(), self.scale, self._room, self._legend.look), self._draw_surround)]

    def _draw_surround(self) -> Iterator[Drawing]:
        room = self._room
        legend = self._legend.shapes(room.left, self.theme.muted)
        caption = Text(
            Rect(room.left, room.bottom + 2, room.width, LINE - 2), "The walk so far, by step", self.theme.muted, 12
        )
        yield Drawing.in_pixels(self.rect, [*self.heading(self.title, self.subtitle()), *legend, caption])
        yield from colour_bar.colour_bar(self, room, self.scale, level=True)

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing(self.moving(moment), self.touchable, self.rect.grown(2))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        around = self._around(moment.step)
        yield from around.shapes
        yield from self._next_move(around.tiles, moment.step)
        for position, (_, colour) in enumerate(self._walkers):
            yield from self._walk_shapes(self.walk(position, moment.step), colour)
        yield from self._centre(around, moment)

    def _tiles(self, tiles: Sequence[Tile], role: str) -> Iterator[Shape]:
        positions = self.scale.position(np.array([tile.loss for tile in tiles]))
        shades = np.nan_to_num(np.rint((UNDEFINED - 1) * positions), nan=UNDEFINED).astype(int)
        for shade in np.unique(shades).tolist():
            outlines = [outline_of(tile.rect) for tile, each in zip(tiles, shades, strict=True) if each == shade]
            yield Area(np.vstack(outlines), Shade(self.theme.colour_map, shade), faded(INK, 0.25), role=role)
        for colour, chosen in ((INK, positions < 0.5), (PAPER, ~(positions < 0.5))):
            signs = [self._sign(tile) for tile, each in zip(tiles, chosen, strict=True) if each]
            yield Lines(np.vstack([NOWHERE, *signs]), colour, 1.1, role="sign")

    def _sign(self, tile: Tile) -> Array:
        """Feature space in small, with the model's cells; with more features, its diagram."""
        drawn = self.results.feature_grid
        if tile.rect.width < SMALLEST_SIGN or drawn is None:
            return NOWHERE
        if not self.scene.showing.direct:
            return skeleton(self.space.diagram(tile.theta), tile.rect.grown(-5))
        box = drawn.box
        small = Axes(tile.rect.grown(-1), Axis(box.left, box.right), Axis(box.bottom, box.top))
        return small.pixels(borders(self.space.cells(tile.theta), box))

    def _next_move(self, tiles: Sequence[Tile], step: int) -> Iterator[Shape]:
        trace = self.results.trace
        if step >= trace.steps:
            return
        by_model = {tile.theta.tobytes(): tile.rect for tile in tiles}
        seen = trace.seen[step + 1]
        turned_down = () if seen is None or seen.rejected is None else seen.rejected[:, 1]
        rects = [rect for theta in turned_down if (rect := by_model.get(theta.tobytes())) is not None]
        corners = np.reshape([(rect.left + 5, rect.bottom - 5) for rect in rects], (-1, 2))
        yield Marks(corners, Marker("circle", 12, faded(PAPER, 0.92)))
        yield Marks(corners, self._rejected, role="rejected")
        if (rect := by_model.get(trace.thetas[step + 1].tobytes())) is not None:
            yield Lines(outline_of(rect), self.colour, 3.0, halo=PAPER, role="taken next")

    def _walk_shapes(self, tiles: Sequence[Tile], colour: str) -> Iterator[Shape]:
        first = tiles[0].rect
        last = tiles[-1].rect
        yield Lines(xy(np.array([first.left, last.right]), first.centre[1]), colour, 2.2, role="path")
        yield from self._tiles(tiles, "walk")
        yield Lines(outline_of(last), colour, 2.6, role="model")
        for tile in tiles:
            below = Rect(tile.rect.centre[0] - WALK_PITCH / 2, tile.rect.bottom + 1, WALK_PITCH, 13)
            yield Text(below, f"{tile.step:,}", self.theme.muted, 10, "centre", role="walk step")

    def _centre(self, around: _Around, moment: Moment) -> Iterator[Shape]:
        """The current model, or the one that the pointer is on."""
        pointer = moment.pointer
        room = self._room.grown(-BAND - 4)
        theta = self.results.theta(moment.step if pointer.step is None else pointer.step)
        total = count(around.total, "neighbour")
        shown = total if len(around.tiles) == around.total else f"the best {len(around.tiles):,} of {total}"
        words = f"{self.space.size(theta)} · J = {number(self.problem.objective.value(theta), 4)}"
        root = self.space.diagram(theta)
        marked: set[int] = set()
        if pointer.ghost is not None:
            marked = places_of(root) ^ places_of(root := self.space.diagram(pointer.ghost))
            hovered = [tile.rect for tile in around.tiles if np.array_equal(tile.theta, pointer.ghost)]
            yield from (Lines(outline_of(rect), VIOLET, 3.0, halo=PAPER, role="hovered") for rect in hovered)
            yield Label(
                np.array([room.centre[0], room.bottom - 8]), pointer.text, PAPER, ground=faded(INK, 0.85), role="hover"
            )
        else:
            words = f"{words} · {shown}" if pointer.step is None else f"step {pointer.step:,} · {words}"
            yield Text(room.below(room.bottom - 16), words, self.theme.muted, 12, "centre", role="about")
        yield from diagram(self, root, room._replace(height=room.height - 18), marked)

    # Gestures

    @cached_property
    def touchable(self) -> Axes:
        return PixelAxes.over(self.rect.below(self._room.top))

    def handle(self, touch: Touch) -> Handle | None:
        editor = touch.editor
        step = editor.step
        theta = self.results.theta(step)
        walks = [tile for position in range(len(self._walkers)) for tile in self.walk(position, step)]
        tile = next(
            (tile for tile in (*self.neighbours(step), *walks) if tile.rect.grown(1).contains(*touch.point)), None
        )
        if tile is None:
            return None
        change = self.space.change(theta, tile.theta)
        pointer = Pointer(
            ghost=tile.theta, text=change if np.isnan(tile.loss) else f"{change} · J = {number(tile.loss, 4)}"
        )
        if (reached := tile.step) is not None:
            return Handle(f"Click to go to step {reached:,}", "finger", pointer, lambda _: editor.seek(reached))

        def guess(_: Array) -> None:
            here = self.problem.named(theta)
            there = self.problem.named(tile.theta)
            if editor.edit("Guess", lambda scene: with_guess_after(scene, step, here, there)):
                editor.seek(editor.scene.run.optimizer.planned() or 0)

        return Handle("Click to take this neighbour as your guess", "finger", pointer, guess)

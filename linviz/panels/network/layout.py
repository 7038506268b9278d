"""Where a network's units, weights and buttons lie, in pixels."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.models.network.layers import Layers
from linviz.panels.drawing.rect import Rect

# With more inputs, only the first are drawn.
MOST_INPUTS = 10
LARGEST_TILE, BUTTON = 64, 16


class Unit(NamedTuple):
    # Layer 0 is the inputs.
    layer: int
    position: int


class Layout:
    def __init__(self, layers: Layers, room: Rect) -> None:
        self._layers = layers
        self.room = room
        self.sizes = (min(layers.sizes[0], MOST_INPUTS), *layers.sizes[1:])
        self._pitch = min(room.height / max(self.sizes), 1.7 * LARGEST_TILE)
        self.side = round(min(0.82 * self._pitch, 0.52 * room.width / len(self.sizes), LARGEST_TILE))
        self._lefts = np.linspace(room.left, room.right - self.side, len(self.sizes)).round().tolist()

    @cached_property
    def tiles(self) -> dict[Unit, Rect]:
        """Each column is centred."""
        tiles = {}
        for layer, (size, left) in enumerate(zip(self.sizes, self._lefts, strict=True)):
            for position in range(size):
                top = self.room.centre[1] + (position - (size - 1) / 2) * self._pitch - self.side / 2
                tiles[Unit(layer, position)] = Rect(left, round(top), self.side, self.side)
        return tiles

    def middle(self, layer: int) -> float:
        return float(self._lefts[layer] + self.side / 2)

    @cached_property
    def links(self) -> tuple[Indices, Array, Array]:
        """For each weight that is drawn: its place in theta, and the two ends of its line."""
        places = self._layers.matrices(np.arange(self._layers.size, dtype=float))
        found = [
            (places[layer - 1][position, source], start.right, start.centre[1], tile.left, tile.centre[1])
            for (layer, position), tile in self.tiles.items()
            for source in range(self.sizes[layer - 1] if layer else 0)
            for start in [self.tiles[Unit(layer - 1, source)]]
        ]
        table = np.array(found)
        return table[:, 0].astype(int), table[:, 1:3], table[:, 3:]

    @cached_property
    def biases(self) -> tuple[Indices, Array]:
        """Each one's place in theta, and the point of its dot."""
        places = self._layers.matrices(np.arange(self._layers.size, dtype=float))
        units = [unit for unit in self.tiles if unit.layer]
        points = [(self.tiles[unit].left, self.tiles[unit].bottom) for unit in units]
        return np.array([places[layer - 1][position, -1] for layer, position in units], int), np.array(points)

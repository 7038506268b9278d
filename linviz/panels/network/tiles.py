"""Pictures of what a network's units give, over feature space."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number
from linviz.core.models.network.layers import Layers, with_ones
from linviz.engine import Results
from linviz.panels.base.panel import LINE
from linviz.panels.drawing.geometry import outline_of, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Lines, Marks, Picture, Shape, Text
from linviz.panels.drawing.theme import Theme, class_ramp
from linviz.panels.feature.markers import point_marker
from linviz.panels.network.layout import Unit
from linviz.scene import Box

# Points along each side of a small picture and of a large one.
SMALL, LARGE = 20, 80
STRENGTH = 0.9


class Tiles:
    """Over two features a unit is a field of colour, and over one a curve. With more, it is a curve along the rows."""

    def __init__(self, results: Results, layers: Layers, theme: Theme) -> None:
        assert results.feature_grid is not None and results.problem.fitting is not None
        self._grid = results.feature_grid
        self._target = results.problem.fitting.target
        self._axes = len(results.scene.showing.axes)
        self._layers = layers
        self._theme = theme

    def _inputs(self, side: int) -> Array:
        left, right, bottom, top = self._grid.box
        if self._axes == 0:
            rows = self._grid.parts[0].rows
            by_target = np.argsort(rows.targets, kind="stable")
            return with_ones(rows.terms[by_target[np.linspace(0, len(rows) - 1, 2 * side).astype(int)]])
        if self._axes == 1:
            return with_ones(self._grid.terms_at(np.linspace(left, right, 2 * side)[:, None], 0.0))
        x, y = np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side))
        return with_ones(self._grid.terms_at(xy(x.ravel(), y.ravel())))

    @cached_property
    def _small_inputs(self) -> Array:
        return self._inputs(SMALL)

    def _shares(self, outputs: Array, layer: int) -> Array:
        """From −1 to 1, for (units, points)."""
        is_score = layer == len(self._layers.shapes)
        if is_score and len(outputs) > 1:
            return self._target.loss.predict(outputs)
        if is_score and self._target.classes:
            return np.tanh(outputs / 2)
        if 0 < layer < len(self._layers.shapes) and (bounds := self._layers.activation.bounds):
            return np.asarray((2 * outputs - sum(bounds)) / (bounds[1] - bounds[0]))
        outputs = np.nan_to_num(outputs - outputs.mean(axis=1, keepdims=True) if is_score else outputs)
        return np.asarray(outputs / np.maximum(np.abs(outputs).max(axis=1, keepdims=True), 1e-300))

    def small(self, theta: Array, tiles: Mapping[Unit, Rect]) -> Iterator[Shape]:
        signals = self._layers.forward(self._layers.matrices(theta), self._small_inputs)
        shares = [np.nan_to_num(self._shares(signal, layer)) for layer, signal in enumerate(signals)]
        yield from self._pictures({unit: shares[unit.layer][unit.position] for unit in tiles}, tiles, SMALL)

    def large(self, theta: Array, unit: Unit, rect: Rect, name: str) -> Iterator[Shape]:
        theme = self._theme
        outputs = self._layers.forward(self._layers.matrices(theta), self._inputs(LARGE))[unit.layer]
        own = outputs[unit.position]
        plate = Rect(rect.left - 6, rect.top - LINE - 6, rect.width + 12, rect.height + LINE + 12)
        yield Area(outline_of(plate), theme.panel, theme.rule, role="plate")
        words = f"{name}: {number(np.nanmin(own), 2)} to {number(np.nanmax(own), 2)}"
        yield Text(Rect(rect.left, rect.top - LINE - 2, rect.width, LINE), words, theme.ink, 12, role="unit")
        yield from self._pictures(
            {unit: np.nan_to_num(self._shares(outputs, unit.layer)[unit.position])}, {unit: rect}, LARGE
        )
        if self._axes == 2 and self._target.classes:
            part = self._grid.parts[0]
            left, right, bottom, top = self._grid.box
            shares = (part.x - (left, top)) / (right - left, bottom - top)
            inside = ((shares >= 0) & (shares <= 1)).all(axis=1)
            labels = self._target.labels(part.rows.targets)
            for label in range(len(self._target.classes)):
                points = (rect.left, rect.top) + rect.width * shares[inside & (labels == label)]
                yield Marks(points, replace(point_marker(theme, 1, label), size=6, edge=theme.ink, width=0.6))

    def _pictures(self, outputs: Mapping[Unit, Array], tiles: Mapping[Unit, Rect], side: int) -> Iterator[Shape]:
        theme = self._theme
        units = [(outputs[unit], rect) for unit, rect in tiles.items()]
        borders = np.vstack([outline_of(rect) for _, rect in units])
        if self._axes == 2:
            for unit, (shares, rect) in zip(tiles, units, strict=True):
                # The output for one of many classes is its probability, in its own colour.
                of_a_class = unit.layer == len(self._layers.shapes) and self._layers.sizes[-1] > 1
                palette = class_ramp(theme, STRENGTH, unit.position if of_a_class else 1)
                # A picture reaches half a cell beyond its box.
                inner = rect.grown(-rect.width / side / 2)
                shades = (127.5 * (shares + 1)).astype(np.uint8).reshape(side, side)
                yield Picture(shades, palette, Box(inner.left, inner.right, inner.bottom, inner.top), role="unit")
        else:
            yield Area(borders, theme.paper)
            curves = [
                xy(
                    np.append(np.linspace(rect.left, rect.right, len(shares)), np.nan),
                    np.append(rect.centre[1] - 0.42 * rect.height * shares, np.nan),
                )
                for shares, rect in units
            ]
            yield Lines(np.vstack(curves), theme.points, 1.5, role="unit")
        yield Lines(borders, theme.muted, 0, role="tile")

"""A surface made ready to draw: shades, contour lines and local minima."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from contourpy import FillType, LineType, contour_generator
from numpy.typing import NDArray

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork, Work
from linviz.core.objectives.base import Objective
from linviz.core.objectives.refining import refined
from linviz.core.objectives.slices import Slice
from linviz.core.optimum.multistart import is_minimum, polish
from linviz.core.surface.colour_scale import DEPTH, SHADES, ColourScale
from linviz.core.surface.grid import PREVIEW_ROWS, Surface, compute_surface

CONTOURS = 12
MOST_MINIMA = 24
# The first look takes every nth line of the grid. It is enough if it misses by no more than this share of a shade.
COARSEST, STRAIGHT_MISS = 4, 0.4
# Contours through fewer cells along a side show corners.
FEW_CELLS = 129
SHARPENED_ROWS = 500
# The shade of a cell where J is undefined.
UNDEFINED = SHADES - 1


@dataclass(frozen=True, eq=False)
class HeatmapData:
    surface: Surface
    scale: ColourScale
    shades: NDArray[np.uint8]
    # (points, 2), with a row of NaN between lines.
    contours: Array
    # Whether the surface is made of plateaus, which must not be smoothed.
    crisp: bool
    # (minima, axes + 1): each local minimum's position and loss.
    minima: Array


def compute_heatmap(
    objective: Objective, plane: Slice, x: Array, y: Array, lowest: float, sparing: bool = False
) -> Work[HeatmapData]:
    """`lowest` is a loss that the colours must reach down to, so that they hold still as a slice moves.

    With `sparing`, a convex surface gets only as many cells as its colours call for. It can hide nothing between them.
    """
    if objective.best_is_reached and len(y):
        return (yield from _sharpening(objective, plane, x, y, lowest))
    stride = COARSEST if sparing and objective.convex and objective.rows and len(y) else 1
    surface, needed = yield from _previewed(objective, plane, x, y, lowest, stride)
    if needed < stride and objective.cost <= 5 * PREVIEW_ROWS:
        yield _prepared(objective, surface, lowest, np.empty((0, plane.dimensions + 1)))
    while needed < stride:
        stride = needed
        if objective.curved and not objective.quadratic and objective.cost <= PREVIEW_ROWS:
            values = yield from refined(objective.on(plane).values_in_turns, x[::stride], y[::stride], surface.values)
            surface = Surface(x[::stride], y[::stride], values)
        else:
            surface, needed = yield from _previewed(objective, plane, x, y, lowest, stride)
    minima = np.empty((0, plane.dimensions + 1))
    if plane.axes is not None and not (objective.convex or objective.flat):
        yield _prepared(objective, surface, lowest, minima)
        minima = yield from _minima(objective.fix(plane.axes, plane.origin), surface)
    return _prepared(objective, surface, lowest, minima)


def _sharpening(objective: Objective, plane: Slice, x: Array, y: Array, lowest: float) -> Work[HeatmapData]:
    """Each cell is costly, so there are few at first, each pass keeps those of the last, and many rows are sampled."""
    on_plane = objective.sketch(SHARPENED_ROWS).on(plane)
    values = np.full((len(y), len(x)), np.nan)
    known = np.zeros(values.shape, dtype=bool)
    for stride in (16, 8, 4, 2):
        every = slice(None, None, stride)
        rows, columns = (stride * places for places in np.nonzero(~known[every, every]))
        values[rows, columns] = yield from on_plane.values_in_turns(np.column_stack([x[columns], y[rows]]))
        known[every, every] = True
        heatmap = _prepared(
            objective, Surface(x[every], y[every], values[every, every].copy()), lowest, np.empty((0, 3))
        )
        yield heatmap
    return heatmap


def _previewed(
    objective: Objective, plane: Slice, x: Array, y: Array, lowest: float, stride: int
) -> Generator[HeatmapData | None, None, tuple[Surface, int]]:
    """The surface on every nth line of the grid, and the n that it calls for. A preview that calls for less ends it."""
    work = compute_surface(objective, plane, x[::stride], y[::stride], preview=True)
    while True:
        try:
            preview = next(work)
        except StopIteration as stop:
            return stop.value, _stride_needed(stop.value, stride)
        if not isinstance(preview, Surface):
            yield None
        elif (needed := _stride_needed(preview, stride)) < stride:
            return preview, needed
        else:
            yield _prepared(objective, preview, lowest, np.empty((0, plane.dimensions + 1)))


def _stride_needed(surface: Surface, stride: int) -> int:
    """Colours run straight from cell to cell. That misses by an eighth of the bend, which falls with the stride²."""
    if stride == 1:
        return 1
    miss = SHADES * _bend(ColourScale.of(surface.values).position(surface.values)) / 8
    while stride > 1 and not miss <= STRAIGHT_MISS:
        stride //= 2
        miss /= 4
    return stride


def _bend(values: Array) -> float:
    """The largest second difference along either axis."""
    return float(np.max([np.abs(np.diff(values, 2, axis)).max() for axis in (0, 1)]))


def _prepared(objective: Objective, surface: Surface, lowest: float, minima: Array) -> HeatmapData:
    values = surface.values
    if objective.rows:
        scale = ColourScale.of(values, lowest, depth=4 if objective.flat else DEPTH)
    else:
        # A formula's zero means nothing, and a pole must not take all the colours.
        finite = values[np.isfinite(values)]
        calm = np.clip(finite, *_without_poles(finite)) if finite.size else finite
        scale = ColourScale.of(calm, depth=30)
    position = scale.position(values)
    shades = np.nan_to_num(np.rint(position * (UNDEFINED - 1)), nan=UNDEFINED).astype(np.uint8)
    levels = (np.arange(CONTOURS) + 0.5) / CONTOURS
    if objective.flat and len(heights := np.unique(position)) <= 2 * CONTOURS:
        levels = (heights[1:] + heights[:-1]) / 2
    lines = _contours(surface, position, levels) if len(surface.y) else np.empty((0, 2))
    return HeatmapData(surface, scale, shades, lines, objective.flat, minima)


def _contours(surface: Surface, position: Array, levels: Array) -> Array:
    """Where the surface bends little from cell to cell, every other cell gives the same lines, and sooner."""
    gentle = len(position) > FEW_CELLS and _bend(position[::2, ::2]) < 0.01
    every = slice(None, None, 2 if gentle else 1)
    return contour_lines(surface.x[every], surface.y[every], position[every, every], levels)


def _without_poles(values: Array) -> tuple[float, float]:
    low, high = np.quantile(values, [0.02, 0.98])
    return low - 3 * (high - low), high + 3 * (high - low)


def contour_lines(x: Array, y: Array, values: Array, levels: Array | list[float]) -> Array:
    """(points, 2), with a row of NaN after each line."""
    tracer = contour_generator(x, y, values, line_type=LineType.ChunkCombinedNan)
    return joined([lines for level in levels for lines in tracer.lines(float(level))[0]])


def filled_outlines(x: Array, y: Array, values: Array, below: float) -> Array:
    """The outlines of where `values` are below a level, in the same form."""
    tracer = contour_generator(x, y, values, fill_type=FillType.OuterOffset)
    filled: Any = tracer.filled(-np.inf, below)
    return joined([part for shape, ends in zip(*filled, strict=True) for part in np.split(shape, ends[1:-1])])


def joined(lines: list[Any]) -> Array:
    """Lines as one array, with a row of NaN after each."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([np.empty((0, 2)), *(part for line in lines if line is not None for part in (line, gap))])


def _minima(plane: Objective, surface: Surface) -> Subwork[Array]:
    """Cells below all their neighbours, each followed down to the bottom of its basin."""
    values = surface.values
    grid = [axis for axis in (surface.x, surface.y) if len(axis)]
    padded = np.pad(values, ((1, 1), (0, 0)), constant_values=np.inf) if len(grid) == 1 else values
    inner = padded[1:-1, 1:-1]
    (height, width) = padded.shape
    pit = np.ones(inner.shape, dtype=bool)
    for down, across in ((0, 0), (0, 1), (0, 2), (1, 0)):
        pit &= inner < padded[down : height - 2 + down, across : width - 2 + across]
        pit &= inner <= padded[2 - down : height - down, 2 - across : width - across]
    rows, columns = np.nonzero(pit)
    low = np.array([axis[0] for axis in grid])
    span = np.array([np.ptp(axis) for axis in grid])
    found: list[Array] = []
    for index in np.argsort(inner[pit])[:MOST_MINIMA]:
        cell = (columns[index] + 1, rows[index] + 1)
        point = yield from polish(plane, np.array([axis[at] for axis, at in zip(grid, cell, strict=False)]))
        known = any((np.abs(point - other[:-1]) < span / 100).all() for other in found)
        if not known and (np.abs(point - low - span / 2) <= span / 2).all() and is_minimum(plane, point):
            found.append(np.append(point, plane.value(point)))
    return np.reshape(found, (-1, len(grid) + 1))

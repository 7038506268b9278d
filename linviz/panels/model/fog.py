"""A hidden surface, which shows only around the models that have been tried."""

from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.surface.heatmap_data import UNDEFINED, HeatmapData, filled_outlines
from linviz.panels.drawing.axes import Axes
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Area, Picture, Shape
from linviz.panels.drawing.theme import Theme
from linviz.scene import Box

# How far one sees around a model, as a share of the plot's shorter side.
SIGHT = 0.075
# Grid points along each side on which the fog's edge is traced.
CELLS = 129


def fogged(heatmap: HeatmapData, tried: Array, axes: Axes, theme: Theme) -> Iterator[Shape]:
    """What lies under the fog is left out too, since a PDF or an SVG would hold it."""
    surface = heatmap.surface
    cell = np.abs(xy(surface.x[1] - surface.x[0], surface.y[1] - surface.y[0]) * axes.scale).max()
    beneath = _distances(surface.x, surface.y, tried, axes, 2 * cell) > _sight(axes) + 1.5 * cell
    box = Box(surface.x[0], surface.x[-1], surface.y[0], surface.y[-1])
    shades = np.where(beneath, np.uint8(UNDEFINED), heatmap.shades)
    yield Picture(shades, theme.colour_map, box, not heatmap.crisp, role="seen")
    x, y = np.linspace(axes.x.low, axes.x.high, CELLS), np.linspace(axes.y.low, axes.y.high, CELLS)
    distances = _distances(x, y, tried, axes, axes.rect.width / 20)
    yield Area(filled_outlines(x, y, -distances, -_sight(axes)), theme.grid, role="fog")


def seen_part(curve: Array, tried: Array, axes: Axes) -> Array:
    """Of J over one parameter."""
    along = np.sort(np.concatenate([[-np.inf, np.inf], tried[np.isfinite(tried[:, 0]), 0]]))
    after = np.searchsorted(along, curve[:, 0])
    nearest = np.minimum(along[after] - curve[:, 0], curve[:, 0] - along[after - 1])
    return np.where((nearest * axes.scale[0] < _sight(axes) / 2)[:, None], curve, np.nan)


def _sight(axes: Axes) -> float:
    return SIGHT * min(axes.rect.width, axes.rect.height)


def _distances(x: Array, y: Array, tried: Array, axes: Axes, beyond: float) -> Array:
    """In pixels from each point of a grid to the nearest tried one, up to so far `beyond` sight."""
    furthest = _sight(axes) + beyond
    across, up = (x - axes.x.low) * axes.scale[0], (y - axes.y.low) * axes.scale[1]
    places = (tried[axes.holds(tried)] - (axes.x.low, axes.y.low)) * axes.scale
    distances = np.full((len(y), len(x)), furthest)
    # Of points that lie within a few pixels of each other, one will do.
    _, distinct = np.unique(np.floor(places / 6) @ (1, 1e5), return_index=True)
    for left, bottom in places[distinct].tolist():
        columns = slice(*np.searchsorted(across, (left - furthest, left + furthest)))
        rows = slice(*np.searchsorted(up, (bottom - furthest, bottom + furthest)))
        near = np.hypot(across[columns] - left, up[rows, None] - bottom)
        distances[rows, columns] = np.minimum(distances[rows, columns], near)
    return distances

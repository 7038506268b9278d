"""The colours of a picture's shades."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from linviz.core.base.arrays import Array
from linviz.core.surface.heatmap_data import UNDEFINED
from linviz.panels.drawing.shapes import Palette
from linviz.panels.drawing.theme import MapName, packed

# Lightness falls evenly from the first stop to the last, in CIELAB; these are the stops' a* and b*.
_OWN_MAPS = {
    "lagoon": ((-6, 20), (-20, 20), (-30, 6), (-26, -12), (-10, -28), (6, -38), (12, -32)),
    "grey": ((0, 0), (0, -4)),
}
_UNDEFINED_COLOUR = 0xFF8A8F98


@lru_cache(maxsize=32)
def colour_table(palette: Palette) -> NDArray[np.uint32]:
    """Each shade's colour, as 0xffrrggbb."""
    return np.array(_colour_map(palette) if isinstance(palette, str) else palette, dtype=np.uint32)


def _colour_map(name: MapName) -> tuple[int, ...]:
    """From the lowest loss (bright) to the highest, and last for undefined."""
    positions = np.linspace(0, 1, UNDEFINED)
    if name in _OWN_MAPS:
        stops = np.array(_OWN_MAPS[name])
        a, b = (np.interp(positions, np.linspace(0, 1, len(stops)), channel) for channel in stops.T)
        rgb = _lab_to_srgb(98 - 78 * positions, a, b)
    else:
        # Imported only now, since it takes longer than the first picture does.
        from pyqtgraph import colormap

        rgb = colormap.get(name).map(1 - 0.92 * positions)[:, :3]
    return (*packed(rgb), _UNDEFINED_COLOUR)


def _lab_to_srgb(lightness: Array, a: Array, b: Array) -> Array:
    y = (lightness + 16) / 116
    xyz = np.column_stack([y + a / 500, y, y - b / 200]) ** 3 * (0.9505, 1.0, 1.089)
    to_linear = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]])
    linear = np.clip(xyz @ to_linear.T, 0.004, 1)
    return np.asarray(np.rint(255 * (1.055 * linear ** (1 / 2.4) - 0.055)), dtype=int)

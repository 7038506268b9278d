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
# Evenly spaced colours of three standard maps, which are in the public domain, without their darkest ends.
_STANDARD_MAPS = {
    "viridis": (
        "fde725 e9e419 d4e21a bfdf25 a9db32 94d740 7fd34d 6ccd59 5ac863 4ac16c 3bbb74 2fb47b 25ac81 20a485 1e9d89 "
        "1f958b 218e8d 24868e 277f8e 2a778e 2d708e 30688e 34608d 38578c 3c4e8a 404588 433c84 46327e 482878 481d6f"
    ),
    "cividis": (
        "ffea46 fae148 f1d950 e8d258 dfca5e d6c363 cdbc68 c4b56c bbae6f b3a772 aba074 a29a76 999277 918c78 898679 "
        "828079 7a7a78 737475 6c6e72 656870 5e626e 575c6d 4f576c 46506b 3d4a6b 33456b 273f6c 16396d 00336f 002e6f"
    ),
    "magma": (
        "fcfdbf fcedaf fddfa0 fed093 fec186 feb37a fea36f fd9467 fb8560 f8765c f4675c ed5a5e e34e64 d8456b cc3f71 "
        "bf3a76 b2357a a5317d 982d80 8b2981 7e2482 721f81 651a80 58157e 4b1079 3e0f71 301164 231151 180f3d 0e0b2b"
    ),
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
        stops = np.frombuffer(bytes.fromhex(_STANDARD_MAPS[name]), np.uint8).reshape(-1, 3)
        rgb = np.column_stack([np.interp(positions, np.linspace(0, 1, len(stops)), channel) for channel in stops.T])
    return (*packed(rgb), _UNDEFINED_COLOUR)


def _lab_to_srgb(lightness: Array, a: Array, b: Array) -> Array:
    y = (lightness + 16) / 116
    xyz = np.column_stack([y + a / 500, y, y - b / 200]) ** 3 * (0.9505, 1.0, 1.089)
    to_linear = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]])
    linear = np.clip(xyz @ to_linear.T, 0.004, 1)
    return np.asarray(np.rint(255 * (1.055 * linear ** (1 / 2.4) - 0.055)), dtype=int)

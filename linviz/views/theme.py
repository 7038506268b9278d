"""Colours and type."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF

from linviz.core.arrays import Array
from linviz.core.relief import UNDEFINED
from linviz.files.resources import RESOURCES

ThemeName = Literal["light", "dark"]
MapName = Literal["lagoon", "viridis", "cividis", "magma", "grey"]

# Lightness falls evenly from the first stop to the last, in CIELAB; these are the stops' a* and b*.
_OWN_MAPS = {
    "lagoon": ((-6, 20), (-20, 20), (-30, 6), (-26, -12), (-10, -28), (6, -38), (12, -32)),
    "grey": ((0, 0), (0, -4)),
}


@dataclass(frozen=True)
class Theme:
    name: ThemeName
    paper: str
    # Behind the controls.
    panel: str
    ink: str
    muted: str
    rule: str
    grid: str
    accent: str
    alarm: str
    caution: str
    points: str
    # The negative and the positive class.
    classes: tuple[str, str]
    # After Okabe and Ito's palette, whose colours readers with any common colour blindness can tell apart.
    runs: tuple[str, ...]
    colour_map: MapName = "lagoon"
    # Multiplies the width of the lines that matter.
    weight: float = 1.0


LIGHT = Theme(
    name="light",
    paper="#ffffff",
    panel="#f3f5f8",
    ink="#1a2230",
    muted="#5a6577",
    rule="#c6cdd8",
    grid="#eceff4",
    accent="#1f6fc4",
    alarm="#c21f32",
    caution="#e8a317",
    points="#4a78a8",
    classes=("#3276c3", "#e39a12"),
    runs=("#dd4b0e", "#1478e6", "#c4569b", "#009e73", "#d99000", "#6f42c1", "#3fa7e0", "#9a8f12"),
)
DARK = Theme(
    name="dark",
    paper="#151a22",
    panel="#1e252f",
    ink="#e8ecf2",
    muted="#9ba7b8",
    rule="#3c4757",
    grid="#222a35",
    accent="#5aa5f2",
    alarm="#ff7383",
    caution="#f2c14e",
    points="#7aa9d8",
    classes=("#5fa3ee", "#f2b441"),
    runs=("#ff7433", "#3d9bea", "#ea8cc6", "#24c99a", "#f5b01e", "#a987f5", "#8ad4ff", "#f0e442"),
)
THEMES: dict[ThemeName, Theme] = {"light": LIGHT, "dark": DARK}

# The heatmap is the same in both themes, so what lies on it is too.
INK, PAPER, VIOLET, GOLD = "#1a2230", "#ffffff", "#8a2be2", "#ffd23f"


def faded(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


@cache
def colour_table(name: MapName) -> tuple[int, ...]:
    """A colour for each shade, from the lowest loss (bright) to the highest, and last for undefined."""
    positions = np.linspace(0, 1, UNDEFINED)
    if name in _OWN_MAPS:
        stops = np.array(_OWN_MAPS[name])
        a, b = (np.interp(positions, np.linspace(0, 1, len(stops)), channel) for channel in stops.T)
        rgb = _lab_to_srgb(98 - 78 * positions, a, b)
    else:
        from pyqtgraph import colormap

        rgb = colormap.get(name).map(1 - 0.92 * positions)[:, :3]
    return (*(QColor(*colour).rgb() for colour in rgb.tolist()), QColor("#8a8f98").rgb())


def _lab_to_srgb(lightness: Array, a: Array, b: Array) -> Array:
    y = (lightness + 16) / 116
    xyz = np.column_stack([y + a / 500, y, y - b / 200]) ** 3 * (0.9505, 1.0, 1.089)
    to_linear = np.array([[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.204, 1.057]])
    linear = np.clip(xyz @ to_linear.T, 0.004, 1)
    return np.asarray(np.rint(255 * (1.055 * linear ** (1 / 2.4) - 0.055)), dtype=int)


@cache
def font_family() -> str:
    """The bundled font, so that a figure is the same on every machine."""
    for path in sorted((RESOURCES / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))
    return "DejaVu Sans"


@cache
def font(size: int, bold: bool = False) -> QFont:
    made = QFont(font_family())
    made.setPixelSize(size)
    made.setBold(bold)
    # Without hinting, text keeps its width at every scale.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


def text_width(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)

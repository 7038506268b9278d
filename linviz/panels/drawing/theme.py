"""Colours."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from linviz.core.base.arrays import Array

ThemeName = Literal["light", "dark"]
MapName = Literal["lagoon", "viridis", "cividis", "magma", "grey"]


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
    # The negative and the positive class, and then more.
    classes: tuple[str, ...]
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
    classes=(
        "#3276c3",
        "#e39a12",
        "#169c78",
        "#b8589a",
        "#6b55c9",
        "#8a6a3b",
        "#39b3d7",
        "#8f9a1c",
        "#d4606a",
        "#55606e",
    ),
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
    classes=(
        "#5fa3ee",
        "#f2b441",
        "#3ecfa4",
        "#e58cc8",
        "#a591f7",
        "#c49a63",
        "#86dcf5",
        "#c8d44a",
        "#f58c95",
        "#aab4c2",
    ),
    runs=("#ff7433", "#3d9bea", "#ea8cc6", "#24c99a", "#f5b01e", "#a987f5", "#8ad4ff", "#f0e442"),
)
THEMES: dict[ThemeName, Theme] = {"light": LIGHT, "dark": DARK}

# The heatmap is the same in both themes, so what lies on it is too.
INK = "#1a2230"
PAPER = "#ffffff"
VIOLET = "#8a2be2"
# For text on dark paper.
LIGHT_VIOLET = "#c9a7ff"
GOLD = "#ffd23f"
MAGENTA = "#c2185b"


def faded(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


def packed(rgb: Array) -> tuple[int, ...]:
    """(colours, 3), from 0 to 255, as 0xffrrggbb."""
    return tuple((0xFF000000 + np.rint(rgb).astype(np.int64) @ (1 << 16, 1 << 8, 1)).tolist())


@cache
def class_ramp(theme: Theme, strength: float, positive: int = 1) -> tuple[int, ...]:
    """From the negative class's colour through the paper's to the positive class's."""
    colours = (theme.classes[0], theme.paper, theme.classes[positive])
    low, paper, high = (np.array(list(bytes.fromhex(colour[1:]))) for colour in colours)
    share = np.linspace(-1, 1, 256)[:, None]
    return packed(paper + strength * np.abs(share) * (np.where(share < 0, low, high) - paper))

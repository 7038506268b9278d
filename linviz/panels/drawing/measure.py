"""Measuring text, which is all that a layout needs to know about fonts."""

import re
from abc import ABC, abstractmethod
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from linviz.files.resources import RESOURCES

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

FONTS = RESOURCES / "fonts"
# Widths are measured at this size and scaled, which leaves no trace of hinting.
_LARGE = 2048


class TextMeasure(ABC):
    """Sizes are in pixels."""

    @abstractmethod
    def width(self, text: str, size: int, bold: bool = False) -> float: ...

    def elided(self, text: str, width: float, size: int, bold: bool = False) -> str:
        """`text`, cut short with an ellipsis if it does not fit."""
        if self.width(text, size, bold) <= width:
            return text
        shorter = (f"{text[:length]}…" for length in range(min(len(text), int(width)), -1, -1))
        return next((each for each in shorter if self.width(each, size, bold) <= width), "")

    def wrapped(self, text: str, width: float, size: int) -> list[str]:
        """`text` in lines that fit."""
        lines = [""]
        # A sign stays with its number.
        for word in re.findall(r"(?:[−+] )?\S+", text):
            longer = f"{lines[-1]} {word}".lstrip()
            if lines[-1] and self.width(longer, size) > width:
                lines.append(word)
            else:
                lines[-1] = longer
        return lines


class FontFileMeasure(TextMeasure):
    """From the bundled font's own file, for where there is no toolkit to ask."""

    def width(self, text: str, size: int, bold: bool = False) -> float:
        return _length(text, bold) * size / _LARGE


@lru_cache(maxsize=4096)
def _length(text: str, bold: bool) -> float:
    return float(_font(bold).getlength(" ".join(text.splitlines())))


@cache
def _font(bold: bool) -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), _LARGE)

"""Measuring text from a table, for where the font's file cannot be read."""

import unicodedata
from functools import lru_cache

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.drawing.measure import FontFileMeasure, TextMeasure

# Up to here the font has letters. Those beyond, such as Chinese ones, are about square.
LETTERS = 0x2C00
WIDTHS_FILE = "widths.f32"


def width_table() -> Array:
    """(plain and bold, letters), as shares of the font's size."""
    measure = FontFileMeasure()
    # An accent that is set over the letter before it takes no room.
    letters = ["" if unicodedata.combining(letter) else letter for letter in map(chr, range(LETTERS))]
    return np.array([[measure.width(letter, 1, bold) for letter in letters] for bold in (False, True)])


class TableMeasure(TextMeasure):
    """It knows nothing of kerning, so it errs on the wide side."""

    def __init__(self, table: Array) -> None:
        widths = table.tolist()

        @lru_cache(maxsize=4096)
        def measured(text: str, bold: bool) -> float:
            return float(sum(widths[bold][code] if code < LETTERS else 1.0 for code in map(ord, text)))

        self._measured = measured

    def width(self, text: str, size: int, bold: bool = False) -> float:
        return size * self._measured(text, bold)

"""The bundled font, and text as Qt measures it."""

from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from linviz.panels.drawing.measure import FONTS, TextMeasure


@cache
def font_family() -> str:
    """The bundled font, so that a figure is the same on every machine."""
    for path in sorted(FONTS.glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))
    return "DejaVu Sans"


@cache
def font(size: int, bold: bool = False, italic: bool = False) -> QFont:
    made = QFont(font_family())
    made.setPixelSize(size)
    made.setBold(bold)
    made.setItalic(italic)
    # Without hinting, text keeps its width at every scale.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@cache
def baseline_drop(size: int) -> float:
    """How far the baseline lies below the middle of a line."""
    metrics = QFontMetricsF(font(size))
    return (metrics.ascent() - metrics.descent()) / 2


class QtMeasure(TextMeasure):
    """It also knows the fonts that stand in for letters which the bundled one lacks."""

    def width(self, text: str, size: int, bold: bool = False) -> float:
        return text_width(text, size, bold)

    def elided(self, text: str, width: float, size: int, bold: bool = False) -> str:
        if text_width(text, size, bold) <= width:
            return text
        return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


MEASURE = QtMeasure()

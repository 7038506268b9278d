"""What painting any shape needs to know about pens and devices."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen

# A dash and a gap, in widths of the line.
DASHES = [4.0, 3.0]


def pen(colour: str | None, width: float = 1.0) -> QPen:
    return QPen(_pen(colour, width))


@lru_cache(maxsize=512)
def _pen(colour: str | None, width: float) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


@lru_cache(maxsize=64)
def ruling_pen(ink: str, width: float, dashed: bool) -> QPen:
    made = QPen(QColor(ink), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if dashed:
        made.setDashPattern(DASHES)
    return made


@lru_cache(maxsize=512)
def colour(name: str) -> QColor:
    return QColor(name)


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def hairline(painter: QPainter, up_to: float = 1.6) -> float:
    """One device pixel, which is many times faster than any other width; or a real width where that would vanish."""
    return 0 if is_raster(painter) and painter.deviceTransform().m11() < up_to else 0.7


def paint_in_device_pixels(painter: QPainter) -> None:
    """Undo every scaling, the screen's included, so that an image is copied and not resampled."""
    painter.resetTransform()
    painter.setWorldTransform(painter.deviceTransform().inverted()[0])

"""Shapes onto a QPainter, whether that paints a window, an image, an SVG or a PDF."""

from collections.abc import Callable, Iterable
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from linviz.core.base.arrays import Array
from linviz.panels.drawing import placing
from linviz.panels.drawing.axes import Axes
from linviz.panels.drawing.geometry import pieces
from linviz.panels.drawing.palettes import colour_table
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Arrows, Border, Drawing, Label, Lines, Marks, Mesh, Picture, Shape, Text
from linviz.render.fonts import MEASURE, baseline_drop, font
from linviz.render.markers import paint_markers
from linviz.render.mesh import Renderer
from linviz.render.pens import DASHES, colour, hairline, is_raster, pen, ruling_pen
from linviz.render.polygons import polygon

# The share of the spare room that lies before a text.
_ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}
# The cost of a wide line grows with the square of its self-crossings, so it is painted in parts of so many segments.
_PART = 16
# Up to this width, the shape of a line's end does not show.
THIN = 1.7


class ShapePainter:
    def __init__(self, painter: QPainter, renderer: Renderer | None = None) -> None:
        """Meshes need a `renderer`."""
        self._painter = painter
        self._renderer = renderer
        self._raster = is_raster(painter)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        # Or a line that starts with a right-to-left name would be laid out from the right.
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)

    def paint(self, drawings: Iterable[Drawing]) -> None:
        painter = self._painter
        # A diverging model overflows on its way to the screen; what is not finite is not drawn.
        with np.errstate(all="ignore"):
            for shapes, axes, clip in drawings:
                painter.save()
                try:
                    if clip is not None:
                        painter.setClipRect(QRectF(*clip), Qt.ClipOperation.IntersectClip)
                    for shape in shapes:
                        self._METHODS[type(shape)](self, shape, axes)
                finally:
                    painter.restore()

    def _lines(self, lines: Lines, axes: Axes) -> None:
        if len(lines.points):
            self._stroke(lines, placing.line_pixels(lines, axes))

    def _arrows(self, arrows: Arrows, axes: Axes) -> None:
        pixels = placing.arrow_pixels(arrows, axes)
        self._stroke(Lines(pixels, arrows.colour, arrows.width, halo=arrows.halo), pixels)

    def _stroke(self, style: Lines, pixels: Array) -> None:
        painter = self._painter
        width = style.width or hairline(painter, 3.5 if style.dense else 1.6)
        lines = pieces(pixels)
        if self._raster and width and all(len(line) == 2 for line in lines):
            straight = [QLineF(*line.ravel().tolist()) for line in lines]
            if style.halo:
                self._rule(straight, style.halo, style.width + placing.HALO)
            self._rule(straight, style.colour, width, style.dashed)
            return
        # The joints between parts would show in a dashed or a translucent line.
        opaque = len(style.colour) == len("#rrggbb")
        if self._raster and width and not style.dashed and (opaque or not style.width):
            lines = [line[at : at + _PART + 1] for line in lines for at in range(0, len(line) - 1, _PART)]
        polygons = [polygon(line) for line in lines]
        main = pen(style.colour, width)
        if style.dashed:
            main.setDashPattern(DASHES if width else [5.0, 4.0])
            main.setCapStyle(Qt.PenCapStyle.FlatCap)
        for current in [pen(style.halo, style.width + placing.HALO), main] if style.halo else [main]:
            painter.setPen(current)
            for each in polygons:
                painter.drawPolyline(each)

    def _rule(self, lines: list[QLineF], ink: str, width: float, dashed: bool = False) -> None:
        """Straight lines. With round ends Qt takes five times as long, so those that need them get dots there."""
        painter = self._painter
        painter.setPen(ruling_pen(ink, width, dashed))
        painter.drawLines(lines)
        if width > THIN and not dashed and len(ink) == len("#rrggbb"):
            painter.setPen(pen(ink, width))
            painter.drawPoints([end for line in lines for end in (line.p1(), line.p2())])

    def _area(self, area: Area, axes: Axes) -> None:
        painter = self._painter
        painter.setPen(pen(area.edge, hairline(painter)))
        fill = area.fill
        painter.setBrush(QColor(fill if isinstance(fill, str) else int(colour_table(fill.palette)[fill.position])))
        path = QPainterPath()
        for outline in pieces(placing.area_pixels(area, axes)):
            if area.overlapping:
                painter.drawPolygon(polygon(outline))
            else:
                path.addPolygon(polygon(outline))
        if not path.isEmpty():
            painter.drawPath(path)
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _marks(self, marks: Marks, axes: Axes) -> None:
        if len(marks.points):
            paint_markers(self._painter, marks.marker, placing.mark_pixels(marks, axes))

    def _picture(self, picture: Picture, axes: Axes) -> None:
        if (place := placing.picture_rect(picture, axes)) is None:
            return
        rows, columns = picture.shades.shape
        colours = np.ascontiguousarray(colour_table(picture.palette)[picture.shades[::-1]])
        image = QImage(colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.smooth)
        # A vector page keeps the image for longer than the array lives.
        self._painter.drawImage(QRectF(*place), image if self._raster else image.copy())

    def _label(self, label: Label, axes: Axes) -> None:
        if (place := placing.label_rect(label, axes, MEASURE)) is None:
            return
        if label.ground:
            self._painter.setPen(Qt.PenStyle.NoPen)
            self._painter.setBrush(QColor(label.ground))
            self._painter.drawRoundedRect(QRectF(*place), 4, 4)
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._text(Text(place, label.text, label.colour, label.size, "centre"), axes)

    def _text(self, text: Text, axes: Axes) -> None:
        if not text.text:
            return
        if not text.turned:
            self._write(text, text.rect)
            return
        self._painter.save()
        self._painter.translate(text.rect.left, text.rect.bottom)
        self._painter.rotate(-90)
        self._write(text, Rect(0, 0, text.rect.height, text.rect.width))
        self._painter.restore()

    def _write(self, text: Text, place: Rect) -> None:
        painter = self._painter
        painter.setFont(font(text.size, text.bold, text.italic))
        painter.setPen(colour(text.colour))
        words = placing.printable(text.text)
        fitted = MEASURE.elided(words, place.width + 1, text.size, text.bold)
        spare = place.width - MEASURE.width(fitted, text.size, text.bold)
        baseline = place.top + place.height / 2 + baseline_drop(text.size)
        painter.drawText(QPointF(place.left + _ALIGNMENTS[text.align] * spare, baseline), fitted)

    def _border(self, border: Border, axes: Axes) -> None:
        rect = border.rect
        corners = [(rect.left, rect.top), (rect.right, rect.top), (rect.right, rect.bottom), (rect.left, rect.bottom)]
        self._rule([QLineF(*corners[at - 1], *corners[at]) for at in range(4)], border.colour, 1.0)

    def _mesh(self, mesh: Mesh, axes: Axes) -> None:
        assert self._renderer is not None
        place = QRectF(*mesh.rect)
        size = (place.size() * self._painter.deviceTransform().m11()).toSize()
        self._painter.setOpacity(mesh.opacity)
        self._painter.drawImage(place, self._renderer.render(mesh, size))
        self._painter.setOpacity(1.0)

    _METHODS: ClassVar[dict[type[Shape], Callable[..., None]]] = {
        Lines: _lines,
        Arrows: _arrows,
        Area: _area,
        Marks: _marks,
        Picture: _picture,
        Label: _label,
        Text: _text,
        Border: _border,
        Mesh: _mesh,
    }

"""Model space over two parameters: the loss as a heatmap, with its colour bar."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from linviz.core.relief import UNDEFINED, Relief
from linviz.core.shading import Shading
from linviz.core.wording import rounded
from linviz.scene import Box
from linviz.views import model_overlays
from linviz.views.frame import PLAIN_ON_LOG_AXES, Axis, Tick, labelled, pixel_frame
from linviz.views.geometry import NOWHERE
from linviz.views.model_space import ModelSpace
from linviz.views.panel import LINE, TICK_SIZE, Moment
from linviz.views.shapes import Align, Lines, Marker, Marks, Picture, Shape, pen, write
from linviz.views.theme import colour_table, faded, text_width


class Heatmap(ModelSpace):
    right_margin = 78
    spatial = True

    def axes(self) -> tuple[Axis, Axis]:
        left, right, bottom, top = self.results.plane.box
        return Axis(left, right, self.axis_label(0)), Axis(bottom, top, self.axis_label(1))

    def still(self) -> Iterator[Shape]:
        if (relief := self.results.relief) is not None:
            yield Picture(relief.shades, colour_table(self.theme.colour_map), _box(relief), not relief.crisp)
            if self.results.extras.unpenalized is None:
                yield Lines(relief.contours, faded("#0c1a33", 0.3), 0, role="contours")
        yield from model_overlays.still(self)

    def overlays(self, moment: Moment) -> Iterator[Shape]:
        return model_overlays.moving(self, moment)

    def key(self) -> Sequence[Shape]:
        others = "this step" if self.results.follows_step else "the optimum"
        words = "plane along the path" if self.scene.along_path else f"slice at {others}, path projected"
        caveat = Marks(NOWHERE, Marker("circle", 0, None), role=words)
        return [*super().key(), *([caveat] if self.results.sliced else []), *model_overlays.key(self)]

    def paint_still(self, painter: QPainter) -> None:
        super().paint_still(painter)
        if (relief := self.results.relief) is not None:
            self._paint_colour_bar(painter, relief)

    def _paint_colour_bar(self, painter: QPainter, relief: Relief) -> None:
        plot, shading = self.frame.rect, relief.shading
        bar = QRectF(plot.right() + 10, plot.top(), 11, plot.height())
        shades = np.arange(UNDEFINED, dtype=np.uint8)[:, None]
        painter.save()
        painter.setClipRect(bar, Qt.ClipOperation.IntersectClip)
        box = Box(bar.left(), bar.right(), bar.bottom(), bar.top())
        Picture(shades, colour_table(self.theme.colour_map), box).paint(painter, pixel_frame(bar))
        painter.restore()
        painter.setPen(pen(self.theme.rule))
        painter.drawRect(bar)
        room = self.rect.right() - bar.right() - 5
        write(painter, QRectF(bar.left(), plot.bottom() + LINE + 1, room + 16, LINE), "loss J", self.theme.ink, 13)
        last = np.inf
        for value, label in _bar_ticks(shading, plot.height() / 48, relief.crisp):
            y = plot.bottom() - plot.height() * float(shading.position(np.array(value)))
            if last - y >= LINE:
                painter.setPen(pen(self.theme.muted))
                painter.drawLine(QLineF(bar.right(), y, bar.right() + 3, y))
                place = QRectF(bar.right() + 5, min(y, plot.bottom() - 4) - LINE / 2, room, LINE)
                write(
                    painter,
                    place,
                    label,
                    self.theme.muted,
                    min(TICK_SIZE, int(TICK_SIZE * room / text_width(label, TICK_SIZE))),
                    Align.AlignLeft,
                )
                last = y


def _bar_ticks(shading: Shading, most: float, level: bool) -> list[Tick]:
    """Round losses along the bar. `level` is for plateaus, whose heights are evenly spaced."""
    if shading.low >= 0 and not level:
        ticks = Axis(max(shading.low, shading.floor / 2), shading.high, log=True).ticks(1.3 * most)
    else:
        ticks = Axis(shading.low, shading.high).ticks(most * (0.8 if level else 2))
    # The bar has less room for its labels than an axis has.
    values = [value for value, _ in ticks]
    digits = next(n for n in range(1, 18) if all(rounded(value, n) == rounded(value, 12) for value in values))
    return labelled(values, digits, PLAIN_ON_LOG_AXES)


def _box(relief: Relief) -> Box:
    x, y = relief.surface.x, relief.surface.y
    return Box(x[0], x[-1], y[0], y[-1])

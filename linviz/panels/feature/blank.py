"""What is shown while a scene has no results: its points so far, if they can be drawn, and the reason."""

from collections.abc import Iterator
from dataclasses import dataclass

from linviz.core.base.text import number
from linviz.engine.feature_grid import MOST_DRAWN
from linviz.panels.drawing.axes import Axes, Axis
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Border, Drawing, Marks, Shape, Text
from linviz.panels.drawing.theme import Theme
from linviz.panels.feature.gestures import table_positions
from linviz.panels.feature.markers import point_marker
from linviz.scene import Scene
from linviz.scene.points import labels_of


@dataclass(frozen=True)
class Blank:
    scene: Scene
    reason: str
    theme: Theme
    rect: Rect
    measure: TextMeasure

    @property
    def axes(self) -> Axes | None:
        """Where points can be drawn: the place that feature space will take."""
        box = self.scene.view.feature_box
        rect = self.rect
        if box is None or not self.scene.showing.drawable:
            return None
        place = Rect(0.52 * rect.width + 66, 56, 0.48 * rect.width - 90, 0.7 * rect.height - 106)
        return Axes(place, Axis(box.left, box.right), Axis(box.bottom, box.top))

    def draw(self) -> Iterator[Drawing]:
        axes = self.axes
        yield Drawing.in_pixels(self.rect, self._reason(beside=axes is not None))
        if axes is not None:
            yield Drawing.in_pixels(self.rect, self._surround(axes))
            yield Drawing(self._points(), axes)

    def _reason(self, beside: bool) -> Iterator[Shape]:
        width = self.rect.width * (0.5 if beside else 1)
        top = self.rect.height * (0.35 if beside else 0.45)
        for index, line in enumerate(self.measure.wrapped(self.reason, width - 100, 16)):
            yield Text(Rect(0, top + 24 * index, width, 24), line, self.theme.muted, 16, "centre", role="reason")

    def _surround(self, axes: Axes) -> Iterator[Shape]:
        rect = axes.rect
        muted = self.theme.muted
        below = Rect(rect.left, rect.bottom, rect.width, 22)
        yield Border(rect, self.theme.rule)
        yield Text(below, number(axes.x.low, 3), muted, 12, "left")
        yield Text(below, number(axes.x.high, 3), muted, 12, "right")
        yield Text(Rect(rect.left - 66, rect.bottom - 18, 60, 18), number(axes.y.low, 3), muted, 12, "right")
        yield Text(Rect(rect.left - 66, rect.top, 60, 18), number(axes.y.high, 3), muted, 12, "right")

    def _points(self) -> Iterator[Shape]:
        scene = self.scene
        points = table_positions(scene)[:MOST_DRAWN]
        labels = labels_of(scene)[:MOST_DRAWN] if scene.classifies else None
        for label in range(len(scene.class_names)) or (None,):
            chosen = points if labels is None else points[labels == label]
            yield Marks(chosen, point_marker(self.theme, len(points), label), role="points")

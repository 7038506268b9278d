from collections.abc import Iterator

from linviz.core.base.arrays import Array
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import VIOLET
from linviz.panels.evaluation.validation_curve import ValidationCurve
from linviz.scene.edits import revise


class DegreeErrors(ValidationCurve):
    """Training and validation loss at each degree."""

    name, title, rank = "degree-errors", "Loss against degree", 145
    overlay = "degree"

    @property
    def _highest(self) -> int:
        return max(self.scene.degree, 2 if self.curve is None else len(self.curve.values))

    def subtitle(self) -> str:
        lone = self.curve is not None and len(self.curve.values) == 1
        return "a higher degree would have too many terms" if lone else super().subtitle()

    def make_axes(self) -> tuple[Axis, Axis]:
        return Axis(0.6, self._highest + 0.4, "degree", whole=True), self.loss_axis()

    def moving(self, moment: Moment) -> Iterator[Shape]:
        yield Lines(self.vertical(self.scene.degree), VIOLET, 1.8, role="degree")

    def handle(self, touch: Touch) -> Handle:
        gesture = object()

        def choose(point: Array) -> None:
            degree = min(max(round(point[0]), 1), self._highest)
            touch.editor.edit("Degree", lambda scene: revise(scene, degree=degree), gesture)

        return Handle("Click or drag to choose the degree", "finger", click=choose, drag=choose)

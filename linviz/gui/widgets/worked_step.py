"""A worked step, typeset at one size and as long as it takes."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from linviz.core.optimizers.step_report import Line, Words
from linviz.engine.explanation import WorkedStep
from linviz.gui.faults import guarded
from linviz.panels.drawing.arithmetic import Piece, Typesetter
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing
from linviz.render.fonts import MEASURE
from linviz.render.shapes import ShapePainter

MARGIN = 8


@guarded
class WorkedStepView(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="This step, worked out")
        self.type_size = 13
        # As it is copied, and read out.
        self.text = ""
        self._step: WorkedStep | None = None
        # Each with its top.
        self._rows: list[tuple[Piece, float]] = []

    def show_step(self, step: WorkedStep | None) -> None:
        self._step = step
        self.text = "" if step is None else step.text
        self.setAccessibleDescription(self.text)
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _lay_out(self) -> None:
        self._rows = []
        y = float(MARGIN)
        if (step := self._step) is not None:
            typesetter = Typesetter(MEASURE, self.type_size, self.palette().text().color().name())
            parts: list[Sequence[Sequence[Line]]] = [
                [[(Words(step.title),)]],
                [[step.rule]] if step.rule else [],
                step.blocks,
                [[(Words(step.subtitle),)]],
            ]
            for row in (row for blocks in parts for row in typesetter.blocks(blocks, self.width() - 2 * MARGIN)):
                self._rows.append((row, y))
                y += row.height + 0.7 * self.type_size
        self.setMinimumHeight(round(y))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        seen = event.rect()
        rows = [(row, y) for row, y in self._rows if seen.top() - row.height <= y <= seen.bottom()]
        shapes = [shape for row, y in rows for shape in row.shapes(MARGIN, y + row.above)]
        with QPainter(self) as painter:
            ShapePainter(painter).paint([Drawing.in_pixels(Rect(0, 0, self.width(), self.height()), shapes)])

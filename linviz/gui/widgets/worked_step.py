"""A worked step, typeset at one size and as long as it takes."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from linviz.core.base.jobs import Subwork
from linviz.core.optimizers.step_report import Prose, WorkedLine
from linviz.engine.explanation import WorkedStep
from linviz.gui.faults import guarded
from linviz.panels.drawing.arithmetic import Piece, Typesetter
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing
from linviz.render.fonts import MEASURE
from linviz.render.shapes import ShapePainter

MARGIN = 8


class SetStep(NamedTuple):
    # As it is copied, and read out.
    text: str = ""
    # Each with its top.
    rows: Sequence[tuple[Piece, float]] = ()
    height: float = 0.0


def set_step(step: WorkedStep, width: float, size: int, colour: str) -> Subwork[SetStep]:
    """For the worker, since many parameters take longer than a frame."""
    typesetter = Typesetter(MEASURE, size, colour)
    rule = [[step.rule]] if step.rule else []
    parts: list[Sequence[Sequence[WorkedLine]]] = [
        [[(Prose(step.title),)]],
        rule,
        step.blocks,
        [[(Prose(step.subtitle),)]],
    ]
    rows = []
    y = float(MARGIN)
    for row in (row for blocks in parts for row in typesetter.blocks(blocks, width - 2 * MARGIN)):
        rows.append((row, y))
        y += row.height + 0.7 * size
        yield
    return SetStep(step.text, rows, y)


@guarded
class WorkedStepView(QWidget):
    width_changed = Signal()

    def __init__(self) -> None:
        super().__init__(accessibleName="This step, worked out")
        self.text = ""
        self._rows: Sequence[tuple[Piece, float]] = ()

    def show_step(self, step: SetStep) -> None:
        self.text = step.text
        self._rows = step.rows
        self.setAccessibleDescription(step.text)
        self.setMinimumHeight(round(step.height))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.width_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        seen = event.rect()
        rows = [(row, y) for row, y in self._rows if seen.top() - row.height <= y <= seen.bottom()]
        shapes = [shape for row, y in rows for shape in row.shapes(MARGIN, y + row.above)]
        with QPainter(self) as painter:
            ShapePainter(painter).paint([Drawing.in_pixels(Rect(0, 0, self.width(), self.height()), shapes)])

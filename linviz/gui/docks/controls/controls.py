"""The sections, one above the other."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from linviz.gui.docks.controls.comparison_bar import ComparisonBar
from linviz.gui.docks.controls.data_section import DataSection
from linviz.gui.docks.controls.model_section import ModelSection
from linviz.gui.docks.controls.runs_section import RunsSection
from linviz.gui.faults import guarded
from linviz.gui.widgets.form import column
from linviz.session.session import Session


@guarded
class Controls(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.comparison = ComparisonBar(session)
        self.data = DataSection(session)
        self.model = ModelSection(session)
        self.runs = RunsSection(session)
        content = self._content = QWidget()
        column(content, self.comparison, self.data, self.model, self.runs, spacing=12, margin=10).addStretch()
        self.setWidget(content)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(300)
        # During a drag the picture goes first, and the controls follow a moment later.
        self.pending = QTimer(self, singleShot=True, interval=30)
        self.pending.timeout.connect(self.refresh)
        session.scene_changed.connect(lambda: self._schedule() if session.continuing else self.refresh())
        session.results_changed.connect(self._schedule)
        self.refresh()

    def _schedule(self) -> None:
        if not self.pending.isActive():
            self.pending.start()

    def refresh(self) -> None:
        self.comparison.refresh()
        for section in (self.data, self.model, self.runs):
            section.refresh()

    def inputs(self) -> list[QWidget]:
        """What Tab can reach, from top to bottom."""
        reachable = [
            widget
            for widget in self.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        return sorted(reachable, key=lambda widget: self._reading_order(widget))

    def enter(self) -> None:
        """Take the keyboard, where it was last."""
        if inputs := self.inputs():
            last = self._content.focusWidget()
            (last if last in inputs else inputs[0]).setFocus(Qt.FocusReason.TabFocusReason)

    def _reading_order(self, widget: QWidget) -> tuple[int, int]:
        centre = widget.mapTo(self, widget.rect().center())
        return centre.y() // 4, centre.x()

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Rows are made as the settings change, so the order in which they were made is not the order on screen.
        inputs = self.inputs()
        focused = self.focusWidget()
        if focused not in inputs:
            return super().focusNextPrevChild(forward)
        target = inputs[(inputs.index(focused) + (1 if forward else -1)) % len(inputs)]
        target.setFocus(Qt.FocusReason.TabFocusReason)
        self.ensureWidgetVisible(target)
        return True

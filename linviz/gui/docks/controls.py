"""The dock's sections, built from their descriptions."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QWidget

from linviz.gui.faults import guarded
from linviz.gui.style import label
from linviz.gui.widgets.form import Form, FormRow, Kept, column, show_parts
from linviz.gui.widgets.parts import PartView
from linviz.session.controls.controls import Controls
from linviz.session.controls.parts import Section
from linviz.session.session import Session


class SectionView(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        heading = QHBoxLayout()
        # A first row that is named as the section is stands in its heading, which saves a line.
        self._title = label(title.upper(), "heading")
        self._lead = FormRow(kind="heading")
        for widget in (self._title, self._lead):
            heading.addWidget(widget, 1)
        self._buttons = Kept[PartView[Any]](heading, lambda view: view.widget, first=2)
        self._form = Form()
        layout = column(self)
        layout.addLayout(heading)
        layout.addWidget(self._form)

    def show_section(self, section: Section) -> None:
        show_parts(self._buttons, section.buttons)
        leads = bool(section.rows) and section.rows[0].label == section.title
        self._title.setVisible(not leads)
        self._lead.setVisible(leads)
        if leads:
            self._lead.show_row(replace(section.rows[0], label=section.title.upper()))
        self._form.show_rows(section.rows[leads:])


@guarded
class ControlsView(QScrollArea):
    def __init__(self, session: Session, controls: Controls) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._controls = controls
        content = self._content = QWidget()
        layout = column(content, spacing=12, margin=10)
        layout.addStretch(1)
        self._sections = Kept[SectionView](layout, lambda view: view)
        self.setWidget(content)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(300)
        # During a drag the picture goes first, and the controls follow a moment later.
        self.pending = QTimer(self, singleShot=True, interval=30)
        self.pending.timeout.connect(self.refresh)
        session.scene_changed.connect(lambda: self._schedule() if session.continuing else self.refresh())
        session.results_changed.connect(self._schedule)
        controls.changed.connect(self.refresh)
        controls.data.focus_wanted.connect(self._focus)
        self.refresh()

    def _schedule(self) -> None:
        if not self.pending.isActive():
            self.pending.start()

    def refresh(self) -> None:
        sections = self._controls.describe()
        views = self._sections.show([each.title for each in sections], lambda at: SectionView(sections[at].title))
        for view, section in zip(views, sections, strict=True):
            view.show_section(section)

    def _focus(self, name: str) -> None:
        for widget in self.inputs():
            if widget.accessibleName() == name:
                widget.setFocus()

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

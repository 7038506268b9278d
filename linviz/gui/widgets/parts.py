"""A widget for each kind of described control."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QMenu, QSizePolicy, QWidget

from linviz.gui.faults import guarded
from linviz.gui.style import icon, label, setup, tooltip
from linviz.gui.widgets.inputs import Choice, Entry, Slider, tool_button
from linviz.gui.widgets.tables import SheetView
from linviz.session.controls import parts
from linviz.session.controls.fields import NARROW_FIELD

P = TypeVar("P", bound=parts.Part)
CHIP_WIDTH = 23


class PartView(Generic[P]):
    widget: QWidget

    def __init__(self, part: P) -> None:
        self.part = part
        self._stale = True
        self.build()

    def build(self) -> None:
        """Make the widget."""
        raise NotImplementedError

    def dress(self) -> None:
        """Make it show `part`."""
        raise NotImplementedError

    def show(self, part: P) -> None:
        stale = self._stale or part != self.part
        self.part = part
        self._stale = False
        if stale:
            self.dress()

    def act(self, value: Any, gesture: object = None) -> Any:
        # The widget shows what the user did, which may yet be refused.
        self._stale = True
        return self.part.act(value, gesture)


class ButtonView(PartView[parts.Button]):
    def build(self) -> None:
        self.widget = self.button = tool_button("", self.part.name, lambda: self.act(None))
        self.button.setObjectName("" if self.part.dot else "more")
        self.button.setCheckable(self.part.down is not None)
        if self.part.dot:
            self.button.setFixedWidth(CHIP_WIDTH)

    def dress(self) -> None:
        part = self.part
        setup(self.button, text=part.text, checked=bool(part.down), enabled=part.enabled)
        self.button.setToolTip(tooltip(part.tip or part.name))
        if part.dot:
            self.button.setIcon(icon("dot", part.dot))


class ChoiceView(PartView[parts.Choice]):
    def build(self) -> None:
        self.widget = self.choice = Choice(self.part.name)
        self.choice.chosen.connect(self._choose)
        self._options: tuple[parts.Option, ...] = ()

    def dress(self) -> None:
        part = self.part
        if part.options != self._options:
            self._options = part.options
            self.choice.fill([(each.text, ... if each.heading else at) for at, each in enumerate(part.options)])
            for at, option in enumerate(part.options):
                self.choice.describe(at, option.tip, option.enabled)
        setup(self.choice, placeholderText=part.placeholder, toolTip=tooltip(part.tip))
        self.choice.setCurrentIndex(part.selected)

    def _choose(self, position: int) -> None:
        # Until the scene says otherwise: an option such as "Open…" leaves it as it is.
        self.choice.setCurrentIndex(self.part.selected)
        self.act(position)


@guarded
class _MenuChoice(Choice):
    """Looks like a choice, and opens a menu."""

    def __init__(self, name: str, fill: Callable[[QMenu], None]) -> None:
        super().__init__(name)
        self.menu = QMenu(self)
        self._fill = fill

    def showPopup(self) -> None:
        self.menu.clear()
        self._fill(self.menu)
        self.menu.popup(self.mapToGlobal(QPoint(0, self.height())))


class TicksView(PartView[parts.Ticks]):
    def build(self) -> None:
        self.widget = self.choice = _MenuChoice(self.part.name, self._fill)
        self.choice.menu.triggered.connect(lambda action: self.act(action.data()))

    def dress(self) -> None:
        self.choice.fill([(self.part.text, None)])

    def _fill(self, menu: QMenu) -> None:
        for position, option in enumerate(self.part.options):
            action = QAction(option.text.replace("&", "&&"), menu)
            setup(action, enabled=option.enabled, checkable=option.ticked is not None, checked=bool(option.ticked))
            action.setData(position)
            menu.addAction(action)


class EntryView(PartView[parts.Entry]):
    def build(self) -> None:
        self.widget = self.entry = Entry(self.part.name)
        self.entry.entered.connect(self._enter)
        self._reset = self.entry.addAction(icon("remove", "#8893a4"), QLineEdit.ActionPosition.TrailingPosition)
        self._reset.triggered.connect(self._empty)

    def dress(self) -> None:
        part = self.part
        self.entry.setMinimumWidth(NARROW_FIELD if part.narrow else 0)
        self.entry.setMaximumWidth(NARROW_FIELD if part.narrow else 10_000)
        setup(self.entry, placeholderText=part.placeholder, toolTip=tooltip(part.tip))
        setup(self._reset, visible=bool(part.reset), toolTip=tooltip(part.reset))
        self.entry.show_text(part.text)

    def _enter(self, text: str) -> None:
        if self.act(text) is False:
            self.entry.offer_again(text)

    def _empty(self) -> None:
        self.entry.setModified(False)
        self.entry.clearFocus()
        self.act("")


class SliderView(PartView[parts.Slider]):
    def build(self) -> None:
        self.widget = self.slider = Slider(self.part.name)
        self.slider.moved.connect(lambda notch, gesture: self.act(notch, gesture))

    def dress(self) -> None:
        part = self.part
        setup(self.slider, maximum=part.last, singleStep=part.stride)
        self.slider.mark(part.dangers)
        if not self.slider.isSliderDown():
            self.slider.setValue(part.notch)


class SwitchView(PartView[parts.Switch]):
    def build(self) -> None:
        self.widget = self.box = setup(QCheckBox(), accessibleName=self.part.name, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(lambda checked: self.act(checked))

    def dress(self) -> None:
        setup(self.box, text=self.part.text, checked=self.part.on)


class NoteView(PartView[parts.Note]):
    def build(self) -> None:
        self.widget = self.label = setup(label(kind=self.part.kind, wrap=True), accessibleName=self.part.name)
        self.label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def dress(self) -> None:
        setup(self.label, text=self.part.text, accessibleDescription=self.part.text)


class TableView(PartView[parts.Table]):
    def build(self) -> None:
        self.widget = self.table = SheetView(self.part.name, self.part.most_rows, fitted=self.part.grows)

    def dress(self) -> None:
        sheet = self.part.sheet
        grew = sheet.rows > self.table.sheet.rows
        self.table.show_sheet(sheet)
        for column in (at for at in sheet.editable if isinstance(sheet.cell(0, at), bool)):
            self.table.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
        if grew and self.part.grows:
            self.table.scrollToBottom()


VIEWS: dict[type[parts.Part], type[PartView[Any]]] = {
    parts.Button: ButtonView,
    parts.Choice: ChoiceView,
    parts.Ticks: TicksView,
    parts.Entry: EntryView,
    parts.Slider: SliderView,
    parts.Switch: SwitchView,
    parts.Note: NoteView,
    parts.Table: TableView,
}

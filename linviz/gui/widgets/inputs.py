"""Basic inputs. Each reports only what the user does, never what the program sets, and has an accessible name."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView, QSizePolicy, QSlider, QStyle, QToolButton, QWidget

from linviz.gui.faults import guarded
from linviz.gui.style import setup, tooltip
from linviz.render.fonts import font
from linviz.render.pens import pen

_HANDLE = 14
# Where a combo box's model keeps an item's flags.
_FLAGS_ROLE = Qt.ItemDataRole.UserRole - 1


@guarded
class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=30)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setView(QListView())
        self._items: Sequence[tuple[str, Any]] = ()
        self.activated.connect(lambda index: self.chosen.emit(self._items[index][1]))

    def fill(self, items: Sequence[tuple[str, Any]]) -> None:
        """Texts with their values. An item whose value is `...` is a heading."""
        if items != self._items:
            self._items = items
            self.clear()
            self.addItems([text for text, _ in items])
            for index, (_, value) in enumerate(items):
                if value is ...:
                    self.describe(index, "", enabled=False)
                    self.setItemData(index, font(10, bold=True), Qt.ItemDataRole.FontRole)

    def describe(self, index: int, text: str, enabled: bool = True) -> None:
        # Not through QStandardItem, whose Python wrapper can outlive it and be mistaken for another object.
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable if enabled else Qt.ItemFlag.NoItemFlags
        self.setItemData(index, flags.value, _FLAGS_ROLE)
        self.setItemData(index, tooltip(text), Qt.ItemDataRole.ToolTipRole)

    def values(self) -> list[Any]:
        return [value for _, value in self._items]

    def select(self, value: Any) -> None:
        values = self.values()
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # The wheel scrolls the dock; it must not change whatever passes under the pointer.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        x, y = self.width() - 11, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(self.palette().placeholderText().color().name(), 1.4))
            painter.drawPolyline([QPointF(x - 3.5, y - 1.5), QPointF(x, y + 2), QPointF(x + 3.5, y - 1.5)])


@guarded
class Slider(QSlider):
    """The handle jumps to a click."""

    # The position, and a token that stays the same for one drag or one held key.
    moved = Signal(int, object)

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._gesture = object()
        self.dangers: Sequence[tuple[float, str]] = ()
        self.actionTriggered.connect(lambda _: self.moved.emit(self.sliderPosition(), self._gesture))

    def mark(self, dangers: Sequence[tuple[float, str]]) -> None:
        """Underline the groove in each colour, from its share of the way on."""
        self.dangers = dangers
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = round(event.position().x() - _HANDLE / 2)
            self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width() - _HANDLE))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._gesture = object()
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            for share, colour in self.dangers:
                if share < 1:
                    x = _HANDLE / 2 + max(share, 0) * (self.width() - _HANDLE)
                    middle = self.height() / 2
                    painter.fillRect(QRectF(x - 1, middle + 3, 2, 7), QColor(colour))
                    painter.fillRect(QRectF(x, middle + 8, self.width() - x, 2), QColor(colour))


@guarded
class Entry(QLineEdit):
    entered = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._shown = ""
        self._refused: str | None = None
        self.editingFinished.connect(self.enter)

    def show_text(self, text: str) -> None:
        """Unless the user is typing."""
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def enter(self) -> None:
        """Report what has been typed, if anything."""
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        self._refused = None
        super().keyPressEvent(event)
        if self._refused is not None:
            self.setText(self._refused)
            self.setModified(True)
            event.accept()

    def offer_again(self, text: str) -> None:
        """If it was entered with the Enter key, this text and the cursor stay, so that it can be corrected."""
        self._refused = text

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo belongs to the scene.
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            assert isinstance(event, QKeyEvent)
            if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
                return False
        return super().event(event)


def tool_button(text: str, tip: str, clicked: Callable[[], Any], parent: QWidget | None = None) -> QToolButton:
    button = setup(QToolButton(parent), text=text, accessibleName=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
    button.setToolTip(tooltip(tip))
    button.clicked.connect(lambda: clicked())
    return button

"""Rows of labelled controls, built from their descriptions. A widget that has been made is kept, to keep its focus."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QVBoxLayout, QWidget

from linviz.gui.faults import guarded
from linviz.gui.style import label, tooltip
from linviz.gui.widgets.parts import VIEWS, ButtonView, PartView
from linviz.session.controls.parts import Button, Part, Row

LABEL_WIDTH = 76
V = TypeVar("V")


def column(owner: QWidget, *parts: QWidget, spacing: int = 5, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part)
    return layout


class Kept(Generic[V]):
    """Views in a layout, by their keys. They come after the `first` widgets, which are not its business."""

    def __init__(self, layout: QBoxLayout, widget_of: Callable[[V], QWidget], first: int = 0) -> None:
        self._layout = layout
        self._widget_of = widget_of
        self._first = first
        self._views: dict[str, V] = {}
        self._shown: list[str] = []

    def show(self, keys: Sequence[str], make: Callable[[int], V]) -> list[V]:
        """Just these, in this order. `make` takes the position of a key that is new."""
        if keys != self._shown:
            for key in set(self._shown) - set(keys):
                self._widget_of(self._views[key]).hide()
            for position, key in enumerate(keys):
                if key not in self._views:
                    self._views[key] = make(position)
                widget = self._widget_of(self._views[key])
                if self._layout.indexOf(widget) != self._first + position:
                    self._layout.insertWidget(self._first + position, widget)
                widget.show()
            self._shown = list(keys)
        return [self._views[key] for key in keys]


def show_parts(kept: Kept[PartView[Any]], parts: Sequence[Part]) -> None:
    views = kept.show(
        [f"{type(part).__name__} {part.name}" for part in parts], lambda at: VIEWS[type(parts[at])](parts[at])
    )
    for view, part in zip(views, parts, strict=True):
        view.show(part)


@guarded
class FormRow(QWidget):
    """Of given widgets; or, after `show_row`, of described ones."""

    def __init__(self, name: str = "", *widgets: QWidget, even: bool = False, kind: str = "") -> None:
        super().__init__()
        self.name = label(name, kind, wrap=True)
        self.name.setFixedWidth(LABEL_WIDTH)
        row = self._layout = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        row.addWidget(self.name)
        for position, widget in enumerate(widgets):
            row.addWidget(widget, even or position == 0)
        self._parts = Kept[PartView[Any]](row, lambda view: view.widget, first=1)
        self._row: Row | None = None
        self._compare: ButtonView | None = None

    def show_row(self, row: Row) -> None:
        show_parts(self._parts, row.parts)
        if row.compare is not None:
            self._offer_comparing(row.compare)
        changed = row != self._row
        self._row = row
        if changed:
            self.name.setText(row.label)
            self.name.setVisible(bool(row.label))
            self.setToolTip(tooltip(row.tip))
            self.setStatusTip(row.tip)
            self._layout.setSpacing(4 if row.label else 0)
            for position in range(len(row.parts) if row.label else 0):
                self._layout.setStretch(1 + position, row.even or position == 0)
            self._show_button(self.underMouse())

    def _offer_comparing(self, compare: Button) -> None:
        """A button beside the name. To keep the dock calm, it shows only under the pointer unless it is pinned."""
        if self._compare is None:
            self._compare = ButtonView(compare)
            self._compare.widget.setParent(self)
            self._compare.widget.setObjectName("compare")
            self._compare.widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._compare.show(compare)

    def _show_button(self, hovered: bool) -> None:
        if self._compare is not None and self._row is not None:
            self._compare.widget.setGeometry(LABEL_WIDTH - 15, (self.height() - 18) // 2, 19, 18)
            self._compare.widget.setVisible(self._row.compare is not None and (self._row.pinned or hovered))

    def enterEvent(self, event: QEnterEvent) -> None:
        self._show_button(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_button(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_button(self.underMouse())


class Form(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._rows = Kept[FormRow](column(self), lambda row: row)

    def show_rows(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        for view, row in zip(self._rows.show([row.key for row in rows], lambda _: FormRow()), rows, strict=True):
            view.show_row(row)

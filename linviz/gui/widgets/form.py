"""Rows of labelled editors, made from a settings class."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QEnterEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from linviz.core.base.settings import Settings
from linviz.gui.faults import guarded
from linviz.gui.style import label, setup, tooltip
from linviz.gui.widgets.editors import FieldEditor, editor_for
from linviz.gui.widgets.inputs import tool_button

LABEL_WIDTH = 76


def column(owner: QWidget, *parts: QWidget, spacing: int = 5, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part)
    return layout


@guarded
class FormRow(QWidget):
    def __init__(self, name: str, *parts: QWidget, tip: str = "", even: bool = False) -> None:
        super().__init__()
        self.name = label(name, wrap=True)
        self.name.setFixedWidth(LABEL_WIDTH)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        row.addWidget(self.name)
        for position, part in enumerate(parts):
            row.addWidget(part, even or position == 0)
        self.setToolTip(tooltip(tip))
        self.setStatusTip(tip)
        self.title = name
        self._compare: QToolButton | None = None
        self._offered = False
        self._pinned = False

    def offer_comparing(self, compare: Callable[[], None] | None, pinned: bool = False, on: bool = False) -> None:
        """A button beside the name. So that the dock stays calm, it shows only under the pointer unless `pinned`."""
        if compare is not None and self._compare is None:
            button = self._compare = tool_button("vs", f"Compare {self.title}", compare, self)
            setup(button, objectName="compare", checkable=True)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._offered = compare is not None
        self._pinned = pinned or on
        if self._compare is not None:
            self._compare.setChecked(on)
        self._show_button(self.underMouse())

    def _show_button(self, hovered: bool) -> None:
        if self._compare is not None:
            self._compare.setGeometry(LABEL_WIDTH - 15, (self.height() - 18) // 2, 19, 18)
            self._compare.setVisible(self._offered and (self._pinned or hovered))

    def enterEvent(self, event: QEnterEvent) -> None:
        self._show_button(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_button(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_button(self.underMouse())


class Form(QWidget):
    """Shows the named `fields` of whatever settings it is given; by default all that have an editor."""

    # The field, its new value, and the gesture.
    edited = Signal(str, object, object)

    def __init__(self, fields: Sequence[str] | None = None) -> None:
        super().__init__()
        self._fields = fields
        self._layout = column(self)
        self._kind: type[Settings] | None = None
        self.editors: dict[str, FieldEditor] = {}
        self.rows: dict[str, FormRow] = {}

    def show_settings(
        self,
        settings: Settings | None,
        advanced: bool = True,
        automatic: Settings | None = None,
        without: Collection[str] = (),
    ) -> None:
        if settings is not None and type(settings) is not self._kind:
            self._build(type(settings))
        shown = [field for field in self.rows if settings is not None and _applies(settings, field, advanced)]
        shown = [field for field in shown if field not in without]
        for field, row in self.rows.items():
            row.setVisible(field in shown)
        for field in shown:
            self.editors[field].show_value(getattr(settings, field), getattr(automatic, field, None))
        self.setVisible(bool(shown))

    def _build(self, kind: type[Settings]) -> None:
        for row in self.rows.values():
            row.hide()
            row.deleteLater()
        self._kind = kind
        self.editors = {}
        self.rows = {}
        for field in self._fields or sorted(kind.model_fields, key=lambda field: kind.hint_for(field).advanced):
            if (editor := editor_for(kind, field)) is not None:
                hint = kind.hint_for(field)
                editor.edited.connect(lambda value, gesture, field=field: self.edited.emit(field, value, gesture))
                self.editors[field] = editor
                self.rows[field] = FormRow(hint.label, editor, tip=hint.help)
                self._layout.addWidget(self.rows[field])


def _applies(settings: Settings, field: str, advanced: bool) -> bool:
    """An advanced field shows anyway once it has been changed, so that nothing unseen is at work."""
    hint = settings.hint_for(field)
    changed = getattr(settings, field) != type(settings).model_fields[field].default
    return (advanced or changed or not hint.advanced) and (hint.when is None or hint.when(settings))

"""Rows of labelled editors, made from a settings class."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.core.base.settings import Settings
from linviz.gui.style import label, tooltip
from linviz.gui.widgets.editors import FieldEditor, editor_for

LABEL_WIDTH = 76


def column(owner: QWidget, *parts: QWidget, spacing: int = 5, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part)
    return layout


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
        self, settings: Settings | None, advanced: bool = True, automatic: Settings | None = None
    ) -> None:
        if settings is not None and type(settings) is not self._kind:
            self._build(type(settings))
        shown = [field for field in self.rows if settings is not None and _applies(settings, field, advanced)]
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
        for field in self._fields or sorted(kind.model_fields, key=lambda field: kind.hint(field).advanced):
            if (editor := editor_for(kind, field)) is not None:
                hint = kind.hint(field)
                editor.edited.connect(lambda value, gesture, field=field: self.edited.emit(field, value, gesture))
                self.editors[field] = editor
                self.rows[field] = FormRow(hint.label, editor, tip=hint.help)
                self._layout.addWidget(self.rows[field])


def _applies(settings: Settings, field: str, advanced: bool) -> bool:
    """An advanced field shows anyway once it has been changed, so that nothing unseen is at work."""
    hint = settings.hint(field)
    changed = getattr(settings, field) != type(settings).model_fields[field].default
    return (advanced or changed or not hint.advanced) and (hint.when is None or hint.when(settings))

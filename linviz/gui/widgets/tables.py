"""Tables of text that is computed on demand, so that their length costs nothing."""

import re
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QTableView, QWidget

from linviz.files.csv_out import inert
from linviz.gui.faults import guarded
from linviz.session.controls.parts import Sheet

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT = 22
CELL_PADDING = 12
MOST_COPIED = 20_000


@guarded
class _Model(QAbstractTableModel):
    sheet = Sheet()
    # Whether the last edit was.
    refused = False

    def rowCount(self, parent: Index | None = None) -> int:
        return self.sheet.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.sheet.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role != Role.DisplayRole or section >= (self.columnCount() if across else self.rowCount()):
            return None
        return self.sheet.headings[section] if across else self.sheet.row_name(section)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (Role.DisplayRole, Role.EditRole, Role.CheckStateRole):
            return None
        cell = self.sheet.cell(index.row(), index.column())
        if isinstance(cell, bool):
            return (Qt.CheckState.Checked if cell else Qt.CheckState.Unchecked) if role == Role.CheckStateRole else None
        return None if role == Role.CheckStateRole else cell

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() not in self.sheet.editable:
            return flags
        ticks = isinstance(self.sheet.cell(index.row(), index.column()), bool)
        return flags | (Qt.ItemFlag.ItemIsUserCheckable if ticks else Qt.ItemFlag.ItemIsEditable)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        value = Qt.CheckState(value) == Qt.CheckState.Checked if role == Role.CheckStateRole else str(value).strip()
        row = index.row()
        column = index.column()
        self.refused = value != self.sheet.cell(row, column) and not self.sheet.edit(row, column, value)
        return not self.refused

    def show(self, sheet: Sheet) -> None:
        """Rows come and go at the end, so that the cursor and an open editor stay where they are."""
        old = self.sheet
        root = QModelIndex()
        if list(old.headings) != list(sheet.headings):
            self.beginResetModel()
            self.sheet = sheet
            self.endResetModel()
            return
        if sheet.rows > old.rows:
            self.beginInsertRows(root, old.rows, sheet.rows - 1)
        elif sheet.rows < old.rows:
            self.beginRemoveRows(root, sheet.rows, old.rows - 1)
        self.sheet = sheet
        if sheet.rows != old.rows:
            self.endInsertRows() if sheet.rows > old.rows else self.endRemoveRows()


@guarded
class SheetView(QTableView):
    def __init__(self, name: str, most_rows: int | None = None, fitted: bool = False) -> None:
        """With `most_rows` it is only as tall as its rows, up to that many. `fitted` columns are never cut short."""
        super().__init__()
        self.setAccessibleName(name)
        self._model = _Model(self)
        self._most_rows = most_rows
        self.setModel(self._model)
        self.setWordWrap(False)
        self.setEditTriggers(self.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self._fitted = fitted
        self.horizontalHeader().setSectionResizeMode(
            QHeaderView.ResizeMode.Fixed if fitted else QHeaderView.ResizeMode.Stretch
        )
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setMinimumSectionSize(24 if fitted else 58)
        self.verticalScrollBar().valueChanged.connect(self._fit_columns)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        self._model.show(sheet)
        self.viewport().update()
        self.verticalHeader().viewport().update()
        if self._most_rows is not None:
            self.setFixedHeight(ROW_HEIGHT * (min(sheet.rows, self._most_rows) + 1) + 4)
        self._fit_columns()

    def _fit_columns(self) -> None:
        sheet = self.sheet
        if not (self._fitted and sheet.headings):
            return
        # Only the rows in view are measured, since there may be millions.
        top = max(self.rowAt(0), 0)
        in_view = range(top, min(top + self.viewport().height() // ROW_HEIGHT + 2, sheet.rows))
        width_of = self.fontMetrics().horizontalAdvance
        needed = []
        for column, heading in enumerate(sheet.headings):
            texts = [heading, *(str(sheet.cell(row, column)) for row in in_view)]
            needed.append(CELL_PADDING + max(map(width_of, texts)))
        spare = max(self.viewport().width() - sum(needed), 0) // len(needed)
        for column, width in enumerate(needed):
            self.setColumnWidth(column, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._most_rows is not None:
            self.clearSelection()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter and Tab go on to the next cell that can be typed in, unless this one's text was refused."""
        hints = QAbstractItemDelegate.EndEditHint
        here = self.currentIndex()
        sheet = self.sheet
        super().closeEditor(editor, hints.NoHint)
        columns = [at for at in sheet.editable if not isinstance(sheet.cell(0, at), bool)]
        if (
            hint in (hints.EditNextItem, hints.SubmitModelCache)
            and not self._model.refused
            and here.column() in columns
        ):
            rows, at = divmod(columns.index(here.column()) + 1, len(columns))
            self.setCurrentIndex(self._model.index(min(here.row() + rows, sheet.rows - 1), columns[at]))

    def enter(self) -> None:
        """Take what is being typed into a cell, and close its editor."""
        editor = self.indexWidget(self.currentIndex())
        if editor is not None:
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def selected_rows(self) -> list[int]:
        spans = (range(part.top(), part.bottom() + 1) for part in self.selectionModel().selection().toList())
        return sorted({row for span in spans for row in span})

    def text(self) -> str:
        """Tab-separated, for a spreadsheet."""
        sheet = self.sheet
        columns = range(len(self.sheet.headings))
        rows = (
            [sheet.row_name(row), *(str(sheet.cell(row, column)).replace("−", "-") for column in columns)]
            for row in range(min(sheet.rows, MOST_COPIED))
        )
        cut = [[f"Only the first {MOST_COPIED:,} rows are copied."]] if sheet.rows > MOST_COPIED else []
        return "\n".join("\t".join(map(_pasteable, cells)) for cells in [["", *sheet.headings], *rows, *cut])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(self.text())
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self.state() != self.State.EditingState:
            super().keyPressEvent(event)


def _pasteable(cell: str) -> str:
    return cell if re.fullmatch(r"-[\d.]+(e[-+]\d+)?", cell) else str(inert(" ".join(cell.split())))

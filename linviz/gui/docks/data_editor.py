"""The chosen columns as a table to type in."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from linviz.core.data.table import Column
from linviz.gui.faults import guarded
from linviz.gui.style import label
from linviz.gui.widgets.form import column
from linviz.gui.widgets.tables import SheetView
from linviz.scene import Scene
from linviz.scene.edits import with_view
from linviz.scene.points import add_row, delete_rows, set_cells
from linviz.session.controls.numerals import shown_cell, typed_cell
from linviz.session.controls.parts import Sheet
from linviz.session.session import Session


@guarded
class DataEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = SheetView("Data", fitted=True)
        self.delete = QPushButton("Delete Rows")
        self.view.setTabKeyNavigation(True)
        self.delete.clicked.connect(self._delete)
        footer = QHBoxLayout()
        footer.addWidget(label("Type in the last row to add a point; Enter moves on.", "note", wrap=True), 1)
        footer.addWidget(self.delete)
        layout = column(self, self.view)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addLayout(footer)
        session.scene_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def start_typing(self) -> None:
        self.view.setCurrentIndex(self.view.model().index(self.view.sheet.rows - 1, 0))
        self.view.setFocus()

    def _refresh(self) -> None:
        scene = self._session.scene
        if scene.formula is not None or not self.isVisible():
            self.view.show_sheet(Sheet())
            return
        columns = [scene.table[name] for name in (*scene.column_names, scene.target)]
        rows = scene.table.rows

        def cell(row: int, position: int) -> str:
            return shown_cell(columns[position], row) if row < rows else ""

        def change(scene: Scene, row: int, chosen: Column, text: str) -> Scene:
            cells = {chosen.name: typed_cell(chosen, text)}
            # A typed point may lie anywhere, so both spaces are fitted again.
            refitted = with_view(scene, feature_box=None, model_box=None) if rows > 1 else scene
            return add_row(refitted, cells) if row == rows else set_cells(refitted, row, cells)

        def edit(row: int, position: int, text: str) -> bool:
            return self._session.edit("Edit data", lambda scene: change(scene, row, columns[position], text), own=True)

        names = [chosen.name for chosen in columns]
        self.view.show_sheet(
            Sheet(names, rows + 1, cell, lambda row: str(row + 1) if row < rows else "+", range(len(names)), edit)
        )

    def _delete(self) -> None:
        if rows := [row for row in self.view.selected_rows() if row < self.view.sheet.rows - 1]:
            self._session.edit("Delete rows", lambda scene: delete_rows(scene, rows), own=True)

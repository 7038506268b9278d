"""The preview of a table, in which its reading is corrected and its columns are chosen."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work, quietly
from linviz.core.base.limits import MAX_CLASSES
from linviz.core.base.text import count
from linviz.core.data.classes import has_class, looks_like_classes
from linviz.core.data.inputs import feature_name
from linviz.core.data.table import Column, Table
from linviz.engine import Engine
from linviz.engine.report import describe
from linviz.engine.solution import opening_notes
from linviz.files.reading import SEPARATORS, Reading
from linviz.files.sources import split_words
from linviz.files.tables import Read, read_table
from linviz.files.tables.frames import FrameGrid
from linviz.files.tables.layout import is_comment
from linviz.gui.dialogs.base import TaskDialog, resize_within_screen
from linviz.gui.style import label, setup, tooltip
from linviz.gui.widgets.form import Form, FormRow, column
from linviz.gui.widgets.inputs import Choice, tool_button
from linviz.gui.widgets.tables import SheetView
from linviz.render.fonts import MEASURE
from linviz.scene import Scene
from linviz.scene.arrival import arriving
from linviz.scene.options import scene_from_words
from linviz.session.controls.fields import FieldRows
from linviz.session.controls.numerals import shown_cell
from linviz.session.controls.parts import Sheet
from linviz.session.runner import Runner

# Stands among the choices of a positive class. No label can be this.
ALL_CLASSES = "\0all"
SLOT = "table"


class TableImport(TaskDialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        source: Path | str,
        use: Callable[[Scene], None],
        words: Mapping[str, Any],
    ) -> None:
        """`words` are the command line's options, which the dialog starts from."""
        super().__init__(parent, source.name if isinstance(source, Path) else "Pasted cells", "Open")
        self._runner = runner
        self._source = source
        self._reading, self._words = split_words(words)
        # The columns and class that were asked for. They outlast a correction of the reading.
        self._wanted: dict[str, Any] = {
            word: self._words.pop(word) for word in ("x", "y", "positive") if word in self._words
        }
        self._table: Table | None = None
        self._scene: Scene | None = None
        self.preview = SheetView("Preview", fitted=True)
        self.form = Form()
        # The settings that mean nothing for this kind of file.
        self._needless: list[str] = []
        self.sheet = Choice("Sheet")
        self.target = Choice("Target")
        self.positive = Choice("Positive class")
        self.features = setup(QListWidget(), accessibleName="Features")
        self._sheet_row = FormRow("Sheet", self.sheet)
        self._positive_row = FormRow("Positive", self.positive)
        self._lay_out()
        self.sheet.chosen.connect(lambda name: self._read(sheet=name, header=None))
        self.target.chosen.connect(lambda name: self._choose(y=name, x=[f for f in self._ticked() if f != name]))
        self.positive.chosen.connect(lambda name: self._choose(**self._columns(), positive=name))
        self.features.itemChanged.connect(lambda _: self._tick())
        self.on_click(self.go, self.accept)
        self.accepted.connect(lambda: use(self._scene) if self._scene else None)
        self.finished.connect(lambda: runner.cancel(SLOT))
        self._sheet_row.hide()
        self._positive_row.hide()
        self._read()

    def _lay_out(self) -> None:
        """Nothing that a tick changes may move the list of features, or the next click would land on another."""
        policy = self._positive_row.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._positive_row.setSizePolicy(policy)
        # A click on a row that is half in view would otherwise scroll by a whole row.
        self.features.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        side = QWidget()
        side.setFixedWidth(290)
        reading = (label("READING", "heading"), self._sheet_row, self.form)
        every = tool_button("Take all", "Take all features", self._take_all)
        above = FormRow("Features", QWidget(), setup(every, objectName="more"))
        chosen = (label("COLUMNS", "heading"), FormRow("Target", self.target), self._positive_row, above)
        column(side, *reading, *chosen, self.features)
        # The news grows and shrinks with each tick, so it takes its room from the preview alone.
        beside = QVBoxLayout()
        beside.addWidget(self.preview, 1)
        beside.addLayout(self.footer)
        body = QHBoxLayout()
        body.addWidget(side)
        body.addLayout(beside, 1)
        column(self, spacing=10, margin=12).addLayout(body)
        resize_within_screen(self, 940, 520)

    def _read(self, **corrections: Any) -> None:
        try:
            self._reading = self._reading.edit(**corrections)
        except InputError as error:
            self.fail(error)
            return
        self._table = self._scene = None
        self._show_reading(None)
        self.show_progress(0)
        work = read_table(self._source, self._reading)
        self._runner.cancel(SLOT)
        self._runner.submit(SLOT, work, self._show_table, self.fail, progress=self.show_progress)

    def _show_reading(self, automatic: Reading | None) -> None:
        def correct(field: str, value: Any, gesture: object) -> None:
            self._read(**{field: value})

        fields = [field for field in ("separator", "decimal", "encoding", "header") if field not in self._needless]
        self.form.show_rows(FieldRows(MEASURE).rows(self._reading, correct, fields, automatic=automatic))

    def _show_table(self, read: Read) -> None:
        table = self._table = read.table
        separator = next((name for name, mark in SEPARATORS.items() if mark == read.grid.separator), None)
        needed = {
            "separator": separator is not None,
            "encoding": read.grid.has_encoding and isinstance(self._source, Path),
            **dict.fromkeys(("decimal", "header"), not isinstance(read.grid, FrameGrid)),
        }
        self._needless = [field for field in needed if not needed[field]]
        self._show_reading(Reading(separator=separator, header=read.layout.header))
        self.sheet.fill([(name, name) for name in read.grid.sheets])
        self.sheet.select(read.grid.sheet)
        self._sheet_row.setVisible(len(read.grid.sheets) > 1)

        layout = read.layout
        written = [row for row in read.grid.head[layout.first :] if any(row) and not is_comment(row, layout.hashes)]

        def cell(row: int, position: int) -> str:
            """As it was understood; or, in a column that was not, as it is written."""
            # The scene's table differs where a gap has been named as a class.
            shown = (self._scene.table if self._scene and self._table is table else table).columns[position]
            if shown.doubt:
                return "".join(written[row][layout.names.index(shown.name) :][:1]) if row < len(written) else "…"
            return shown_cell(shown, row)

        self.preview.show_sheet(Sheet(table.names, table.rows, cell))
        self.target.fill([(name, name) for name in table.names])
        with QSignalBlocker(self.features):
            self.features.clear()
            for each in table.columns:
                item = QListWidgetItem(each.name, self.features)
                item.setToolTip(tooltip(each.doubt or ""))
        self._try(_still_there(self._wanted, table))

    def _items(self) -> list[QListWidgetItem]:
        return [self.features.item(row) for row in range(self.features.count())]

    def _ticked(self) -> list[str]:
        return [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    def _columns(self) -> dict[str, Any]:
        return {"y": self.target.currentText(), "x": self._ticked()}

    def _tick(self) -> None:
        if self._ticked():
            self._choose(**self._columns(), positive=self._wanted.get("positive"))
        else:
            self._runner.cancel(SLOT)
            self.fail(InputError("Choose at least one feature."))

    def _take_all(self) -> None:
        self._choose(y=self.target.currentText(), x=["all"], positive=self._wanted.get("positive"))

    def _choose(self, **wanted: Any) -> None:
        self._wanted = {word: value for word, value in wanted.items() if value}
        self._try(self._wanted)

    def _try(self, wanted: dict[str, Any]) -> None:
        if (table := self._table) is not None:
            # Shown at once, so that columns which turn out to be unusable can be seen and changed.
            self._show_columns(wanted.get("y"), wanted.get("x", ()))
            self.go.setEnabled(False)
            self._runner.cancel(SLOT)
            self._runner.submit(SLOT, _tried(table, {**self._words, **wanted}), self._show_scene, self._refuse)

    def _show_columns(self, target: str | None, features: Sequence[str]) -> None:
        self.target.select(target)
        with QSignalBlocker(self.features):
            for item in self._items():
                item.setCheckState(Qt.CheckState.Checked if item.text() in features else Qt.CheckState.Unchecked)

    def _refuse(self, error: Exception) -> None:
        self.fail(error)
        # A target of EU and NA has one class only, until NA is chosen as the other.
        if self._table is not None and (target := self.target.currentText()) and self._table[target].gap_rows:
            self.positive.fill(_class_choices(self._table[target]))
            self.positive.select(self._wanted.get("positive"))
            self._positive_row.show()

    def _show_scene(self, tried: tuple[Scene, list[str]]) -> None:
        scene = self._scene = tried[0]
        self._show_columns(scene.target, scene.features)
        self.preview.viewport().update()
        classes = list(scene.table[scene.target].classes)
        self.positive.fill(_class_choices(scene.table[scene.target]))
        self.positive.select(ALL_CLASSES if scene.many else scene.positive_label)
        self._positive_row.setVisible(scene.classifies or 0 < len(classes) < scene.table.rows / 3)
        self.say(" ".join(tried[1]))


def _class_choices(target: Column) -> list[tuple[str, str | None]]:
    choices: list[tuple[str, str | None]] = [(name, name) for name in target.classes]
    if not looks_like_classes(target) and len(choices) > 2:
        choices.insert(0, ("none: predict the number", None))
    if 2 < len(target.classes) <= MAX_CLASSES:
        choices.insert(0, ("none: tell all classes apart", ALL_CLASSES))
    return choices + [(f"{spelling} (now a gap)", spelling) for spelling in target.gap_rows]


def _still_there(wanted: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """The wanted columns that this reading of the table has, by their exact names; and the class, if one has it."""

    def names(columns: Sequence[str]) -> list[str]:
        found = []
        for each in columns:
            with suppress(InputError):
                found.append("all" if each == "all" else feature_name(each, table))
        return found

    kept: dict[str, Any] = {}
    if features := names(wanted.get("x", ())):
        kept["x"] = features
    if "y" in wanted and (targets := names([wanted["y"]])):
        kept["y"] = targets[0]
    if "positive" in wanted and any(has_class(each, wanted["positive"]) for each in table.columns):
        kept["positive"] = wanted["positive"]
    return kept


def _tried(table: Table, words: dict[str, Any]) -> Work[tuple[Scene, list[str]]]:
    yield None
    if words.get("positive") == ALL_CLASSES:
        words = {**{word: value for word, value in words.items() if word != "positive"}, "loss": "softmax"}
    scene = yield from quietly(arriving(scene_from_words(table, words), words))
    design = Engine().problem(scene).design
    assert design is not None
    return scene, [f"{count(design.rows, 'row')}: {describe(scene)}.", *design.notes, *opening_notes(scene)]

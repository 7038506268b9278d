"""The dock in which a lecturer makes a lesson."""

from typing import Any, get_args

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QListWidget, QPlainTextEdit, QPushButton, QWidget

from linviz.core.base.errors import InputError
from linviz.engine.report import describe
from linviz.gui.faults import guarded
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import column
from linviz.gui.widgets.inputs import Entry
from linviz.scene.lesson import Control
from linviz.session.session import Session

_CONTROLS: dict[Control, str] = {
    "data": "Data",
    "features": "Degree, scaling",
    "loss": "Loss",
    "penalty": "λ, penalty",
    "optimizer": "Optimizer",
    "steps": "Steps, seed",
    "start": "Start, pins",
    "view": "Plane, curve",
}


def change_lesson(session: Session, name: str, position: int | None = None, **changes: Any) -> None:
    try:
        session.edit_lesson(name, session.document.lesson.edit(**changes), position)
    except InputError as error:
        session.complain(error)


def add_scene(session: Session) -> None:
    """Keep this scene, at this step, and go on working in a copy after it."""
    lesson, position, _ = session.document.state
    scenes = list(lesson.scenes)
    scenes[position : position + 1] = session.snapshot(), session.scene.edit(caption="", step=0)
    change_lesson(session, "Add scene", position + 1, scenes=scenes, cover=lesson.cover + (lesson.cover > position))


@guarded
class LessonEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(minimumWidth=300)
        self._session = session
        self._typing = object()
        self.title = Entry("Lesson title")
        self.scenes = setup(QListWidget(), accessibleName="Scenes")
        self.caption = setup(QPlainTextEdit(tabChangesFocus=True), accessibleName="Caption", maximumHeight=110)
        self.title.setPlaceholderText("Title")
        self.caption.setPlaceholderText("What to watch, and what to try")
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title.entered.connect(lambda text: change_lesson(session, "Title", title=text))
        self.scenes.currentRowChanged.connect(session.show_scene)
        self.caption.textChanged.connect(self._edit_caption)
        commands = {
            "Add": lambda: add_scene(session),
            "Remove": self._remove,
            "Up": lambda: self._move(-1),
            "Down": lambda: self._move(1),
        }
        self.buttons = {name: QPushButton(name) for name in commands}
        row = QHBoxLayout()
        grid = QGridLayout()
        for name, button in self.buttons.items():
            button.clicked.connect(commands[name])
            row.addWidget(button)
        self.shown = {control: QCheckBox(_CONTROLS[control]) for control in get_args(Control)}
        for index, box in enumerate(self.shown.values()):
            box.clicked.connect(self._edit_controls)
            grid.addWidget(box, *divmod(index, 2))
        layout = column(self, label("LESSON", "heading"), self.title, self.scenes, margin=10)
        layout.addLayout(row)
        for widget in (label("CAPTION", "heading"), self.caption, label("CONTROLS THAT STUDENTS SEE", "heading")):
            layout.addWidget(widget)
        layout.addLayout(grid)
        session.scene_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        lesson, position, _ = self._session.document.state
        self.title.show_text(lesson.title)
        texts = [f"{n}. {' '.join(s.caption.split()) or describe(s)}" for n, s in enumerate(lesson.scenes, 1)]
        with QSignalBlocker(self.scenes), QSignalBlocker(self.caption):
            if texts != [self.scenes.item(row).text() for row in range(self.scenes.count())]:
                self.scenes.clear()
                self.scenes.addItems(texts)
            self.scenes.setCurrentRow(position)
            if self.caption.toPlainText() != self._session.scene.caption:
                self.caption.setPlainText(self._session.scene.caption)
        enabled = {"Remove": len(texts) > 1, "Up": position > 0, "Down": position + 1 < len(texts)}
        for name, allowed in enabled.items():
            self.buttons[name].setEnabled(allowed)
        for control, box in self.shown.items():
            box.setChecked(control not in lesson.hidden)

    def _edit_caption(self) -> None:
        text = self.caption.toPlainText()
        self._session.edit("Caption", lambda scene: scene.edit(caption=text), self._typing, own=True)

    def _edit_controls(self) -> None:
        hidden = [control for control, box in self.shown.items() if not box.isChecked()]
        change_lesson(self._session, "Controls", hidden=hidden)

    def _remove(self) -> None:
        lesson, position, _ = self._session.document.state
        scenes = lesson.scenes[:position] + lesson.scenes[position + 1 :]
        change_lesson(self._session, "Remove scene", min(position, len(scenes) - 1), scenes=scenes, cover=0)

    def _move(self, by: int) -> None:
        lesson, position, _ = self._session.document.state
        scenes = list(lesson.scenes)
        scenes.insert(position + by, scenes.pop(position))
        change_lesson(self._session, "Move scene", position + by, scenes=scenes, cover=0)

"""The dock in which a lecturer makes a lesson."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QListWidget, QPlainTextEdit, QPushButton, QWidget

from linviz.engine.report import page_titles
from linviz.gui.faults import guarded
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import column
from linviz.gui.widgets.inputs import Entry
from linviz.scene.controls import CONTROL_TITLES
from linviz.session.lesson_commands import add_scene, begin_authoring, change_lesson, move_scene, remove_scene
from linviz.session.session import Session


@guarded
class LessonEditor(QWidget):
    exercise_wanted = Signal()
    borrowing_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(minimumWidth=300)
        self._session = session
        self.title = Entry("Lesson title")
        self.scenes = setup(QListWidget(), accessibleName="Scenes", minimumHeight=60)
        self.title.setPlaceholderText("Title")
        self.caption = self._text_box("Caption", "caption", "What to watch, and what to try. $w_1$ is mathematics.", 96)
        self.speaker_notes = self._text_box(
            "Speaker notes", "speaker_notes", "Speaker notes. They are in the file, but in no picture.", 60
        )
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title.entered.connect(lambda text: change_lesson(session, "Title", title=text))
        self.scenes.currentRowChanged.connect(session.show_scene)
        commands = {
            "Add": partial(add_scene, session),
            "Remove": partial(remove_scene, session),
            "Up": partial(move_scene, session, -1),
            "Down": partial(move_scene, session, 1),
            "Borrow…": self.borrowing_wanted.emit,
            "Exercise…": self.exercise_wanted.emit,
        }
        self.buttons = {name: QPushButton(name) for name in commands}
        buttons = QGridLayout()
        grid = QGridLayout()
        for index, (name, button) in enumerate(self.buttons.items()):
            button.clicked.connect(lambda _=False, command=commands[name]: command())
            buttons.addWidget(button, *((0, index) if index < 4 else (1, 2 * (index - 4), 1, 2)))
        self.shown = {control: QCheckBox(title) for control, title in CONTROL_TITLES.items()}
        for index, box in enumerate(self.shown.values()):
            box.clicked.connect(self._edit_controls)
            grid.addWidget(box, *divmod(index, 2))
        layout = column(self, label("LESSON", "heading"), self.title, self.scenes, margin=10)
        layout.addLayout(buttons)
        for widget in (label("CAPTION", "heading"), self.caption, self.speaker_notes):
            layout.addWidget(widget)
        layout.addWidget(label("CONTROLS THAT STUDENTS SEE", "heading"))
        layout.addLayout(grid)
        session.scene_changed.connect(self._refresh)

    def _text_box(self, name: str, field: str, placeholder: str, height: int) -> QPlainTextEdit:
        box = setup(QPlainTextEdit(tabChangesFocus=True), accessibleName=name, placeholderText=placeholder)
        box.setFixedHeight(height)

        def edit() -> None:
            text = box.toPlainText()
            # All that is typed in one go is undone together.
            self._session.edit(name, lambda scene: scene.edit(**{field: text}), (field, id(self)), own=True)

        box.textChanged.connect(edit)
        return box

    def showEvent(self, event: QShowEvent) -> None:
        begin_authoring(self._session)

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.authoring = False
        self._session.show_again()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        lesson, position, *_ = self._session.document.state
        scene = self._session.scene
        self.title.show_text(lesson.title)
        texts = page_titles(lesson)
        with QSignalBlocker(self.scenes):
            if texts != [self.scenes.item(row).text() for row in range(self.scenes.count())]:
                self.scenes.clear()
                self.scenes.addItems(texts)
            self.scenes.setCurrentRow(position)
        for box, text in ((self.caption, scene.caption), (self.speaker_notes, scene.speaker_notes)):
            if box.toPlainText() != text:
                with QSignalBlocker(box):
                    box.setPlainText(text)
        enabled = {"Remove": len(texts) > 1, "Up": position > 0, "Down": position + 1 < len(texts)}
        for name, allowed in enabled.items():
            self.buttons[name].setEnabled(allowed)
        for control, check in self.shown.items():
            check.setChecked(control not in lesson.hidden)

    def _edit_controls(self) -> None:
        hidden = [control for control, box in self.shown.items() if not box.isChecked()]
        change_lesson(self._session, "Controls", hidden=hidden)

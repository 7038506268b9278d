"""Where a student types a name and an answer."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from linviz.gui.style import label, setup, tooltip
from linviz.gui.widgets.inputs import Entry
from linviz.session.lesson_commands import give_answer, name_student, reset_page
from linviz.session.session import Session


class ExerciseBar(QFrame):
    trial_wanted = Signal()

    def __init__(self, session: Session, home: QWidget) -> None:
        """`home` gets the keyboard back once something is entered."""
        super().__init__()
        self.setObjectName("transport")
        self._session = session
        self.answer = setup(Entry("Your answer"), maximumWidth=160, placeholderText="0.375 or 3/8")
        self.student = setup(Entry("Your name"), maximumWidth=200)
        self.check = setup(QPushButton("Check"), objectName="remedy", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.reset = setup(QPushButton("Reset This Page"), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.trial = setup(QPushButton("Try as a Student"), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.trial.setToolTip(tooltip("The exercise locks nothing while the lesson editor is open. This closes that."))
        self.trial.clicked.connect(self.trial_wanted)
        self._asking = (label("Your answer"), self.answer, self.check)
        self.answer.entered.connect(self._enter_answer)
        self.student.entered.connect(self._enter_name)
        self.check.clicked.connect(self.answer.enter)
        self.reset.clicked.connect(lambda: reset_page(session))
        for entry in (self.answer, self.student):
            entry.returnPressed.connect(lambda: home.setFocus())
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 12, 6)
        row.addWidget(label("Your name"))
        row.addWidget(self.student)
        row.addSpacing(16)
        for widget in self._asking:
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(self.reset)
        row.addWidget(self.trial)
        session.scene_changed.connect(self._refresh)
        self._refresh()

    def to_fill_in(self) -> list[Entry]:
        """Where Tab goes from the figure: to a missing name, or to the answer."""
        wanted = [*([] if self.student.text() else [self.student]), self.answer]
        return [entry for entry in wanted if entry.isVisible()]

    def _refresh(self) -> None:
        scene = self._session.scene
        self.setVisible(scene.exercise is not None and scene.exercise.has_task)
        for widget in self._asking:
            widget.setVisible(scene.exercise is not None and bool(scene.exercise.ask))
        self.reset.setVisible(not self._session.authoring)
        self.trial.setVisible(self._session.authoring)
        self.student.show_text(scene.student)
        self.answer.show_text(scene.answer)

    def _enter_name(self, name: str) -> None:
        if not name_student(self._session, name):
            self.student.offer_again(name)

    def _enter_answer(self, text: str) -> None:
        if not give_answer(self._session, text):
            self.answer.offer_again(text)

"""The dialog that makes a page an exercise."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QLineEdit, QPushButton, QWidget

from linviz.core.base.errors import InputError
from linviz.core.base.text import listing, number
from linviz.gui.dialogs.base import TaskDialog
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import FormRow, column
from linviz.gui.widgets.inputs import Choice
from linviz.scene import Scene
from linviz.scene.controls import CONTROL_TITLES
from linviz.scene.exercise import BEST, ETA_LIMIT, SLOPE, Exercise, Secret
from linviz.session.session import Session

_SECRETS: dict[Secret, str] = {
    "optimum": "The optimum",
    "surface": "The untried surface",
    "future": "The steps to come",
    "limit": "The limit of η",
}
# Each task's title, and its fields with their names and examples.
_TASKS: dict[str, dict[str, tuple[str, str]]] = {
    "None": {},
    "Reach a goal": {"goal": ("Goal", "J < 1.05 * best_J"), "within": ("Within", "any number of steps or guesses")},
    "Work out a number": {"ask": ("Answer", "w1"), "at": ("At step", "0"), "tolerance": ("Leeway, %", "1")},
}


class ExerciseDialog(TaskDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Exercise", "OK")
        self._session = session
        self.hidden = {secret: QCheckBox(title) for secret, title in _SECRETS.items()}
        self.free = {control: QCheckBox(title) for control, title in CONTROL_TITLES.items()}
        self.personal = QCheckBox("The student's name decides the data")
        self.task = Choice("Task")
        self.task.fill([(title, title) for title in _TASKS])
        self.task.chosen.connect(self._show_task)
        described = {field: texts for fields in _TASKS.values() for field, texts in fields.items()}
        described["hint"] = ("Hint", "Shown with a wrong answer or a missed goal")
        self.fields = {
            field: setup(QLineEdit(), accessibleName=name, placeholderText=example)
            for field, (name, example) in described.items()
        }
        self._rows = {field: FormRow(described[field][0], entry) for field, entry in self.fields.items()}
        self._with_a_task = [
            label(_quantities(session), "note", wrap=True),
            self._rows.pop("hint"),
            label("STUDENTS MAY CHANGE", "heading"),
            _grid(list(self.free.values()), 3),
            self.personal,
        ]
        hiding = (label("HIDE, UNTIL THE KEY ! REVEALS IT", "heading"), _grid(list(self.hidden.values()), 2))
        tasks = (label("TASK", "heading"), self.task, *self._rows.values(), *self._with_a_task)
        layout = column(self, *hiding, *tasks, spacing=8, margin=14)
        layout.addStrut(500)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addLayout(self.footer)
        self.remove = setup(QPushButton("Remove", autoDefault=False), enabled=session.scene.exercise is not None)
        self.remove.clicked.connect(lambda: self._apply(None))
        self.footer.insertWidget(3, self.remove)
        self.go.clicked.connect(self._accept)
        self._show(session.scene.exercise or Exercise())

    def _show(self, exercise: Exercise) -> None:
        for boxes, ticked in ((self.hidden, exercise.hide), (self.free, exercise.free)):
            for name, box in boxes.items():
                box.setChecked(name in ticked)
        self.personal.setChecked(exercise.personal)
        values = {**dict(exercise), "tolerance": number(100 * exercise.tolerance, 6)}
        for field, entry in self.fields.items():
            entry.setText("" if values[field] is None else str(values[field]))
        self._show_task(list(_TASKS)[1 if exercise.goal else 2 if exercise.ask else 0])

    def _show_task(self, title: str) -> None:
        self.task.select(title)
        for field, row in self._rows.items():
            row.setVisible(field in _TASKS[title])
        for widget in self._with_a_task:
            widget.setVisible(bool(_TASKS[title]))

    def _exercise(self) -> Exercise | None:
        wanted = list(_TASKS[self.task.currentText()])
        values: dict[str, Any] = {"hide": [secret for secret, box in self.hidden.items() if box.isChecked()]}
        if not wanted:
            return Exercise.make(values) if values["hide"] else None
        values |= {field: text for field in (*wanted, "hint") if (text := self.fields[field].text().strip())}
        if wanted[0] not in values:
            example = self.fields[wanted[0]].placeholderText()
            raise InputError(f"Type the {self.fields[wanted[0]].accessibleName().lower()}, such as {example}.")
        if "tolerance" in values:
            try:
                values["tolerance"] = float(values["tolerance"].rstrip("% ").replace(",", ".")) / 100
            except ValueError:
                raise InputError("The leeway must be a number of percent.") from None
        free = [control for control, box in self.free.items() if box.isChecked()]
        return Exercise.make({**values, "free": free, "personal": self.personal.isChecked()})

    def _accept(self) -> None:
        try:
            exercise = self._exercise()
            self._session.scene.edit(exercise=exercise)
        except InputError as error:
            self.fail(error)
        else:
            self._apply(exercise)

    def _apply(self, exercise: Exercise | None) -> None:
        def changed(scene: Scene) -> Scene:
            # The range is fitted anew, since the old one may point to what is now hidden.
            view = scene.view.edit(model_box=None) if exercise and "optimum" in exercise.hide else scene.view
            return scene.edit(exercise=exercise, answer="", view=view)

        if self._session.edit("Exercise", changed, own=True):
            self.accept()


def _quantities(session: Session) -> str:
    scene = session.scene
    fitting = session.results.problem.fitting if session.results else None
    metrics = [metric.name for metric in fitting.metrics if not metric.counts] if fitting else []
    names = listing(["J", *scene.names[:4], *metrics, "zeros"])
    first = scene.names[0]
    return (
        f"Formulas can use {names}; the same at the optimum, as in {BEST}J; "
        f"and {SLOPE}{first}, eta, lam and {ETA_LIMIT}. Join conditions with “and”."
    )


def _grid(boxes: list[QCheckBox], columns: int) -> QWidget:
    widget = QWidget()
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 0, 0, 0)
    for index, box in enumerate(boxes):
        grid.addWidget(box, *divmod(index, columns))
    return widget

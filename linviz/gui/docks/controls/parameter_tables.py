"""Typed parameters: the start with its pins, and guesses made by hand."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView, QWidget

from linviz.core.base.limits import MAX_STEPS
from linviz.core.base.settings import points_field
from linviz.core.base.text import number
from linviz.gui.style import setup
from linviz.gui.widgets.form import column
from linviz.gui.widgets.numerals import shown_number, typed_number
from linviz.gui.widgets.tables import Sheet, SheetView
from linviz.scene import Scene
from linviz.scene.edits import revise, with_guess, with_run, with_start, with_view
from linviz.session import run_commands
from linviz.session.session import Session


class StartTable(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view = SheetView("Start and pinned parameters", most_rows=4)
        self.own = setup(QCheckBox("This run has a start of its own"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.own.clicked.connect(lambda: run_commands.toggle_own_start(session))
        column(self, self.view, self.own)

    def refresh(self) -> None:
        scene = self._session.scene
        self.setVisible(not scene.discrete)
        order = scene.letters.order(scene.names)
        names = [scene.names[index] for index in order]
        symbols = scene.symbols
        shown = [symbols[index] for index in order]
        values = {**scene.first_values, **scene.start_of(scene.run), **scene.pins}

        def cell(row: int, column: int) -> str | bool:
            return names[row] in scene.pins if column else shown_number(values.get(names[row], 0.0))

        def edit(row: int, column: int, value: Any) -> bool:
            change = _pin if column else _start
            return self._session.edit("Pin" if column else "Start", lambda scene: change(scene, names[row], value))

        self.view.show_sheet(Sheet(("start", "pinned"), len(names), cell, shown.__getitem__, (0, 1), edit))
        self.view.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.own.setVisible(len(scene.runs) > 1 or scene.run.start is not None)
        self.own.setChecked(scene.run.start is not None)


def _pin(scene: Scene, name: str, pinned: bool) -> Scene:
    if pinned:
        return revise(
            scene, pins={**scene.pins, name: {**scene.first_values, **scene.start_of(scene.run)}.get(name, 0.0)}
        )
    others = {other: value for other, value in scene.pins.items() if other != name}
    return with_start(revise(scene, pins=others), {name: scene.pins[name]})


def _start(scene: Scene, name: str, text: str) -> Scene:
    value: Any = typed_number(text) or 0
    if name in scene.pins:
        return revise(scene, pins={**scene.pins, name: value})
    moved = with_start(scene, {name: value})
    box = scene.view.model_box
    if scene.along_path:
        return with_view(moved, model_box=None)
    spans = dict(zip(scene.view.plane or scene.free_names, (box[:2], box[2:]) if box else (), strict=False))
    low, high = spans.get(name, (-float("inf"), float("inf")))
    return moved if low < moved.start_of(moved.run)[name] < high else with_view(moved, model_box=None)


class GuessTable(SheetView):
    """A row for each guess with its loss, and an empty one for the next. Emptying a cell removes its guess."""

    def __init__(self, session: Session) -> None:
        super().__init__("Guesses", most_rows=7, fitted=True)
        self._session = session

    def refresh(self) -> None:
        scene = self._session.scene
        results = self._session.current
        field = points_field(scene.run.optimizer)
        # A discrete model's numbers say nothing; its guesses are the walk in model space.
        self.setVisible(field is not None and not scene.discrete)
        if field is None or scene.discrete:
            return
        guesses = getattr(scene.run.optimizer, field)
        free = scene.free_names
        losses = results.trace.outline[1:] if results else ()

        def cell(row: int, column: int) -> str:
            if column == len(free):
                return number(losses[row]) if row < len(losses) else ""
            return shown_number(guesses[row][column]) if row < len(guesses) and column < len(guesses[row]) else ""

        def change(scene: Scene, row: int, column: int, text: Any) -> Scene:
            if row == len(guesses):
                return with_guess(scene, {free[column]: text})
            edited = [[*guesses[row][:column], text, *guesses[row][column + 1 :]]] if text else []
            return with_run(
                scene, optimizer=scene.run.optimizer.edit(**{field: [*guesses[:row], *edited, *guesses[row + 1 :]]})
            )

        def edit(row: int, column: int, text: str) -> bool:
            self._session.playback.seek(MAX_STEPS)
            return self._session.edit("Guess", lambda scene: change(scene, row, column, typed_number(text)))

        names = [symbol for name, symbol in zip(scene.names, scene.symbols, strict=True) if name in free]
        grew = len(guesses) + 1 > self.sheet.rows
        self.show_sheet(Sheet((*names, "loss J"), len(guesses) + 1, cell, editable=range(len(free)), edit=edit))
        if grew:
            self.scrollToBottom()

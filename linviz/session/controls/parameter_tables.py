"""Typed parameters: the start with its pins, and guesses made by hand."""

from collections.abc import Iterator
from typing import Any

from linviz.core.base.limits import MAX_STEPS
from linviz.core.base.settings import points_field
from linviz.core.base.text import number
from linviz.scene import Scene
from linviz.scene.edits import revise, with_guess, with_run, with_start, with_view
from linviz.session import run_commands
from linviz.session.controls.numerals import shown_number, typed_number
from linviz.session.controls.parts import Row, Sheet, Switch, Table
from linviz.session.session import Session


def start_rows(session: Session) -> Iterator[Row]:
    scene = session.scene
    if scene.discrete:
        return
    order = scene.letters.order(scene.names)
    names = [scene.names[index] for index in order]
    symbols = scene.symbols
    shown = [symbols[index] for index in order]
    values = {**scene.first_values, **scene.start_of(scene.run), **scene.pins}

    def cell(row: int, column: int) -> str | bool:
        return names[row] in scene.pins if column else shown_number(values.get(names[row], 0.0))

    def edit(row: int, column: int, value: Any) -> bool:
        change = _pin if column else _start
        return session.edit("Pin" if column else "Start", lambda scene: change(scene, names[row], value))

    sheet = Sheet(("start", "pinned"), len(names), cell, shown.__getitem__, (0, 1), edit)
    yield Row("start", "", (Table("Start and pinned parameters", sheet, 4),))
    if len(scene.runs) > 1 or scene.run.start is not None:
        text = "This run has a start of its own"
        own = Switch(text, scene.run.start is not None, text, act=lambda *_: run_commands.toggle_own_start(session))
        yield Row("own start", "", (own,))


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


def guess_rows(session: Session) -> Iterator[Row]:
    """A line for each guess with its loss, and an empty one for the next. Emptying a cell removes its guess."""
    scene = session.scene
    results = session.current
    field = points_field(scene.run.optimizer)
    # A discrete model's numbers say nothing; its guesses are the walk in model space.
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
        optimizer = scene.run.optimizer.edit(**{field: [*guesses[:row], *edited, *guesses[row + 1 :]]})
        return with_run(scene, optimizer=optimizer)

    def edit(row: int, column: int, text: str) -> bool:
        session.playback.seek(MAX_STEPS)
        return session.edit("Guess", lambda scene: change(scene, row, column, typed_number(text)))

    names = [symbol for name, symbol in zip(scene.names, scene.symbols, strict=True) if name in free]
    sheet = Sheet((*names, "loss J"), len(guesses) + 1, cell, editable=range(len(free)), edit=edit)
    yield Row("guesses", "", (Table("Guesses", sheet, 7, grows=True),))

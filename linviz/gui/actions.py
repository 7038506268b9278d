"""The window's menus: the session's commands, and those that need a window."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol, get_args

from linviz.gui.files.exports import Exports
from linviz.gui.files.opening import Opening
from linviz.gui.files.saving import Saving
from linviz.gui.preferences import Preferences
from linviz.panels.arrangement import solid_kinds
from linviz.panels.drawing.theme import MapName
from linviz.session import Session, Stage
from linviz.session.commands import (
    STANDARD,
    Command,
    compare_commands,
    has_data,
    overlay_commands,
    page_commands,
    run_menu,
    sample_commands,
    tool_commands,
    undo_commands,
    view_commands,
)
from linviz.session.lesson_commands import add_scene

# The digit of the first three-dimensional space's key.
_FIRST_SOLID_KEY = 4


class Shell(Protocol):
    """What the commands need of the window."""

    session: Session
    stage: Stage
    saving: Saving
    opening: Opening
    exports: Exports
    preferences: Preferences

    def close(self) -> bool: ...
    def start_blank(self, classes: int) -> None: ...
    def edit_data(self) -> None: ...
    def in_front(self, name: str) -> bool: ...
    def toggle_dock(self, name: str) -> None: ...
    def toggle_solid(self, slot: str) -> None: ...
    def toggle_presenting(self) -> None: ...
    def turn_page(self, by: int) -> None: ...
    def show_gallery(self) -> None: ...
    def borrow_page(self) -> None: ...
    def edit_exercise(self) -> None: ...
    def toggle_speaker_notes(self) -> None: ...
    def show_help(self) -> None: ...
    def show_about(self) -> None: ...


def commands(window: Shell) -> Iterator[Command]:
    """In the order of the menus."""
    yield from _file(window)
    yield from _edit(window)
    yield from _data(window)
    yield from run_menu(window.session)
    yield from view_commands(window.stage)
    yield from compare_commands(window.session)
    yield from _solids(window)
    tip = "A table with a row for each step of your own descent. It is checked against the first run."
    yield Command("open-path", "-&Run/Open M&y Path…", window.opening.open_own_path, tip=tip)
    yield Command("paste-path", "&Run/Paste My Pa&th", window.opening.paste_own_path, tip=tip)
    yield from _look(window)
    yield from overlay_commands(window.session)
    yield from _lesson(window)
    yield from _help(window)


def _file(window: Shell) -> Iterator[Command]:
    yield Command("new-points", "&File/New &Points to Fit", partial(window.start_blank, 0), (f"{STANDARD}New",))
    yield Command("new-classes", "&File/New &Classes to Separate", partial(window.start_blank, 2), ("Ctrl+Shift+N",))
    yield Command("open", "&File/&Open…", window.opening.open, (f"{STANDARD}Open",), "A scene, a lesson or a table.")
    yield Command("save", "-&File/&Save", window.saving.save, (f"{STANDARD}Save",), "The file holds the data too.")
    yield Command("save-as", "&File/Save &As…", window.saving.save_as, ("Ctrl+Shift+S",))
    yield Command(
        "frames", "-&File/Export &Frames…", partial(window.exports.export, ""), ("Ctrl+E",), "A folder of PNGs."
    )
    picture = partial(window.exports.export, ".png")
    yield Command("export", "&File/&Export Picture or Film…", picture, ("Ctrl+Shift+E",), "PNG, SVG, PDF, GIF or MP4.")
    yield Command(
        "trace",
        "&File/Export &Trace as CSV…",
        window.exports.export_trace,
        tip="Every step of every run.",
        applies=lambda scene: not scene.hides("future"),
    )
    yield Command("data", "&File/Export &Data as CSV…", window.exports.export_data, applies=has_data)
    yield Command("quit", "-&File/&Quit", window.close, ("Ctrl+Q", f"{STANDARD}Close"))


def _edit(window: Shell) -> Iterator[Command]:
    yield from undo_commands(window.session)
    yield Command("copy", "-&Edit/&Copy Picture", window.exports.copy_picture, ("Ctrl+Shift+C",))
    yield Command("paste", "&Edit/&Paste Cells…", window.opening.paste, (f"{STANDARD}Paste",), "From a spreadsheet.")


def _data(window: Shell) -> Iterator[Command]:
    yield Command(
        "table", "&Data/Use a &Table…", window.opening.use_table, tip="Your own data in this scene.", uses=("data",)
    )
    yield Command(
        "test-table",
        "&Data/Use a Te&st Table…",
        window.opening.use_test_table,
        tip="Held-out rows from a file of their own.",
        applies=has_data,
        uses=("data",),
    )
    yield from tool_commands(window.stage)
    yield Command("edit-data", "&Data/Edit as a Ta&ble", window.edit_data, ("Ctrl+T",), applies=has_data)
    yield from sample_commands(window.session)


def _solids(window: Shell) -> Iterator[Command]:
    def is_on(slot: str) -> bool:
        return slot in window.session.scene.view.solid

    for digit, kind in enumerate(solid_kinds(), _FIRST_SOLID_KEY):
        yield Command(
            f"solid-{kind.slot}",
            f"&View/{kind.title.title()} in 3D",
            partial(window.toggle_solid, kind.slot),
            (str(digit),),
            kind.summary(),
            kind.applies,
            partial(is_on, kind.slot),
        )


def _look(window: Shell) -> Iterator[Command]:
    preferences = window.preferences

    def is_chosen(choice: str) -> bool:
        return choice in (preferences.theme_choice, preferences.theme.colour_map)

    present = window.toggle_presenting
    yield Command("present", "&View/P&resenter Mode", present, ("F5",), checked=lambda: window.stage.presenting)
    for name, place, key in (("controls", "-&View/&Controls", "F9"), ("explain", "&View/&Explanations", "X")):
        yield Command(name, place, partial(window.toggle_dock, name), (key,), checked=partial(window.in_front, name))
    for choice in ("system", "light", "dark"):
        choose = partial(preferences.set_look, "theme", choice)
        yield Command(choice, f"&View/&Theme/&{choice.capitalize()}", choose, checked=partial(is_chosen, choice))
    for choice in get_args(MapName):
        choose = partial(preferences.set_look, "colour_map", choice)
        yield Command(choice, f"&View/Colour &Map/&{choice.capitalize()}", choose, checked=partial(is_chosen, choice))


def _lesson(window: Shell) -> Iterator[Command]:
    session = window.session

    yield Command("gallery", "&Lesson/&Gallery…", window.show_gallery, ("Ctrl+L",), "The built-in lessons.")
    yield Command("next", "-&Lesson/&Next Scene", partial(window.turn_page, 1), ("PgDown",))
    yield Command("previous", "&Lesson/&Previous Scene", partial(window.turn_page, -1), ("PgUp",))
    yield from page_commands(session)
    notes = "In a window of their own, for the screen that the class does not see."
    yield Command("speaker-notes", "&Lesson/Speaker N&otes", window.toggle_speaker_notes, ("Shift+F5",), notes)
    editor = partial(window.toggle_dock, "lesson")
    yield Command(
        "lesson", "-&Lesson/&Edit Lesson", editor, ("Ctrl+Shift+L",), checked=partial(window.in_front, "lesson")
    )
    yield Command(
        "add-scene",
        "&Lesson/&Add This Scene",
        partial(add_scene, session),
        ("Ctrl+Shift+A",),
        applies=lambda scene: session.authoring or not session.document.lesson.student,
    )
    yield Command("borrow", "&Lesson/&Borrow a Page…", window.borrow_page, tip="From the gallery or another file.")
    yield Command("exercise", "&Lesson/E&xercise…", window.edit_exercise, tip="Hide answers, set a goal or ask.")
    yield Command("lesson-pdf", "-&Lesson/Export as PD&F…", partial(window.exports.export_lesson, ".pdf"))
    yield Command("lesson-page", "&Lesson/Export as a &Web Page…", partial(window.exports.export, ".html"))
    yield Command("lesson-pictures", "&Lesson/Export as Pi&ctures…", partial(window.exports.export_lesson, ""))


def _help(window: Shell) -> Iterator[Command]:
    yield Command("help", "&Help/&Keys and Gestures", window.show_help, ("F1",))
    yield Command("about", "&Help/&About linviz", window.show_about)

"""The window's menus: the session's commands, and those that need a window."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol, get_args

from linviz.gui.docks.lesson_editor import add_scene
from linviz.gui.file_commands import FileCommands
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
    run_menu,
    sample_commands,
    tool_commands,
    undo_commands,
    view_commands,
)

# The digit of the first three-dimensional space's key.
_FIRST_SOLID_KEY = 4


class Shell(Protocol):
    """What the commands need of the window."""

    session: Session
    stage: Stage
    files: FileCommands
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
    yield Command("open-path", "-&Run/Open M&y Path…", window.files.open_own_path, tip=tip)
    yield Command("paste-path", "&Run/Paste My Pa&th", window.files.paste_own_path, tip=tip)
    yield from _look(window)
    yield from overlay_commands(window.session)
    yield from _lesson(window)
    yield from _help(window)


def _file(window: Shell) -> Iterator[Command]:
    files = window.files
    yield Command("new-points", "&File/New &Points to Fit", partial(window.start_blank, 0), (f"{STANDARD}New",))
    yield Command("new-classes", "&File/New &Classes to Separate", partial(window.start_blank, 2), ("Ctrl+Shift+N",))
    yield Command("open", "&File/&Open…", files.open, (f"{STANDARD}Open",), "A scene, a lesson or a table.")
    yield Command("save", "-&File/&Save", files.save, (f"{STANDARD}Save",), "The file holds the data too.")
    yield Command("save-as", "&File/Save &As…", files.save_as, ("Ctrl+Shift+S",))
    yield Command("frames", "-&File/Export &Frames…", partial(files.export, ""), ("Ctrl+E",), "A folder of PNGs.")
    picture = partial(files.export, ".png")
    yield Command("export", "&File/&Export Picture or Film…", picture, ("Ctrl+Shift+E",), "PNG, SVG, PDF, GIF or MP4.")
    yield Command("trace", "&File/Export &Trace as CSV…", files.export_trace, tip="Every step of every run.")
    yield Command("data", "&File/Export &Data as CSV…", files.export_data, applies=has_data)
    yield Command("quit", "-&File/&Quit", window.close, ("Ctrl+Q", f"{STANDARD}Close"))


def _edit(window: Shell) -> Iterator[Command]:
    yield from undo_commands(window.session)
    yield Command("copy", "-&Edit/&Copy Picture", window.files.copy_picture, ("Ctrl+Shift+C",))
    yield Command("paste", "&Edit/&Paste Cells…", window.files.paste, (f"{STANDARD}Paste",), "From a spreadsheet.")


def _data(window: Shell) -> Iterator[Command]:
    yield Command("table", "&Data/Use a &Table…", window.files.use_table, tip="Your own data in this scene.")
    yield Command(
        "test-table",
        "&Data/Use a Te&st Table…",
        window.files.use_test_table,
        tip="Held-out rows from a file of their own.",
        applies=has_data,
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
    editor = partial(window.toggle_dock, "lesson")
    yield Command(
        "lesson", "-&Lesson/&Edit Lesson", editor, ("Ctrl+Shift+L",), checked=partial(window.in_front, "lesson")
    )
    yield Command("add-scene", "&Lesson/&Add This Scene", partial(add_scene, session), ("Ctrl+Shift+A",))
    yield Command("lesson-pdf", "-&Lesson/Export as PD&F…", partial(window.files.export_lesson, ".pdf"))
    yield Command("lesson-pictures", "&Lesson/Export as Pi&ctures…", partial(window.files.export_lesson, ""))


def _help(window: Shell) -> Iterator[Command]:
    yield Command("help", "&Help/&Keys and Gestures", window.show_help, ("F1",))
    yield Command("about", "&Help/&About linviz", window.show_about)

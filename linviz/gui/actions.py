"""Every command, with its menu, its keys and when it applies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, get_args

from PySide6.QtGui import QKeySequence

from linviz.core.generators import Generator
from linviz.core.limits import MAX_RUNS, MAX_STEPS
from linviz.gui import run_commands
from linviz.gui.gestures import Tool
from linviz.gui.lesson_editor import add_scene
from linviz.scene import Scene
from linviz.scene.edits import toggle_overlay, with_view
from linviz.scene.overlays import OVERLAYS, SOLIDS
from linviz.scene.points import resample
from linviz.views.theme import MapName

if TYPE_CHECKING:
    from linviz.gui.window import Window

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    name: str
    # The menu's path and the text, joined by slashes. A leading dash puts a separator before it.
    place: str
    run: Callable[[], Any]
    keys: tuple[str | Key, ...] = ()
    tip: str = ""
    applies: Callable[[Scene], bool] | None = None
    checked: Callable[[], bool] | None = None


def _has_data(scene: Scene) -> bool:
    return scene.formula is None


def _has_eta(scene: Scene) -> bool:
    return hasattr(scene.run.optimizer, "eta")


def _drawable(scene: Scene) -> bool:
    return 1 <= len(scene.features) <= 2


def commands(window: "Window") -> Iterator[Command]:
    for menu in (_file, _edit, _data, _run, _view, _overlays, _lesson, _help):
        yield from menu(window)


def _file(window: "Window") -> Iterator[Command]:
    files = window.files
    yield Command("new-points", "&File/New &Points to Fit", partial(window.start_blank, False), (Key.New,))
    yield Command("new-classes", "&File/New &Classes to Separate", partial(window.start_blank, True), ("Ctrl+Shift+N",))
    yield Command("open", "&File/&Open…", files.open, (Key.Open,), "A scene, a lesson or a table.")
    yield Command("save", "-&File/&Save", files.save, (Key.Save,), "The file holds the data too.")
    yield Command("save-as", "&File/Save &As…", files.save_as, ("Ctrl+Shift+S",))
    yield Command("frames", "-&File/Export &Frames…", partial(files.export, ""), ("Ctrl+E",), "A folder of PNGs.")
    picture = partial(files.export, ".png")
    yield Command("export", "&File/&Export Picture or Film…", picture, ("Ctrl+Shift+E",), "PNG, SVG, PDF, GIF or MP4.")
    yield Command("trace", "&File/Export &Trace as CSV…", files.export_trace, tip="Every step of every run.")
    yield Command("data", "&File/Export &Data as CSV…", files.export_data, applies=_has_data)
    yield Command("quit", "-&File/&Quit", window.close, ("Ctrl+Q", Key.Close))


def _edit(window: "Window") -> Iterator[Command]:
    session = window.session
    yield Command("undo", "&Edit/&Undo", session.undo, (Key.Undo,), applies=lambda _: bool(session.document.labels[0]))
    redo = ("Ctrl+Shift+Z", "Ctrl+Y")
    yield Command("redo", "&Edit/&Redo", session.redo, redo, applies=lambda _: bool(session.document.labels[1]))
    yield Command("copy", "-&Edit/&Copy Picture", window.files.copy_picture, ("Ctrl+Shift+C",))
    yield Command("paste", "&Edit/&Paste Cells…", window.files.paste, (Key.Paste,), "From a spreadsheet.")


def _data(window: "Window") -> Iterator[Command]:
    session, view = window.session, window.view
    yield Command("table", "&Data/Use a &Table…", window.files.use_table, tip="Your own data in this scene.")
    tools: dict[Tool, tuple[str, str]] = {"draw": ("-&Data/&Draw Points", "D"), "erase": ("&Data/&Erase Points", "E")}
    for name, (place, key) in tools.items():
        toggle = partial(window.toggle_tool, name)
        yield Command(name, place, toggle, (key,), applies=_drawable, checked=partial(lambda n: view.tool == n, name))
    yield Command("edit-data", "&Data/Edit as a Ta&ble", window.edit_data, ("Ctrl+T",), applies=_has_data)
    yield Command(
        "resample",
        "-&Data/&Resample",
        lambda: session.edit("Resample", resample),
        ("N",),
        "A new sample; the earlier fits stay faintly.",
        lambda scene: isinstance(scene.data, Generator),
    )
    forget = partial(session.edit, "Clear earlier fits", lambda scene: with_view(scene, earlier=()))
    yield Command("forget", "&Data/Clear Earlier &Fits", forget, applies=lambda scene: bool(scene.view.earlier))


def _run(window: "Window") -> Iterator[Command]:
    session, playback = window.session, window.session.playback
    yield Command("play", "&Run/&Play or Pause", playback.toggle, ("Space",))
    yield Command("step", "&Run/Step &Forward", partial(playback.move, 1), ("Right",))
    yield Command("back", "&Run/Step &Back", partial(playback.move, -1), ("Left",))
    yield Command("start", "&Run/To the &Start", partial(playback.seek, 0), ("Home",))
    yield Command("end", "&Run/To the &End", partial(playback.seek, MAX_STEPS), ("End",))
    yield Command("faster", "&Run/Faster", partial(playback.shift_speed, 1), ("]",))
    yield Command("slower", "&Run/Slower", partial(playback.shift_speed, -1), ("[",))

    for name, symbol, keys, applies in (("eta", "η", ".,", _has_eta), ("lam", "λ", "><", _has_data)):
        for by, word, key in zip((1, -1), ("Larger", "Smaller"), keys, strict=True):
            nudge = partial(run_commands.nudge, session, name, by)
            yield Command(f"{name}{by:+}", f"&Run/{word} {symbol}", nudge, (key,), applies=applies)

    yield Command(
        "remedy",
        "&Run/&Mend the Run",
        partial(run_commands.apply_remedy, session),
        ("Ctrl+M",),
        "Apply the remedy for a run that ends well above the optimum.",
        lambda _: run_commands.offered_remedy(session) is not None,
    )

    def has_room(scene: Scene) -> bool:
        return len(scene.runs) < MAX_RUNS

    def races(scene: Scene) -> bool:
        return len(scene.runs) > 1

    yield Command("add-run", "-&Run/&Add Run", partial(run_commands.add, session), ("Ctrl+R",), applies=has_room)
    yield Command(
        "duplicate", "&Run/&Duplicate Run", partial(run_commands.duplicate, session), ("Ctrl+D",), "", has_room
    )
    onward = partial(run_commands.continue_from_here, session)
    yield Command("continue", "&Run/&Continue from Here", onward, ("C",), "A new run from this step's model.", has_room)
    hide = partial(run_commands.toggle_visible, session)
    yield Command("hide-run", "&Run/&Hide Run", hide, ("H",), checked=lambda: not session.scene.run.visible)
    yield Command("remove-run", "&Run/&Remove Run", partial(run_commands.remove, session), applies=races)
    yield Command("next-run", "&Run/Select &Next Run", partial(run_commands.select_next, session), ("Down",), "", races)


def _view(window: "Window") -> Iterator[Command]:
    view, preferences = window.view, window.preferences
    fit = partial(window.session.edit, "Fit", lambda scene: with_view(scene, model_box=None, feature_box=None))
    yield Command("fit", "&View/&Fit the View", fit, ("F",), "Bring the start, the optimum and the data into view.")
    yield Command("zoom-in", "&View/Zoom &In", partial(view.steer, 0.7), ("+", "=", Key.ZoomIn))
    yield Command("zoom-out", "&View/Zoom &Out", partial(view.steer, 1 / 0.7), ("-", Key.ZoomOut))
    for side, move in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
        yield Command(f"pan-{side}", f"&View/&Pan/Pan {side}", partial(view.steer, 1.0, move), (f"Shift+{side}",))
    panels = {"model": "Model Space", "feature": "Feature Space", "curve": "Learning Curve"}
    for digit, (name, title) in enumerate(panels.items(), 1):
        alone = partial(lambda name: view.alone == name, name)
        enlarge = partial(lambda name: view.enlarge(None if view.alone == name else name), name)
        yield Command(
            f"alone-{name}", f"{'-' * (digit == 1)}&View/{title} Alone", enlarge, (str(digit),), checked=alone
        )
    for space, about in SOLIDS.items():
        solid = partial(lambda space: space in window.session.scene.view.solid, space)
        toggle = partial(window.toggle_solid, space)
        yield Command(f"solid-{space}", f"&View/{about.title}", toggle, (about.key,), about.tip, about.applies, solid)
    yield Command(
        "present", "&View/P&resenter Mode", window.toggle_presenting, ("F5",), checked=lambda: view.presenting
    )
    for name, place, key in (("controls", "-&View/&Controls", "F9"), ("explain", "&View/&Explanations", "X")):
        yield Command(name, place, partial(window.toggle_dock, name), (key,), checked=partial(window.in_front, name))
    for choice in ("system", "light", "dark"):
        choose = partial(preferences.set_look, "theme", choice)
        chosen = partial(lambda choice: preferences.theme_choice == choice, choice)
        yield Command(choice, f"&View/&Theme/&{choice.capitalize()}", choose, checked=chosen)
    for choice in get_args(MapName):
        choose = partial(preferences.set_look, "colour_map", choice)
        chosen = partial(lambda choice: preferences.theme.colour_map == choice, choice)
        yield Command(choice, f"&View/Colour &Map/&{choice.capitalize()}", choose, checked=chosen)


def _overlays(window: "Window") -> Iterator[Command]:
    session = window.session
    for name, about in OVERLAYS.items():
        toggle = partial(session.edit, about.title, partial(toggle_overlay, name=name))
        shown = partial(lambda name: name in session.scene.view.overlays, name)
        place = f"{'-' * about.starts_group}&Overlays/{about.title}"
        yield Command(name, place, toggle, (about.key,) if about.key else (), about.tip, about.applies, shown)


def _lesson(window: "Window") -> Iterator[Command]:
    session = window.session

    yield Command("gallery", "&Lesson/&Gallery…", window.show_gallery, ("Ctrl+L",), "The built-in lessons.")
    yield Command("next", "-&Lesson/&Next Scene", partial(window.turn_page, 1), ("PgDown",))
    yield Command("previous", "&Lesson/&Previous Scene", partial(window.turn_page, -1), ("PgUp",))
    editor = partial(window.toggle_dock, "lesson")
    yield Command(
        "lesson", "-&Lesson/&Edit Lesson", editor, ("Ctrl+Shift+L",), checked=partial(window.in_front, "lesson")
    )
    yield Command("add-scene", "&Lesson/&Add This Scene", partial(add_scene, session), ("Ctrl+Shift+A",))


def _help(window: "Window") -> Iterator[Command]:
    yield Command("help", "&Help/&Keys and Gestures", window.show_help, ("F1",))
    yield Command("about", "&Help/&About linviz", window.show_about)

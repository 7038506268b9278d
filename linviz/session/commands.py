"""The commands that need no window, each with its menu, its keys and when it applies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from linviz.core.base.limits import MAX_RUNS, MAX_STEPS
from linviz.core.data.generators import Generator
from linviz.panels.arrangement import page_slots, panel_kinds, slots, with_panel_toggled
from linviz.panels.base.handles import Tool
from linviz.panels.base.panel import PANELS
from linviz.scene import Scene
from linviz.scene.controls import Control
from linviz.scene.edits import toggle_overlay, with_view
from linviz.scene.points import resample
from linviz.scene.variants import comparable_settings
from linviz.scene.view import OVERLAYS
from linviz.session import lesson_commands, run_commands
from linviz.session.session import Session
from linviz.session.stage import Stage

# Before the name of a key that each platform chooses for itself, such as Undo.
STANDARD = "standard:"
# The slots that the keys 1, 2 and 3 enlarge.
_ENLARGED = ("model", "feature", "curve")
_COMPARED = {
    "degree": "Degrees",
    "lam": "Values of λ",
    "loss": "Losses",
    "penalty": "Penalties",
    "scale": "Scalings",
    "model": "Models",
    "optimizer": "Optimizers",
    "eta": "Learning Rates",
}
_PANS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}


@dataclass(frozen=True)
class Command:
    name: str
    # The menu's path and the text, joined by slashes. A leading dash puts a separator before it.
    place: str
    run: Callable[[], Any]
    keys: tuple[str, ...] = ()
    tip: str = ""
    applies: Callable[[Scene], bool] | None = None
    checked: Callable[[], bool] | None = None
    # It does not apply while one of these is locked.
    uses: tuple[Control, ...] = ()

    def available(self, session: Session) -> bool:
        """One that is ticked can always be unticked."""
        if self.checked is not None and self.checked():
            return True
        return (self.applies is None or self.applies(session.scene)) and session.locked.isdisjoint(self.uses)


def has_data(scene: Scene) -> bool:
    return scene.formula is None


def _has_eta(scene: Scene) -> bool:
    return hasattr(scene.run.optimizer, "eta")


def _takes(tool: Tool, scene: Scene) -> bool:
    return scene.showing.drawable if tool == "draw" else scene.showing.movable


def undo_commands(session: Session) -> Iterator[Command]:
    def can(which: int, _: Scene) -> bool:
        return bool(session.document.labels[which])

    yield Command("undo", "&Edit/&Undo", session.undo, (f"{STANDARD}Undo",), applies=partial(can, 0))
    yield Command("redo", "&Edit/&Redo", session.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), applies=partial(can, 1))


def tool_commands(stage: Stage) -> Iterator[Command]:
    def command(tool: Tool, place: str, key: str) -> Command:
        def toggle() -> None:
            stage.set_tool("move" if stage.tool == tool else tool)

        return Command(tool, place, toggle, (key,), "", partial(_takes, tool), lambda: stage.tool == tool, ("data",))

    yield command("draw", "-&Data/&Draw Points", "D")
    yield command("erase", "&Data/&Erase Points", "E")
    yield Command(
        "brush",
        "&Data/Draw the &Next Class",
        stage.next_brush,
        ("K",),
        applies=lambda scene: scene.many and scene.showing.drawable,
        uses=("data",),
    )


def sample_commands(session: Session) -> Iterator[Command]:
    yield Command(
        "resample",
        "-&Data/&Resample",
        lambda: session.edit("Resample", resample),
        ("N",),
        "A new sample; the earlier fits stay faintly.",
        lambda scene: isinstance(scene.data, Generator),
        uses=("data",),
    )
    forget = partial(session.edit, "Clear earlier fits", lambda scene: with_view(scene, earlier=()))
    yield Command("forget", "&Data/Clear Earlier &Fits", forget, applies=lambda scene: bool(scene.view.earlier))


def run_menu(session: Session) -> Iterator[Command]:
    playback = session.playback
    yield Command("play", "&Run/&Play or Pause", playback.toggle, ("Space",))
    yield Command("step", "&Run/Step &Forward", partial(playback.move, 1), ("Right",))
    yield Command("back", "&Run/Step &Back", partial(playback.move, -1), ("Left",))
    yield Command("start", "&Run/To the &Start", partial(playback.seek, 0), ("Home",))
    yield Command("end", "&Run/To the &End", partial(playback.seek, MAX_STEPS), ("End",))
    yield Command("faster", "&Run/Faster", partial(playback.shift_speed, 1), ("]",))
    yield Command("slower", "&Run/Slower", partial(playback.shift_speed, -1), ("[",))

    for name, symbol, keys, applies in (("eta", "η", ".,", _has_eta), ("lam", "λ", "><", has_data)):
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


def view_commands(stage: Stage) -> Iterator[Command]:
    def enlarging(slot: str, place: str, key: str) -> Command:
        def toggle() -> None:
            stage.enlarge(None if stage.alone == slot else slot)

        return Command(f"alone-{slot}", place, toggle, (key,), checked=lambda: stage.alone == slot)

    fit = partial(stage.session.edit, "Fit", lambda scene: with_view(scene, model_box=None, feature_box=None))
    yield Command("fit", "&View/&Fit the View", fit, ("F",), "Bring the start, the optimum and the data into view.")
    yield Command("zoom-in", "&View/Zoom &In", partial(stage.steer, 0.7), ("+", "=", f"{STANDARD}ZoomIn"))
    yield Command("zoom-out", "&View/Zoom &Out", partial(stage.steer, 1 / 0.7), ("-", f"{STANDARD}ZoomOut"))
    for side, move in _PANS.items():
        yield Command(f"pan-{side}", f"&View/&Pan/Pan {side}", partial(stage.steer, 1.0, move), (f"Shift+{side}",))
    for digit, slot in enumerate(_ENLARGED, 1):
        separator = "-" if digit == 1 else ""
        yield enlarging(slot, f"{separator}&View/{slots()[slot].title()} Alone", str(digit))
    yield enlarging("step", "&View/Worked Step Alone", "6")
    yield from _panel_commands(stage.session)


def _panel_commands(session: Session) -> Iterator[Command]:
    def is_shown(slot: str) -> bool:
        return slot in page_slots(session.scene)

    def is_possible(slot: str, scene: Scene) -> bool:
        return any(kind.slot == slot for kind in panel_kinds(scene))

    # What an overlay brings along goes with that overlay's switch.
    brought = {slot for overlay in OVERLAYS for slot in overlay.brings}
    for slot, kind in {kind.slot: kind for kind in PANELS if kind.slot not in brought}.items():
        yield Command(
            f"panel-{slot}",
            f"&View/Pa&nels/{literal(slots()[slot].title())}",
            partial(session.edit, "Panels", partial(with_panel_toggled, slot=slot)),
            (kind.shortcut,) if kind.shortcut else (),
            "Each page of a lesson keeps its own choice.",
            partial(is_possible, slot),
            partial(is_shown, slot),
        )
    usual = partial(session.edit, "Panels", lambda scene: with_view(scene, panels=(), alone=None))
    yield Command("usual-panels", "-&View/Pa&nels/The Usual Ones", usual, applies=lambda scene: bool(scene.view.panels))


def compare_commands(session: Session) -> Iterator[Command]:
    def is_compared(setting: str) -> bool:
        return session.scene.vary is not None and session.scene.vary.setting == setting

    for setting, text in _COMPARED.items():
        yield Command(
            f"compare-{setting}",
            f"&View/C&ompare/{text}",
            partial(run_commands.toggle_comparison, session, setting),
            tip="The scene side by side with itself, at other values of this setting.",
            applies=partial(lambda setting, scene: setting in comparable_settings(scene), setting),
            checked=partial(is_compared, setting),
        )


def overlay_commands(session: Session) -> Iterator[Command]:
    def is_on(name: str) -> bool:
        return name in session.scene.view.overlays

    def can_be_drawn(kind: Any, scene: Scene) -> bool:
        return bool(kind().applies(scene)) and scene.may_show(kind)

    kinds = [kind for kind in OVERLAYS if kind.switched]
    for before, kind in zip([*kinds[:1], *kinds], kinds, strict=False):
        separator = "-" if kind.rank // 100 != before.rank // 100 else ""
        yield Command(
            f"overlay-{kind.name}",
            f"{separator}&Overlays/{literal(kind.title)}",
            partial(session.edit, kind.title, partial(toggle_overlay, name=kind.name)),
            (kind.shortcut,) if kind.shortcut else (),
            kind.summary(),
            partial(can_be_drawn, kind),
            partial(is_on, kind.name),
        )


def page_commands(session: Session) -> Iterator[Command]:
    yield Command(
        "reset-page",
        "-&Lesson/Re&set This Page",
        partial(lesson_commands.reset_page, session),
        ("Ctrl+0",),
        "As it was opened, or as you left it in the lesson editor.",
    )
    yield Command(
        "reveal",
        "&Lesson/&Reveal",
        partial(lesson_commands.toggle_revealed, session),
        ("!",),
        "Show what this page hides, and its answer.",
        lambda scene: scene.exercise is not None,
        lambda: session.scene.view.revealed,
    )


def literal(text: str) -> str:
    """Text for a command's place, in which an ampersand marks a key and a slash a submenu."""
    return text.replace("&", "&&").replace("/", "∕")

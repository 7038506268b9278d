"""The figure as the user sees and handles it: its look and size, and what the pointer does on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import at_once
from linviz.core.base.text import number, with_native_keys
from linviz.engine import Results
from linviz.panels.arrangement import shown_slots, slots, wants_solids
from linviz.panels.base.handles import BoxField, Cursor, Editor, Handle, Pointer, Tool, Touch, set_box
from linviz.panels.base.panel import Moment, Panel
from linviz.panels.base.solid import turn
from linviz.panels.drawing.axes import Axes
from linviz.panels.drawing.measure import FontFileMeasure, TextMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.theme import LIGHT, Theme
from linviz.panels.feature.blank import Blank
from linviz.panels.feature.gestures import drawing_handle
from linviz.panels.figure import Figure
from linviz.scene import Box, Scene
from linviz.scene.edits import with_view
from linviz.session.notifier import Notifier
from linviz.session.session import Session
from linviz.session.variant_editor import VariantEditor

# Across and down, in the pixels of whatever shows the stage.
Position = tuple[float, float]

# Pixels that the pointer may slip during a click.
SLIP = 4
# How far from its middle a finger takes hold of something, and the least width at which stacked panels are laid out.
FINGER, NARROWEST = 14, 410
# Seconds of rest that end a scroll gesture, and the share of a range that one notch leaves.
SCROLL_REST = 0.6
NOTCH = 0.85
_TOOL_HINTS = {"draw": "Click or drag in feature space to add points", "erase": "Drag over points to erase them"}


@dataclass
class _Grip:
    handle: Handle
    # As they were at the press, so that a drag means the same while the picture changes under it.
    axes: Axes
    pressed: Position
    dragging: bool = False


class Stage:
    def __init__(
        self, session: Session, measure: TextMeasure | None = None, solids: Callable[[], bool] = lambda: False
    ) -> None:
        """`solids` says whether meshes can be painted. It is asked only once a scene wants them."""
        self.session = session
        self.theme = LIGHT
        self.presenting = False
        self.stacked = False
        self.tool: Tool = "move"
        # The class that is drawn, of many.
        self.brush = 0
        self.pointer = Pointer()
        # The picture needs painting; the pointer's hint; its cursor.
        self.changed = Notifier[()]()
        self.hinted = Notifier[str]()
        self.cursor_changed = Notifier[Cursor]()
        self._measure = measure or FontFileMeasure()
        self._solids = solids
        self._size = (1000.0, 660.0)
        self._figure: Figure | None = None
        self._slots: list[str] = []
        self._grip: _Grip | None = None
        self._scroll_gesture = object()
        self._scrolled_at = 0.0
        session.results_changed.connect(self._receive)
        session.playback.changed.connect(self.changed.emit)
        session.edited.connect(self._let_go)
        session.opened.connect(lambda: self.set_tool("move"))

    # What is shown

    @property
    def figure(self) -> Figure | None:
        """None while there are no results; `blank` stands in for it then."""
        results = self.session.results
        if results is not None and self._figure is None:
            solids = wants_solids(results.scene) and self._solids()
            size = self._rect.width, None if self.stacked else self._rect.height
            self._figure = Figure(results, self.theme, size, self._measure, self._slots, solids=solids)
        return self._figure

    @property
    def blank(self) -> Blank:
        scene = self.session.scene
        reason = self.session.obstacle or ""
        if self.tool == "draw" and reason:
            reason = with_native_keys("Click or drag on the right to add points, or press Ctrl+T to type them.")
            if scene.classifies and scene.table.rows:
                how = "hold Shift and click" if len(scene.showing.axes) == 2 else "click on its side"
                reason = "Now another class: press K and click." if scene.many else f"Now the other class: {how}."
        return Blank(scene, reason, self.theme, self._rect, self._measure)

    @property
    def moment(self) -> Moment:
        return Moment(self.session.step, self.pointer, self.session.locked, live=True)

    @property
    def alone(self) -> str | None:
        """The slot that this page shows enlarged."""
        return self.session.scene.view.alone

    @property
    def zoom(self) -> float:
        """A large stage shows the same figure larger; a small one never cuts it."""
        width, height = self._size
        results = self.session.results
        if self.stacked:
            return min(width / NARROWEST, 1.2)
        if results is not None and results.others:
            narrowest = max(860, 280 * len(results.variants))
            return min(width / narrowest, height / 560, np.inf if self.presenting else max(1.0, width / 1400))
        if len(self._slots) == 1:
            return min(width / 780, height / 500)
        if self.presenting:
            return min(width / 960, height / 600)
        return min(width / 860, height / 540, max(1.0, min(width / 1200, height / 720)))

    @property
    def _rect(self) -> Rect:
        return Rect(0, 0, *self._in_figure(self._size))

    def resize(self, width: float, height: float | None) -> None:
        """Without a height, the panels stand one below the other."""
        self._size = (width, height or width)
        self.stacked = height is None
        self._lay_out_again()

    def set_look(self, theme: Theme, presenting: bool) -> None:
        self.theme = replace(theme, weight=1.25 if presenting else 1.0)
        self.presenting = presenting
        self._lay_out_again()

    def enlarge(self, slot: str | None) -> None:
        self.session.edit("Panels", lambda scene: with_view(scene, alone=slot))

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.hinted.emit(f"{_TOOL_HINTS[tool]} · Esc to stop" if tool in _TOOL_HINTS else "")
        self.changed.emit()

    def escape(self) -> bool:
        """Put the tool away, or else show all panels again. False if there is neither to do."""
        busy = self.tool != "move" or self.alone is not None
        if self.tool != "move":
            self.set_tool("move")
        elif busy:
            self.enlarge(None)
        return busy

    def next_brush(self) -> None:
        names = self.session.scene.class_names
        self.brush = (self.brush + 1) % len(names)
        self.set_tool("draw")
        self.hinted.emit(f"Drawing class {names[self.brush]} · K takes the next · Esc to stop")

    def _lay_out_again(self) -> None:
        self._figure = None
        self.changed.emit()

    def _receive(self) -> None:
        results = self.session.results
        self._slots = [] if results is None else shown_slots(results.scene)
        self.pointer = Pointer()
        self._lay_out_again()

    # The pointer

    def press(self, position: Position, shift: bool = False) -> None:
        self._grip = self._grip_at(position, shift) or self._grip

    def touch(self, position: Position) -> None:
        """A press of a finger, which also takes what lies beside its middle."""
        x, y = position
        around = [(x + FINGER * np.cos(turn), y + FINGER * np.sin(turn)) for turn in np.arange(8) * np.pi / 4]
        grips = (self._grip_at(place) for place in (position, *around))
        held = next((grip for grip in grips if grip is not None and grip.handle.cursor == "open hand"), None)
        self._grip = self._grip_at(position) if held is None or self.tool != "move" else replace(held, pressed=position)

    def move(self, position: Position, shift: bool = False) -> None:
        grip = self._grip
        if grip is None:
            found = self._grip_at(position, shift)
            panel = self.panel_at(position)
            self._hover(found.handle if found else Handle(), None if panel is None else panel.results)
            return
        if not grip.dragging and np.abs(np.subtract(position, grip.pressed)).sum() > SLIP:
            grip.dragging = True
            self.session.hold_plane()
            self._hover(Handle(grip.handle.hint, "closed hand" if self.tool == "move" else grip.handle.cursor))
        if grip.dragging and grip.handle.drag is not None:
            with np.errstate(all="ignore"):
                grip.handle.drag(self._point(grip.axes, position))

    def release(self, clicks: bool = True) -> None:
        """Without `clicks`, a press that has not moved comes to nothing, as when a finger turns out to scroll."""
        grip = self._grip
        if grip is None:
            return
        self._grip = None
        self.cursor_changed.emit(grip.handle.cursor)
        self.session.release_plane()
        if clicks and not grip.dragging and grip.handle.click is not None:
            grip.handle.click(self._point(grip.axes, grip.pressed))

    def double_click(self, position: Position, shift: bool = False) -> None:
        """In place of the second press. Where there is nothing to take hold of, it enlarges the panel."""
        grip = self._grip_at(position, shift)
        panel = self.panel_at(position)
        if grip is None and panel is not None and panel.slot in slots():
            self.enlarge(None if self.alone else panel.slot)
        elif grip is not None and grip.handle.double_click is not None:
            grip.handle.double_click(self._point(grip.axes, position))
        else:
            self.press(position, shift)

    def leave(self) -> None:
        self._hover(Handle())

    def menu_at(self, position: Position) -> Mapping[str, Callable[[], Any]]:
        grip = self._grip_at(position)
        return {} if grip is None else grip.handle.menu

    def panel_at(self, position: Position) -> Panel | None:
        return None if self.figure is None else self.figure.panel_at(*self._in_figure(position))

    def _in_figure(self, position: Position) -> Position:
        zoom = self.zoom
        return position[0] / zoom, position[1] / zoom

    def _point(self, axes: Axes, position: Position) -> Array:
        return axes.point(*self._in_figure(position))

    def _grip_at(self, position: Position, shift: bool = False) -> _Grip | None:
        panel = self.panel_at(position)
        results = self.session.results
        if panel is not None and results is not None:
            axes = panel.touchable if _alike(results.scene, self.session.scene) else None
        else:
            axes = self.blank.axes if self.session.obstacle else None
        if axes is None or not axes.rect.contains(*self._in_figure(position)):
            return None
        touch = Touch(
            self._editor(panel), self._point(axes, position), self.tool, shift, self.brush, self.session.locked
        )
        with np.errstate(all="ignore"):
            handle = drawing_handle(touch, axes, None) if panel is None else panel.handle(touch)
        return None if handle is None else _Grip(handle, axes, position)

    def _editor(self, panel: Panel | None) -> Editor:
        others = self.session.results.others if self.session.results else ()
        if panel is None or panel.results not in others or self.session.scene.vary is None:
            return self.session
        return VariantEditor(self.session, others.index(panel.results))

    def _let_go(self) -> None:
        """What was taken hold of may be gone after an undo or a key's edit."""
        if self.session.gesture is None:
            self._grip = None

    def _hover(self, handle: Handle, variant: Results | None = None) -> None:
        self.cursor_changed.emit(handle.cursor)
        self.hinted.emit(handle.hint)
        session = self.session
        results = session.results
        pointer = replace(handle.pointer, owner=variant)
        ghost = pointer.ghost
        if ghost is None or variant is None or pointer.text:
            session.runner.cancel("hover")
            self._point_at(pointer)
            return

        def show(text: str) -> None:
            if results is session.results:
                self._point_at(replace(pointer, text=text))

        # The exact loss reads every row, so the ghost is drawn when the runner has it.
        session.runner.submit("hover", at_once(lambda: _reading(variant, ghost)), show, session.complain)

    def _point_at(self, pointer: Pointer) -> None:
        before = self.pointer
        self.pointer = pointer
        moved = pointer.ghost is not before.ghost or pointer.at is not before.at
        if moved or any(
            getattr(pointer, at) != getattr(before, at) for at in ("row", "step", "cell", "unit", "parameter")
        ):
            self.changed.emit()

    # Zooming and panning

    def scroll(self, position: Position, notches: float) -> None:
        """Zoom around the pointer; over an axis, along that axis only."""
        panel = self.panel_at(position)
        if panel is None or panel.box_field is None or (axes := panel.touchable) is None:
            return
        if perf_counter() > self._scrolled_at + SCROLL_REST:
            self._scroll_gesture = object()
        self._scrolled_at = perf_counter()
        x, y = self._in_figure(position)
        across = (x - axes.rect.left) / axes.rect.width
        up = (axes.rect.bottom - y) / axes.rect.height
        ends = []
        for share, other in ((across, up), (up, across)):
            factor = NOTCH**notches if other >= 0 else 1.0
            ends.append((share - factor * share, share + factor * (1 - share)))
        _move_ends(self._editor(panel), panel.box_field, axes, ends, self._scroll_gesture)

    def steer(self, factor: float, move: tuple[int, int] = (0, 0)) -> None:
        """Zoom or pan from the keyboard: the first space that can be. In 3D, turn."""
        if (figure := self.figure) is None:
            return
        panel = next((each for each in figure.panels if each.box_field is not None), None)
        if any(move) and any(each.solid for each in figure.panels):
            turn(self.session, self.session.scene.view.eye, -10.0 * move[0], 10.0 * move[1])
        elif panel is not None and panel.box_field is not None and panel.touchable is not None:
            centres = [0.5 + eighths / 8 for eighths in move]
            _move_ends(
                self.session, panel.box_field, panel.touchable, [(at - factor / 2, at + factor / 2) for at in centres]
            )


def _move_ends(
    editor: Editor, field: BoxField, axes: Axes, shares: Sequence[tuple[float, float]], gesture: object = None
) -> None:
    """Move the ends of each axis to these shares of its present range."""
    # From the scene's box if it has one: the picture may be a notch or two behind.
    box = getattr(editor.scene.view, field) or axes.box
    ranges = zip((box[:2], box[2:]), shares, strict=True)
    ends = [low + (high - low) * share for (low, high), both in ranges for share in both]
    set_box(editor, field, Box(*ends), gesture)


def _alike(shown: Scene, current: Scene) -> bool:
    """Whether a place in the picture of one means the same in the other, for the moment that the picture lags."""

    def meaning(scene: Scene) -> tuple[Any, ...]:
        columns = scene.features, scene.showing.axes, scene.target, scene.classifies
        return scene.names, columns, len(scene.runs), scene.run.optimizer.name, scene.vary

    return meaning(shown) == meaning(current)


def _reading(results: Results, theta: Array) -> str:
    names = results.scene.symbols
    varying = np.flatnonzero(results.plane.slice.basis.any(axis=1))
    position = [f"{names[index]} = {number(theta[index], 8)}" for index in varying if len(varying) <= 3]
    if results.scene.hides("surface"):
        return "   ".join([*position, "J = ?"])
    return "   ".join([*position, f"J = {number(results.problem.objective.value(theta), 6)}"])

"""What the pointer can do where it is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import Qt

from linviz.core.arrays import Array
from linviz.core.limits import MAX_STEPS
from linviz.core.settings import points_field
from linviz.core.slices import Slice
from linviz.core.wording import rounded
from linviz.gui.session import Session
from linviz.scene import Box
from linviz.scene.edits import with_guess, with_start, with_view
from linviz.views.frame import Frame
from linviz.views.learning_curve import LearningCurve
from linviz.views.model_space import ModelSpace
from linviz.views.panel import Pointer

Cursor = Qt.CursorShape
Tool = Literal["move", "draw", "erase"]
# Pixels within which something counts as under the pointer.
REACH = 10


@dataclass(frozen=True)
class Handle:
    """Callbacks take the pointer's position in data units."""

    hint: str = ""
    cursor: Cursor = Cursor.ArrowCursor
    pointer: Pointer = field(default_factory=Pointer)
    click: Callable[[Array], Any] | None = None
    drag: Callable[[Array], Any] | None = None
    double_click: Callable[[Array], Any] | None = None
    menu: dict[str, Callable[[], Any]] = field(default_factory=dict)


def tidy(point: Array, frame: Frame) -> Array:
    """To the few digits that a pixel can mean, so that it can be copied to a blackboard."""
    digits = np.ceil(np.log10(frame.scale)).astype(int).tolist()
    return np.array([round(value, places) + 0.0 for value, places in zip(point.tolist(), digits, strict=True)])


def model_at(plane: Slice, frame: Frame, point: Array) -> Array:
    """The model under the pointer, to the few digits that keep it there."""
    if plane.axes is not None:
        return plane.theta(tidy(point, frame))
    exact = plane.theta(point)
    for digits in range(3, 17):
        theta = np.array([rounded(value, digits) for value in exact])
        if np.abs(plane.moves(theta - exact) * frame.scale).max() < 0.5:
            return np.where(plane.basis.any(axis=1), theta, exact)
    return exact


def set_box(session: Session, name: str, box: Box, gesture: object) -> None:
    """`name` is "model" or "feature"."""
    if box.drawable and max(map(abs, box)) < 1e150:
        session.edit("Pan or zoom", lambda scene: with_view(scene, **{f"{name}_box": box}), gesture)


def panning(session: Session, name: str, frame: Frame, grabbed: Array) -> Callable[[Array], None]:
    gesture = object()
    return lambda point: set_box(session, name, Box(*(np.array(frame.box) + np.repeat(grabbed - point, 2))), gesture)


def model_handle(session: Session, panel: ModelSpace, point: Array) -> Handle:
    results, frame, gesture = panel.results, panel.frame, object()
    trace, plane = results.trace, results.plane.slice

    def values(at: Array) -> dict[str, float]:
        named = results.problem.named(model_at(plane, frame, at))
        return {name: value for (name, value), moves in zip(named.items(), plane.basis, strict=True) if moves.any()}

    def move_start(at: Array) -> None:
        session.edit("Start", lambda scene: with_start(scene, values(at)), gesture)

    def guess(at: Array) -> None:
        session.edit("Guess", lambda scene: with_guess(scene, values(at)))
        session.playback.seek(MAX_STEPS)

    if (chord := results.extras.chord) is not None:
        ends = chord.ends if plane.dimensions == 2 else np.column_stack([chord.ends, chord.losses[[0, -1]]])
        if (end := frame.nearest(ends, point, REACH)) is not None:

            def move_end(at: Array) -> None:
                moved = [tidy(at, frame) if index == end else old for index, old in enumerate(ends)]
                session.edit("Chord", lambda scene: with_view(scene, chord=np.array(moved).tolist()), gesture)

            return Handle("Drag this end of the chord.", Cursor.SizeAllCursor, drag=move_end)
    for index in reversed(results.shown):
        other = results.traces[index]
        if frame.nearest(panel.place(other.thetas[:1], other.outline[:1]), point, REACH + 2) is not None:

            def drag_start(at: Array, index: int = index) -> None:
                session.edit("Start", lambda scene: with_start(with_view(scene, run=index), values(at)), gesture)

            return Handle(
                "Drag the start, and the whole path follows.",
                Cursor.OpenHandCursor,
                click=lambda _: session.playback.seek(0),
                drag=drag_start,
            )
    guessing = points_field(results.scene.run.optimizer) is not None
    pan, shown = panning(session, "model", frame, point), trace.at(session.playback.step) + 1
    stride = 1 + shown // 20_000
    near = frame.nearest(panel.place(trace.thetas[:shown:stride], trace.outline[:shown:stride]), point, REACH / 2)
    if near is not None and not guessing:
        step = near * stride
        return _step_handle(step, lambda _: session.playback.seek(step), pan)
    action = "make a guess" if guessing else "start here"
    return Handle(
        f"Click to {action} · drag to pan · scroll to zoom · F fits the view",
        Cursor.CrossCursor,
        Pointer(ghost=model_at(plane, frame, point)),
        click=guess if guessing else move_start,
        drag=pan,
    )


def curve_handle(session: Session, panel: LearningCurve, point: Array) -> Handle:
    def seek(at: Array) -> None:
        session.playback.seek(panel.step_at(at[0]))

    return _step_handle(panel.step_at(point[0]), seek, seek)


def _step_handle(step: int, click: Callable[[Array], None], drag: Callable[[Array], None]) -> Handle:
    return Handle(f"Click to go to step {step:,}", Cursor.PointingHandCursor, Pointer(step=step), click, drag)


def lambda_handle(session: Session) -> Handle:
    gesture = object()

    def choose(at: Array) -> None:
        session.edit("λ", lambda scene: scene.edit(lam=rounded(at[0])), gesture)

    return Handle("Click or drag to choose λ", Cursor.PointingHandCursor, click=choose, drag=choose)


def turn(session: Session, eye: tuple[float, float], around: float, up: float, gesture: object = None) -> None:
    moved = (eye[0] + around) % 360, min(max(eye[1] + up, 0.0), 89.0)
    session.edit("Turn", lambda scene: with_view(scene, eye=moved), gesture)


def turning_handle(session: Session, grabbed: Array) -> Handle:
    """Positions are pixels here."""
    eye, gesture = session.scene.view.eye, object()

    def drag(at: Array) -> None:
        turn(session, eye, float(grabbed[0] - at[0]) / 2, float(at[1] - grabbed[1]) / 2, gesture)

    return Handle("Drag to turn · Shift and the arrow keys do too", Cursor.OpenHandCursor, drag=drag)

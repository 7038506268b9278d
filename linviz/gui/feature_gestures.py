"""What the pointer can do in feature space: move points and the model, draw and erase."""

from collections.abc import Callable
from functools import partial

import numpy as np

from linviz.core.arrays import Array
from linviz.core.linear import LinearObjective
from linviz.core.losses.base import logit
from linviz.core.wording import number, rounded
from linviz.gui.gestures import REACH, Cursor, Handle, Tool, panning, tidy
from linviz.gui.session import Session
from linviz.scene import Scene
from linviz.scene.edits import with_start, with_view
from linviz.scene.points import add_row, class_value, delete_rows, relabel, set_cells
from linviz.views.feature_space import FeatureSpace
from linviz.views.frame import Frame
from linviz.views.geometry import distances_to
from linviz.views.panel import Pointer

# Pixels between two points of one stroke.
SPACING = 22


def _edit(
    session: Session,
    frame: Frame,
    label: str,
    change: Callable[[Scene], Scene],
    gesture: object = None,
    own: bool = False,
) -> None:
    """The axes hold still while the points under them change."""
    session.edit(label, lambda scene: change(with_view(scene, feature_box=frame.box)), gesture, own)


def _cells(scene: Scene, frame: Frame, point: Array) -> dict[str, float]:
    """The columns that a position stands for."""
    x, y = tidy(point, frame).tolist()
    if len(scene.features) == 2:
        return dict(zip(scene.features, (x, y), strict=True))
    fraction = min(max(y, 0.001), 0.999) if scene.loss.squashed else y
    return {scene.features[0]: x} if scene.classifies else {scene.features[0]: x, scene.target: fraction}


def drawing_handle(session: Session, frame: Frame, other_class: bool, guess: Callable[[Array], float] | None) -> Handle:
    """`guess` gives the target for a position that does not settle it."""
    gesture, last = object(), np.empty((0, 2))

    def add(point: Array) -> None:
        nonlocal last
        if frame.nearest(last, point, SPACING) is not None or not frame.holds(point[None])[0]:
            return
        last, scene = point[None], session.scene
        cells = _cells(scene, frame, point)
        if scene.classifies:
            above = point[1] > frame.y.value(0.5)
            cells[scene.target] = class_value(scene, above if len(scene.features) == 1 else not other_class)
        elif scene.target not in cells and guess is not None:
            cells[scene.target] = guess(point)
        _edit(session, frame, "Add points", lambda scene: add_row(scene, cells), gesture, own=True)

    two_classes = session.scene.classifies and len(session.scene.features) == 2
    hint = "Click or drag to add points" + (" · hold Shift for the other class" if two_classes else "")
    return Handle(f"{hint} · Esc to stop", Cursor.CrossCursor, click=add, drag=add)


def feature_handle(session: Session, panel: FeatureSpace, point: Array, tool: Tool, shift: bool) -> Handle:
    scene, frame, theta = panel.scene, panel.frame, panel.results.theta(session.playback.step)
    movable = len(scene.features) <= 2

    def predicted(at: Array) -> float:
        return rounded(float(scene.loss.predict(panel.design.feature_map(at[None]) @ theta)[0]), 4)

    drawing = drawing_handle(session, frame, shift, predicted)
    if movable and tool != "move":
        return drawing if tool == "draw" else _eraser(session, frame)
    for index, part in enumerate(panel.canvas.parts):
        if (position := frame.nearest(panel.positions(part, theta), point, REACH * 0.8)) is not None:
            return _row_handle(session, panel, index, position)
    if not movable:
        return Handle()
    if _on_line(frame, panel.outline(theta), point) and (scene.classifies or len(scene.features) == 1):
        return Handle(
            "Drag the model; the run starts from it.", Cursor.OpenHandCursor, drag=_bending(session, panel, point)
        )
    hint = "Double-click to add a point · drag to pan · scroll to zoom · D draws points"
    return Handle(hint, drag=panning(session, "feature", frame, point), double_click=drawing.click)


def _row_handle(session: Session, panel: FeatureSpace, index: int, position: int) -> Handle:
    scene, frame, gesture, part = panel.scene, panel.frame, object(), panel.canvas.parts[index]
    row = int(part.origin[position])

    def move(point: Array) -> None:
        _edit(session, frame, "Move point", lambda scene: set_cells(scene, row, _cells(scene, frame, point)), gesture)

    # The row's number may be out of date until the picture has caught up with the last edit.
    current = session.scene.data is scene.data or session.scene.data == scene.data
    menu = {"Delete Point": partial(_edit, session, frame, "Delete point", partial(delete_rows, rows=[row]))}
    if scene.classifies:
        menu["Change Class"] = partial(_edit, session, frame, "Change class", partial(relabel, row=row))
    values = ", ".join(
        f"{name} = {number(value)}" for name, value in zip(scene.features[:3], part.x[position], strict=False)
    )
    movable = len(scene.features) <= 2
    return Handle(
        f"Row {row + 1:,}: {values}{' · drag to move' if movable else ''} · right-click for more",
        Cursor.OpenHandCursor if movable else Cursor.ArrowCursor,
        Pointer(row=(index, position)),
        drag=move if movable and current else None,
        double_click=(lambda _: menu["Change Class"]()) if scene.classifies and current else None,
        menu=dict(menu) if current else {},
    )


def _positions(scene: Scene) -> Array:
    """Where each row of the table is drawn. A row with a gap is not, and has NaN."""
    target = scene.table[scene.target].values
    across = scene.table[scene.features[0]].values
    if len(scene.features) == 2:
        up = scene.table[scene.features[1]].values
    elif scene.classifies:
        negative_height = 0.0 if scene.loss.squashed else -1.0
        up = np.where(target == class_value(scene, True), 1.0, negative_height)
    else:
        up = target
    return np.column_stack([across, np.where(np.isnan(target), np.nan, up)])


def _eraser(session: Session, frame: Frame) -> Handle:
    gesture = object()

    def erase(point: Array) -> None:
        offsets = (_positions(session.scene) - point) * frame.scale
        rows = np.flatnonzero(np.linalg.norm(offsets, axis=1) < 1.4 * REACH)
        if len(rows):
            _edit(session, frame, "Erase points", lambda scene: delete_rows(scene, rows), gesture)

    return Handle(
        "Click or drag over points to erase them · Esc to stop", Cursor.ForbiddenCursor, click=erase, drag=erase
    )


def _on_line(frame: Frame, line: Array, point: Array) -> bool:
    return bool(distances_to(frame.pixels(line), frame.pixels(point[None]))[0] < 0.7 * REACH)


def _bending(session: Session, panel: FeatureSpace, grabbed: Array) -> Callable[[Array], None]:
    """The model is made to pass through the pointer by the change that moves its scores on the data least.

    So a line that is taken by its middle shifts, and one that is taken by an end turns.
    """
    scene, problem, gesture = panel.scene, panel.problem, object()
    theta, features = panel.results.theta(session.playback.step), len(scene.features)

    def drag(point: Array) -> None:
        assert isinstance(problem.free_objective, LinearObjective)
        terms, taken = panel.design.feature_map(np.array([point, grabbed])[:, :features])
        wanted = scene.cut if features == 2 else point[1]
        if features == 1 and scene.loss.squashed:
            wanted = logit(min(max(wanted, 0.01), 0.99))
        axes = problem.free_objective.natural_axes
        direction = axes @ (taken[problem.free] @ axes)
        if (leverage := terms[problem.free] @ direction) > 0.05 * taken[problem.free] @ direction:
            moved = theta.copy()
            moved[problem.free] += direction * (wanted - terms @ theta) / leverage
            start = {name: rounded(value, 6) for name, value in problem.named(moved).items()}
            session.playback.seek(0)
            session.edit("Drag model", lambda scene: with_start(scene, start), gesture)

    return drag

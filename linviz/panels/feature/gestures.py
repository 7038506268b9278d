"""What the pointer can do in feature space: move points and the model, draw and erase."""

from collections.abc import Callable
from functools import partial

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number, rounded
from linviz.core.data.design import Part
from linviz.engine import Results
from linviz.panels.base.handles import REACH, Editor, Handle, Pointer, Touch, tidy
from linviz.panels.drawing.axes import Axes
from linviz.scene import Scene
from linviz.scene.edits import with_start, with_view
from linviz.scene.points import add_row, class_value, delete_rows, relabel, set_cells

# Pixels between two points of one stroke.
SPACING = 22
# Corrections after which a dragged model whose scores are not linear passes through the pointer.
CORRECTIONS = 8


def drawing_handle(touch: Touch, axes: Axes, predicted: Callable[[Array], float] | None) -> Handle:
    """`predicted` gives the target for a position that does not settle it."""
    editor = touch.editor
    gesture = object()
    last = np.empty((0, 2))

    def add(point: Array) -> None:
        nonlocal last
        if axes.nearest(last, point, SPACING) is not None or not axes.holds(point[None])[0]:
            return
        last = point[None]
        scene = editor.scene
        cells = _cells(scene, axes, point)
        if scene.classifies:
            positive = point[1] > axes.y.value(0.5) if len(scene.features) == 1 else not touch.shift
            cells[scene.target] = class_value(scene, positive)
        elif scene.target not in cells and predicted is not None:
            cells[scene.target] = rounded(predicted(point), 4)
        _edit(editor, axes, "Add points", lambda scene: add_row(scene, cells), gesture, own=True)

    two_classes = editor.scene.classifies and len(editor.scene.features) == 2
    hint = "Click or drag to add points" + (" · hold Shift for the other class" if two_classes else "")
    return Handle(f"{hint} · Esc to stop", "cross", click=add, drag=add)


def erasing_handle(touch: Touch, axes: Axes) -> Handle:
    gesture = object()

    def erase(point: Array) -> None:
        offsets = (table_positions(touch.editor.scene) - point) * axes.scale
        rows = np.flatnonzero(np.linalg.norm(offsets, axis=1) < 1.4 * REACH)
        if len(rows):
            _edit(touch.editor, axes, "Erase points", lambda scene: delete_rows(scene, rows), gesture)

    return Handle("Click or drag over points to erase them · Esc to stop", "forbidden", click=erase, drag=erase)


def table_positions(scene: Scene) -> Array:
    """Where each row of a table with one or two features is drawn. A row with a gap is not, and has NaN."""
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


def row_handle(touch: Touch, axes: Axes, shown: Scene, part: Part, which: tuple[int, int], movable: bool) -> Handle:
    """`shown` is the picture's scene, and `which` the row's part and its position in that."""
    editor = touch.editor
    gesture = object()
    row = int(part.origin[which[1]])
    values = zip(shown.features[:3], part.x[which[1]], strict=False)
    about = f"Row {row + 1:,}: " + ", ".join(f"{name} = {number(value)}" for name, value in values)
    hint = f"{about}{' · drag to move' if movable else ''} · right-click for more"
    # The row's number may be out of date until the picture has caught up with the last edit.
    if not (editor.scene.data is shown.data or editor.scene.data == shown.data):
        return Handle(hint, "open hand" if movable else "arrow", Pointer(row=which))

    def move(point: Array) -> None:
        _edit(editor, axes, "Move point", lambda scene: set_cells(scene, row, _cells(scene, axes, point)), gesture)

    change_class = partial(_edit, editor, axes, "Change class", partial(relabel, row=row))
    menu = {"Delete Point": partial(_edit, editor, axes, "Delete point", partial(delete_rows, rows=[row]))}
    return Handle(
        hint,
        "open hand" if movable else "arrow",
        Pointer(row=which),
        drag=move if movable else None,
        double_click=(lambda _: change_class()) if shown.classifies else None,
        menu={**menu, "Change Class": change_class} if shown.classifies else menu,
    )


def bending(touch: Touch, results: Results) -> Callable[[Array], None]:
    """The model is made to pass through the pointer by the change that moves its scores on the data least.

    So a line that is taken by its middle shifts, and one that is taken by an end turns.
    """
    editor = touch.editor
    problem = results.problem
    fitting = problem.fitting
    assert fitting is not None
    model = fitting.model
    free = problem.free
    features = len(fitting.design.features)
    theta = results.theta(editor.step)
    gesture = object()

    def drag(point: Array) -> None:
        pulled, taken = fitting.design.feature_map(np.array([point, touch.point])[:, :features])[:, None, :-1]
        height = min(max(point[1], 0.01), 0.99) if fitting.target.loss.squashed else point[1]
        wanted = results.scene.cut if features == 2 else fitting.target.score_for(height)
        axes = problem.free_objective.natural_axes()
        at_grip = model.jacobian(theta, taken)[0, free]
        direction = axes @ (at_grip @ axes)
        moved = theta.copy()
        for _ in range(1 if model.linear else CORRECTIONS):
            leverage = model.jacobian(moved, pulled)[0, free] @ direction
            if not leverage > 0.05 * at_grip @ direction:
                return
            moved[free] += direction * (wanted - fitting.predictor(moved)(pulled)[0]) / leverage
        digits = max(6, fitting.faithful_digits(moved))
        start = {name: rounded(value, digits) for name, value in problem.named(moved).items()}
        editor.seek(0)
        editor.edit("Drag model", lambda scene: with_start(scene, start), gesture)

    return drag


def _edit(
    editor: Editor, axes: Axes, label: str, change: Callable[[Scene], Scene], gesture: object = None, own: bool = False
) -> None:
    """The axes hold still while the points under them change."""
    editor.edit(label, lambda scene: change(with_view(scene, feature_box=axes.box)), gesture, own)


def _cells(scene: Scene, axes: Axes, point: Array) -> dict[str, float]:
    """The columns that a position stands for."""
    x, y = tidy(point, axes).tolist()
    if len(scene.features) == 2:
        return dict(zip(scene.features, (x, y), strict=True))
    if scene.classifies:
        return {scene.features[0]: x}
    return {scene.features[0]: x, scene.target: min(max(y, 0.001), 0.999) if scene.loss.squashed else y}

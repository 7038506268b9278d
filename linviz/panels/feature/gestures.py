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
from linviz.panels.feature.markers import rug_height
from linviz.scene import Scene
from linviz.scene.edits import with_guess_after, with_start, with_view
from linviz.scene.points import add_row, class_value, delete_rows, labels_of, relabel, set_cells, value_of_class

# Pixels between two points of one stroke.
SPACING = 22
# Corrections after which a dragged model whose scores are not linear passes through the pointer.
CORRECTIONS = 8


def drawing_handle(touch: Touch, axes: Axes, predicted: Callable[[Array], float] | None) -> Handle:
    """`predicted` gives the target for a position that does not settle it."""
    editor = touch.editor
    gesture = object()
    last = np.empty((0, 2))
    names = editor.scene.class_names if editor.scene.many else ()
    brush = (touch.brush + touch.shift) % max(len(names), 1)

    def add(point: Array) -> None:
        nonlocal last
        if axes.nearest(last, point, SPACING) is not None or not axes.holds(point[None])[0]:
            return
        last = point[None]
        scene = editor.scene
        cells = _cells(scene, axes, point)
        if scene.many:
            cells[scene.target] = value_of_class(scene, brush)
        elif scene.classifies:
            positive = point[1] > axes.y.value(0.5) if len(scene.showing.axes) == 1 else not touch.shift
            cells[scene.target] = class_value(scene, positive)
        elif scene.target not in cells and predicted is not None:
            cells[scene.target] = rounded(predicted(point), 4)
        _edit(editor, axes, "Add points", lambda scene: add_row(scene, cells), gesture, own=True)

    two_classes = editor.scene.two_classes and len(editor.scene.showing.axes) == 2
    hint = "Click or drag to add points" + (" · hold Shift for the other class" if two_classes else "")
    hint += f" of class {names[brush]} · K takes the next class" if names else ""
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
    """Where each row of the table is drawn, if the axes are its columns. A row with a gap there has NaN."""
    target = scene.table[scene.target].values
    across, *others = (scene.table[name].values for name in scene.showing.axes)
    if others:
        up = others[0]
    elif scene.many:
        up = rug_height(labels_of(scene))
    elif scene.classifies:
        negative_height = 0.0 if scene.loss.squashed else -1.0
        up = np.where(target == class_value(scene, True), 1.0, negative_height)
    else:
        up = target
    return np.column_stack([across, np.where(np.isnan(target), np.nan, up)])


def row_handle(touch: Touch, axes: Axes, shown: Scene, part: Part, which: tuple[int, int], prediction: str) -> Handle:
    """`shown` is the picture's scene, and `which` the row's part and its position in that."""
    editor = touch.editor
    gesture = object()
    row = int(part.origin[which[1]])
    movable = shown.showing.movable
    if part.foreign:
        return Handle(f"Row {row + 1:,} of the test table · {prediction}", pointer=Pointer(row=which))
    cells = [(name, shown.table[name].cells(slice(row, row + 1))[0]) for name in shown.column_names[:3]]
    values = [f"{name} = {number(cell) if isinstance(cell, float) else cell or 'a gap'}" for name, cell in cells]
    if "data" in touch.locked:
        return Handle(f"Row {row + 1:,}: {', '.join(values)} · {prediction}", pointer=Pointer(row=which))
    offers = "drag to move · right-click for more" if movable else "right-click for more"
    hint = f"Row {row + 1:,}: {', '.join(values)} · {prediction} · {offers}"
    # The row's number may be out of date until the picture has caught up with the last edit.
    if not (editor.scene.data is shown.data or editor.scene.data == shown.data):
        return Handle(hint, "open hand" if movable else "arrow", Pointer(row=which))

    def move(point: Array) -> None:
        _edit(editor, axes, "Move point", lambda scene: set_cells(scene, row, _cells(scene, axes, point)), gesture)

    change_class = partial(_edit, editor, axes, "Change class", partial(relabel, row=row))
    menu = {"Delete Point": partial(_edit, editor, axes, "Delete point", partial(delete_rows, rows=[row]))}
    if shown.many:
        for label, name in enumerate(shown.class_names):
            menu[f"Make It {name}"] = partial(
                _edit, editor, axes, "Change class", partial(relabel, row=row, label=label)
            )
    return Handle(
        hint,
        "open hand" if movable else "arrow",
        Pointer(row=which),
        drag=move if movable else None,
        double_click=(lambda _: change_class()) if shown.classifies else None,
        menu={**menu, "Change Class": change_class} if shown.two_classes else menu,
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
    drawn = results.feature_grid
    assert drawn is not None
    features = len(results.scene.showing.axes)
    theta = results.theta(editor.step)
    guesses = editor.scene.run.optimizer.planned() or 0
    gesture = object()

    def drag(point: Array) -> None:
        pulled, taken = drawn.terms_at(np.array([point, touch.point]))[:, None]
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
        if "start" in touch.locked:
            # However long the drag, it is one guess.
            editor.edit("Guess", lambda scene: with_guess_after(scene, guesses, {}, start), gesture)
            editor.seek(guesses + 1)
        else:
            editor.seek(0)
            editor.edit("Drag model", lambda scene: with_start(scene, start), gesture)

    return drag


def _edit(
    editor: Editor, axes: Axes, label: str, change: Callable[[Scene], Scene], gesture: object = None, own: bool = False
) -> None:
    """The axes hold still while the points under them change."""
    box = axes.box if editor.scene.showing.axes else None
    editor.edit(label, lambda scene: change(with_view(scene, feature_box=box)), gesture, own)


def _cells(scene: Scene, axes: Axes, point: Array) -> dict[str, float]:
    """The columns that a position stands for."""
    x, y = tidy(point, axes).tolist()
    names = scene.showing.axes
    if len(names) == 2:
        return dict(zip(names, (x, y), strict=True))
    if scene.classifies:
        return {names[0]: x}
    return {names[0]: x, scene.target: min(max(y, 0.001), 0.999) if scene.loss.squashed else y}

"""What the pointer can do in model space: set or drag the start, guess, go to a step, and pan."""

from collections.abc import Callable

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.limits import MAX_STEPS
from linviz.core.base.settings import points_field
from linviz.core.base.text import rounded
from linviz.core.objectives.slices import Slice
from linviz.engine import Results
from linviz.panels.base.handles import REACH, Handle, Pointer, Touch, panning, step_handle, tidy
from linviz.panels.drawing.axes import Axes
from linviz.scene.edits import with_guess, with_start, with_view

# From thetas and their losses to points of the plot.
Placing = Callable[[Array, Array], Array]

# Of a longer path, every nth step can be clicked.
CLICKABLE_STEPS = 20_000


def model_handle(results: Results, axes: Axes, place: Placing, touch: Touch) -> Handle:
    editor = touch.editor
    plane = results.plane.slice
    gesture = object()

    def values(point: Array) -> dict[str, float]:
        """Those of the parameters that vary on the plane."""
        named = results.problem.named(_model_at(plane, axes, point))
        return {name: named[name] for name, along in zip(named, plane.basis, strict=True) if along.any()}

    def start_here(point: Array, run: int = results.scene.view.run) -> None:
        editor.edit("Start", lambda scene: with_start(with_view(scene, run=run), values(point)), gesture)

    def guess(point: Array) -> None:
        editor.edit("Guess", lambda scene: with_guess(scene, values(point)))
        editor.seek(MAX_STEPS)

    movable = "start" not in touch.locked
    if movable and (run := _run_starting_at(results, axes, place, touch.point)) is not None:
        hint = "Drag the start, and the whole path follows."
        return Handle(hint, "open hand", click=lambda _: editor.seek(0), drag=lambda point: start_here(point, run))
    pan = panning(touch, "model_box", axes)
    guessing = points_field(results.scene.run.optimizer) is not None
    if not guessing and (step := _step_at(results, axes, place, touch)) is not None:
        return step_handle(step, lambda _: editor.seek(step), pan)
    pointer = Pointer(ghost=_model_at(plane, axes, touch.point))
    if not (guessing or movable):
        return Handle("Drag to pan · scroll to zoom · F fits the view", "cross", pointer, drag=pan)
    hint = f"Click to {'make a guess' if guessing else 'start here'} · drag to pan · scroll to zoom · F fits the view"
    return Handle(hint, "cross", pointer, click=guess if guessing else start_here, drag=pan)


def _model_at(plane: Slice, axes: Axes, point: Array) -> Array:
    """The model under the pointer, to the few digits that keep it there."""
    if plane.axes is not None:
        return plane.theta(tidy(point, axes))
    exact = plane.theta(point)
    varies = plane.basis.any(axis=1)
    for digits in range(3, 17):
        theta = np.where(varies, [rounded(value, digits) for value in exact], exact)
        if np.abs(plane.moves(theta - exact) * axes.scale).max() < 0.5:
            return theta
    return exact


def _run_starting_at(results: Results, axes: Axes, place: Placing, point: Array) -> int | None:
    for index in reversed(results.shown):
        trace = results.traces[index]
        if axes.nearest(place(trace.thetas[:1], trace.outline[:1]), point, REACH + 2) is not None:
            return index
    return None


def _step_at(results: Results, axes: Axes, place: Placing, touch: Touch) -> int | None:
    """On the part of the selected run's path that is drawn."""
    trace = results.trace
    drawn = trace.at(touch.editor.step) + 1
    stride = 1 + drawn // CLICKABLE_STEPS
    nearest = axes.nearest(place(trace.thetas[:drawn:stride], trace.outline[:drawn:stride]), touch.point, REACH / 2)
    return None if nearest is None else nearest * stride

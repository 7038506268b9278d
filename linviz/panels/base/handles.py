"""What the pointer can do where it is. Panels and overlays offer handles, and the session works them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.drawing.axes import Axes
from linviz.scene import Box, Scene
from linviz.scene.controls import Control
from linviz.scene.edits import with_view

Cursor = Literal["arrow", "cross", "open hand", "closed hand", "finger", "move", "forbidden"]
Tool = Literal["move", "draw", "erase"]
# The view's two ranges that can be panned and zoomed.
BoxField = Literal["model_box", "feature_box"]

# Pixels within which something counts as under the pointer.
REACH = 10


class Editor(Protocol):
    """What a gesture may do. The session is one."""

    @property
    def scene(self) -> Scene:
        """The newest, which the picture may not show yet."""

    @property
    def step(self) -> int: ...

    def seek(self, step: int) -> None: ...

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None, own: bool = False) -> bool:
        """Edits with the same `gesture` are undone together. `own` marks work that is worth saving."""


class Touch(NamedTuple):
    editor: Editor
    # In the units of the panel's axes.
    point: Array
    tool: Tool = "move"
    shift: bool = False
    # The class that is drawn, of many.
    brush: int = 0
    # What these controls set is not offered.
    locked: Collection[Control] = ()


@dataclass(frozen=True, eq=False)
class Pointer:
    """What the pointer is over. It is drawn in every panel, and is no part of the scene."""

    # A model, from model space.
    ghost: Array | None = None
    # A row that feature space draws, as (part, position).
    row: tuple[int, int] | None = None
    # A step, from a path or the learning curve.
    step: int | None = None
    # A place in feature space, and a cell of the confusion matrix as (part, true class, predicted class).
    at: Array | None = None
    cell: tuple[int, int, int] | None = None
    # A network's unit, as (layer, position); and a parameter, by its place in theta.
    unit: tuple[int, int] | None = None
    parameter: int | None = None
    # The ghost's numbers.
    text: str = ""
    # The results that the ghost belongs to.
    owner: object = None


@dataclass(frozen=True)
class Handle:
    """Callbacks take the pointer's position in the units of the panel's axes."""

    hint: str = ""
    cursor: Cursor = "arrow"
    pointer: Pointer = field(default_factory=Pointer)
    click: Callable[[Array], Any] | None = None
    drag: Callable[[Array], Any] | None = None
    double_click: Callable[[Array], Any] | None = None
    menu: Mapping[str, Callable[[], Any]] = field(default_factory=dict)


def tidy(point: Array, axes: Axes) -> Array:
    """To the few digits that a pixel can mean, so that it can be copied to a blackboard."""
    digits = np.ceil(np.log10(axes.scale)).astype(int).tolist()
    return np.array([round(value, places) + 0.0 for value, places in zip(point.tolist(), digits, strict=True)])


def set_box(editor: Editor, name: BoxField, box: Box, gesture: object) -> None:
    if box.drawable and max(map(abs, box)) < 1e150:
        editor.edit("Pan or zoom", lambda scene: with_view(scene, **{name: box}), gesture)


def panning(touch: Touch, name: BoxField, axes: Axes) -> Callable[[Array], None]:
    gesture = object()

    def pan(point: Array) -> None:
        moved = np.array(axes.box) + np.repeat(touch.point - point, 2)
        set_box(touch.editor, name, Box(*moved), gesture)

    return pan


def step_handle(step: int, click: Callable[[Array], None], drag: Callable[[Array], None]) -> Handle:
    return Handle(f"Click to go to step {step:,}", "finger", Pointer(step=step), click, drag)

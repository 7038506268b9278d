"""A snapshot of everything computed for a scene."""

from dataclasses import dataclass

from linviz.core.relief import Relief
from linviz.engine.canvas import Canvas
from linviz.engine.extras import Extras
from linviz.engine.framing import Plane
from linviz.engine.numbers import Numbers


@dataclass(frozen=True, eq=False)
class Results(Numbers):
    """The numbers, and what the views draw them on."""

    plane: Plane
    # None until its first preview.
    relief: Relief | None
    # None for a formula.
    canvas: Canvas | None
    complete: bool
    extras: Extras

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.overlays.chord import Chord, chord_shapes


class AlongChord(Plot):
    """J from one end of the chord to the other, under or over the straight line between them."""

    name, title, rank = "chord", "Along the chord", 104
    on_request = needs_overlay = True

    @cached_property
    def _losses(self) -> Array:
        cut = Chord().data(self)
        return np.zeros(2) if cut is None else np.asarray(cut.losses)

    def subtitle(self) -> str:
        losses = self._losses
        above = losses - np.linspace(losses[0], losses[-1], len(losses)) > 1e-9 * np.abs(losses).max()
        return "not convex" if above.any() else "J is below"

    def make_axes(self) -> tuple[Axis, Axis]:
        return Axis(-0.03, 1.03, "share of the way"), Axis.around(self._losses, "loss J", False)

    def still_depends_on(self) -> tuple[Any, ...]:
        return (Chord().data(self),)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        curve = xy(np.linspace(0, 1, len(self._losses)), self._losses)
        yield Lines(curve, self.theme.points, 2.4, role="loss")
        yield from chord_shapes(curve[[0, -1]])

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Job, Work
from linviz.core.objectives.base import Objective
from linviz.engine.requests import Request
from linviz.panels.base.handles import REACH, Handle, Touch, tidy
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import PAPER, VIOLET
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene
from linviz.scene.edits import with_view

POINTS = 201


@dataclass(frozen=True, eq=False)
class Cut:
    # The chord's two ends on the plane.
    ends: Array
    # J at even distances from one end to the other.
    losses: Array


class Chord(Overlay):
    """J between two points that you can drag."""

    name, title, rank = "chord", "Loss Along a Chord", 102
    gives_away = ("optimum", "surface")
    brings = ("chord",)
    displaces = ("weights",)

    def applies(self, scene: Scene) -> bool:
        return not scene.discrete

    def needs(self, request: Request) -> Job[Cut]:
        plane = request.plane.slice
        chosen = request.solution.scene.view.chord
        if chosen is None:
            ends = plane.points(np.array([request.solution.theta(0), request.goal]))
        else:
            ends = np.array(chosen)[:, : plane.dimensions]
        return request.job(_cut, request.solution.problem.objective, plane.thetas(ends), ends)

    def model_moving(self, space: ModelSpace, moment: Moment) -> Iterator[Shape]:
        if (ends := self._ends(space)) is not None:
            yield from chord_shapes(ends)

    def model_handle(self, space: ModelSpace, touch: Touch) -> Handle | None:
        ends = self._ends(space)
        taken = None if ends is None else space.axes.nearest(ends, touch.point, REACH)
        if ends is None or taken is None:
            return None
        gesture = object()

        def drag(point: Array) -> None:
            moved = ends.copy()
            moved[taken] = tidy(point, space.axes)
            touch.editor.edit("Chord", lambda scene: with_view(scene, chord=moved.tolist()), gesture)

        return Handle("Drag this end of the chord.", "move", drag=drag)

    def _ends(self, space: ModelSpace) -> Array | None:
        """On the plot."""
        cut: Cut | None = self.data(space)
        if cut is None:
            return None
        return cut.ends if space.over_two else xy(cut.ends[:, 0], cut.losses[[0, -1]])


def chord_shapes(ends: Array) -> Iterator[Shape]:
    yield Lines(ends, VIOLET, 2.0, halo=PAPER, role="chord")
    yield Marks(ends, Marker("square", 9, VIOLET, PAPER, 1.5), role="chord")


def _cut(objective: Objective, thetas: Array, ends: Array) -> Work[Cut]:
    losses = yield from objective.values_in_turns(np.linspace(thetas[0], thetas[1], POINTS))
    return Cut(ends, losses)

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Arrows, Shape
from linviz.panels.drawing.theme import PAPER, VIOLET
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene

STYLES = {
    name: Arrows(NOWHERE, NOWHERE, colour, 2.2, PAPER, role=name)
    for name, colour in (("data", "#0b57c2"), ("penalty", VIOLET), ("momentum", "#00875f"))
}


class UpdateParts(Overlay):
    """The next step as data, penalty and momentum."""

    name, title, rank = "parts", "Parts of the Update", 104
    gives_away = ("future",)
    shortcut = "U"

    def applies(self, scene: Scene) -> bool:
        return scene.dimensions > 1

    def model_legend(self, space: ModelSpace) -> Sequence[Shape]:
        # The first step has no momentum yet, so the second says which parts the run has.
        parts = _parts(space, min(1, space.results.trace.steps - 1))
        largest = max((float(np.abs(part).max()) for part in parts.values()), default=0)
        return [STYLES[name] for name, part in parts.items() if np.abs(part).max() > 1e-9 * largest]

    def model_moving(self, space: ModelSpace, moment: Moment) -> Iterator[Shape]:
        plane = space.results.plane.slice
        tail = plane.points(space.results.theta(moment.step))
        for name, part in _parts(space, moment.step).items():
            change = np.zeros(len(space.problem.names))
            change[space.problem.free] = part
            tip = tail + plane.moves(change)
            if np.hypot(*((tip - tail) * space.axes.scale)) > 1e-3:
                yield replace(STYLES[name], starts=tail[None], ends=tip[None])
            tail = tip


def _parts(space: ModelSpace, step: int) -> dict[str, Array]:
    report = space.results.trace.working(step)
    return dict(report.parts or {}) if report else {}

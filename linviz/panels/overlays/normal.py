from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.training.fitting import Predictor
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Arrows, Label, Shape
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene

# The arrow's length in pixels.
LENGTH = 64


class Normal(Overlay):
    """w is normal to the boundary."""

    name, title, rank = "normal", "Weight Vector", 6
    shortcut = "W"

    def applies(self, scene: Scene) -> bool:
        return (
            len(scene.showing.axes) == 2
            and scene.two_classes
            and scene.showing.direct
            and scene.degree == 1
            and scene.model.linear
        )

    def feature_over(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        predictor = space.predictor(moment.step)
        ends = space.outline(predictor)[:-1]
        weights = weights_of(space, predictor)
        if len(ends) > 1 and weights.any():
            foot = (ends[0] + ends[-1]) / 2
            arrow = LENGTH * weights / np.hypot(*(weights * space.axes.scale))
            yield Arrows(foot[None], foot[None] + arrow, space.theme.ink, 2.2, space.theme.paper, role="normal")
            yield Label(
                foot + 1.22 * arrow, "θ" if space.scene.letters.theta else "w", space.theme.ink, size=15, role="normal"
            )


def weights_of(space: FeatureSpace, predictor: Predictor) -> Array:
    """In the data's units: what one more of each feature adds to the score."""
    origin, *units = predictor(np.vstack([np.zeros(2), np.eye(2)]))
    return np.asarray((np.array(units) - origin) / space.design.feature_map.spread)

from collections.abc import Iterator

import numpy as np

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class PredictedClass(Overlay):
    """The score through a step."""

    name, title, rank = "sign", "Predicted Class as a Step", 8

    def applies(self, scene: Scene) -> bool:
        return len(scene.showing.axes) == 1 and scene.two_classes and not (scene.discrete or scene.showing.groups)

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        predictor = space.predictor(moment.step)
        box = space.axes.box
        jumps = space.level(predictor, [space.scene.cut])[::3, 0]
        first = 1.0 if predictor(space.drawn.terms[:1])[0] >= space.scene.cut else -1.0
        classes = first * (-1.0) ** np.arange(len(jumps) + 1)
        across = np.concatenate([[box.left], jumps.repeat(2), [box.right]])
        yield Lines(xy(across, space.target.ideal_outputs(classes).repeat(2)), space.theme.ink, 2.2, role="sign")

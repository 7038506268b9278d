from collections.abc import Iterator, Sequence

from linviz.core.losses.base import logit
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Shape
from linviz.panels.feature.space import FeatureSpace
from linviz.panels.feature.two_features import colour_field, level_labels, level_lines
from linviz.scene import Scene

LEVELS = {f"{probability:.0%}": logit(probability) for probability in (0.1, 0.25, 0.75, 0.9)}


class Probabilities(Overlay):
    """The predicted probability."""

    # Its field is opaque, so it is drawn before all the others.
    name, title, rank = "probabilities", "Probability Contours", 0
    shortcut = "P"

    def applies(self, scene: Scene) -> bool:
        return len(scene.showing.axes) == 2 and scene.probabilistic and not scene.discrete

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        predictor = space.predictor(moment.step)
        yield colour_field(space, space.target.outputs(space.drawn.scores(predictor)), 0.4)
        yield from level_lines(space, predictor, LEVELS, "probability")

    def feature_over(self, space: FeatureSpace, moment: Moment) -> Sequence[Shape]:
        lines = level_lines(space, space.predictor(moment.step), LEVELS, "probability")
        return level_labels(space, lines, list(LEVELS))

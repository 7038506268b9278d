from collections.abc import Iterator

import numpy as np

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Label, Lines, Marks, Shape
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class FoldInTurn(Overlay):
    """The fold that is left out at this step, and the optimum of the others. Folds turn it on."""

    name, title, rank = "fold-in-turn", "Fold in Turn", 298
    gives_away = ("optimum",)
    switched = False
    brings = ("folds",)
    displaces = ("weights",)

    def is_on(self, scene: Scene) -> bool:
        return scene.folds is not None

    def feature_over(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        validation = space.results.validation
        if validation is None:
            return
        fold = space.results.fold_at(moment.step)
        left_out = validation.fold_of[space.drawn.drawn] == fold
        if validation.predictors:
            yield Lines(space.outline(validation.predictors[fold]), VIOLET, 2.2, role="fold's optimum")
        points = space.positions(space.train, space.predictor(moment.step))[left_out]
        # The more there are, the fainter, or they would bury the classes.
        strength = float(np.interp(len(points), [12, 40, 120], [1.0, 0.5, 0.25]))
        yield Marks(points, space.ring(VIOLET if space.few else faded(VIOLET, strength), "diamond"), role="fold")
        corner = space.axes.point(space.axes.rect.left, space.axes.rect.top)
        yield Label(corner, f"without fold {fold + 1}", VIOLET, (0, 0), faded(space.theme.paper, 0.85), role="fold")

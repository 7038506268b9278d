from collections.abc import Iterator

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Lines, Shape
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.panels.feature.space import FeatureSpace
from linviz.panels.model.diagram import borders
from linviz.scene import Scene


class CellBorders(Overlay):
    """Where a discrete model cuts feature space, even between two cells that predict the same."""

    name, title, rank = "cell-borders", "Cell Borders", 4
    switched = False

    def is_on(self, scene: Scene) -> bool:
        return scene.discrete

    def applies(self, scene: Scene) -> bool:
        return scene.showing.direct

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        models = space.problem.objective.discrete
        assert models is not None
        ghost = space.ghost_theta(moment)
        if ghost is not None:
            yield Lines(borders(models.cells(ghost), space.axes.box), VIOLET, 2.2, dashed=True, role="ghost cells")
        cells = models.cells(space.results.theta(moment.step))
        yield Lines(borders(cells, space.axes.box), faded(space.theme.ink, 0.55), 1.2, role="cells")

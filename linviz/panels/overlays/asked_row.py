from collections.abc import Iterator

import numpy as np

from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Label, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import PAPER, VIOLET
from linviz.panels.feature.space import FeatureSpace
from linviz.scene import Scene


class AskedRow(Overlay):
    """The new row that the scene asks about, with its prediction."""

    name, title, rank = "asked-row", "Row to Predict", 297
    switched = False

    def is_on(self, scene: Scene) -> bool:
        return scene.predict is not None

    def applies(self, scene: Scene) -> bool:
        return bool(scene.showing.axes)

    def feature_over(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        terms = space.results.asked_terms
        values = space.results.asked_values
        assert terms is not None
        predictor = space.predictor(moment.step)
        point = np.array([values[name] for name in space.scene.showing.axes])
        if len(point) == 1:
            point = np.append(point, space.target.outputs(predictor(terms)).max())
            yield Lines(np.array([[point[0], space.axes.y.low], point]), VIOLET, 1.3, dashed=True, role="asked")
        yield Marks(xy(*point), Marker("diamond", 13, VIOLET, PAPER, 1.6), role="asked")
        yield from space.edge_marker(point, VIOLET)
        yield Label(point, space.prediction(predictor, terms), PAPER, (0.5, 1.6), VIOLET, role="asked")

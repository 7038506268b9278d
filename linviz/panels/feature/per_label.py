from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import isolated
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Lines, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.markers import point_marker
from linviz.panels.feature.one_feature import OneFeature
from linviz.scene import Scene


class LinePerLabel(OneFeature):
    """With one number and a column of labels, the model is a curve for each label, in the colour of its points."""

    name, title, rank = "line-per-label", OneFeature.title, 22
    bendable = False

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.showing.groups is not None

    @cached_property
    def _labels(self) -> dict[str, float]:
        return self.scene.table[self.scene.showing.groups or ""].classes

    @cached_property
    def _terms(self) -> list[Array]:
        return [self.drawn.terms_at(self.drawn.x[:, None], code) for code in self._labels.values()]

    def _curves(self, predictor: Predictor) -> list[Array]:
        return [xy(self.drawn.x, self.target.outputs(predictor(terms))) for terms in self._terms]

    def outline(self, predictor: Predictor) -> Array:
        return np.vstack([part for curve in self._curves(predictor) for part in (curve, xy(np.nan, np.nan))])

    def legend(self) -> Sequence[Shape]:
        column = isolated(self.scene.showing.groups or "")
        names = [isolated(label) if at else f"{column}: {isolated(label)}" for at, label in enumerate(self._labels)]
        samples = [Marks(NOWHERE, point_marker(self.theme, 1, at), role=name) for at, name in enumerate(names)]
        return [*samples, *self.rings_legend(), *self.optimum_line()]

    def points(self, predictor: Predictor) -> Iterator[Shape]:
        rows = sum(len(part.x) for part in self.drawn.parts)
        for index, (part, groups) in enumerate(zip(self.drawn.parts, self.drawn.groups, strict=True)):
            positions = self.positions(part, predictor)
            for at, code in enumerate(self._labels.values()):
                marker = point_marker(self.theme, rows, at, held_out=index > 0)
                yield Marks(positions[groups == code], marker, role="held out" if index else "points")

    def models(self, moment: Moment) -> Iterator[Shape]:
        """The selected run's curves have their labels' colours, and the other runs' their own."""
        for shape in super().models(moment):
            if shape.role != "model":
                yield shape
            elif isinstance(shape, Lines) and shape.colour != self.colour:
                yield replace(shape, colour=faded(shape.colour, 0.7), width=1.5)
        for curve, colour in zip(self._curves(self.predictor(moment.step)), self.theme.classes, strict=False):
            yield Lines(curve, colour, 3.0 * self.theme.weight, halo=self.theme.paper, role="model")

    def background(self, predictor: Predictor) -> Iterator[Shape]:
        if self.target.classes:
            threshold = float(self.target.outputs(np.array(self.scene.cut)))
            yield Lines(self.horizontal(threshold), self.theme.rule, 1.0, role="threshold")

    def predictions_at(self, predictor: Predictor, point: Array) -> list[str]:
        """For the label whose curve is nearest."""
        terms = [self.drawn.terms_at(point[None], code) for code in self._labels.values()]
        misses = [abs(self.target.outputs(predictor(each))[0] - point[1]) for each in terms]
        nearest = int(np.argmin(np.nan_to_num(misses, nan=np.inf)))
        return [f"{isolated(list(self._labels)[nearest])}:", self.prediction(predictor, terms[nearest])]

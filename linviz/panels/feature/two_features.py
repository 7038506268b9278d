"""What the panels for two features share: scores on a grid, their contours, and fields of colour."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.design import Part
from linviz.core.surface.heatmap_data import contour_lines
from linviz.core.training.fitting import Predictor
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import pieces
from linviz.panels.drawing.shapes import Label, Lines, Picture, Shape
from linviz.panels.drawing.theme import class_ramp, faded
from linviz.panels.feature.space import FeatureSpace

# A model of more parameters is sampled on a coarser grid, to keep up with play.
COSTLY = 120


class TwoFeatures(FeatureSpace):
    box_field = "feature_box"
    spatial = True
    # A frame asks for one model's scores several times.
    _last_sampled: tuple[Predictor, Array] | None = None

    def make_axes(self) -> tuple[Axis, Axis]:
        return self.variable_axis(0), self.variable_axis(1)

    def positions(self, part: Part, predictor: Predictor) -> Array:
        return self.scattered(part)

    @cached_property
    def planar(self) -> bool:
        """Whether a score is a plane over the two axes."""
        return self.scene.model.linear and self.scene.degree == 1 and self.scene.showing.direct

    def sampled(self, predictor: Predictor) -> tuple[Array, Array, Array]:
        """x, y and the scores on their grid. A plane's contours need only its corners."""
        drawn = self.drawn
        stride = len(drawn.x) - 1 if self.planar else 2 if self.scene.dimensions > COSTLY else 1
        if self._last_sampled is None or self._last_sampled[0] is not predictor:
            self._last_sampled = predictor, drawn.scores(predictor, stride)
        return drawn.x[::stride], drawn.y[::stride], self._last_sampled[1]

    def level(self, predictor: Predictor, scores: Sequence[float]) -> Array:
        return contour_lines(*self.sampled(predictor), list(scores))


def colour_field(space: FeatureSpace, shares: Array, strength: float) -> Shape:
    """From the negative class's colour at a share of 0 to the positive class's at 1."""
    shades = np.nan_to_num(255 * np.clip(shares, 0, 1)).astype(np.uint8)
    return Picture(shades, class_ramp(space.theme, strength), space.drawn.box, role="field")


def level_lines(space: FeatureSpace, predictor: Predictor, levels: Mapping[str, float], role: str) -> list[Lines]:
    return [Lines(space.level(predictor, [score]), space.theme.muted, 1.0, role=role) for score in levels.values()]


def level_labels(space: FeatureSpace, lines: Sequence[Lines], texts: Sequence[str]) -> list[Label]:
    """Each lies further along its line than the last, so that none collide."""
    labels = []
    ground = faded(space.theme.paper, 0.8)
    for turn, (line, text) in enumerate(zip(lines, texts, strict=True)):
        for piece in sorted(pieces(line.points), key=len)[-1:]:
            downwards = piece if piece[0, 1] >= piece[-1, 1] else piece[::-1]
            share = 0.05 + 0.08 * (turn % 2) if len(piece) < 4 else 0.1 + 0.23 * (turn % 4)
            at = share * (len(piece) - 1)
            point = np.array([np.interp(at, np.arange(len(piece)), values) for values in downwards.T])
            labels.append(Label(point, text, space.theme.ink, ground=ground, size=11, role=line.role))
    return labels

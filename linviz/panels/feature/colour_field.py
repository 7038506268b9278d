from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import isolated, number
from linviz.core.training.fitting import Predictor
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Area, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import class_ramp, faded
from linviz.panels.feature.markers import point_marker
from linviz.panels.feature.two_features import TwoFeatures, colour_field, level_labels, level_lines
from linviz.scene import Scene

# Targets are shown in this many colours, at this strength.
BANDS = 16
STRENGTH = 0.9


class ColourField(TwoFeatures):
    """With two features and a number, the model is a field of colour, into which well predicted points vanish."""

    name, title, rank = "colour-field", TwoFeatures.title, 28

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return len(scene.showing.axes) == 2 and not scene.classifies

    @cached_property
    def _range(self) -> Axis:
        """That of the targets."""
        targets = self.design.train.rows.targets
        low, high = float(targets.min()), float(targets.max())
        return Axis(low, high) if high - low > 1e-12 * abs(low) else Axis(low - abs(low) - 1, low + abs(low) + 1)

    @cached_property
    def _levels(self) -> dict[str, float]:
        return {label: self.target.score_for(value) for value, label in self._range.ticks(5)}

    def _colour(self, share: float) -> str:
        return f"#{class_ramp(self.theme, STRENGTH)[round(255 * share)] & 0xFFFFFF:06x}"

    def legend(self) -> Sequence[Shape]:
        low, middle, high = (number(self._range.value(share), 3) for share in (0, 0.5, 1))
        words = {0.0: f"{isolated(self.target.name)} {low}", 0.5: middle, 1.0: high}
        swatches = [Area(NOWHERE, self._colour(share), self.theme.rule, role=word) for share, word in words.items()]
        return [*swatches, *(shape for shape in super().legend() if shape.role != "training")]

    def held_out_marker(self) -> Marker:
        return Marker("diamond", 9, None, self.theme.muted)

    def outline(self, predictor: Predictor) -> Array:
        return self.level(predictor, list(self._levels.values()))

    def points(self, predictor: Predictor) -> Iterator[Shape]:
        size = point_marker(self.theme, len(self.train.x)).size + 1
        for index, part in enumerate(self.drawn.parts):
            bands = np.rint((BANDS - 1) * np.clip(self._range.share(part.rows.targets), 0, 1))
            for band in np.unique(bands):
                fill = self._colour(band / (BANDS - 1))
                marker = Marker("diamond" if index else "circle", size, fill, self.theme.muted, 0.8)
                yield Marks(part.x[bands == band], marker, role="held out" if index else "points")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        predictor = self.predictor(moment.step)
        outputs = self.target.outputs(self.drawn.scores(predictor))
        lines = level_lines(self, predictor, self._levels, "prediction")
        yield colour_field(self, self._range.share(outputs), STRENGTH)
        yield from lines
        yield from self.under(moment)
        yield from self.points(predictor)
        yield from level_labels(self, lines, list(self._levels))
        if (ghost := self.ghost(moment)) is not None:
            yield Lines(self.outline(ghost), faded(self.theme.ink, 0.55), 1.6, dashed=True, role="ghost")
        yield from self.over(moment)

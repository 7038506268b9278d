"""Feature space with two features: the model is a boundary between regions, or a field of colour."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from PySide6.QtGui import QColor

from linviz.core.arrays import Array
from linviz.core.design import Part
from linviz.core.losses.base import logit
from linviz.core.relief import contour_lines, filled_outlines
from linviz.core.wording import isolated, number
from linviz.views.feature_space import FeatureSpace, point_marker
from linviz.views.frame import Axis
from linviz.views.geometry import NOWHERE, pieces
from linviz.views.panel import Moment
from linviz.views.shapes import Area, Arrows, Label, Lines, Marker, Marks, Picture, Shape
from linviz.views.theme import Theme, faded

PROBABILITIES = (0.1, 0.25, 0.75, 0.9)
# Targets are shown in this many colours.
BANDS = 16


@cache
def class_ramp(theme: Theme, strength: float) -> tuple[int, ...]:
    """From the negative class's colour through the paper's to the positive class's."""
    low, paper, high = (
        np.array(QColor(name).getRgb())[:3] for name in (theme.classes[0], theme.paper, theme.classes[1])
    )
    share = np.linspace(-1, 1, 256)[:, None]
    mixed = paper + strength * np.abs(share) * (np.where(share < 0, low, high) - paper)
    return tuple(QColor(*colour).rgb() for colour in np.rint(mixed).astype(int).tolist())


class TwoFeatures(FeatureSpace):
    spatial = True

    def axes(self) -> tuple[Axis, Axis]:
        box, (first, second) = self.canvas.box, self.design.features
        return Axis(box.left, box.right, first), Axis(box.bottom, box.top, second)

    def positions(self, part: Part, theta: Array) -> Array:
        return part.x

    def scores(self, theta: Array) -> Array:
        return (self.canvas.matrix @ theta).reshape(len(self.canvas.y), -1)

    def _grid(self, theta: Array) -> tuple[Array, Array, Array]:
        """A plane's contours need only its corners."""
        stride = len(self.canvas.x) - 1 if self.scene.degree == 1 else 1
        return self.canvas.x[::stride], self.canvas.y[::stride], self.scores(theta)[::stride, ::stride]

    def level(self, theta: Array, score: float) -> Array:
        return contour_lines(*self._grid(theta), [score])

    def field(self, shares: Array, strength: float) -> Shape:
        shades = np.nan_to_num(255 * np.clip(shares, 0, 1)).astype(np.uint8)
        return Picture(shades, class_ramp(self.theme, strength), self.canvas.box, role="field")

    def labelled(self, theta: Array, levels: dict[str, float], role: str) -> tuple[list[Shape], list[Shape]]:
        """Lines at these scores, and their labels: each further along its line than the last, so that none collide."""
        lines: list[Shape] = []
        labels: list[Shape] = []
        for turn, (text, score) in enumerate(levels.items()):
            line = self.level(theta, score)
            lines.append(Lines(line, self.theme.muted, 1.0, role=role))
            for piece in sorted(pieces(line), key=len)[-1:]:
                piece = piece if piece[0, 1] >= piece[-1, 1] else piece[::-1]
                share = (0.05 + 0.08 * (turn % 2) if len(piece) < 4 else 0.1 + 0.23 * (turn % 4)) * (len(piece) - 1)
                point = np.array([np.interp(share, np.arange(len(piece)), values) for values in piece.T])
                labels.append(
                    Label(point, text, self.theme.ink, ground=faded(self.theme.paper, 0.8), size=11, role=role)
                )
        return lines, labels


class Regions(TwoFeatures):
    """Two classes."""

    def outline(self, theta: Array) -> Array:
        return self.level(theta, self.scene.cut)

    def key(self) -> Sequence[Shape]:
        return [*super().key(), *self.model_key()[1:]]

    def moving(self, moment: Moment) -> Iterator[Shape]:
        scene, theme, theta, overlays = (
            self.scene,
            self.theme,
            self.results.theta(moment.step),
            self.scene.view.overlays,
        )
        labels: list[Shape] = []
        if scene.probabilistic and "probabilities" in overlays:
            yield self.field(scene.loss.predict(self.scores(theta)), 0.4)
            lines, labels = self.labelled(theta, {f"{p:.0%}": logit(p) for p in PROBABILITIES}, "probability")
            yield from lines
        else:
            x, y, scores = self._grid(theta)
            for label, values in enumerate((scores - np.nextafter(scene.cut, -1e9), scene.cut - scores)):
                yield Area(filled_outlines(x, y, values, 0.0), faded(theme.classes[label], 0.13), role="region")
        if "margins" in overlays:
            yield Lines(contour_lines(*self._grid(theta), [-1.0, 1.0]), self.colour, 1.4, dashed=True, role="margins")
        layers = self.models(moment), self.points(theta)
        for layer in layers if len(self.train.x) <= 60 else layers[::-1]:
            yield from layer
        yield from labels
        if "normal" in overlays and scene.degree == 1:
            yield from self._normal(theta)
        yield from self.highlights(moment)

    def _normal(self, theta: Array) -> Iterator[Shape]:
        """w in the data's units, from the middle of the boundary."""
        ends, weights = self.outline(theta)[:-1], self.problem.raw(theta)[:2]
        if len(ends) > 1 and weights.any():
            foot = (ends[0] + ends[-1]) / 2
            arrow = 64 * weights / np.hypot(*(weights * self.frame.scale))
            yield Arrows(foot[None], foot[None] + arrow, self.theme.ink, 2.2, self.theme.paper, role="normal")
            yield Label(foot + 1.22 * arrow, "w", self.theme.ink, size=15, role="normal")


class ColourField(TwoFeatures):
    """A number. A point vanishes into the field where the model predicts it well."""

    @cached_property
    def _targets(self) -> Axis:
        targets = self.design.train.rows.targets
        low, high = float(targets.min()), float(targets.max())
        return Axis(low, high) if high - low > 1e-12 * abs(low) else Axis(low - abs(low) - 1, low + abs(low) + 1)

    def _colour(self, share: float) -> str:
        return QColor(class_ramp(self.theme, 0.9)[round(255 * share)]).name()

    def key(self) -> Sequence[Shape]:
        targets = self._targets
        words = [
            f"{isolated(self.design.target)} {number(targets.low, 3)}",
            *(number(targets.value(s), 3) for s in (0.5, 1)),
        ]
        swatches = [Area(NOWHERE, self._colour(at / 2), self.theme.rule, role=word) for at, word in enumerate(words)]
        return [*swatches, *(shape for shape in super().key() if shape.role != "training")]

    def held_out_marker(self) -> Marker:
        return Marker("diamond", 9, None, self.theme.muted)

    def outline(self, theta: Array) -> Array:
        return contour_lines(*self._grid(theta), [self._score(value) for value, _ in self._targets.ticks(5)])

    def _score(self, prediction: float) -> float:
        return logit(prediction) if self.scene.loss.squashed else prediction

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theta, pointer = self.results.theta(moment.step), moment.pointer
        yield self.field(self._targets.share(self.scene.loss.predict(self.scores(theta))), 0.9)
        levels = {label: self._score(value) for value, label in self._targets.ticks(5)}
        lines, labels = self.labelled(theta, levels, "prediction")
        yield from lines
        for index, part in enumerate(self.canvas.parts):
            bands = np.rint((BANDS - 1) * np.clip(self._targets.share(part.rows.targets), 0, 1))
            size = point_marker(self.theme, len(self.train.x)).size + 1
            for band in np.unique(bands):
                fill = self._colour(band / (BANDS - 1))
                marker = Marker("diamond" if index else "circle", size, fill, self.theme.muted, 0.8)
                yield Marks(part.x[bands == band], marker, role="held out" if index else "points")
        yield from labels
        if (ghost := pointer.ghost if pointer.step is None else self.results.theta(pointer.step)) is not None:
            yield Lines(self.outline(ghost), faded(self.theme.ink, 0.55), 1.6, dashed=True, role="ghost")
        yield from self.highlights(moment)

"""What feature space needs so that drawing any model takes one call of its predictor."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.data.design import Design, Part
from linviz.core.data.rows import sample
from linviz.core.objectives.discrete import DiscreteSpace
from linviz.core.training.fitting import Predictor
from linviz.scene import Box

# Points drawn for each of the training and held-out rows. All numbers still use every row.
MOST_DRAWN = 3000


@dataclass(frozen=True, eq=False)
class FeatureGrid:
    # The rows that are drawn: training, then held-out if there are any.
    parts: tuple[Part, ...]
    # Which training rows those are.
    drawn: Indices
    box: Box
    # A grid over the box (y is empty with one feature), and the terms of its points.
    x: Array
    y: Array
    terms: Array

    def scores(self, predictor: Predictor, stride: int = 1) -> Array:
        """With two features: (y, x), at every nth point of the grid."""
        if stride == 1:
            return predictor(self.terms).reshape(len(self.y), len(self.x))
        chosen = np.arange(len(self.terms)).reshape(len(self.y), len(self.x))[::stride, ::stride]
        return predictor(self.terms[chosen.ravel()]).reshape(chosen.shape)


def make_feature_grid(
    design: Design, box: Box | None, squashed: bool, square: bool, space: DiscreteSpace | None
) -> FeatureGrid:
    picks = [sample(len(part.x), MOST_DRAWN) for part in design.parts]
    parts = tuple(
        Part(part.x[rows], part.rows[rows], part.origin[rows]) for part, rows in zip(design.parts, picks, strict=True)
    )
    box = box or _fitted(design, parts, squashed)
    x = np.empty(0)
    y = np.empty(0)
    points = np.empty((0, len(design.features)))
    if len(design.features) == 1:
        x = _places(box.left, box.right, 400, space, 0)
        points = x[:, None]
    elif len(design.features) == 2:
        box = box.squared() if square else box
        x = _places(box.left, box.right, 101, space, 0)
        y = _places(box.bottom, box.top, 101, space, 1)
        points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return FeatureGrid(parts, picks[0], box, x, y, design.feature_map(points)[:, :-1])


def _places(low: float, high: float, count: int, space: DiscreteSpace | None, feature: int) -> Array:
    """Evenly spaced; or, where models jump, on both sides of each jump, so that their corners are exact."""
    if space is None:
        return np.linspace(low, high, count)
    edges = space.edges(feature)
    edges = edges[(low < edges) & (edges < high)]
    before = np.minimum(edges - 1e-9 * (high - low), np.nextafter(edges, -np.inf))
    return np.unique(np.concatenate([[low, high], before, edges]))


def _fitted(design: Design, parts: tuple[Part, ...], squashed: bool) -> Box:
    x = np.vstack([part.x for part in parts])
    targets = padded(np.concatenate([part.rows.targets for part in parts]), 0.12)
    if squashed:
        targets = (-0.12, 1.12)
    elif design.classes is not None:
        targets = (-2.5, 2.5)
    if len(design.features) > 2:
        return Box(*targets, *targets)
    return Box(*padded(x[:, 0]), *(targets if len(design.features) == 1 else padded(x[:, 1])))


def padded(values: Array, share: float = 0.08) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    # A handful of points gets more room, so that none sits in a corner.
    margin = (high - low) * (max(share, 0.2) if len(values) <= 12 else share) or abs(low) / 2 or 1.0
    margin = max(margin, 1e-10 * abs(low))
    return low - margin, high + margin

"""What feature space needs so that drawing any model takes one call of its predictor."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.data.design import Design, Part
from linviz.core.data.rows import sample
from linviz.core.objectives.discrete import DiscreteSpace
from linviz.core.training.fitting import Predictor
from linviz.scene import Box
from linviz.scene.showing import Showing

# Points drawn for each of the training and held-out rows. All numbers still use every row.
MOST_DRAWN = 3000


@dataclass(frozen=True, eq=False)
class FeatureGrid:
    design: Design
    showing: Showing
    # The rows that are drawn: training, then held-out if there are any. Their x is on the axes.
    parts: tuple[Part, ...]
    # Which training rows those are.
    drawn: Indices
    # For each part, its rows' values of the variable that has a line for each label.
    groups: tuple[Array, ...]
    # The values of the variables that are not on an axis.
    held: Mapping[str, float]
    box: Box
    # A grid over the box; y is empty with one axis.
    x: Array
    y: Array

    @cached_property
    def terms(self) -> Array:
        """Of the grid's points."""
        return self.terms_at(_grid_points(self.x, self.y) if len(self.y) else self.x[:, None])

    def terms_at(self, points: Array, group: float | None = None) -> Array:
        """Of points on the plot. Where a formula is undefined, they are NaN."""
        values = {name: np.full(len(points), value) for name, value in self.held.items()}
        values |= zip(self.showing.axes, points.T, strict=False)
        if self.showing.groups is not None and group is not None:
            values[self.showing.groups] = np.full(len(points), group)
        features = self.design.recipe.features
        columns = [feature.values(values) if self.showing.by_column else values[feature.name] for feature in features]
        with np.errstate(all="ignore"):
            return self.design.feature_map(np.array(columns).T)[:, :-1]

    def scores(self, predictor: Predictor, stride: int = 1) -> Array:
        """With two axes: (y, x), at every nth point of the grid; for many classes, that for each."""
        x, y = self.x[::stride], self.y[::stride]
        if stride not in self._coarser:
            self._coarser[stride] = self.terms if stride == 1 else self.terms_at(_grid_points(x, y))
        scores = predictor(self._coarser[stride])
        return scores.reshape(*scores.shape[:-1], len(y), len(x))

    @cached_property
    def _coarser(self) -> dict[int, Array]:
        """The terms of the grid's points, by the stride."""
        return {}


def _grid_points(x: Array, y: Array) -> Array:
    return np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))])


def make_feature_grid(
    design: Design, showing: Showing, box: Box | None, squashed: bool, square: bool, space: DiscreteSpace | None
) -> FeatureGrid:
    picks = [sample(len(part.x), MOST_DRAWN) for part in design.parts]
    parts = []
    groups = []
    for part, rows in zip(design.parts, picks, strict=True):
        values = dict(zip(design.features, part.x[rows].T, strict=True))
        values = design.columns_at(part.origin[rows], part.foreign) if showing.by_column else values
        on_axes = np.column_stack([values[name] for name in showing.axes]) if showing.axes else part.x[rows]
        parts.append(replace(part, x=on_axes, rows=part.rows[rows], origin=part.origin[rows]))
        groups.append(values[showing.groups] if showing.groups else np.zeros(len(rows)))
    held = {name: _typical(design, name) for name in showing.variables if showing.axes and name not in showing.axes}
    box = box or _fitted(design, parts, len(showing.axes), squashed)
    space = space if showing.direct else None
    x = y = np.empty(0)
    if len(showing.axes) == 1:
        x = _places(box.left, box.right, 400, space, 0)
    elif len(showing.axes) == 2:
        box = box.squared() if square else box
        x = _places(box.left, box.right, 101, space, 0)
        y = _places(box.bottom, box.top, 101, space, 1)
    return FeatureGrid(design, showing, tuple(parts), picks[0], tuple(groups), held, box, x, y)


def _typical(design: Design, variable: str) -> float:
    if any(column.name == variable for column in design.recipe.columns):
        return design.typical[variable]
    return float(design.train.x[:, design.features.index(variable)].mean())


def _places(low: float, high: float, count: int, space: DiscreteSpace | None, feature: int) -> Array:
    """Evenly spaced; or, where models jump, on both sides of each jump, so that their corners are exact."""
    if space is None:
        return np.linspace(low, high, count)
    edges = space.edges(feature)
    edges = edges[(low < edges) & (edges < high)]
    before = np.minimum(edges - 1e-9 * (high - low), np.nextafter(edges, -np.inf))
    return np.unique(np.concatenate([[low, high], before, edges]))


def _fitted(design: Design, parts: list[Part], axes: int, squashed: bool) -> Box:
    x = np.vstack([part.x for part in parts])
    targets = padded(np.concatenate([part.rows.targets for part in parts]), 0.12)
    if design.recipe.many:
        # Below zero there is a line of points for each class.
        targets = (-0.1 - 0.06 * len(design.classes or ()), 1.06)
    elif squashed:
        targets = (-0.12, 1.12)
    elif design.classes is not None:
        targets = (-2.5, 2.5)
    if not axes:
        return Box(*targets, *targets)
    return Box(*padded(x[:, 0]), *(targets if axes == 1 else padded(x[:, 1])))


def padded(values: Array, share: float = 0.08) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    # A handful of points gets more room, so that none sits in a corner.
    margin = (high - low) * (max(share, 0.2) if len(values) <= 12 else share) or abs(low) / 2 or 1.0
    margin = max(margin, 1e-10 * abs(low))
    return low - margin, high + margin

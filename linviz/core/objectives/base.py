"""What every objective provides, with a general way to do each thing. A kind that knows a better one overrides it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.differences import derivatives, second_derivatives
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import number
from linviz.core.data.rows import Rows
from linviz.core.objectives.discrete import DiscreteSpace
from linviz.core.objectives.minimum import ClosedForm, Finding, Minimum, NormalSystem
from linviz.core.objectives.refining import COARSE, refined
from linviz.core.objectives.slices import Slice

# Row evaluations between two yields: a few milliseconds.
EFFORT = 500_000
# Rows that stand in for a large table where a rough answer will do.
SKETCH = 3000
# The half-width of the region around the origin in which J is assumed to be interesting, if nothing says otherwise.
EXTENT = 3.0

# The user's own objectives, by the `name` that they set.
OWN_OBJECTIVES: dict[str, type["Objective"]] = {}


class Parabola(NamedTuple):
    """J near a point, to second order, as a function of v in `point + axes @ v`."""

    axes: Array
    gradient: Array
    hessian: Array


class Objective:
    """J(theta) = a smooth part + Σ l1·|theta|. A subclass gives `names`, and `value` or `values`."""

    names: Sequence[str]
    # Training rows, if J is a sum over any; and the rows that one evaluation reads, or takes as long as.
    rows: int = 0
    cost: int = 2000
    convex: bool = False
    # Whether the scores are linear in the parameters, and the penalty is L1 and L2 at most.
    linear: bool = False
    # Whether the smooth part is exactly quadratic.
    quadratic: bool = False
    # Whether it has second derivatives worth using.
    curved: bool = True
    # Whether its data term is made of plateaus.
    flat: bool = False
    # Whether any of `l1` is above zero.
    sparse: bool = False
    # In how many directions J is level everywhere, by its very form.
    redundant: int = 0
    # Whether no search for its optimum is worth making, so that the best model of the runs stands for it.
    best_is_reached: bool = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls):
            OWN_OBJECTIVES[vars(cls)["name"]] = cls

    @cached_property
    def l1(self) -> Array:
        return np.zeros(len(self.names))

    @property
    def discrete(self) -> DiscreteSpace | None:
        """Its models and their neighbours, if not every vector is a model."""
        return None

    # Values and derivatives

    def value(self, theta: Array) -> float:
        return float(self.values(theta[None])[0])

    def values(self, thetas: Array) -> Array:
        """(models, parameters) to (models,)."""
        return np.array([self.value(theta) for theta in thetas], dtype=float)

    def values_along(self, thetas: Array) -> Array:
        """`values` for the steps of a run."""
        return self.values(thetas)

    def values_in_turns(self, thetas: Array) -> Subwork[Array]:
        """`values`, giving way every few milliseconds."""
        values = np.empty(len(thetas))
        turn = max(1, EFFORT // self.cost)
        for at in range(0, len(thetas), turn):
            values[at : at + turn] = self.values(thetas[at : at + turn])
            yield
        return values

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        """The gradient without the L1 part; with `batch`, its unbiased estimate from those rows."""
        return derivatives(self.values, theta)

    def gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        """∇J. Where an L1-penalized weight is zero, the shortest subgradient."""
        smooth = self.smooth_gradient(theta, batch)
        return np.where(theta == 0, shrink(smooth, self.l1), smooth + self.l1 * np.sign(theta))

    def penalty_gradient(self, theta: Array) -> Array:
        """The penalty's part of `smooth_gradient`."""
        return np.zeros_like(theta)

    def gradient_sums(self, theta: Array, batch: Indices | None) -> list[str] | None:
        """For each parameter, the sum that gives `smooth_gradient`, if it is short enough to write out."""
        return None

    def written_passes(self, theta: Array, batch: Indices | None) -> list[tuple[str, list[str]]]:
        """What leads up to those sums, as headings with their lines."""
        return []

    def fault(self, theta: Array) -> str | None:
        """A sentence, if something is amiss inside this model."""
        return None

    def written_value(self, theta: Array) -> str:
        """The arithmetic that gives J."""
        return number(self.value(theta))

    def written_decay(self, parameter: int) -> str | None:
        """What the L2 penalty adds to a parameter's gradient for each unit of it, as in "λ / m" with their values."""
        return None

    def hessian(self, theta: Array) -> Array:
        return second_derivatives(self.smooth_gradient, theta)

    def parabola(self, theta: Array) -> Parabola:
        """The smooth part's derivatives, along axes on which they lose the fewest digits."""
        return Parabola(np.eye(len(theta)), self.smooth_gradient(theta), self.hessian(theta))

    # Scales

    def stiffness(self, theta: Array, batch: int | None = None) -> float:
        """The curvature L to allow for when descending from `theta`: a step size below 2/L is stable."""
        if self.quadratic:
            return float(np.linalg.eigvalsh(self.hessian(theta))[-1])
        # Descent only visits points below its start, so only their curvature counts.
        around = theta + self.reach(theta) * Random(0).uniform(-1, 1, (60, len(theta)))
        below = np.vstack([theta, around[self.values(around) <= self.value(theta)]])
        bends = np.array([np.linalg.norm(self.hessian(point)) for point in below])
        return float(bends[np.isfinite(bends)].max(initial=0)) or 10.0

    def steepest(self) -> float | None:
        """A bound on the curvature that holds everywhere, if one is known."""
        return None

    def reach(self, theta: Array) -> float:
        """A distance from `theta` over which J changes by about its own size."""
        return max(EXTENT, float(np.abs(theta).max()))

    @property
    def baseline(self) -> float | None:
        """The scale against which a J is large or small; None where J's zero means nothing."""
        return None

    def ruler(self, theta: Array) -> Array:
        """A matrix R such that a change δ of `theta` matters to J about as much as `|R @ δ|` is long."""
        return np.eye(len(self.names))

    def bends(self, theta: Array, directions: Array) -> Array | None:
        """The curvature to expect around `theta` along each column, if it says how wide a view should be."""
        return None

    def natural_axes(self) -> Array:
        """Directions, as columns, that each change the model by about as much, and do not overlap."""
        return EXTENT * np.eye(len(self.names))

    def conditions(self, theta: Array) -> tuple[float, float]:
        """The condition number around `theta`, and what it would be with standardized features."""
        bends = np.abs(np.linalg.eigvalsh(np.nan_to_num(self.hessian(theta))))
        ratio = float(bends.max() / bends.min()) if bends.min() else 1.0
        return ratio, ratio

    # Smaller objectives

    def fix(self, free: Indices, theta: Array) -> "Objective":
        """J as a function of the `free` parameters, with the others held at their values in `theta`."""
        return Restricted(self, Slice.of_parameters(free, theta))

    def on(self, plane: Slice) -> "Objective":
        """J as a function of the coordinates on `plane`."""
        return Restricted(self, plane) if plane.axes is None else self.fix(plane.axes, plane.origin)

    def sketch(self, rows: int) -> "Objective":
        """An estimate of J that costs at most `rows` rows."""
        return self

    def condensed(self) -> "Objective":
        """The same J at the lowest cost. Only its values and derivatives keep their meaning."""
        return self

    # Surfaces and optima

    def grid(self, x: Array, y: Array) -> Subwork[Array]:
        """Of two parameters: J at every (x[column], y[row]), for evenly spaced x and y."""
        if self.convex and self.rows and min(len(x), len(y)) > 4 * COARSE:
            return refined(self.values_in_turns, x, y)
        return every_cell(self, x, y)

    def closed_form(self) -> ClosedForm | None:
        """The minimum of the squared error, if the scores are linear."""
        return None

    def normal_system(self) -> NormalSystem | None:
        """The equations that `closed_form` solves."""
        return None

    def exact_minimum(self) -> Subwork[Minimum | None]:
        """None if it takes a search from many starts."""
        yield
        return None

    def minimum_near(self, guess: Array) -> Subwork[Minimum | None]:
        """`exact_minimum`, which may come sooner for a guess such as the minimum on nearly the same rows."""
        return self.exact_minimum()

    def good_starts(self) -> Subwork[list[Array]]:
        """Where such a search should start, besides at random."""
        yield
        return [np.zeros(len(self.names))]

    def is_far_out(self, theta: Array) -> bool:
        """Whether J may be level here only because it fades on the way to infinity."""
        return bool(np.abs(theta).max() > 10 * EXTENT)

    def review(self, restricted: "Objective", free: Indices, minimum: Minimum) -> Subwork[Finding]:
        """What may be said of a minimum of `restricted`, which is this objective over its `free` parameters."""
        yield
        if minimum.attained:
            return Finding("optimum" if self.convex or minimum.proven else "best found", minimum.theta)
        falling = "the loss keeps falling as the weights grow" if self.rows else "the formula keeps falling"
        return Finding("none", minimum.theta, f"No finite optimum: {falling}.", minimum.floor)

    def separates(self, theta: Array) -> bool:
        """Whether every row is strictly on its class's side."""
        return False

    def labelled_rows(self) -> Rows | None:
        """The rows, if it is `linear` and the targets are two classes."""
        return None

    @property
    def penalized(self) -> bool:
        return self.sparse


class Restricted(Objective):
    """Any objective on a slice of its parameters."""

    def __init__(self, whole: Objective, plane: Slice) -> None:
        self._whole = whole
        self._plane = plane
        axes = plane.axes
        self.names = ("along", "across") if axes is None else tuple(whole.names[index] for index in axes)
        self.l1 = np.zeros(2) if axes is None else whole.l1[axes]
        self.sparse = bool(self.l1.any())
        self.rows = whole.rows
        self.cost = whole.cost
        self.convex = whole.convex
        self.quadratic = whole.quadratic
        self.curved = whole.curved
        self.flat = whole.flat
        self.best_is_reached = whole.best_is_reached

    def values(self, thetas: Array) -> Array:
        return self._whole.values(self._plane.thetas(thetas))

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        return self._plane.components(self._whole.smooth_gradient(self._plane.theta(theta), batch))

    def penalty_gradient(self, theta: Array) -> Array:
        return self._plane.components(self._whole.penalty_gradient(self._plane.theta(theta)))

    def hessian(self, theta: Array) -> Array:
        whole = self._whole.hessian(self._plane.theta(theta))
        return self._plane.components(self._plane.components(whole).T)

    def stiffness(self, theta: Array, batch: int | None = None) -> float:
        return self._whole.stiffness(self._plane.theta(theta), batch) if self.rows else super().stiffness(theta)

    def reach(self, theta: Array) -> float:
        return self._whole.reach(self._plane.theta(theta)) if self.rows else super().reach(theta)

    def ruler(self, theta: Array) -> Array:
        return self._plane.components(self._whole.ruler(self._plane.theta(theta)))

    def exact_minimum(self) -> Subwork[Minimum | None]:
        found = (yield from self._whole.exact_minimum()) if self.best_is_reached else None
        return None if found is None else Minimum(self._plane.points(found.theta))

    def sketch(self, rows: int) -> Objective:
        return Restricted(self._whole.sketch(rows), self._plane)

    def is_far_out(self, theta: Array) -> bool:
        return self._whole.is_far_out(self._plane.theta(theta)) if self.rows else super().is_far_out(theta)


def every_cell(objective: Objective, x: Array, y: Array) -> Subwork[Array]:
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    values = yield from objective.values_in_turns(points)
    return values.reshape(len(y), len(x))


def shrink(values: Array, amount: Array | float) -> Array:
    """Move towards zero by `amount`, stopping at zero: the proximal step of the L1 norm."""
    return values - np.clip(values, -amount, amount)

"""The linear objective together with what it offers beyond the general methods: fast surfaces and exact optima."""

from dataclasses import dataclass, field, replace

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import Rows
from linviz.core.losses.hinge import Hinge
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.optimum.convex import convex_minimum
from linviz.core.models.linear.optimum.least_squares import least_squares
from linviz.core.models.linear.optimum.review import reviewed
from linviz.core.models.linear.surface.classes import values_by_class
from linviz.core.models.linear.surface.piecewise import piecewise
from linviz.core.models.linear.surface.quadratic import quadratic
from linviz.core.models.linear.surface.smooth import smooth
from linviz.core.objectives.base import SKETCH, Objective
from linviz.core.objectives.minimum import ClosedForm, Finding, Minimum, NormalSystem
from linviz.core.objectives.penalty_term import PenaltyTerm
from linviz.core.objectives.slices import Slice
from linviz.core.optimum.multistart import lowest


class SolvedObjective(LinearObjective):
    def on(self, plane: Slice) -> Objective:
        if plane.axes is not None:
            return self.fix(plane.axes, plane.origin)
        # The scores are linear in the coordinates of any plane, so the fast surfaces serve there too.
        matrix = (plane.basis.T @ self.data.matrix.T).T
        rows = Rows(matrix, self.data.targets, self.data.scores(plane.origin), self.data.weights)
        penalty = _PenaltyOnPlane(np.zeros(2), np.zeros(2), whole=self.penalty, plane=plane)
        return replace(self, names=("along", "across"), data=rows, summary=rows, penalty=penalty, shift=np.zeros(2))

    def grid(self, x: Array, y: Array) -> Subwork[Array]:
        if self.loss.shape == "smooth":
            return (yield from smooth(self, x, y))
        if self.quadratic:
            losses = quadratic(self.loss, self.data, x, y)
        else:
            # A step is no smaller for being close, and sorted rows are quicker still.
            exactly = self.flat or (self.loss.shape == "linear" and values_by_class(self.data) is not None)
            few = self if exactly else (yield from self.bundled(x, y))
            losses = yield from piecewise(self.loss, few.summary, x, y)
        return self.factor * losses + self.penalty.grid(np.zeros(2), np.eye(2), x, y)

    def closed_form(self) -> ClosedForm:
        return least_squares(self)

    def normal_system(self) -> NormalSystem:
        data = self.data
        summary = self.summary
        targets, summed = (each.targets - (0.0 if each.offset is None else each.offset) for each in (data, summary))
        moments = summary.weighted(summed) @ summary.matrix
        return NormalSystem(data.matrix, targets, self.penalty.l2 / self.loss_stiffness, self._gram, moments)

    def exact_minimum(self) -> Subwork[Minimum | None]:
        if not self.convex:
            return None
        if self.quadratic and not self.sparse:
            return Minimum(least_squares(self).theta)
        if self.classifies and not self.penalty.acts and self.value(np.zeros(len(self.names))) == 0:
            if self.rows > SKETCH and not (yield from lowest(self.sketch(SKETCH))).theta.any():
                return Minimum(np.zeros(len(self.names)))
            # Zero is then a minimum, as for the perceptron, and rounding would decide where a search from it ends.
            separating = yield from convex_minimum(replace(self, loss=Hinge()))
            if self.value(separating.theta) == 0:
                return Minimum(separating.theta)
        return (yield from convex_minimum(self))

    def minimum_near(self, guess: Array) -> Subwork[Minimum | None]:
        if self.convex and self.classifies and self.loss.shape == "smooth" and self.loss.built_in():
            return convex_minimum(self, guess)
        return self.exact_minimum()

    def good_starts(self) -> Subwork[list[Array]]:
        starts = yield from super().good_starts()
        if self.classifies:
            # The hinge loss finds a separating model whenever there is one.
            separating = yield from convex_minimum(replace(self, loss=Hinge()))
            starts.append(separating.theta)
        return starts

    def review(self, restricted: Objective, free: Indices, minimum: Minimum) -> Subwork[Finding]:
        assert isinstance(restricted, LinearObjective)
        return reviewed(self, restricted, free, minimum)


@dataclass(frozen=True, eq=False)
class _PenaltyOnPlane(PenaltyTerm):
    """It is no sum over the two coordinates, so only its values hold. A surface needs no more."""

    whole: PenaltyTerm = field(kw_only=True)
    plane: Slice = field(kw_only=True)

    def values(self, thetas: Array) -> Array:
        if not self.whole.acts:
            return np.full(thetas.shape[:-1], self.whole.constant)
        return self.whole.values(self.plane.thetas(thetas))

    def grid(self, origin: Array, basis: Array, x: Array, y: Array) -> Array:
        return self.whole.grid(self.plane.theta(origin), self.plane.basis @ basis, x, y)

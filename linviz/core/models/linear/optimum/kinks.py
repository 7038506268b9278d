"""The minimum of a convex J with kinks.

J is split into a smooth part and a sum of a·|u|, with u linear in theta: one term for each row of a kinked loss and
one for each L1-penalized weight. Each |u| is rounded off to √(u² + μ²). Newton's method follows the minimum as μ
falls towards zero, and the kinks that it ends up on are then solved exactly.
"""

from abc import ABC, abstractmethod
from copy import copy
from functools import cache
from typing import Self

import numpy as np

from linviz.core.base.arrays import Array, Indices, triangle_of
from linviz.core.base.jobs import Subwork
from linviz.core.base.roots import downhill_root
from linviz.core.data.rows import over_blocks
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.whitening import Whitening
from linviz.core.objectives.on_data import DataObjective

# μ, as a share of the typical score.
ROUNDINGS = 10.0 ** -np.arange(0, 13)
NEWTON_STEPS = 60


def _term_sizes(columns: LinearObjective) -> Array:
    """Each column's root mean square."""
    lengths = np.linalg.norm(columns.data.condensed.matrix, axis=0) / np.sqrt(columns.rows)
    return np.where(lengths > 0, lengths, 1.0)


def _strongest_pull(columns: LinearObjective) -> float:
    """About the most that the rows together can pull on a term of size 1."""
    rows = columns.data
    slopes = columns.loss.slope(rows.scores(np.zeros(len(columns.names))), rows.targets)
    return len(rows) * (float(np.abs(rows.weighted(slopes)).max()) or 1.0)


def penalized_whitening(objective: LinearObjective) -> Whitening:
    """With the directions that the data cannot tell apart but an L1 penalty can."""
    if not objective.sparse:
        return objective.whitening
    sizes = _term_sizes(objective)
    # A penalty that is lost in the rounding of the rows' pull tells nothing apart.
    grip = np.minimum(objective.l1 / objective.factor / sizes / _strongest_pull(objective), 1.0)
    return objective.whiten(np.vstack([objective.ridged_matrix, np.diag(grip * sizes * np.sqrt(objective.rows))]))


class Split(ABC):
    """J / factor, in coordinates v with theta = basis @ v in which the columns are orthogonal.

    A subclass supplies the rows' smooth part, and may add kinks of theirs.
    """

    def __init__(self, objective: DataObjective, columns: LinearObjective) -> None:
        """`columns` has a parameter for each column. `objective` has those once, or once for each class."""
        self.objective = objective
        self.basis = penalized_whitening(columns).basis * np.sqrt(objective.rows)
        if objective.outputs > 1:
            self.basis = np.kron(np.eye(objective.outputs), self.basis).astype(float)
        ridge = np.sqrt(objective.penalty.l2 / objective.factor)
        self.ridge = ridge[ridge > 0, None] * self.basis[ridge > 0]
        self.sparse = np.flatnonzero(objective.l1)
        # The kinks: u = normals @ v − levels, in units of the score.
        self.normals, self.jumps = self._penalty_kinks(columns)
        self.levels = np.zeros(len(self.sparse))
        self.tilt = np.zeros(self.basis.shape[1])

    @abstractmethod
    def rows_gradient(self, v: Array) -> Array | float: ...

    @abstractmethod
    def rows_roots(self, v: Array) -> list[Array]:
        """Matrices R whose RᵀR add up to the Hessian of the rows' smooth part."""

    def _penalty_kinks(self, columns: LinearObjective) -> tuple[Array, Array]:
        """The L1 penalty over the factor as Σ jumps·|normals @ v|, with normals of length 1."""
        objective = self.objective
        if not len(self.sparse):
            return self.basis[self.sparse], np.empty(0)
        sizes = np.tile(_term_sizes(columns), objective.outputs)[self.sparse]
        # Any kink that the rows cannot outpull holds its weight at zero. A tiny term's would drown all the others.
        jumps = np.minimum(objective.l1[self.sparse] / objective.factor / sizes, 100 * _strongest_pull(columns))
        normals = sizes[:, None] * self.basis[self.sparse]
        lengths = np.linalg.norm(normals, axis=1)
        return normals / np.where(lengths > 0, lengths, 1.0)[:, None], jumps * lengths

    def only(self, kinks: Indices) -> Self:
        part = copy(self)
        part.normals = np.asfortranarray(self.normals[kinks])
        part.levels = self.levels[kinks]
        part.jumps = self.jumps[kinks]
        return part

    def gradient(self, v: Array, mu: float, tether: float) -> Array:
        def of_kinks(part: slice) -> Array:
            u = self.normals[part] @ v - self.levels[part]
            return np.asarray((self.jumps[part] * u / _radius(u, mu)) @ self.normals[part])

        smooth: Array = self.tilt + tether * v + (self.ridge @ v) @ self.ridge + self.rows_gradient(v)
        return sum(over_blocks(of_kinks, len(self.levels), threads=True), smooth)

    def newton(self, v: Array, gradient: Array, mu: float, tether: float) -> Array:
        def of_kinks(part: slice) -> Array:
            radius = _radius(self.normals[part] @ v - self.levels[part], mu)
            return triangle_of((np.sqrt(self.jumps[part] / radius) * mu / radius * self.normals[part].T).T)

        # The Hessian's square root is factorized, since the Hessian itself spans too many orders of magnitude.
        floor = np.sqrt(max(tether, 1e-20 * self.objective.loss_stiffness / self.objective.factor))
        roots = [self.ridge, floor * np.eye(len(v)), *over_blocks(of_kinks, len(self.levels), threads=True)]
        triangle = triangle_of(np.vstack([*roots, *self.rows_roots(v)]))
        return -np.linalg.solve(triangle, np.linalg.solve(triangle.T, gradient))

    def advance(self, v: Array, mu: float, tether: float) -> tuple[Array, float]:
        """The Newton step from v, cut or stretched to about the bottom of its line; and about what it gains."""
        gradient = self.gradient(v, mu, tether)
        direction = self.newton(v, gradient, mu, tether)
        first = float(gradient @ direction)

        @cache
        def slope(length: float) -> float:
            return float(self.gradient(v + length * direction, mu, tether) @ direction) if length else first

        length = downhill_root(slope, 0, 1, 0.4)
        # Far past the bottom the slope can be small too. By convexity, this makes sure of a gain.
        while slope(length) > 0 and slope(length) + slope(length / 2) > 0 and length > 1e-30:
            length /= 2
        return length * direction, -length * first


def _radius(u: Array, mu: float) -> Array:
    """√(u² + μ²), several times faster than np.hypot, and as safe at any scale of the data."""
    return mu * np.sqrt((u / mu) ** 2 + 1)


def follow(split: Split, v: Array, scale: float, first: int = 0, stages: int | None = None) -> Subwork[Array]:
    before = v
    for stage, rounding in enumerate(ROUNDINGS[first:stages]):
        # The tether keeps v finite where a whole region is optimal, as with the hinge loss on separable data.
        mu = rounding * scale
        jumps = split.jumps
        tether = max(1e-3 * rounding * float(jumps.min()), 1e-14 * float(jumps.sum())) / scale
        # The path of minima is nearly straight in μ.
        before, v = v, v + (v - before) / 10 if stage > 1 else v
        for _ in range(NEWTON_STEPS):
            move, gain = split.advance(v, mu, tether)
            v = v + move
            yield
            # Along a direction in which J is level, rounding keeps v moving but gains nothing.
            level = abs(gain) <= 1e-6 * mu * jumps.min()
            if level or np.linalg.norm(move) <= max(0.05 * mu, 1e-15 * float(np.linalg.norm(v))):
                break
    return v


def snapped(split: Split, v: Array, scale: float) -> Array:
    """Theta exactly on the kinks that v nearly touches, unless that is worse."""
    objective = split.objective
    gaps = split.normals @ v - split.levels
    theta: Array = split.basis @ v
    loss = objective.value(theta)
    for nearness in (1e-7, 1e-10):
        touching = np.abs(gaps) <= nearness * scale
        moved = split.basis @ (v - np.linalg.lstsq(split.normals[touching], gaps[touching])[0])
        moved[split.sparse[touching[: len(split.sparse)]]] = 0.0
        if objective.value(moved) <= loss + 1e-13 * loss:
            theta = moved
            break
    origin = np.zeros_like(theta)
    at_origin = np.linalg.norm(v) <= 1e-7 * scale and objective.value(origin) <= loss
    return origin if at_origin else theta

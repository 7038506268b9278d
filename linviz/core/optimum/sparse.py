"""Descending to the bottom of a J with an L1 part, by Newton's method with the corners kept as they are."""

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.curvature.newton import equilibrated

STEPS = 100
# The shares of a step that are tried, the longest first.
SHARES = 0.5 ** np.arange(40)
# The least curvature that a direction is given, as a share of the largest.
FLATTEST = 1e-14


def polish_sparse(objective: Objective, theta: Array) -> Subwork[Array]:
    """Each step heads for the exact minimum of the smooth part's parabola plus the L1 part."""
    loss = objective.value(theta)
    for _ in range(STEPS):
        gradient, hessian = objective.smooth_gradient(theta), objective.hessian(theta)
        if not np.isfinite(gradient.sum() + hessian.sum()):
            break
        goal = yield from _bottom(theta, gradient, hessian, objective.l1)
        before = loss
        for share in SHARES:
            # Counted from the goal, so that a whole step keeps its zeros exact.
            trial = goal + (1 - share) * (theta - goal)
            if (value := objective.value(trial)) <= loss + 4e-16 * abs(loss):
                theta, loss = trial, value
                break
            yield
        if not loss < before - 1e-15 * abs(before):
            break
    return theta


def _bottom(start: Array, gradient: Array, hessian: Array, l1: Array) -> Subwork[Array]:
    """With the signs held, it is a linear system. A weight that reaches zero rests until it is pulled hard enough."""
    scaled, unit = equilibrated(hessian)
    bends, axes = np.linalg.eigh(scaled)
    hessian = axes * np.maximum(np.abs(bends), FLATTEST * max(np.abs(bends).max(), 1.0)) @ axes.T
    start, gradient, l1 = start * unit, gradient / unit, l1 / unit
    at = start.copy()
    settled = False
    for _ in range(10 * len(at)):
        pull = gradient + hessian @ (at - start)
        signs = np.sign(at)
        moving = (at != 0) | (l1 == 0)
        if settled:
            excess = np.where(moving, 0.0, np.abs(pull) - l1 * (1 + 1e-12))
            if excess[freed := excess.argmax()] <= 0:
                break
            moving[freed], signs[freed] = True, -np.sign(pull[freed])
        move = np.zeros_like(at)
        move[moving] = -np.linalg.solve(hessian[np.ix_(moving, moving)], (pull + l1 * signs)[moving])
        crossing = (l1 > 0) & (move * signs < 0)
        shares = np.where(crossing, -at / np.where(crossing, move, 1.0), np.inf)
        settled = bool(shares.min() >= 1)
        at += min(shares.min(), 1.0) * move
        at[shares <= min(shares.min(), 1.0)] = 0
        yield
    return at / unit

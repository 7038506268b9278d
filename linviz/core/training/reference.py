"""The reference optimum of a problem, by whichever method its objective allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork, Work
from linviz.core.objectives.base import SKETCH
from linviz.core.objectives.minimum import OptimumKind
from linviz.core.optimum.multistart import lowest
from linviz.core.training.problem import Problem
from linviz.core.training.trace import Trace

# With more parameters, even a sketch's optimum is too slow for a first picture.
MANY = 20


@dataclass(frozen=True, eq=False)
class Optimum:
    """With the kind "none", theta is only a point along the way down."""

    kind: OptimumKind
    theta: Array
    loss: float
    metrics: dict[str, Any]
    note: str | None
    # The lowest J that models approach, where that is known. It is below `loss` if no weights can reach it.
    floor: float | None

    @property
    def exists(self) -> bool:
        return self.kind != "none"


def is_slow(problem: Problem) -> bool:
    """Whether finding the optimum takes too long for a first picture to wait, and a rougher one would not."""
    objective = problem.objective
    if objective.discrete is not None or objective.best_is_reached:
        return objective.discrete is not None
    return bool(objective.rows) and (objective.cost > SKETCH or objective.cost * len(problem.free) ** 2 > 2e6)


def first_guess(problem: Problem) -> Subwork[Array]:
    """Something to frame a slow problem by: the estimate or, with many parameters, just the least-squares fit."""
    if problem.objective.discrete is not None:
        return problem.theta({})
    if len(problem.free) > MANY and (fitted := problem.free_objective.sketch(SKETCH).closed_form()) is not None:
        return problem.expand(fitted.theta)
    return (yield from estimate(problem))


def estimate(problem: Problem) -> Subwork[Array]:
    """Roughly where the optimum lies, at a cost that does not grow with the table."""
    minimum = yield from lowest(problem.free_objective.sketch(SKETCH))
    return problem.expand(minimum.theta)


def find_optimum(problem: Problem) -> Work[Optimum]:
    if problem.objective.best_is_reached:
        # Until `improved` has the runs.
        return Optimum("best found", problem.theta({}), np.inf, {}, None, None)
    minimum = yield from lowest(problem.free_objective)
    finding = yield from problem.objective.review(problem.free_objective, problem.free, minimum)
    # Adding zero turns −0 into 0.
    theta = problem.expand(finding.theta) + 0.0
    metrics = _readings(problem, theta)
    loss = metrics.pop("loss")
    floor = loss if finding.floor is None and finding.kind != "none" else finding.floor
    return Optimum(finding.kind, theta, loss, metrics, finding.note, floor)


def improved(optimum: Optimum, traces: Sequence[Trace]) -> Optimum:
    """A run can come upon a better model than the best that was found without it."""
    trace = min(traces, key=lambda each: each.outline.min())
    objective = trace.problem.objective
    beaten = optimum.kind == "best found" and objective.discrete is not None and trace.outline.min() < optimum.loss
    if not (beaten or objective.best_is_reached):
        return optimum
    theta = trace.thetas[trace.outline.argmin()]
    metrics = _readings(trace.problem, theta)
    loss = metrics.pop("loss")
    return Optimum(optimum.kind, theta, loss, metrics, optimum.note, loss)


def _readings(problem: Problem, theta: Array) -> dict[str, Any]:
    return {"loss": problem.objective.value(theta), **(problem.fitting.evaluate(theta) if problem.fitting else {})}

"""The reference optimum of a problem, by whichever method its objective allows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.core.arrays import Array
from linviz.core.design import Design
from linviz.core.linear import LinearObjective
from linviz.core.objective import Objective
from linviz.core.optimum.convex import Minimum, convex_minimum
from linviz.core.optimum.least_squares import least_squares
from linviz.core.optimum.multistart import SKETCH, best_found
from linviz.core.optimum.precision import centred, is_delicate, lost_directions
from linviz.core.optimum.separation import why_no_optimum
from linviz.core.problem import Problem
from linviz.core.wording import number
from linviz.core.work import Subwork, Work

Kind = Literal["optimum", "best found", "none"]

# A model is the optimum if its J agrees with the lowest to this share.
AGREEMENT = 1e-5
DEPENDENT = "The features are linearly dependent, so many models are optimal."
BLURRED = "Precision runs out: these terms look alike in float64"
UNBLUR = "Lower the degree, or subtract a typical value from each feature first."


@dataclass(frozen=True, eq=False)
class Optimum:
    """With the kind "none", theta is only a point along the way down."""

    kind: Kind
    theta: Array
    loss: float
    metrics: dict[str, float]
    note: str | None
    # The lowest J that models approach, where that is known. It is below `loss` if no weights can reach it.
    floor: float | None

    @property
    def exists(self) -> bool:
        return self.kind != "none"


def is_slow(problem: Problem) -> bool:
    """Whether finding the optimum takes too long for a first picture to wait."""
    return problem.objective.cost > SKETCH or problem.objective.cost * len(problem.free) ** 2 > 2e6


def first_guess(problem: Problem) -> Subwork[Array]:
    """Something to frame a slow problem by: the estimate or, with many parameters, just the least-squares fit."""
    objective = problem.free_objective
    if isinstance(objective, LinearObjective) and len(problem.free) > 20:
        return problem.expand(least_squares(objective.sketch(SKETCH)).theta)
    return (yield from estimate(problem))


def estimate(problem: Problem) -> Subwork[Array]:
    """Roughly where the optimum lies, at a cost that does not grow with the table."""
    objective = problem.free_objective
    if isinstance(objective, LinearObjective):
        objective = objective.sketch(SKETCH)
    return problem.expand((yield from _minimum(objective)).theta)


def find_optimum(problem: Problem) -> Work[Optimum]:
    objective, design = problem.free_objective, problem.design
    minimum = yield from _minimum(objective)
    if design is not None and isinstance(objective, LinearObjective):
        minimum = yield from _no_worse_than_a_line(problem, objective, design, minimum)
    theta = problem.expand(minimum.theta) + 0.0
    metrics = {name: float(values[0]) for name, values in problem.readings(theta[None]).items()}
    loss = metrics.pop("loss")
    if not minimum.attained:
        return Optimum("none", theta, loss, metrics, why_no_optimum(problem, minimum.escape), minimum.floor)
    if design is None:
        return Optimum("optimum" if objective.convex else "best found", theta, loss, metrics, None, loss)
    kind, note, floor = yield from _verdict(problem, design, loss)
    return Optimum(kind, theta, loss, metrics, note, floor)


def _minimum(objective: Objective) -> Subwork[Minimum]:
    if not (isinstance(objective, LinearObjective) and objective.convex):
        return (yield from best_found(objective))
    if objective.quadratic and not objective.sparse:
        return Minimum(least_squares(objective).theta)
    return (yield from convex_minimum(objective))


def _no_worse_than_a_line(
    problem: Problem, objective: LinearObjective, design: Design, found: Minimum
) -> Subwork[Minimum]:
    """A polynomial's models include the straight ones. Where the search for its best can miss, theirs is tried too."""
    sure = objective.convex and not (is_delicate(objective) or objective.whitening.null.size)
    powers = range(len(design.features), len(design.term_names))
    straight = np.flatnonzero([index not in powers for index in problem.free])
    if sure or not found.attained or len(straight) in (0, len(problem.free)):
        return found
    theta = np.zeros(len(problem.free))
    line = yield from _minimum(objective.fix(straight, theta))
    theta[straight] = line.theta
    return Minimum(theta) if objective.value(theta) < objective.value(found.theta) else found


def _verdict(problem: Problem, design: Design, loss: float) -> Subwork[tuple[Kind, str | None, float]]:
    """What a model with this loss may be called, what to say about it, and the lowest J."""
    whole, free = problem.objective, problem.free_objective
    assert isinstance(whole, LinearObjective) and isinstance(free, LinearObjective)
    lost = lost_directions(whole, design)
    if not whole.convex:
        return "best found", f"{BLURRED}. {UNBLUR}" if lost else None, loss
    unrestricted = not (whole.penalized or problem.pins)
    if lost or (unrestricted and is_delicate(whole)):
        ideal = centred(whole, design)
        minimum = yield from _minimum(ideal)
        lowest = ideal.value(minimum.theta) if minimum.floor is None else minimum.floor
        if abs(loss - lowest) > AGREEMENT * lowest + whole.negligible:
            reason = f", which cannot hold the weights that give J = {number(lowest, 6)}" if unrestricted else ""
            return "best found", f"{BLURRED}{reason}. {UNBLUR}", min(lowest, loss) if unrestricted else loss
    dependent = not free.sparse and free.whitening.null.shape[1] > lost
    return "optimum", DEPENDENT if dependent else None, loss

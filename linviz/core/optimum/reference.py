"""The reference optimum of a problem, by whichever method its objective allows."""

from dataclasses import dataclass
from typing import Literal

from linviz.core.arrays import Array
from linviz.core.features import FeatureMap
from linviz.core.linear import LinearObjective
from linviz.core.objective import Objective
from linviz.core.optimum.convex import Minimum, convex_minimum
from linviz.core.optimum.least_squares import least_squares, natural_axes, whitening
from linviz.core.optimum.multistart import SKETCH, best_found
from linviz.core.problem import Problem
from linviz.core.rows import sample
from linviz.core.work import Subwork, Work


@dataclass(frozen=True, eq=False)
class Optimum:
    """With the kind "none", theta is only a point along the way down."""

    kind: Literal["optimum", "best found", "none"]
    theta: Array
    loss: float
    metrics: dict[str, float]
    note: str | None = None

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
        return problem.expand(least_squares(objective.sketch(SKETCH))[0])
    return (yield from estimate(problem))


def estimate(problem: Problem) -> Subwork[Array]:
    """Roughly where the optimum lies, at a cost that does not grow with the table."""
    objective = problem.free_objective
    if isinstance(objective, LinearObjective):
        objective = objective.sketch(SKETCH)
    return problem.expand((yield from _minimum(objective)).theta)


def find_optimum(problem: Problem) -> Work[Optimum]:
    objective = problem.free_objective
    minimum = yield from _minimum(objective)
    theta = problem.expand(minimum.theta) + 0.0
    metrics = {name: float(values[0]) for name, values in problem.readings(theta[None]).items()}
    kind: Literal["optimum", "best found", "none"]
    if not minimum.attained:
        kind, note = "none", _why_none(objective)
    elif _blurred(problem):
        kind = "best found"
        note = "Precision runs out: these powers look alike in float64. Lower the degree, or centre the features first."
    elif not objective.convex:
        kind, note = "best found", None
    else:
        unique = not isinstance(objective, LinearObjective) or objective.sparse or least_squares(objective)[1]
        kind, note = "optimum", None if unique else "The features are linearly dependent, so many models are optimal."
    return Optimum(kind, theta, metrics.pop("loss"), metrics, note)


def _minimum(objective: Objective) -> Subwork[Minimum]:
    if not (isinstance(objective, LinearObjective) and objective.convex):
        return (yield from best_found(objective))
    if objective.quadratic and not objective.sparse:
        return Minimum(least_squares(objective)[0])
    return (yield from convex_minimum(objective))


def _blurred(problem: Problem) -> bool:
    """Whether rounding has cost the polynomial terms some of their rank, as with high powers of years."""
    design, objective = problem.design, problem.objective
    if design is None or not isinstance(objective, LinearObjective) or len(design.term_names) == len(design.features):
        return False
    rank = natural_axes(objective).shape[1]
    if rank == len(problem.names):
        return False
    x = design.train.x[sample(len(design.train.x), SKETCH)]
    centred = FeatureMap.fit(x, 1, "standard")(x)[:, :-1]
    terms = FeatureMap.fit(centred, len(design.feature_map.terms[-1]), "none")(centred)
    return bool(rank < whitening(terms)[0].shape[1])


def _why_none(objective: Objective) -> str:
    if not isinstance(objective, LinearObjective):
        return "No finite optimum: the formula keeps falling."
    cause = "the classes are separable, so " if objective.classifies and objective.convex else ""
    return f"No finite optimum: {cause}the loss keeps falling as the weights grow. Any λ > 0 gives one."

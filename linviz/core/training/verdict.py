"""A finished run held against the optimum: whether it arrived and, if not, why."""

from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork, Work
from linviz.core.base.text import number
from linviz.core.optimizers import Optimizer
from linviz.core.optimizers.curvature.coordinate_descent import CoordinateDescent
from linviz.core.optimizers.gradient.gd import GradientDescent
from linviz.core.optimizers.remedy import Remedy
from linviz.core.optimum.multistart import is_minimum
from linviz.core.training.problem import Problem
from linviz.core.training.reference import Optimum
from linviz.core.training.shortfall import Shortfall, cause_of
from linviz.core.training.trace import Trace

# A run has arrived once its J is within this share of the optimum's.
ARRIVED = 0.01
# Where the optimum's J is zero, or means nothing, this share of the way down stands in.
ALL_BUT = 1e-6
ALL_BUT_OF_A_FORMULA = 1e-3


def arrives(problem: Problem, optimum: Optimum, start: Array, end: Array, within: float = ARRIVED) -> bool:
    """Whether the model `end` is as good as the optimum, for every purpose of a lesson."""
    objective = problem.objective
    floor = optimum.floor
    if floor is None:
        return True
    gap = objective.value(end) - floor
    baseline = objective.baseline
    if baseline is None:
        return gap <= ALL_BUT_OF_A_FORMULA * (objective.value(start) - floor) + 1e-12 * abs(floor)
    if abs(floor) > 1e-12 * abs(baseline):
        return gap <= within * abs(floor)
    if not optimum.exists and objective.linear:
        # No model is best on separable classes, but any that separates them will do.
        return objective.separates(end)
    return gap <= ALL_BUT * (baseline or objective.value(start))


def judged(trace: Trace, optimum: Optimum) -> Work[Trace]:
    """`trace` with a status that is true, and with the cause and the remedy if it ends well above the optimum."""
    if trace.status == "refused":
        return replace(trace, remedy=_one_that_runs(trace.problem, trace.optimizer))
    trace = yield from _against_the_optimum(trace, optimum)
    fault = None if trace.status == "diverged" else trace.problem.objective.fault(trace.thetas[-1])
    return trace if fault is None else replace(trace, note=" ".join(filter(None, [trace.note, fault])))


def _one_that_runs(problem: Problem, refused: Optimizer) -> Remedy | None:
    """For a method that a change of the loss or the penalty has left unable to start."""
    objective = problem.free_objective
    other = CoordinateDescent() if objective.sparse and objective.curved else GradientDescent()
    if objective.flat or not refused.offered or problem.refusal(other, 0) or not problem.refusal(refused, 0):
        return None
    # It takes a step for each parameter where the others take one.
    longer = min(len(problem.free), 10) if isinstance(other, CoordinateDescent) else 1
    return Remedy(f"Use {other.title.lower()}", optimizer={"name": other.name}, longer=longer)


def _against_the_optimum(trace: Trace, optimum: Optimum) -> Subwork[Trace]:
    optimizer = trace.optimizer
    problem = trace.problem
    if trace.status not in ("finished", "converged") or not (trace.steps and optimizer.minimizes):
        return trace
    if (climbing := optimizer.climbing()) is not None:
        return replace(trace, note=climbing.reason, remedy=climbing.remedy)
    if (risen := _risen(trace)) is not None:
        return risen
    claimed = trace.status == "converged" and optimizer.claims_minimum
    if problem.objective.best_is_reached:
        perfect = trace.outline[-1] <= ALL_BUT * trace.outline[0]
        return _at_rest(trace, "J may be lower elsewhere") if claimed and not perfect else trace
    if optimum.floor is None:
        return _at_rest(trace, "J is lower elsewhere") if claimed else trace
    if arrives(problem, optimum, trace.thetas[0], trace.thetas[-1]):
        return trace
    shortfall = Shortfall(trace, optimum, optimum.floor)
    cause = yield from cause_of(shortfall)
    note = f"{_how_far(shortfall)}: {cause.reason}"
    if claimed and shortfall.at_local_minimum:
        return replace(trace, note=note, remedy=cause.remedy)
    if claimed:
        return replace(trace, status="finished", note=note, remedy=cause.remedy)
    return replace(trace, note=" ".join(filter(None, [trace.note, note])), remedy=cause.remedy)


def _at_rest(trace: Trace, elsewhere: str) -> Trace:
    """Where J has no known floor, a run can still come to rest in a local minimum. Any other end is a stall."""
    if is_minimum(trace.problem.free_objective, trace.thetas[-1, trace.problem.free]):
        return replace(trace, note=f"It has reached a local minimum; {elsewhere}.")
    return replace(trace, status="finished", note="Stalled where J is level, though that is no minimum.")


def _risen(trace: Trace) -> Trace | None:
    """A run that is on its way to diverging."""
    first, last = trace.outline[[0, -1]]
    if not (trace.optimizer.descends and last >= trace.outline.max() and last > 2 * first > 1e-20):
        return None
    objective = trace.problem.free_objective
    start = trace.thetas[0, trace.problem.free]
    note = (
        f"The loss has risen to {number(last / first, 2)} times its start. {trace.optimizer.advice(objective, start)}"
    )
    return replace(trace, note=note, remedy=trace.optimizer.steadied(objective, start))


def _how_far(shortfall: Shortfall) -> str:
    optimum = shortfall.optimum
    loss = shortfall.loss
    floor = shortfall.floor
    verb = "Stalled" if shortfall.stalled else "Ends"
    if not (optimum.exists or floor):
        return f"{verb} before it separates the classes"
    goal = "the lowest J"
    if optimum.exists and np.isclose(optimum.loss, floor, rtol=1e-4, atol=0):
        goal = "the optimum's J" if optimum.kind == "optimum" else "the best J found"
    if shortfall.trace.problem.design is None or not 0 < loss < 1e6 * floor:
        # What is left of an exact fit's J is rounding.
        shown = floor if abs(floor) > 1e-9 * abs(loss) else 0.0
        return f"{verb} at J = {number(loss, 3)}, above {goal} ({number(shown, 3)})"
    amount = f"{loss / floor - 1:.0%} above" if loss < 2 * floor else f"at {number(loss / floor, 2)} times"
    return f"{verb} {amount} {goal}"

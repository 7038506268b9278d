"""The causes for which a run ends well above the optimum, each with its remedy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import rounded
from linviz.core.objectives.base import SKETCH, Objective
from linviz.core.objectives.discrete import DiscreteSpace
from linviz.core.optimizers.curvature.newton import Newton
from linviz.core.optimizers.remedy import MOST_STEPS, Cause, Remedy
from linviz.core.optimum.multistart import is_minimum, polish
from linviz.core.training.reference import Optimum
from linviz.core.training.trace import Trace

# From this ratio of the largest curvature to the smallest, a valley is narrow enough to slow descent down.
NARROW = 30.0
NEWTON = Remedy("Use Newton's method", optimizer={"name": Newton.name})
STANDARDIZE = Remedy("Standardize the features", standardize=True)


@dataclass(eq=False)
class Shortfall:
    """The evidence. Parameters here are the free ones."""

    trace: Trace
    optimum: Optimum
    # The J that the run should have reached.
    floor: float
    # The bottom of the basin that the run ends in, if that is not the optimum's.
    trap: Array | None = None

    @property
    def objective(self) -> Objective:
        return self.trace.problem.free_objective

    @cached_property
    def path(self) -> Array:
        free = self.trace.problem.free
        return self.trace.thetas if len(free) == self.trace.thetas.shape[1] else self.trace.thetas[:, free]

    @cached_property
    def loss(self) -> float:
        return self.objective.value(self.path[-1])

    @property
    def ended(self) -> bool:
        """Whether it ended by itself, before its steps ran out."""
        return self.trace.status == "converged"

    @property
    def at_local_minimum(self) -> bool:
        return self.trap is not None and self.loss - self.objective.value(self.trap) <= 0.01 * (self.loss - self.floor)

    @property
    def stalled(self) -> bool:
        return self.ended and self.trace.optimizer.claims_minimum and not self.at_local_minimum

    @cached_property
    def late_gaps(self) -> tuple[float, float]:
        """How far above the floor J is, on average, over the run's third quarter and over its last."""
        gaps = self.trace.outline - self.floor
        quarter = max(len(gaps) // 8 * 2, 2)
        earlier = gaps[-2 * quarter : -quarter]
        return float(earlier.mean() if len(earlier) else gaps[0]), float(gaps[-quarter:].mean())

    @cached_property
    def conditions(self) -> tuple[float, float]:
        """The terms' condition number as they are, and if they were standardized."""
        return self.trace.problem.objective.conditions(self.optimum.theta)


def cause_of(shortfall: Shortfall) -> Subwork[Cause]:
    objective = shortfall.objective
    if objective.discrete is not None:
        return _among_neighbours(shortfall, objective.discrete)
    if not (objective.convex or objective.flat):
        shortfall.trap = yield from _trap(shortfall)
    for test in CAUSES:
        yield
        if (cause := test(shortfall)) is not None:
            return cause
    return _too_few_steps(shortfall)


def _among_neighbours(shortfall: Shortfall, space: DiscreteSpace) -> Cause:
    optimizer = shortfall.trace.optimizer
    if shortfall.trace.outline.min() <= 1.01 * shortfall.floor:
        return optimizer.unsettled(shortfall.objective, shortfall.trace.steps) or Cause("it has left its best behind.")
    if (shortfall.objective.values(space.neighbours(shortfall.path[-1])) < shortfall.loss).any():
        climbs = (np.diff(shortfall.trace.outline[-20:]) > 0).any()
        unsettled = optimizer.unsettled(shortfall.objective, shortfall.trace.steps) if climbs else None
        return unsettled or Cause("too few steps, as a neighbour is still better.", _more_steps(shortfall))
    return Cause("no neighbour is better, so it is caught in a local minimum.", optimizer.way_out())


def _trap(shortfall: Shortfall) -> Subwork[Array | None]:
    objective = shortfall.objective
    rough = objective.sketch(SKETCH)
    bottom = yield from polish(rough, shortfall.path[-1])
    above = objective.value(bottom) - shortfall.floor > 0.1 * (shortfall.loss - shortfall.floor)
    return bottom if above and is_minimum(rough, bottom) else None


def _start_in_the_best_basin(shortfall: Shortfall) -> Remedy | None:
    """The furthest point, from the optimum towards the run's end, up to which J only rises and stays well below."""
    problem = shortfall.trace.problem
    optimum = shortfall.optimum
    if not optimum.exists:
        return None
    line = np.linspace(optimum.theta, shortfall.trace.thetas[-1], 41)
    losses = problem.objective.values(line)
    trapped = shortfall.loss if shortfall.trap is None else shortfall.objective.value(shortfall.trap)
    inside = (np.diff(losses) >= 0) & (losses[1:] < (trapped + shortfall.floor) / 2)
    start = line[int(inside.argmin())]
    return Remedy("Start in the best basin", start={name: rounded(at, 6) for name, at in problem.named(start).items()})


def _no_gradient(shortfall: Shortfall) -> Cause | None:
    if shortfall.objective.flat and (shortfall.path == shortfall.path[0]).all() and shortfall.trace.note:
        return Cause("it is on a plateau.", Remedy("Use evolution", optimizer={"name": "evolution"}))
    return None


def _hopping(shortfall: Shortfall) -> Cause | None:
    """The middle of the last models is far better than they are themselves, and they are not closing in on it."""
    trace = shortfall.trace
    earlier, late = shortfall.late_gaps
    last = shortfall.path[-max(len(shortfall.path) // 8 * 2, 2) :]
    middle = shortfall.objective.value(last.mean(axis=0)) - shortfall.floor
    recent = float(trace.outline[-max(len(last) // 2, 2) :].mean()) - shortfall.floor
    if shortfall.ended or middle > 0.7 * recent or late < 0.3 * earlier:
        return None
    return trace.optimizer.unsettled(shortfall.objective, trace.steps)


def _local_minimum(shortfall: Shortfall) -> Cause | None:
    if shortfall.trap is None:
        return None
    return Cause("it is caught in a local minimum.", _start_in_the_best_basin(shortfall))


def _badly_scaled(shortfall: Shortfall) -> Cause | None:
    problem = shortfall.trace.problem
    # A pinned value would mean something else in other units.
    if problem.design is None or problem.pins or not (shortfall.trace.optimizer.feels_scaling or shortfall.stalled):
        return None
    before, last = shortfall.trace.outline[-2:] - shortfall.floor
    # A run that each step still brings much nearer has not come to the slow direction yet.
    if not shortfall.ended and last < 0.8 * before:
        return None
    now, standardized = shortfall.conditions
    if now > NARROW and now > 5 * standardized:
        return Cause("the features are badly scaled.", STANDARDIZE)
    return None


def _blurred(shortfall: Shortfall) -> Cause | None:
    optimum = shortfall.optimum
    if optimum.exists and shortfall.loss - optimum.loss < 0.5 * (shortfall.loss - shortfall.floor):
        return Cause("precision runs out.")
    return None


def _own_settings(shortfall: Shortfall) -> Cause | None:
    return shortfall.trace.optimizer.held_back(shortfall.objective, shortfall.path, shortfall.ended)


def _stop_rule(shortfall: Shortfall) -> Cause | None:
    return _own_settings(shortfall) if shortfall.ended else None


def _plateau(shortfall: Shortfall) -> Cause | None:
    earlier, late = shortfall.late_gaps
    level = shortfall.stalled or (shortfall.trace.steps >= 8 and late > 0.99 * earlier)
    if level and not shortfall.objective.convex:
        return Cause("it is on a plateau, where J hardly changes.", _start_in_the_best_basin(shortfall))
    return None


def _newton(shortfall: Shortfall) -> Remedy | None:
    runs = Newton().refusal(shortfall.objective) is None
    return NEWTON if runs and shortfall.trace.optimizer != Newton() else None


def _narrow_valley(shortfall: Shortfall) -> Cause | None:
    earlier, late = shortfall.late_gaps
    crawls = shortfall.stalled or (late > 0.9 * earlier and shortfall.trace.steps >= 50)
    if not (crawls and shortfall.trace.optimizer.feels_scaling and shortfall.conditions[0] > NARROW):
        return None
    why = ", since the terms are nearly dependent" if shortfall.conditions[1] > NARROW else ""
    remedy = _newton(shortfall) or (None if shortfall.ended else _more_steps(shortfall))
    return Cause(f"the valley is long and narrow{why if shortfall.trace.problem.design else ''}.", remedy)


def _at_rest(shortfall: Shortfall) -> Cause | None:
    earlier, late = shortfall.late_gaps
    if shortfall.ended or (shortfall.trace.steps >= 8 and not late < earlier):
        return Cause("its steps no longer lower J.", _newton(shortfall))
    return None


def _more_steps(shortfall: Shortfall) -> Remedy | None:
    steps = 10 * shortfall.trace.steps
    refused = steps > MOST_STEPS or shortfall.trace.problem.refusal(shortfall.trace.optimizer, steps)
    return None if refused else Remedy(f"Take {steps:,} steps", longer=10)


def _too_few_steps(shortfall: Shortfall) -> Cause:
    return Cause("too few steps, as J is still falling.", _more_steps(shortfall))


# In the order in which they are tried. The first that fits is the one to mend first.
CAUSES: tuple[Callable[[Shortfall], Cause | None], ...] = (
    _no_gradient,
    _stop_rule,
    _blurred,
    _hopping,
    _local_minimum,
    _badly_scaled,
    _own_settings,
    _plateau,
    _narrow_valley,
    _at_rest,
)

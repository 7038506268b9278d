"""What the first-order methods share: η and its schedule, mini-batches, stop rules and the proximal step."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field

from linviz.core.base.advice import TRY_A_SEARCH
from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_ROWS, MAX_STEPS
from linviz.core.base.settings import Hint
from linviz.core.base.text import count, number, operand, rounded
from linviz.core.objectives.base import Objective, shrink
from linviz.core.optimizers.base import Optimizer, Step
from linviz.core.optimizers.remedy import MOST_STEPS, Cause, Remedy
from linviz.core.optimizers.step_report import Move, Prose, Seen, WorkedLine, Working, update

ZERO_GRADIENT = f"The gradient of this loss is zero everywhere, so it shows no way down. {TRY_A_SEARCH}"


def _not_zero(eta: float | None) -> float | None:
    if eta == 0:
        raise InputError("η must not be 0, or no step would move.")
    return eta


Eta = Annotated[
    float | None,
    AfterValidator(_not_zero),
    Hint("η", "The learning rate: how far each step goes. A negative one climbs.", (1e-5, 10), has_units=True),
]
BATCH = Hint("Batch", "Rows per step. They are reshuffled every epoch.", (1, 256), unset="all rows")
Batch = Annotated[int | None, Field(ge=1, le=MAX_ROWS)]
Epsilon = Annotated[float, Field(gt=0), Hint("ε", "Keeps the divisor above zero.", advanced=True)]


def _scheduled(*schedules: str) -> Any:
    return lambda descent: descent.schedule in schedules


class Course(NamedTuple):
    taken: int
    # What the update rule remembers.
    memory: Any
    # The rows that this epoch has yet to use.
    queue: Indices
    # The lowest loss so far, and the steps since it fell; kept only for `patience`.
    lowest: float
    stalled: int


def _own_numbers(memory: Any, position: int, parameters: int) -> Any:
    """`memory` in the same shape, with one parameter's number wherever it has a number for each."""
    if isinstance(memory, Mapping):
        return {key: _own_numbers(part, position, parameters) for key, part in memory.items()}
    if isinstance(memory, np.ndarray):
        return memory[..., position] if memory.shape[-1:] == (parameters,) else memory
    if isinstance(memory, list) and len(memory) == parameters and all(map(np.isscalar, memory)):
        return memory[position]
    if not isinstance(memory, list | tuple):
        return memory
    parts = [_own_numbers(part, position, parameters) for part in memory]
    # A named tuple is made from its parts in another way than a plain one.
    return getattr(memory, "_make", type(memory))(parts)


class Descent(Optimizer):
    descends = works_from_state = True
    # Whether η is a distance (the gradient is normalized) or a multiple of the gradient; and the automatic η, as
    # a share of the objective's reach or of 1/L.
    normalized: ClassVar[bool] = False
    pace: ClassVar[float] = 0.5

    eta: Eta = None
    batch: Annotated[Batch, replace(BATCH, advanced=True)] = None
    schedule: Annotated[
        Literal["constant", "inverse", "step", "cosine"],
        Hint("Schedule", "How η falls: η/tᵖ, by a factor each period, or along a cosine to zero.", advanced=True),
    ] = "constant"
    power: Annotated[
        float,
        Field(ge=0, le=2),
        Hint("Power", "The p in η/tᵖ.", (0, 1), log=False, advanced=True, when=_scheduled("inverse")),
    ] = 0.5
    period: Annotated[
        int,
        Field(ge=1, le=MAX_STEPS),
        Hint("Period", "Steps between drops, or to zero.", (1, 1000), advanced=True, when=_scheduled("step", "cosine")),
    ] = 50
    factor: Annotated[
        float,
        Field(gt=0, le=1),
        Hint("Factor", "What each drop multiplies η by.", (0.05, 1), log=False, advanced=True, when=_scheduled("step")),
    ] = 0.5
    stop_loss: Annotated[
        float | None, Hint("Stop at J", "Stop once the loss is this low.", unset="off", advanced=True)
    ] = None
    stop_gradient: Annotated[
        float | None,
        Field(ge=0),
        Hint("Stop at |∇J|", "Stop once the gradient is this short.", unset="off", advanced=True, has_units=True),
    ] = None
    patience: Annotated[
        int | None,
        Field(ge=1),
        Hint("Patience", "Stop after this many steps without a lower loss.", unset="off", advanced=True),
    ] = None

    @abstractmethod
    def update(self, gradient: Array, memory: Any, t: int) -> tuple[Array, Array | float, Any]:
        """For step t = 1, 2, …: the direction d in theta − η·d, its gain, and the new memory (None at first).

        The gain is what d would grow by if every gradient so far were larger by 1. The L1 part is scaled by it, so
        that the method rests exactly where J is lowest.
        """

    def worked(self, g: float, memory: Any, t: int) -> list[str]:
        """The lines from one parameter's gradient g and its own numbers from `memory` to its direction d."""
        return []

    def decayed(self, theta: Array, eta: float) -> Array:
        return theta

    @classmethod
    def inherits(cls, other: Optimizer, setting: str) -> bool:
        if setting == "batch":
            # It means the same in every descent, though SGD's form gives it another place.
            return isinstance(other, Descent)
        same_unit = isinstance(other, Descent) and other.normalized == cls.normalized
        return super().inherits(other, setting) and (setting != "eta" or same_unit)

    def refusal(self, objective: Objective) -> str | None:
        if self.batch is not None and not objective.rows:
            return "draws batches of rows, and a formula has none"
        return None

    def tuned(self, objective: Objective, theta: Array) -> Self:
        if self.eta is not None:
            return self
        unit = objective.reach(theta) if self.normalized else 1 / objective.stiffness(theta, self.batch)
        return self.edit(eta=rounded(self.pace * unit))

    def init(self, objective: Objective, theta: Array, rng: Random) -> Course:
        return Course(0, None, np.arange(0), objective.value(theta) if self.patience else math.inf, 0)

    def copy_state(self, state: Any) -> Any:
        if not isinstance(state, Course):
            return super().copy_state(state)
        # Only the memory reaches `update`, and the queue can be as long as the table.
        return state._replace(memory=deepcopy(state.memory))

    def rate(self, t: int) -> float:
        """η at step t = 1, 2, …"""
        assert self.eta is not None
        if self.schedule == "constant":
            return self.eta
        if self.schedule == "inverse":
            return self.eta / math.pow(t, self.power)
        if self.schedule == "step":
            return self.eta * self.factor ** ((t - 1) // self.period)
        return self.eta * (1 + math.cos(math.pi * min((t - 1) / self.period, 1))) / 2

    def step(self, objective: Objective, theta: Array, state: Course, rng: Random) -> Step:
        taken, memory, queue, lowest, stalled = state
        rows = None
        seen = None
        share = 1.0
        end = None
        if self.batch is not None and self.batch < objective.rows:
            queue = queue if len(queue) else rng.permutation(objective.rows)
            rows = queue[: self.batch]
            queue = queue[self.batch :]
            seen = Seen(rows)
            share = len(rows) / objective.rows
        eta = self.rate(taken + 1)
        direction, gain, memory = self.update(objective.smooth_gradient(theta, rows), memory, taken + 1)
        theta = self.decayed(theta, eta) - eta * direction
        if objective.sparse:
            pull = eta * gain * objective.l1
            theta = shrink(theta, pull) if eta >= 0 else theta - pull * np.sign(theta)
        if self.patience or self.stop_loss is not None or self.stop_gradient is not None:
            loss = objective.value(theta)
            lowest, stalled = (loss, 0) if loss < lowest else (lowest, stalled + 1)
            end = self._stop(objective, theta, loss, stalled)
        return Step(theta, Course(taken + 1, memory, queue, lowest, stalled), seen, 1, share, end)

    def working(self, objective: Objective, move: Move) -> Working:
        if not isinstance(move.state, Course):
            # A subclass with a `step` and a state of its own need not follow the rule that is written out here.
            return super().working(objective, move)
        t = move.t
        theta = move.before
        memory = move.state.memory
        eta = self.rate(move.t)
        rows = move.seen.rows if move.seen else None
        gradient = objective.smooth_gradient(theta, rows)
        written = objective.gradient_sums(theta, rows)
        # A subclass may work in place, so it gets copies here and below.
        direction, gain, _ = self.update(gradient.copy(), deepcopy(memory), t)
        decayed = self.decayed(theta.copy(), eta)
        smooth = decayed - eta * direction
        pull = eta * gain * objective.l1
        shrinking = "" if (decayed == theta).all() else f"× {operand(self.decayed(np.ones(1), eta)[0])} "
        of = "∂J₀/" if objective.sparse else "∂J/"
        passes = objective.written_passes(theta, rows)
        blocks: list[Sequence[WorkedLine]] = [[(Prose(heading),), *lines] for heading, lines in passes]
        for i in move.order:
            name = move.symbols[i]
            own = deepcopy(_own_numbers(memory, i, len(theta)))
            source = f"{written[i]} = " if written else ""
            lines = [
                f"{of}∂{name} = {source}{operand(gradient[i], bare=True)}",
                *self.worked(gradient[i], own, t),
                update(move._replace(after=smooth), i, f"{shrinking}− {operand(eta)} × {operand(direction[i])}"),
                *self.as_decay(objective, move._replace(after=smooth), i, gradient[i]),
            ]
            if pull[i]:
                towards = f"{operand(smooth[i])} {'towards' if eta > 0 else 'away from'} 0 by {operand(abs(pull[i]))}"
                lines.append(f"{name} ← {towards} = {operand(move.after[i], bare=True)}")
            blocks.append(lines)
        if objective.sparse:
            blocks.append([(Prose("J₀ is J without its L1 part."),)])
        # This step's gradient enters the direction in proportion; the rest of it comes from earlier steps.
        ridge = objective.penalty_gradient(theta)
        weight = self.immediate(t) * gain
        data = -eta * weight * (gradient - ridge)
        penalty = -eta * weight * ridge + decayed - theta + move.after - smooth
        parts = {"data": data, "penalty": penalty, "momentum": move.after - theta - data - penalty}
        return Working(blocks, parts, self.rule(objective).replace("∂J/", of))

    def rule(self, objective: Objective) -> str:
        """The step in letters, with # for any parameter."""
        return ""

    def as_decay(self, objective: Objective, move: Move, position: int, gradient: float) -> list[str]:
        """One parameter's update once more, with the L2 penalty as a factor that shrinks it."""
        return []

    def immediate(self, t: int) -> float:
        """The share of the gain that is due to this step's gradient."""
        return 1.0

    def _stop(self, objective: Objective, theta: Array, loss: float, stalled: int) -> str | None:
        if self.stop_loss is not None and loss <= self.stop_loss:
            return f"Stopped: the loss is at most {number(self.stop_loss)}."
        if self.stop_gradient is not None and np.linalg.norm(objective.gradient(theta)) <= self.stop_gradient:
            return f"Stopped: the gradient's norm is at most {number(self.stop_gradient)}."
        if self.patience and stalled >= self.patience:
            return f"Stopped: the loss has not fallen since {self.patience:,} steps back."
        return None

    def recorded(self, objective: Objective) -> int:
        return self.batch if self.batch is not None and self.batch < objective.rows else 0

    def remark(self, objective: Objective) -> str | None:
        return ZERO_GRADIENT if objective.flat else None

    def scales_gradient(self) -> bool:
        return not self.normalized

    def limit(self, objective: Objective, start: Array) -> float | None:
        """The η above which it diverges, where that is known exactly."""
        return None

    def climbing(self) -> Cause | None:
        if self.eta is None or self.eta > 0:
            return None
        return Cause(f"η = {number(self.eta)} is negative, so each step goes up the slope.", self._with_eta(-self.eta))

    def advice(self, objective: Objective, start: Array) -> str:
        assert self.eta is not None
        if (climbing := self.climbing()) is not None:
            return climbing.reason
        limit = self.limit(objective, start)
        if limit is not None and self.eta > limit:
            return f"η = {number(self.eta)} overshoots further each step; it must be below {number(limit, 3)} here."
        if not (objective.convex or objective.best_is_reached):
            return f"Either η = {number(self.eta)} is too large, or J falls without bound or is undefined ahead."
        return f"η = {number(self.eta)} overshoots further each step; lower it."

    def _automatic_eta(self, objective: Objective, start: Array) -> float:
        eta = self.edit(eta=None).tuned(objective, start).eta
        assert eta is not None
        return eta

    def _with_eta(self, eta: float) -> Remedy:
        return Remedy(f"Set η = {number(eta)}", optimizer={"eta": eta})

    def unsettled(self, objective: Objective, steps: int) -> Cause:
        assert self.eta is not None
        if self.batch is None or self.batch >= objective.rows:
            smaller = rounded(self.eta / 4)
            remedy = Remedy(f"Set η = {number(smaller)}, for longer", {"eta": smaller}, longer=4)
            return Cause(f"η = {number(self.eta)} is too large, so it bounces.", remedy)
        noise = f"batch noise keeps it moving, since each step sees only {count(self.batch, 'row')}."
        if self.schedule == "constant":
            # A cosine halves the average η, so the run gets twice the steps.
            falling = {"schedule": "cosine", "period": max(steps, min(2 * steps, MOST_STEPS))}
            return Cause(noise, Remedy("Let η fall to zero", falling, longer=2))
        larger = min(4 * self.batch, objective.rows)
        return Cause(noise, Remedy(f"Use batches of {larger:,}", optimizer={"batch": larger, "eta": self.eta}))

    def held_back(self, objective: Objective, path: Array, ended: bool) -> Cause | None:
        assert self.eta is not None
        if ended:
            rules = dict.fromkeys(("stop_loss", "stop_gradient", "patience"))
            return Cause("its stop rule fired early.", Remedy("Turn the stop rule off", optimizer=rules))
        # A cosine that ends with the run has used all of it.
        if self.rate(max(1, (len(path) - 1) // 2 + 1)) < 0.05 * self.eta:
            return Cause("η fell away too soon.", Remedy("Keep η constant", optimizer={"schedule": "constant"}))
        automatic = self._automatic_eta(objective, path[0])
        if self.eta < automatic / 10:
            return Cause(f"too few steps for so small an η ({number(self.eta)}).", self._with_eta(automatic))
        return None

    def steadied(self, objective: Objective, start: Array) -> Remedy:
        assert self.eta is not None
        return self._with_eta(min(self._automatic_eta(objective, start), rounded(max(self.eta / 4, -self.eta))))

    def label(self) -> str:
        eta = "" if self.eta is None else f", η = {number(self.eta)}"
        schedule = "" if self.schedule == "constant" else f" ({self.schedule})"
        return self.title + eta + schedule + ("" if self.batch is None else f", batch {self.batch}")

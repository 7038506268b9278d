"""Running an optimizer and recording where it goes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, Literal

import numpy as np

from linviz.core.arrays import Array, Random
from linviz.core.objective import EFFORT
from linviz.core.optimizers import Optimizer, Seen, Step
from linviz.core.optimizers.working import Move, Working
from linviz.core.problem import Problem
from linviz.core.wording import number
from linviz.core.work import Work

Status = Literal["running", "finished", "converged", "diverged", "refused"]

# A run has diverged once |J| is this many times its size at the start (or times 1, if that is more).
BLOW_UP = 1e12
# Seconds of stepping between two yields.
TURN = 0.003
# Steps that can be worked out in full.
WORKED_STEPS = 10_000


@dataclass(frozen=True, eq=False)
class Trace:
    """What a run did. Row 0 of each array is the start."""

    # The run's optimizer, with every automatic setting filled in.
    optimizer: Optimizer
    status: Status
    # Why the run ended as it did, or what is odd about it.
    note: str | None
    thetas: Array = field(repr=False)
    losses: Array = field(repr=False)
    metrics: Mapping[str, Array] = field(repr=False)
    # Running totals of the loss or gradient evaluations, and of the passes over the data that they amount to.
    evaluations: Array = field(repr=False)
    epochs: Array = field(repr=False)
    # What each step looked at, in free parameters. While the run is under way it may be longer than the arrays.
    seen: Sequence[Seen | None] = field(repr=False)
    # The optimizer's state after each of the first steps, if it can work them out.
    states: Sequence[Any] = field(repr=False)

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    def at(self, step: int) -> int:
        """The row for `step`: a run that has ended stays where it is."""
        return min(step, self.steps)

    def working(self, problem: Problem, step: int) -> Working | None:
        """How it gets from `step` to the next; None at its end."""
        if not 0 <= step < self.steps:
            return None
        before, after = self.thetas[step : step + 2, problem.free]
        known = step < len(self.states)
        move = Move(step + 1, before, after, self.states[step] if known else None, self.seen[step + 1])
        kind = type(self.optimizer) if known or not self.optimizer.works_from_state else Optimizer
        with np.errstate(all="ignore"):
            return kind.working(self.optimizer, problem.free_objective, move)


class _Recorder:
    """Arrays that only grow, so a trace handed out earlier stays valid without a copy."""

    def __init__(self, problem: Problem, optimizer: Optimizer, steps: int) -> None:
        self._problem, self._optimizer, self._room = problem, optimizer, steps + 1
        self._thetas = np.empty((self._room, len(problem.names)))
        self._losses, self._evaluations, self._epochs = np.zeros((3, self._room))
        self._metrics: dict[str, Array] = {}
        self._seen: list[Seen | None] = []
        self._states: list[Any] = []
        self._ceiling = np.inf
        self.length = 0

    def add(self, steps: Sequence[Step]) -> bool:
        """Record steps up to the first that blew up; False if one did."""
        thetas = self._problem.expand(np.array([step.theta for step in steps], dtype=float))
        losses = self._problem.objective.values(thetas)
        sound = (np.abs(losses) < self._ceiling) & np.isfinite(thetas).all(axis=1)
        if not self.length:
            self._ceiling = BLOW_UP * max(abs(float(losses[0])), 1.0)
        # The start is recorded whatever it is, so that a trace is never empty.
        good = len(steps) if sound.all() else max(int(sound.argmin()), 0 if self.length else 1)
        steps, new, last = steps[:good], slice(self.length, self.length + good), max(self.length - 1, 0)
        self._thetas[new], self._losses[new] = thetas[:good], losses[:good]
        for name, values in self._problem.measure(thetas[:good]).items():
            self._metrics.setdefault(name, np.empty(self._room))[new] = values
        self._evaluations[new] = self._evaluations[last] + np.cumsum([step.evaluations for step in steps])
        self._epochs[new] = self._epochs[last] + np.cumsum([step.evaluations * step.share for step in steps])
        self._seen += [step.seen for step in steps]
        if self._optimizer.works_from_state and self.length <= WORKED_STEPS:
            self._states += [step.state for step in steps]
        self.length += good
        return bool(sound.all())

    def trace(self, status: Status, note: str | None = None) -> Trace:
        end = self.length
        metrics = {name: values[:end] for name, values in self._metrics.items()}
        arrays = self._thetas[:end], self._losses[:end], metrics, self._evaluations[:end], self._epochs[:end]
        return Trace(self._optimizer, status, note, *arrays, self._seen, self._states)


def train(problem: Problem, optimizer: Optimizer, start: Array, steps: int, seed: int) -> Work[Trace]:
    objective, theta, rng = problem.free_objective, start[problem.free], Random(seed)
    if refusal := problem.refusal(optimizer, steps):
        return _standing(problem, optimizer, theta, "refused", refusal)
    if not np.isfinite(objective.value(theta)):
        return _standing(problem, optimizer, theta, "diverged", "J is not finite at the start. Start elsewhere.")
    optimizer = optimizer.tuned(objective, theta)
    state = optimizer.init(objective, theta, rng)
    if (planned := optimizer.planned()) is not None:
        steps = min(steps, planned)
    recorder = _Recorder(problem, optimizer, steps)
    last = Step(theta, state, optimizer.seen_at_start(state), evaluations=0)
    recorder.add([last])
    # Steps are scored in blocks, which is far cheaper than one by one.
    most = max(1, min(EFFORT // problem.cost, 2000))
    while recorder.length <= steps and last.end is None:
        block, deadline = [], perf_counter() + TURN
        for _ in range(min(most, steps + 1 - recorder.length)):
            last = optimizer.step(objective, last.theta, last.state, rng)
            block.append(last)
            if last.end is not None or perf_counter() > deadline:
                break
        if not recorder.add(block):
            advice = optimizer.advice(objective, theta)
            return recorder.trace("diverged", f"Diverged after step {recorder.length - 1}. {advice}")
        yield recorder.trace("running")
    if last.end is not None:
        return recorder.trace("converged", last.end)
    return recorder.trace("finished", optimizer.remark(objective) or _rising(recorder.trace("finished"), problem))


def _standing(problem: Problem, optimizer: Optimizer, theta: Array, status: Status, note: str) -> Trace:
    recorder = _Recorder(problem, optimizer, 0)
    recorder.add([Step(theta, evaluations=0)])
    return recorder.trace(status, note)


def _rising(trace: Trace, problem: Problem) -> str | None:
    first, last = trace.losses[[0, -1]]
    if not (trace.optimizer.descends and last >= trace.losses.max() and last > 2 * first > 1e-20):
        return None
    advice = trace.optimizer.advice(problem.free_objective, trace.thetas[0, problem.free])
    return f"The loss has risen to {number(last / first, 2)} times its start. {advice}"

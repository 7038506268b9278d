"""Running an optimizer and recording where it goes."""

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from linviz.core.base.advice import START_ELSEWHERE
from linviz.core.base.arrays import Array, Indices, Mask, Random
from linviz.core.base.jobs import Work
from linviz.core.objectives.base import EFFORT, Objective
from linviz.core.optimizers import Optimizer, Seen, Step
from linviz.core.optimizers.remedy import Remedy
from linviz.core.training.problem import Problem
from linviz.core.training.trace import Status, Trace

# A run has diverged once |J| is this many times its size at the start (or times 1, if that is more).
BLOW_UP = 1e12
# Seconds of stepping between two yields; and the steps that are recorded together, at first and at most.
TURN, FIRST_BLOCK, BLOCK = 0.003, 128, 2000
# Steps that can be worked out in full.
WORKED_STEPS = 10_000
# On more rows than this, a run of small batches is measured at steps that lie ever further apart: this many for each
# doubling of the step.
COSTLY_ROWS, PER_DOUBLING = 5000, 16


class _Recorder:
    """Arrays that only grow, so a trace handed out earlier stays valid without a copy."""

    def __init__(
        self, problem: Problem, optimizer: Optimizer, steps: int, first: Step, start: Mapping[str, Array]
    ) -> None:
        """`start` is what was measured at the first step."""
        self._problem = problem
        self._optimizer = optimizer
        self._last = steps
        self._thetas = np.empty((steps + 1, len(problem.names)))
        self._measured = np.zeros(steps + 1, dtype=bool)
        self._evaluations, self._epochs = np.zeros((2, steps + 1))
        self._seen: list[Seen | None] = [first.seen]
        self._states: list[Any] = [first.state] if optimizer.works_from_state else []
        # The start is recorded whatever it is, so that a trace is never empty.
        self._thetas[0] = problem.expand(first.theta)
        self._measured[0] = True
        self.length = 1
        self._recorded = {name: np.append(values, np.empty(steps)) for name, values in start.items()}
        self._ceiling = BLOW_UP * max(abs(float(start["loss"][0])), 1.0)
        self._sparing = False

    def room(self) -> int:
        """How many steps to take before scoring them. In blocks, that is far cheaper than one by one."""
        scored = max(1, EFFORT // self._problem.cost)
        spacing = max(1, self.length // PER_DOUBLING) if self._sparing else 1
        return min(scored * spacing, BLOCK, max(FIRST_BLOCK, self.length), self._last + 1 - self.length)

    def add(self, steps: Sequence[Step]) -> bool:
        """Record steps up to the first that blew up; False if one did."""
        thetas, states, seen, evaluations, shares, ends = zip(*steps, strict=True)
        rows = np.arange(self.length, self.length + len(steps))
        self._thetas[rows] = self._problem.expand(np.array(thetas, dtype=float))
        self._sparing = self._problem.cost > COSTLY_ROWS and evaluations[0] * shares[0] < 0.1 and ends[-1] is None
        sound = self._measure(rows, self._due(rows))
        if not sound.all() and self._sparing:
            sound = self._measure(rows, np.ones(len(rows), dtype=bool))
        good = len(steps) if sound.all() else int(sound.argmin())
        # Added one by one to the total so far, so that the rounding does not depend on where a block ends.
        for totals, gained in ((self._evaluations, evaluations), (self._epochs, np.multiply(evaluations, shares))):
            totals[rows] = np.cumsum(np.append(totals[self.length - 1], gained))[1:]
        self._seen += seen[:good]
        if self._states:
            self._states += states[: min(good, max(WORKED_STEPS + 1 - self.length, 0))]
        self.length += good
        return good == len(steps)

    def _due(self, rows: Indices) -> Mask:
        if not self._sparing:
            return np.ones(len(rows), dtype=bool)
        spacing = np.maximum(2 ** np.log2(rows).astype(int) // PER_DOUBLING, 1)
        return np.asarray((rows % spacing == 0) | (rows == self._last))

    def _measure(self, rows: Indices, due: Mask) -> Mask:
        """Whether each step is sound, as far as is known."""
        thetas = self._thetas[rows]
        sound = np.isfinite(thetas.sum(axis=1))
        self._measured[rows] = due
        if due.any():
            for name, values in self._problem.readings(thetas[due]).items():
                self._recorded[name][rows[due]] = values
            sound[due] &= np.abs(self._recorded["loss"][rows[due]]) < self._ceiling
        return np.asarray(sound)

    def trace(self, status: Status, note: str | None = None, remedy: Remedy | None = None) -> Trace:
        end = self.length
        recorded = {name: values[:end] for name, values in self._recorded.items()}
        arrays = self._thetas[:end], recorded, self._measured[:end], self._evaluations[:end], self._epochs[:end]
        return Trace(self._optimizer, status, note, self._problem, *arrays, self._seen, self._states, remedy)


def _copy_seen(seen: Seen | None) -> Seen | None:
    if seen is None:
        return None
    return Seen._make(None if part is None else np.array(part) for part in seen)


def _stepper(optimizer: Optimizer) -> Callable[[Objective, Array, Any, Random], Step]:
    """Its `step`. A user's optimizer may work in place, so it never holds anything that has been recorded."""
    if optimizer.built_in():
        return optimizer.step
    states_to_shield = WORKED_STEPS + 1 if optimizer.works_from_state else 0

    def shielded(objective: Objective, theta: Array, state: Any, rng: Random) -> Step:
        nonlocal states_to_shield
        if states_to_shield:
            states_to_shield -= 1
            state = optimizer.copy_state(state)
        step = optimizer.step(objective, theta.copy(), state, rng)
        # What it returns may be part of its state too, which the next step can change.
        return step._replace(theta=np.array(step.theta, dtype=float), seen=_copy_seen(step.seen))

    return shielded


def train(problem: Problem, optimizer: Optimizer, start: Array, steps: int, seed: int) -> Work[Trace]:
    objective = problem.free_objective
    theta = start[problem.free]
    rng = Random(seed)
    readings = problem.readings(problem.expand(theta)[None])
    if refusal := problem.refusal(optimizer, steps):
        return _Recorder(problem, optimizer, 0, Step(theta), readings).trace("refused", refusal)
    if not np.isfinite(readings["loss"][0]):
        undefined = f"J is not finite at the start. {START_ELSEWHERE}"
        return _Recorder(problem, optimizer, 0, Step(theta), readings).trace("diverged", undefined)
    optimizer = optimizer.tuned(objective, theta.copy())
    if (planned := optimizer.planned()) is not None:
        steps = min(steps, planned)
    state = optimizer.init(objective, theta.copy(), rng)
    last = Step(theta, state, _copy_seen(optimizer.seen_at_start(state)))
    advance = _stepper(optimizer)
    recorder = _Recorder(problem, optimizer, steps, last, readings)
    while recorder.length <= steps and last.end is None:
        yield recorder.trace("running")
        block = []
        deadline = perf_counter() + TURN
        for _ in range(recorder.room()):
            last = advance(objective, last.theta, last.state, rng)
            block.append(last)
            if last.end is not None:
                break
            # The block goes on after the pause. If the clock decided its length, it would decide J's last digit too.
            if perf_counter() > deadline:
                yield None
                deadline = perf_counter() + TURN
        if not recorder.add(block):
            note = f"Diverged after step {recorder.length - 1:,}. {optimizer.advice(objective, theta)}"
            return recorder.trace("diverged", note, optimizer.steadied(objective, theta))
    if last.end is not None:
        return recorder.trace("converged", last.end)
    return recorder.trace("finished", optimizer.cut_short(steps) or optimizer.remark(objective))

"""What a run did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.core.base.notation import NOTATIONS, Notation
from linviz.core.optimizers import Optimizer, Seen
from linviz.core.optimizers.remedy import Remedy
from linviz.core.optimizers.step_report import Move, Working
from linviz.core.training.fitting import HELD_OUT
from linviz.core.training.problem import Problem

Status = Literal["running", "finished", "converged", "diverged", "refused"]


@dataclass(frozen=True, eq=False)
class Trace:
    """Row 0 of each array is the start."""

    # The run's optimizer, with every automatic setting filled in.
    optimizer: Optimizer
    status: Status
    # Why the run ended as it did, or what is odd about it.
    note: str | None
    problem: Problem = field(repr=False)
    thetas: Array = field(repr=False)
    # The loss and each metric, at the steps where `measured` is true. That is all of them, unless reading the whole
    # table would cost far more than the step itself.
    recorded: Mapping[str, Array] = field(repr=False)
    measured: Mask = field(repr=False)
    # Running totals of the loss or gradient evaluations, and of the passes over the data that they amount to.
    evaluations: Array = field(repr=False)
    epochs: Array = field(repr=False)
    # What each step looked at, in free parameters. While the run is under way it may be longer than the arrays.
    seen: Sequence[Seen | None] = field(repr=False)
    # The optimizer's state after each of the first steps, if it can work them out.
    states: Sequence[Any] = field(repr=False)
    # What would mend the fault that the note names.
    remedy: Remedy | None = field(default=None, repr=False)

    @property
    def steps(self) -> int:
        return len(self.thetas) - 1

    def at(self, step: int) -> int:
        """The row for `step`: a run that has ended stays where it is."""
        return min(step, self.steps)

    def readings(self, rows: slice) -> dict[str, Array]:
        """The exact loss and metrics at these steps."""
        found = {name: values[rows] for name, values in self.recorded.items()}
        missing = ~self.measured[rows]
        if missing.any():
            found = {name: values.copy() for name, values in found.items()}
            with np.errstate(all="ignore"):
                for name, values in self.problem.readings(self.thetas[rows][missing]).items():
                    found[name][missing] = values
        return found

    def reading(self, step: int) -> dict[str, float]:
        row = self.at(step)
        return {name: float(values[0]) for name, values in self.readings(slice(row, row + 1)).items()}

    @cached_property
    def _everything(self) -> dict[str, Array]:
        return self.readings(slice(None))

    @cached_property
    def losses(self) -> Array:
        """J at every step."""
        losses = self.recorded["loss"]
        if not self.measured.all():
            losses = losses.copy()
            with np.errstate(all="ignore"):
                losses[~self.measured] = self.problem.objective.values_along(self.thetas[~self.measured])
        return losses

    @cached_property
    def metrics(self) -> Mapping[str, Array]:
        """Each at every step; with held-out rows, theirs too."""
        return _Metrics(self)

    @cached_property
    def outlines(self) -> Mapping[str, Array]:
        """The losses for drawing: straight lines join the measured steps."""
        if self.measured.all():
            return self.recorded
        steps = np.arange(self.steps + 1)
        known = np.flatnonzero(self.measured)
        return {
            name: np.interp(steps, known, values[known]) for name, values in self.recorded.items() if "loss" in name
        }

    @property
    def outline(self) -> Array:
        return self.outlines["loss"]

    def working(self, step: int, notation: Notation = NOTATIONS["w"]) -> Working | None:
        """How it gets from `step` to the next; None at its end."""
        if not 0 <= step < self.steps:
            return None
        before, after = self.thetas[step : step + 2, self.problem.free]
        known = step < len(self.states)
        origin = self.problem.design.train.origin if self.problem.design else np.arange(0)
        names = self.problem.names
        free = self.problem.free.tolist()
        symbols = [notation.symbols(names)[index] for index in free]
        order = [free.index(index) for index in notation.order(names) if index in free]
        state = self.states[step] if known else None
        move = Move(step + 1, before, after, state, self.seen[step + 1], origin, symbols, order)
        kind = type(self.optimizer) if known or not self.optimizer.works_from_state else Optimizer
        with np.errstate(all="ignore"):
            return kind.working(self.optimizer, self.problem.free_objective, move)


class _Metrics(Mapping[str, Array]):
    """Those that are not recorded are measured when they are first read."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._fitting = trace.problem.fitting
        self._found = {name: values for name, values in trace._everything.items() if name != "loss"}
        prefixes = ("", HELD_OUT) if f"{HELD_OUT}loss" in self._found else ("",)
        unrecorded = self._fitting.unrecorded if self._fitting else []
        self._later = {prefix + metric.name: metric for prefix in prefixes for metric in unrecorded}
        self._names = [*self._found, *self._later]

    def __getitem__(self, name: str) -> Array:
        if name not in self._found and self._fitting is not None:
            with np.errstate(all="ignore"):
                self._found |= self._fitting.measure(self._trace.thetas, [self._later[name]])
        return self._found[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(dict(self))

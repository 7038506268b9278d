"""The runs and the optimum of a scene."""

from dataclasses import dataclass, field
from typing import Self

from linviz.core.base.arrays import Array, Indices
from linviz.core.training.problem import Problem
from linviz.core.training.reference import Optimum
from linviz.core.training.trace import Trace
from linviz.scene import Scene
from linviz.scene.arrival import guess_notes


@dataclass(frozen=True, eq=False)
class Solution:
    """All that `linviz run` needs."""

    scene: Scene
    problem: Problem
    traces: tuple[Trace, ...]
    # None while it is being found.
    optimum: Optimum | None
    # In a comparison: what sets this one apart; and, for the first, those beside it.
    label: str = field(default="", kw_only=True)
    others: tuple[Self, ...] = field(default=(), kw_only=True)

    @property
    def variants(self) -> tuple[Self, ...]:
        return self, *self.others

    @property
    def traces_by_label(self) -> dict[str, tuple[Trace, ...]]:
        return {variant.label: variant.traces for variant in self.variants}

    @property
    def trace(self) -> Trace:
        """The selected run's."""
        return self.traces[self.scene.view.run]

    def theta(self, step: int) -> Array:
        """The selected run's parameters at `step`."""
        return self.trace.thetas[self.trace.at(step)]  # type: ignore[no-any-return]

    def next_batch(self, step: int) -> Indices | None:
        """The rows that the selected run uses to get from `step` to the next, if not all; after its last, those."""
        trace = self.trace
        seen = trace.seen[trace.at(step + 1)] if step < trace.steps or trace.status == "finished" else None
        return seen.rows if seen else None

    @property
    def shown(self) -> list[int]:
        """The visible runs in drawing order, the selected one on top."""
        visible = [index for index, run in enumerate(self.scene.runs) if run.visible]
        return sorted(visible, key=lambda index: index == self.scene.view.run)

    @property
    def last_step(self) -> int:
        """Where the longest visible run ends, or is due to."""
        traces = [self.traces[index] for index in self.shown] or self.traces
        own = max(self.scene.steps if trace.status == "running" else trace.steps for trace in traces)
        return max([own, *(other.last_step for other in self.others)])

    @property
    def ready_step(self) -> int:
        """How far every run has been computed."""
        running = [trace for variant in self.variants for trace in variant.traces if trace.status == "running"]
        return min([self.last_step, *(trace.steps for trace in running)])

    @property
    def sliced(self) -> bool:
        return self.scene.dimensions > 2

    @property
    def follows_step(self) -> bool:
        """Whether the surface must be computed again when the step changes."""
        no_optimum = self.optimum is not None and not self.optimum.exists
        own = self.sliced and not self.scene.along_path and (self.scene.view.others == "step" or no_optimum)
        return own or any(other.follows_step for other in self.others)

    @property
    def remarks(self) -> list[str]:
        """What the user should know about the chosen columns and the optimum."""
        about_data = self.problem.design.notes if self.problem.design else ()
        return [*about_data, *([self.optimum.note] if self.optimum and self.optimum.note else [])]

    @property
    def notes(self) -> list[str]:
        """The remarks, after what was assumed in opening the table."""
        return [*opening_notes(self.scene), *self.remarks]


def opening_notes(scene: Scene) -> list[str]:
    """What the reader passed over or assumed, and what was guessed so that the run arrives."""
    return [] if scene.formula is not None else [*guess_notes(scene), *scene.table.notes]

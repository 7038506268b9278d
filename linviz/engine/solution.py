"""The runs and the optimum of a scene."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from linviz.core.base.advice import CHOOSE_SOFTMAX, CHOOSE_SQUARED
from linviz.core.base.arrays import Array, Indices
from linviz.core.base.text import listing
from linviz.core.checking.check import Check
from linviz.core.data.classes import may_be_classes
from linviz.core.training.problem import Problem
from linviz.core.training.reference import Optimum
from linviz.core.training.trace import Trace
from linviz.engine.exercises.marking import Mark
from linviz.engine.prediction import asked_row, new_rows
from linviz.engine.validation import CrossValidation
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
    # With folds; None while they are being fitted.
    validation: CrossValidation | None = field(default=None, kw_only=True)
    # Of the user's own paths. Only `Engine.solve` fills this.
    checks: tuple[Check, ...] = field(default=(), kw_only=True)
    # On a page with a task; None while that is being judged.
    mark: Mark | None = field(default=None, kw_only=True)
    # In a comparison: what sets this one apart; and, for the first, those beside it.
    label: str = field(default="", kw_only=True)
    others: tuple[Self, ...] = field(default=(), kw_only=True)

    @property
    def variants(self) -> tuple[Self, ...]:
        return self, *self.others

    @cached_property
    def _asked(self) -> tuple[dict[str, Array], Array | None]:
        row = asked_row(self.scene)
        return ({}, None) if row is None or self.problem.fitting is None else new_rows(self.problem.fitting, row)

    @property
    def asked_terms(self) -> Array | None:
        """Those of the row that the scene asks about."""
        return self._asked[1]

    @property
    def asked_values(self) -> dict[str, float]:
        """Its columns and features."""
        return {name: float(values[0]) for name, values in self._asked[0].items()}

    def fold_at(self, step: int) -> int:
        """The one whose turn it is."""
        folds = self.scene.folds or 1
        return min(step * folds // (self.last_step + 1), folds - 1)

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
        own = max(self.scene.steps if self.end_unknown(trace) else trace.steps for trace in traces)
        exercise = self.scene.exercise
        if (
            exercise
            and exercise.ask
            and exercise.at
            and self.scene.hides("future")
            and not (self.mark and self.mark.solved)
        ):
            # The step that is asked about would show the answer.
            return min(own, exercise.at - 1)
        # The folds take turns along the timeline, so it has a step for each.
        return max([own, (self.scene.folds or 1) - 1, *(other.last_step for other in self.others)])

    def end_unknown(self, trace: Trace) -> bool:
        """A timeline that stopped early would tell that the run diverges or comes to rest."""
        return trace.status == "running" or (self.scene.hides("future") and trace.optimizer.planned() is None)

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
        no_optimum = self.scene.hides("optimum") or (self.optimum is not None and not self.optimum.exists)
        own = self.sliced and not self.scene.along_path and (self.scene.view.others == "step" or no_optimum)
        return own or any(other.follows_step for other in self.others)

    @property
    def remarks(self) -> list[str]:
        """What the user should know about the chosen columns and the optimum."""
        about_data = self.problem.design.notes if self.problem.design else ()
        others = [found.note for found in (self.optimum, self.validation) if found is not None and found.note]
        return [*_reading_of_target(self.scene), *about_data, *others]

    @property
    def notes(self) -> list[str]:
        """The remarks, after what was assumed in opening the table."""
        return [*opening_notes(self.scene), *self.remarks]


def _reading_of_target(scene: Scene) -> list[str]:
    if scene.formula is not None or scene.two_classes or not may_be_classes(column := scene.table[scene.target]):
        return []
    values = f"“{column.name}” holds only {listing(column.classes)}"
    if scene.many:
        return [f"{values}, and these are taken as classes. {CHOOSE_SQUARED}"]
    return [f"{values}, and is fitted as a number. {CHOOSE_SOFTMAX}"]


def opening_notes(scene: Scene) -> list[str]:
    """What the reader passed over or assumed, and what was guessed so that the run arrives."""
    if scene.formula is not None:
        return []
    # Whoever has written a page has made its settings their own.
    return [*([] if scene.caption else guess_notes(scene)), *scene.table.notes]

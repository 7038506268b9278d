"""The runs: their methods and settings, and where they start."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from linviz.core.base.limits import MAX_RUNS
from linviz.core.optimizers import OPTIMIZERS
from linviz.panels.drawing.theme import faded
from linviz.scene import Scene
from linviz.scene.edits import with_optimizer, with_run
from linviz.session import run_commands
from linviz.session.controls.group import Block, Group, members
from linviz.session.controls.parameter_tables import guess_rows, start_rows
from linviz.session.controls.parts import Button, Note, Part, Row, button, choice


class RunsGroup(Group):
    title = "Training"

    @property
    def _may_add(self) -> bool:
        return self.session.locked.isdisjoint(("method", "optimizer"))

    def buttons(self, scene: Scene) -> Iterator[Button]:
        if self._may_add:
            add = partial(run_commands.add, self.session)
            yield button("Add a run to race against", "Add run", add, enabled=len(scene.runs) < MAX_RUNS)
        if not self.session.locked >= {"optimizer", "steps", "view"}:
            yield from super().buttons(scene)

    def blocks(self, scene: Scene) -> Iterator[Block]:
        results = self.session.results
        if len(scene.runs) > 1 or not scene.run.visible:
            yield ("optimizer",), [self._race(scene)]
        yield ("method", "optimizer"), self._method(scene)
        yield ("optimizer",), self._settings(scene)
        yield (), guess_rows(self.session)
        random = self.advanced or scene.seed or (results and results.trace.seen[-1])
        yield ("steps",), self.scene_form("steps", *(["seed"] if random else []))
        yield ("start",), start_rows(self.session)
        if self.advanced or len(scene.runs) > 1:
            yield ("view",), self.view_form("curve_axis", "curve_log")

    def _race(self, scene: Scene) -> Row:
        session = self.session
        parts: list[Part] = [
            button(
                f"Run {index + 1}",
                "",
                partial(run_commands.select, session, index),
                down=index == scene.view.run,
                tip=run.optimizer.label(),
                dot=faded(self.stage.theme.runs[run.colour], 1.0 if run.visible else 0.3),
            )
            for index, run in enumerate(scene.runs)
        ]
        toggle = partial(run_commands.toggle_visible, session)
        parts += [Note("Room", ""), button("Hide or show this run", "Hide" if scene.run.visible else "Show", toggle)]
        parts += [button("Remove this run", "Remove", partial(run_commands.remove, session))] if self._may_add else []
        return Row("race", "", tuple(parts))

    def _method(self, scene: Scene) -> Iterator[Row]:
        optimizer = scene.run.optimizer
        items = [*members(OPTIMIZERS), *([] if optimizer.offered else [(optimizer.title, type(optimizer))])]
        part = choice("Optimizer", items, type(optimizer), self._choose)
        yield Row("optimizer", "Optimizer", (part,), "How the next parameters are chosen.", setting="optimizer")

    def _settings(self, scene: Scene) -> Iterator[Row]:
        optimizer = scene.run.optimizer
        theme = self.stage.theme
        # Until this scene's results arrive the last ones stand, so that nothing flickers in a drag.
        results = self.session.results
        if results is not None and results.trace.status == "refused":
            yield Row("refusal", "", (Note("Why it cannot start", results.trace.note or "", "alarm"),))
        stability = results.stability if results and optimizer.scales_gradient() else None
        edges = ((stability.safe, theme.caution), (stability.limit, theme.alarm)) if stability else ()
        yield from self.form(
            "run",
            lambda scene: scene.run.optimizer,
            lambda scene, new: with_run(scene, optimizer=new),
            automatic=results.trace.optimizer if results and type(results.trace.optimizer) is type(optimizer) else None,
            without=[name for name, _ in optimizer if scene.discrete and optimizer.hint_for(name).continuous],
            dangers=lambda field: [(edge, colour) for edge, colour in edges if edge is not None and field == "eta"],
        )
        if stability is not None and (sentences := stability.sentences()):
            yield Row("limit", "", (Note("Limit of η", scene.letters.spelled("\n".join(sentences))),))

    def _choose(self, kind: Any) -> None:
        if kind is not type(self.session.scene.run.optimizer):
            self.session.edit("Optimizer", lambda scene: with_optimizer(scene, kind))

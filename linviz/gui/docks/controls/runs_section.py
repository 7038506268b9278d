"""The runs: their methods and settings, and where they start."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QWidget

from linviz.core.base.limits import MAX_RUNS
from linviz.core.optimizers import OPTIMIZERS, Optimizer
from linviz.gui.docks.controls.parameter_tables import GuessTable, StartTable
from linviz.gui.docks.controls.section import Section, members
from linviz.gui.style import icon, label, tooltip
from linviz.gui.widgets.editors import NumberEditor
from linviz.gui.widgets.form import FormRow
from linviz.gui.widgets.inputs import Choice, tool_button
from linviz.panels.drawing.theme import LIGHT, faded
from linviz.scene import Scene
from linviz.scene.edits import with_optimizer, with_run
from linviz.session import run_commands
from linviz.session.session import Session


class RunsSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Training")
        self.theme = LIGHT
        self.add_run = tool_button("Add run", "Add a run to race against", lambda: run_commands.add(session))
        self.add_run.setObjectName("more")
        self.heading.insertWidget(1, self.add_run)
        self._race = self._make_race_bar()
        self.optimizer = Choice("Optimizer")
        self.optimizer.chosen.connect(self._choose)
        self.settings = self.form(lambda scene: scene.run.optimizer, lambda scene, new: with_run(scene, optimizer=new))
        self.limit = label(kind="note", wrap=True)
        self.refusal = label(kind="alarm", wrap=True)
        self.guesses = GuessTable(session)
        self.start = StartTable(session)
        self.length, self.seed = self.scene_form("steps"), self.scene_form("seed")
        self.curve = self.form(lambda s: s.view, lambda s, view: s.edit(view=view), ["curve_axis", "curve_log"])
        method = FormRow("Optimizer", self.optimizer, tip="How the next parameters are chosen.")
        self.setting_rows = {"optimizer": method}
        self.add("optimizer", self._race)
        self.add(("method", "optimizer"), method)
        self.add("optimizer", self.refusal, self.settings, self.limit)
        self.add((), self.guesses)
        self.add("steps", self.length, self.seed)
        self.add("start", self.start)
        self.add("view", self.curve)

    def _make_race_bar(self) -> QWidget:
        bar = QWidget()
        session = self.session
        self.chips = [
            tool_button("", f"Run {index + 1}", partial(run_commands.select, session, index))
            for index in range(MAX_RUNS)
        ]
        self.hide_run = tool_button("Hide", "Hide or show this run", lambda: run_commands.toggle_visible(session))
        self.remove_run = tool_button("Remove", "Remove this run", lambda: run_commands.remove(session))
        row = QHBoxLayout(bar)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for chip in self.chips:
            chip.setCheckable(True)
            chip.setFixedWidth(23)
            row.addWidget(chip)
        row.addStretch()
        for button in (self.hide_run, self.remove_run):
            button.setObjectName("more")
            row.addWidget(button)
        return bar

    def show_scene(self, scene: Scene, advanced: bool) -> None:
        results = self.session.current
        optimizer = scene.run.optimizer
        self._show_race(scene)
        self.optimizer.fill(
            [*members(OPTIMIZERS), *([] if optimizer.offered else [(optimizer.title, type(optimizer))])]
        )
        self.optimizer.select(type(optimizer))
        # Until this scene's results arrive, the last automatic values stand, so that nothing flickers in a drag.
        latest = self.session.results
        tuned = latest.trace.optimizer if latest and type(latest.trace.optimizer) is type(optimizer) else None
        distances = [name for name, _ in optimizer if scene.discrete and optimizer.hint_for(name).continuous]
        self.settings.show_settings(optimizer, advanced, tuned, without=distances)
        self.length.show_settings(scene)
        self.seed.show_settings(scene if advanced or scene.seed or (latest and latest.trace.seen[-1]) else None)
        self.curve.show_settings(scene.view if advanced or len(scene.runs) > 1 else None)
        self.guesses.refresh()
        self.start.refresh()
        if results is not None:
            self.refusal.setText(results.trace.note or "" if results.trace.status == "refused" else "")
            for index, kind in enumerate(self.optimizer.values()):
                if kind is not ...:
                    self.optimizer.describe(index, kind.summary())
        self.refusal.setVisible(bool(self.refusal.text()))
        self._show_limit(optimizer)

    def _show_race(self, scene: Scene) -> None:
        self._race.setVisible(len(scene.runs) > 1 or not scene.run.visible)
        for button in (self.add_run, self.remove_run):
            button.setVisible(self.session.locked.isdisjoint(("method", "optimizer")))
        self.add_run.setEnabled(len(scene.runs) < MAX_RUNS)
        self.hide_run.setText("Hide" if scene.run.visible else "Show")
        for index, chip in enumerate(self.chips):
            chip.setVisible(index < len(scene.runs))
            if index < len(scene.runs) > 1:
                run = scene.runs[index]
                chip.setIcon(icon("dot", faded(self.theme.runs[run.colour], 1.0 if run.visible else 0.3)))
                chip.setToolTip(tooltip(run.optimizer.label()))
                chip.setChecked(index == scene.view.run)

    def _show_limit(self, optimizer: Optimizer) -> None:
        results = self.session.results
        eta = self.settings.editors.get("eta")
        stability = results.stability if results and optimizer.scales_gradient() else None
        self.limit.setText(self.session.scene.letters.spelled("\n".join(stability.sentences())) if stability else "")
        self.limit.setVisible(bool(self.limit.text()))
        if isinstance(eta, NumberEditor):
            edges = ((stability.safe, self.theme.caution), (stability.limit, self.theme.alarm)) if stability else ()
            eta.slider.mark([(eta.share(edge), colour) for edge, colour in edges if edge is not None])

    def _choose(self, kind: Any) -> None:
        if kind is not type(self.session.scene.run.optimizer):
            self.session.edit("Optimizer", lambda scene: with_optimizer(scene, kind))

"""Ties the document to the engine: every edit goes in here, and results come out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work
from linviz.engine import Engine, Results
from linviz.engine.plane import Plane
from linviz.engine.solution import Solution
from linviz.panels.arrangement import needs_surface
from linviz.scene import Lesson, Scene
from linviz.scene.as_given import as_given
from linviz.scene.controls import Control
from linviz.scene.edits import revise, with_view
from linviz.scene.locks import check_unlocked, locked_controls, with_locked_kept
from linviz.scene.variants import variants
from linviz.session.document import Document, State, is_spare
from linviz.session.notifier import Notifier
from linviz.session.playback import Playback
from linviz.session.runner import Runner

# Rows × parameters that can be made ready within a frame.
SMALL_TABLE = 500_000


class Session:
    def __init__(self, document: Document, runner: Runner, explain: Callable[[BaseException], str] = str) -> None:
        """`explain` turns an exception into a sentence for the user."""
        self.opened = Notifier[()]()
        self.scene_changed = Notifier[()]()
        # The scene has really changed, and not only been shown again after a refusal.
        self.edited = Notifier[()]()
        self.results_changed = Notifier[()]()
        # A sentence for the user, and whether it is bad news.
        self.told = Notifier[str, bool]()
        self.runner = runner
        self.playback = Playback()
        self._explain = explain
        self._engine = Engine()
        # The newest results; they may be for an earlier scene. Without any, `obstacle` may say why.
        self.results: Results | None = None
        self.obstacle: str | None = None
        # How many edits have been refused so far.
        self.refusals = 0
        self._sliced_at = 0
        self._held_plane: Plane | None = None
        # The gesture that the last change was part of.
        self.gesture: object = None
        # Whether it was a later move of that gesture, which changes values but not what applies.
        self.continuing = False
        # Whether the lesson is being written. An exercise then fixes nothing.
        self.authoring = False
        # While its author tries the lesson as a student: the lesson as it was written.
        self.on_trial: Lesson | None = None
        self.playback.changed.connect(self._follow_step)
        self.open(document)

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def current(self) -> Results | None:
        """The results, if they are for the scene as it is now."""
        return self.results if self.results is not None and self.results.scene is self.scene else None

    @property
    def locked(self) -> set[Control]:
        return locked_controls(self.document.lesson, self.scene, self.authoring)

    @property
    def _at_a_task(self) -> bool:
        """Whether a student is working on the task that this page was given."""
        exercise = self.scene.exercise
        given = self.document.state.untouched[self.document.position].exercise
        return not self.authoring and exercise is not None and exercise.has_task and exercise == given

    @property
    def step(self) -> int:
        return self.playback.step

    def seek(self, step: int) -> None:
        self.playback.seek(step)

    def open(self, document: Document) -> None:
        self.document = document
        self.on_trial = None
        self.opened.emit()
        self.show_scene(0)

    def show_scene(self, position: int, play: bool = False) -> None:
        if 0 <= position < len(self.document.lesson.scenes):
            self.document.go_to(position)
            self.runner.cancel("scene")
            self.playback.open_at(self.scene.step, play and not self.scene.step)
            self._announce()

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None, own: bool = False) -> bool:
        """Apply `change`; if it is refused, say why and keep the scene. `own` marks it as work worth saving."""
        before = self._held_still()
        try:
            after = change(before)
            # An edit must leave every variant of a comparison possible.
            variants(after)
            check_unlocked(self.locked, before, after)
            if self._at_a_task:
                after = as_given(self.document.state.untouched[self.document.position], after)
                own = own or any(
                    getattr(before, name) != value for name, value in after if name not in ("view", "step")
                )
            if after.predict != before.predict or after.folds != before.folds or after.features != before.features:
                self._try_on_a_small_table(after)
        except InputError as error:
            self.refusals += 1
            self.told.emit(str(error), True)
            self.show_again()
            return False
        if after == before:
            self.scene_changed.emit()
        else:
            self.edit_lesson(label, self.document.with_scene(after), gesture=gesture, own=own)
        return True

    def edit_lesson(
        self,
        label: str,
        lesson: Lesson,
        position: int | None = None,
        gesture: object = None,
        own: bool = True,
        afresh: bool = False,
    ) -> None:
        """With `afresh`, resetting the page comes back to this."""
        state = self.document.state
        position = state.position if position is None else position
        self.document.change(label, state.changed(lesson, position, own, afresh or self.authoring), gesture)
        self._announce(gesture)

    def take_lesson(self, lesson: Lesson, own: bool) -> None:
        """Open it in a way that can be undone."""
        self.playback.open_at(lesson.scenes[0].step)
        self.document.change("Open", State(lesson, 0, own or self.document.state.own, lesson.scenes))
        self._announce()

    def revise(self, label: str, **changes: Any) -> bool:
        return self.edit(label, lambda scene: revise(scene, **changes))

    def replace(self, label: str, scene: Scene, own: bool = False) -> None:
        """Start afresh on other data, in a way that can be undone. A built-in lesson is left; the user's own stays."""
        document = self.document
        try:
            scene = with_locked_kept(self.locked, self.scene, scene)
        except InputError as error:
            self.complain(error)
            self.show_again()
            return
        self.runner.cancel("scene")
        self.playback.open_at(0)
        if document.lesson.title and not document.state.own and document.path is None:
            self.edit_lesson(label, Lesson(scenes=(scene,)), 0, own=own, afresh=True)
        else:
            self.edit_lesson(label, document.with_scene(_with_words_of(self.scene, scene)), own=own)

    def undo(self) -> None:
        self.document.undo()
        self._announce()

    def redo(self) -> None:
        self.document.redo()
        self._announce()

    def hold_plane(self) -> None:
        """Keep the plane along the path where it is, until it is released or something other than a drag happens."""
        self._held_plane = self.results.plane if self.results is not None and self.results.scene.along_path else None

    def release_plane(self) -> None:
        held = self._held_plane
        self._held_plane = None
        if held is not None:
            self._compute()

    def show_again(self) -> None:
        """Have the controls and menus read the unchanged scene again."""
        self.continuing = False
        self.scene_changed.emit()

    @property
    def asked_step(self) -> int:
        """The step that the user is at, or will be at once the runs have got there."""
        results = self.current
        last = self.scene.steps if results is None else results.last_step
        return min(self.playback.wanted, last)

    def snapshot(self) -> Scene:
        """The scene, opening at the current step."""
        return self.scene.edit(step=self.asked_step)

    def finished_lesson(self) -> Lesson:
        """As it is saved or exported: at the current step, and without a spare last page."""
        lesson = self.on_trial or self.document.with_scene(self.snapshot())
        last = len(lesson.scenes) - 1
        spare = is_spare(lesson, last)
        return lesson.edit(scenes=lesson.scenes[:-1], cover=min(lesson.cover, last - 1)) if spare else lesson

    def solve(self) -> Work[Solution]:
        """The scene's numbers with nothing hidden, from what has been computed already."""
        return self._engine.solve(self.scene)

    def complain(self, error: BaseException) -> None:
        self.told.emit(self._explain(error), True)

    def _try_on_a_small_table(self, scene: Scene) -> None:
        """So that a row, a formula or folds that the data cannot take are refused, and do not blank the picture."""
        if self.results is not None and scene.formula is None and scene.table.rows * len(scene.names) <= SMALL_TABLE:
            Engine().check_data(scene)

    def _held_still(self) -> Scene:
        """The scene with its fitted range made explicit, so that an edit moves the picture and not the axes."""
        results = self.current
        if results is None or self.scene.view.model_box is not None or not results.plane.box.drawable:
            return self.scene
        if self.scene.along_path:
            # That plane turns with the path, so its range is fitted anew each time.
            return self.scene
        return with_view(self.scene, model_box=results.plane.box)

    def _announce(self, gesture: object = None) -> None:
        self.gesture, self.continuing = gesture, gesture is not None and gesture == self.gesture
        if gesture is None:
            self._held_plane = None
        self._compute()
        self.scene_changed.emit()
        self.edited.emit()

    def _compute(self) -> None:
        self._sliced_at = self.playback.wanted
        work = self._engine.results(self.scene, self._sliced_at, self._held_plane, needs_surface(self.scene))
        self.runner.submit("scene", work, self._receive, partial(self._fail, self.scene), self._receive)

    def _receive(self, results: Results) -> None:
        self.results = results
        self.obstacle = None
        self.results_changed.emit()
        self.playback.set_range(results.ready_step, results.last_step)

    def _fail(self, scene: Scene, error: Exception) -> None:
        if scene is self.scene:
            self.results, self.obstacle = None, self._explain(error)
            self.results_changed.emit()
            self.playback.set_range(0, 0)

    def _follow_step(self) -> None:
        results = self.current
        step = self.playback.wanted
        if results is None or not results.follows_step:
            return
        if any(not np.array_equal(each.theta(step), each.theta(self._sliced_at)) for each in results.variants):
            self._compute()


def _with_words_of(page: Scene, fresh: Scene) -> Scene:
    """What was written for a page stays when its data changes; its exercise, as long as that makes sense."""
    fresh = fresh.edit(caption=page.caption, speaker_notes=page.speaker_notes)
    try:
        return fresh.edit(exercise=page.exercise, student=page.student)
    except InputError:
        return fresh

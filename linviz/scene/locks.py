"""What a lesson hides cannot be changed either, by a key, a click or any other way."""

from collections.abc import Callable, Collection
from typing import Any

from linviz.core.base.errors import InputError
from linviz.core.base.settings import points_field
from linviz.scene.carrying import without_points
from linviz.scene.controls import Control
from linviz.scene.edits import revise
from linviz.scene.lesson import Lesson
from linviz.scene.scene import Scene
from linviz.scene.variants import variants

# The scene's fields that each control sets.
FIELDS: dict[Control, tuple[str, ...]] = {
    "data": ("data", "formula", "features", "target", "gaps", "test_fraction", "stratified", "test", "folds"),
    "features": ("model", "degree", "scale"),
    "loss": ("loss", "reduction", "threshold", "class_weight"),
    "penalty": ("lam", "penalty", "penalize"),
    "steps": ("steps", "seed"),
    "start": ("start", "pins"),
}
# What each sets besides.
_MORE: dict[Control, Callable[[Scene], Any]] = {
    "data": lambda scene: scene.positive_label,
    "method": lambda scene: [run.optimizer.name for run in scene.runs],
    # Guesses by hand are the student's answer, and no setting.
    "optimizer": lambda scene: [without_points(run.optimizer) for run in scene.runs if run.optimizer.offered],
    "start": lambda scene: [run.start for run in scene.runs if run.start is not None],
    "view": lambda scene: (scene.view.plane, scene.view.others, scene.vary),
}
_IN_A_SENTENCE: dict[Control, str] = {
    "data": "the data",
    "features": "the model, degree and scaling",
    "loss": "the loss",
    "penalty": "λ and the penalty",
    "optimizer": "the optimizer",
    "method": "the choice of optimizer",
    "steps": "the steps and the seed",
    "start": "the start",
    "view": "the plane and the comparison",
}
# These follow by themselves from other parameters, and that is no edit of theirs.
_FOLLOWING = ("start", "view")


def locked_controls(lesson: Lesson, scene: Scene, authoring: bool = False) -> set[Control]:
    """Those that the lesson hides, and those that the page's task fixes for all but its author."""
    locked = set(lesson.hidden)
    if scene.exercise is not None and scene.exercise.has_task:
        # What a task needs is free on its page, whatever the lesson hides.
        locked = locked & scene.exercise.locked if authoring else scene.exercise.locked
    # What is on screen is then not the data that an edit would change.
    locked |= {"data"} if scene.personalized else set()
    return locked


def check_unlocked(locked: Collection[Control], before: Scene, after: Scene) -> None:
    if (what := locked_change(locked, before, after)) is not None:
        raise InputError(f"This lesson fixes {what}.")


def locked_change(locked: Collection[Control], before: Scene, after: Scene) -> str | None:
    """In words, the first thing that is locked and has changed."""
    for control in (each for each in _IN_A_SENTENCE if each in locked):
        compared = after.vary != before.vary and after.vary is not None and _compares(control, after)
        follows = (control in _FOLLOWING and _shape(before) != _shape(after)) or _makes_room(control, before, after)
        if compared or (_setting(control, before) != _setting(control, after) and not follows):
            return _IN_A_SENTENCE[control]
    return None


def with_locked_kept(locked: Collection[Control], before: Scene, fresh: Scene) -> Scene:
    """A scene on other data, with what is locked as it was before. A start means nothing for other columns."""
    check_unlocked([control for control in locked if control == "data"], before, fresh)
    kept = {field: getattr(before, field) for control in set(locked) - {"start"} for field in FIELDS.get(control, ())}
    if "optimizer" in locked or "method" in locked:
        runs = [run.edit(optimizer=without_points(run.optimizer), start=None) for run in before.runs]
        kept["runs"] = [run for run in runs if run.optimizer.offered] or fresh.runs
    try:
        return revise(fresh, **kept) if kept else fresh
    except InputError as error:
        raise InputError(f"That data does not suit what this lesson fixes. {error}") from None


def _setting(control: Control, scene: Scene) -> Any:
    more = _MORE[control](scene) if control in _MORE else None
    return [getattr(scene, field) for field in FIELDS.get(control, ())], more


def _shape(scene: Scene) -> Any:
    return scene.features, scene.target, scene.model.name, scene.degree, scene.scale


def _compares(control: Control, scene: Scene) -> bool:
    """Whether a variant of the scene has another value for it."""
    own = _setting(control, scene)
    return control not in _FOLLOWING and any(_setting(control, each) != own for each in variants(scene))


def _makes_room(control: Control, before: Scene, after: Scene) -> bool:
    """Whether the timeline has only grown to hold guesses or a path."""
    guessing = all(points_field(run.optimizer) for run in after.runs)
    holds = guessing or after.steps in [run.optimizer.planned() for run in after.runs]
    return control == "steps" and after.seed == before.seed and after.steps > before.steps and holds

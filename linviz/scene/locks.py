"""What a lesson hides cannot be changed either, by a key, a click or any other way."""

from collections.abc import Callable, Collection
from typing import Any

from linviz.core.base.errors import InputError
from linviz.scene.carrying import without_points
from linviz.scene.lesson import Control
from linviz.scene.scene import Scene
from linviz.scene.variants import variants


def _fields(*names: str) -> Callable[[Scene], Any]:
    return lambda scene: [getattr(scene, name) for name in names]


def _methods(scene: Scene) -> Any:
    """Guesses by hand are the student's answer, and no setting."""
    return [without_points(run.optimizer) for run in scene.runs if run.optimizer.offered]


def _starts(scene: Scene) -> Any:
    return scene.start, scene.pins, [run.start for run in scene.runs if run.start is not None]


def _shape(scene: Scene) -> Any:
    return scene.features, scene.target, scene.model.name, scene.degree, scene.scale


_DATA = ("data", "formula", "features", "target", "positive_label", "gaps", "test_fraction", "test", "folds")
# For each control: its name in a sentence, and what it sets.
_LOCKS: dict[Control, tuple[str, Callable[[Scene], Any]]] = {
    "data": ("the data", _fields(*_DATA)),
    "features": ("the model, degree and scaling", _fields("model", "degree", "scale")),
    "loss": ("the loss", _fields("loss", "reduction", "threshold", "class_weight")),
    "penalty": ("λ and the penalty", _fields("lam", "penalty", "penalize")),
    "optimizer": ("the optimizer", _methods),
    "steps": ("the steps and the seed", _fields("steps", "seed")),
    "start": ("the start", _starts),
    "view": ("the plane and the comparison", lambda scene: (scene.view.plane, scene.view.others, scene.vary)),
}
# These follow by themselves from other parameters, and that is no edit of theirs.
_FOLLOWING = ("start", "view")


def check_unlocked(hidden: Collection[Control], before: Scene, after: Scene) -> None:
    for control in hidden:
        what, setting = _LOCKS[control]
        compared = after.vary != before.vary and after.vary is not None and _compares(control, after)
        follows = (control in _FOLLOWING and _shape(before) != _shape(after)) or _makes_room(control, before, after)
        if compared or (setting(before) != setting(after) and not follows):
            raise InputError(f"This lesson fixes {what}. Lesson > Edit Lesson can free that.")


def _compares(control: Control, scene: Scene) -> bool:
    """Whether a variant of the scene has another value for it."""
    _, setting = _LOCKS[control]
    return control not in _FOLLOWING and any(setting(each) != setting(scene) for each in variants(scene))


def _makes_room(control: Control, before: Scene, after: Scene) -> bool:
    """Whether the timeline has only grown to hold a guess or a path."""
    planned = [run.optimizer.planned() for run in after.runs]
    return control == "steps" and after.seed == before.seed and after.steps > before.steps and after.steps in planned

"""What must hold between a scene's fields, so that every scene can be computed."""

from collections.abc import Mapping
from string import digits
from typing import TYPE_CHECKING, Any

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_CELLS, MAX_PARAMETERS, MAX_RUNS, MAX_TOTAL_STEPS
from linviz.core.base.text import no_such
from linviz.core.data.design import weights_by_class
from linviz.core.losses import Loss
from linviz.core.penalties import PENALTIES
from linviz.scene.suitability import classifies, target_objection

if TYPE_CHECKING:
    from linviz.scene.scene import Scene

# The fields that mean nothing for a discrete model, each with the value that it must then have, and why.
NOT_FOR_DISCRETE: dict[str, tuple[Any, str]] = {
    "degree": (1, "works on the features themselves, so it takes no degree"),
    "scale": ("none", "does the same in any units, so it takes no scaling"),
    "pins": ({}, "has no weights to pin"),
    "penalize": (None, "has no weights to penalize; λ is the price of its size"),
    "penalty": (PENALTIES["l2"](), "has no weights to penalize; λ is the price of its size"),
}


def check_scene(scene: "Scene") -> None:
    if scene.formula is None:
        _check_data(scene)
    elif scene.data is not None:
        raise InputError("A formula stands in for data; give one or the other.")
    names = scene.names
    penalized = scene.penalize if isinstance(scene.penalize, tuple) else ()
    stems = {name.rstrip(digits) for name in names if penalized}
    known = set(names)
    for given in (
        scene.start,
        scene.pins,
        [name for name in penalized if name.rstrip(digits) not in stems],
        scene.view.plane or (),
        *(run.start or () for run in scene.runs),
    ):
        if unknown := [name for name in given if name not in known]:
            raise InputError(no_such("parameter", unknown[0], names))
    if not scene.free_names:
        raise InputError("Every parameter is pinned, so there is nothing to optimize. Free at least one.")
    if scene.view.plane is not None and len(set(scene.view.plane) - set(scene.pins)) != 2:
        raise InputError("The plane needs two different parameters that are not pinned.")
    if not 1 <= len(scene.runs) <= MAX_RUNS:
        raise InputError(f"A scene has from 1 to {MAX_RUNS} runs.")
    if scene.steps * len(scene.runs) > MAX_TOTAL_STEPS:
        raise InputError(f"Steps × runs is above {MAX_TOTAL_STEPS:,}, the limit. Use fewer of either.")
    if not 0 <= scene.view.run < len(scene.runs):
        raise InputError("The selected run does not exist.")
    if scene.exercise is not None:
        scene.exercise.check_quantities(names)
        if scene.exercise.personal and scene.data is None:
            raise InputError("A formula has no data for a name to decide.")


def _check_data(scene: "Scene") -> None:
    table = scene.table
    if not scene.features:
        raise InputError("Choose at least one feature.")
    if len(set(scene.features)) < len(scene.features):
        raise InputError("A feature is chosen twice.")
    if scene.target in scene.column_names:
        raise InputError(f"“{scene.target}” cannot be both a feature and the target.")
    for feature in scene.chosen_features:
        if len(feature.labels) >= MAX_PARAMETERS:
            terms = f"and a term for each would pass the limit of {MAX_PARAMETERS} parameters"
            raise InputError(f"“{feature.name}” has {len(feature.labels):,} different labels, {terms}.")
    if objection := target_objection(scene.loss, table[scene.target], scene.positive):
        raise InputError(objection)
    if len(scene.features) == 2 and scene.degree > 8:
        raise InputError("On two features the degree can be at most 8.")
    if table.rows * len(scene.names) > MAX_CELLS:
        raise InputError(f"Rows × parameters is above {MAX_CELLS:,}, the limit. Use fewer of either.")
    _check_evaluation(scene)
    if objection := scene.model.objection(scene.loss, scene.classifies):
        raise InputError(objection)
    if scene.discrete:
        _check_discrete(scene)
    second = scene.view.second_loss
    if second is not None and not comparable(second, scene):
        raise InputError(f"{second.title} and {scene.loss.title} take different targets, so cannot share a surface.")


def _check_evaluation(scene: "Scene") -> None:
    if scene.test is not None and scene.test_fraction:
        raise InputError("A test table stands in for held-out rows; give one or the other.")
    if scene.class_weight is not None and not scene.classifies:
        raise InputError(f"Class weights need classes, and {scene.loss.title} fits numbers.")
    if isinstance(scene.class_weight, Mapping):
        weights_by_class(scene.class_weight, scene.table[scene.target], scene.class_names)
    if unknown := [name for name in scene.predict or () if name not in scene.column_names]:
        raise InputError(no_such("feature to predict from called", unknown[0], scene.column_names))
    if unknown := [name for name in scene.view.axes if name not in scene.showing.variables]:
        raise InputError(no_such("feature to show called", unknown[0], scene.showing.variables))


def _check_discrete(scene: "Scene") -> None:
    for field, (plain, why) in NOT_FOR_DISCRETE.items():
        if getattr(scene, field) != plain:
            raise InputError(f"{scene.model.title} {why}.")
    if scene.view.plane or scene.view.second_loss:
        raise InputError(f"{scene.model.title} has no surface to choose a plane of, or to lay a loss over.")


def comparable(loss: Loss, scene: "Scene") -> bool:
    """Whether `loss` reads the scene's target the way the scene's own loss does."""
    alike = scene.formula is None and (loss.targets == "many") == scene.many
    return alike and classifies(loss, scene.table[scene.target]) == scene.classifies

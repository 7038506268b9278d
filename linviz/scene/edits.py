"""Edits with consequences: change one thing, and what depended on it follows."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_RUNS
from linviz.core.base.settings import points_field
from linviz.core.data.features import Scale, unusual_size
from linviz.core.data.generators import Generator
from linviz.core.data.inputs import feature_of
from linviz.core.data.table import Column, Table
from linviz.core.losses import LOSSES
from linviz.core.models import MODELS, Model
from linviz.core.optimizers import OPTIMIZERS, Optimizer
from linviz.core.optimizers.remedy import MOST_STEPS, Remedy
from linviz.scene.carrying import carried_to_scale, with_points_carried, without_points
from linviz.scene.checks import NOT_FOR_DISCRETE, comparable
from linviz.scene.conventions import PLAIN, convention_of, loss_by_convention, with_convention
from linviz.scene.guesses import guess_features, guess_loss, guess_target
from linviz.scene.scene import Run, Scene
from linviz.scene.suitability import classifies, target_objection

# Fields that give the parameters their meaning, and those that give feature space its axes.
_MODEL_SPACE = ("features", "target", "positive", "degree", "scale", "model")
_FEATURE_SPACE = ("features", "target")


def new_scene(data: Table | Generator, **given: Any) -> Scene:
    """A scene on `data`, with guesses for the columns and the loss where they are not given."""
    table = data if isinstance(data, Table) else data.table
    target = given.get("target") or guess_target(table, columns_read(table, given.get("features", ())))
    features = given.get("features") or guess_features(table, target)
    loss = guess_loss(table[target], given.get("positive"))
    model = MODELS.parse(given.get("model", "linear"))
    usual = model.usual_settings(loss)
    chosen = {"loss": usual["loss"], "runs": [Run.make({"optimizer": usual["optimizer"]})]}
    chosen |= {field: usual[field] for field in ("steps", "degree") if field in usual}
    if model.layered and "scale" not in given and _off_scale(table, features):
        chosen |= {"scale": "standard", "guessed": {"scale": "standard"}}
    return Scene.make({"data": data, "target": target, "features": features, **chosen, **given})


def columns_read(table: Table, features: Iterable[str]) -> list[str]:
    return [column for name in features for column in feature_of(name, table).columns]


def parameters_mean_the_same(one: Scene, other: Scene) -> bool:
    """Values for other columns, or for another kind of model, would be meaningless, and often wildly off."""
    same_columns = all(getattr(one, field) == getattr(other, field) for field in ("features", "target", "many"))
    return same_columns and one.model.name == other.model.name


def revise(scene: Scene, **changes: Any) -> Scene:
    """`scene` with these changes, and without whatever they make meaningless. What is given is never overruled."""
    values = {**dict(scene), **changes}
    if values["formula"] is None:
        values |= _following_columns(scene, values, changes)
        values |= _following_model(scene, values, changes)
        if values["loss"] is not scene.loss:
            values["loss"] = loss_by_convention(scene, LOSSES.parse(values["loss"]))
            changes = {name: value for name, value in changes.items() if name != "loss"}
    # Validated on their own first, since the parameters' names depend on them.
    shape = Scene.make(
        {**values, "start": {}, "pins": {}, "penalize": None, "predict": None, "runs": (Run(),), "view": {}}
    )
    names = shape.names
    view = dict(values["view"])
    alike = parameters_mean_the_same(scene, shape)
    lasting = set(names) & set(scene.names) if alike else set()

    def kept(given: Mapping[str, float]) -> dict[str, float]:
        return {name: value for name, value in given.items() if name in lasting}

    def carried(run: Run, free: tuple[str, ...]) -> Run:
        start = None if run.start is None else kept(run.start)
        optimizer = with_points_carried(run.optimizer, scene, free) if lasting else without_points(run.optimizer)
        return run.edit(start=start, optimizer=optimizer)

    def changed(fields: tuple[str, ...]) -> bool:
        return shape.classifies != scene.classifies or any(getattr(shape, f) != getattr(scene, f) for f in fields)

    implied: dict[str, Any] = {"start": kept(scene.start), "pins": kept(scene.pins)}
    if not alike and (scene.penalize != "all" or shape.discrete):
        implied["penalize"] = None
    if len(implied["pins"]) == len(names):
        implied["pins"] = {}
    free = tuple(name for name in names if name not in changes.get("pins", implied["pins"]))
    if free != scene.free_names or changed(_FEATURE_SPACE) or not alike:
        view |= {"plane": None, "model_box": None, "chord": None}
        implied["runs"] = [carried(run, free) for run in (() if "runs" in changes else values["runs"])]
    if changed(_MODEL_SPACE):
        view |= {"model_box": None, "chord": None}
    if changed(_FEATURE_SPACE) or (shape.loss.squashed != scene.loss.squashed and len(scene.showing.axes) == 1):
        view["feature_box"] = None
    if changed(_FEATURE_SPACE):
        view |= {"probe": None, "axes": ()}
        implied["predict"] = scene.predict and {
            name: scene.predict[name] if name in scene.predict else _typical(shape.table[name])
            for name in shape.column_names
        }
    if shape.many != scene.many and len(shape.showing.axes) != 2:
        view["feature_box"] = None
    if view["second_loss"] is not None and (shape.discrete or not comparable(view["second_loss"], shape)):
        view["second_loss"] = None
    view["run"] = max(0, min(view["run"], len(values["runs"]) - 1))
    return Scene.make({**values, **implied, "view": view, **changes})


def _typical(column: Column) -> float | str:
    """For a row to predict that has no value there yet: the column's middle value, or its commonest label."""
    values = np.sort(column.values[~np.isnan(column.values)])
    if not len(values):
        return "NA"
    if column.labels is None:
        return float(values[len(values) // 2])
    return column.labels[np.bincount(values.astype(int)).argmax()]


def _following_columns(scene: Scene, values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    table = scene.table
    target = values["target"]
    implied = dict[str, Any]()
    if target != scene.target:
        implied["positive"] = None
        if "features" not in changes:
            kept = tuple(name for name in scene.features if target not in columns_read(table, [name]))
            implied["features"] = kept or guess_features(table, target)
    elif "loss" in changes and LOSSES.parse(changes["loss"]).targets == "many":
        implied["positive"] = None
    positive = changes.get("positive", implied.get("positive", scene.positive))
    natural = LOSSES.parse(guess_loss(table[target], positive))
    other_task = (natural.targets != "numbers", natural.targets == "many") != (scene.classifies, scene.many)
    unfit = target != scene.target and (other_task or target_objection(scene.loss, table[target], positive))
    if unfit or (changes.get("positive") and not scene.two_classes):
        implied["loss"] = scene.model.usual_settings(natural.name)["loss"]
    loss = LOSSES.parse(changes.get("loss", implied.get("loss", scene.loss)))
    other_positive = positive not in (scene.positive, scene.positive_label)
    other_classes = other_positive or (target, loss.targets == "many") != (scene.target, scene.many)
    if not classifies(loss, table[target]) or (other_classes and scene.class_weight != "balanced"):
        implied["class_weight"] = None
    if changes.get("test") is not None:
        implied["test_fraction"] = 0.0
    elif changes.get("test_fraction"):
        implied["test"] = None
    if len(values["features"]) > len(scene.features):
        implied["degree"] = min(scene.degree, 8 if len(values["features"]) == 2 else 1)
    return {name: value for name, value in implied.items() if name not in changes}


def _following_model(scene: Scene, values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """What was the old model's usual setting, or cannot work with the new one, becomes the new one's."""
    model = MODELS.parse(values["model"])
    if model.name == scene.model.name:
        return {}
    loss = LOSSES.parse(values["loss"])
    has_classes = classifies(loss, scene.table[values["target"]])
    # A discrete model sets the first class against the rest by itself, which was no choice of the user's.
    many = scene.discrete and has_classes and guess_loss(scene.table[values["target"]], values["positive"]) == "softmax"
    natural = "softmax" if many or loss.targets == "many" else "log" if has_classes else "squared"
    old = scene.model.usual_settings(natural)
    new = model.usual_settings(natural)
    implied: dict[str, Any] = {}
    if (loss.name == old["loss"] != new["loss"]) or model.objection(loss, has_classes):
        implied["loss"] = new["loss"]
    if model.discrete:
        implied |= {field: plain for field, (plain, _) in NOT_FOR_DISCRETE.items()}
    if values["steps"] == old.get("steps", usual_steps := Scene.model_fields["steps"].default):
        implied["steps"] = new.get("steps", usual_steps)
    if "degree" in new:
        implied["degree"] = new["degree"]
    if model.layered and values["scale"] == "none" and _off_scale(scene.table, values["features"]):
        implied["scale"] = "standard"
    old_usual, usual = (OPTIMIZERS.parse(settings["optimizer"]) for settings in (old, new))
    # In a race each method has been chosen, and stays if it can.
    racing = len(scene.runs) > 1 and not (model.discrete or scene.discrete)
    optimizers = [_carried_to(model, run.optimizer, usual if racing else old_usual, usual) for run in scene.runs]
    # Runs that would all become the usual method become one.
    repeats = [at for at, optimizer in enumerate(optimizers) if optimizer is usual][1:]
    implied["runs"] = [run.edit(optimizer=optimizers[at]) for at, run in enumerate(scene.runs) if at not in repeats]
    return {name: value for name, value in implied.items() if name not in changes}


def _off_scale(table: Table, features: Iterable[str]) -> bool:
    """Whether a feature is too large or too small for a network's units to follow it."""
    columns = [table[name] for name in columns_read(table, features)]
    return any(column.numeric and unusual_size(3 * column.values) for column in columns)


def _carried_to(model: Model, optimizer: Optimizer, old_usual: Optimizer, usual: Optimizer) -> Optimizer:
    if optimizer == old_usual != usual:
        return usual
    if not model.discrete:
        return optimizer
    fields = type(optimizer).model_fields
    plain = optimizer.edit(**{name: fields[name].default for name in fields if optimizer.hint_for(name).continuous})
    return usual if plain.discrete_refusal("") else plain


def with_view(scene: Scene, **changes: Any) -> Scene:
    return scene.edit(view=scene.view.edit(**changes))


def with_axes(scene: Scene, axes: Iterable[str]) -> Scene:
    return with_view(scene, axes=tuple(axes), feature_box=None, probe=None)


def with_run(scene: Scene, index: int | None = None, /, **changes: Any) -> Scene:
    """Edit one run; by default the selected one."""
    index = scene.view.run if index is None else index
    return scene.edit(runs=[run.edit(**changes) if at == index else run for at, run in enumerate(scene.runs)])


def with_start(scene: Scene, values: Mapping[str, float]) -> Scene:
    """Move the start that the selected run uses: its own, or the shared one."""
    start = {**scene.start_of(scene.run), **values}
    return scene.edit(start=start) if scene.run.start is None else with_run(scene, start=start)


def add_run(scene: Scene, run: Run) -> Scene:
    """Add `run` in a colour that is still free, and select it."""
    if len(scene.runs) == MAX_RUNS:
        raise InputError(f"A scene can have at most {MAX_RUNS} runs.")
    colour = min(set(range(MAX_RUNS)) - {other.colour for other in scene.runs})
    runs = (*scene.runs, run.edit(colour=colour, visible=True))
    return scene.edit(runs=runs, view=scene.view.edit(run=len(scene.runs)))


def remove_run(scene: Scene) -> Scene:
    return revise(scene, runs=[run for index, run in enumerate(scene.runs) if index != scene.view.run])


def with_optimizer(scene: Scene, kind: type[Optimizer]) -> Scene:
    """Give the selected run another method, keeping the settings that mean the same in both."""
    old = scene.run.optimizer
    shared = {
        name: value
        for name, value in old
        if name in kind.model_fields and value != type(old).model_fields[name].default and kind.inherits(old, name)
    }
    return with_run(scene, optimizer=kind.make(shared))


def with_dataset(scene: Scene, fresh: Scene) -> Scene:
    """`fresh`, with the methods of `scene` in it. Their settings were for other data, so they start over."""
    runs = [run.edit(optimizer=type(run.optimizer)(), start=None) for run in scene.runs]
    if fresh.formula is None and scene.formula is None:
        fresh = revise(fresh, model=scene.model)
        # A search among neighbours has no settings in the data's units, so it keeps them.
        runs = (
            [run.edit(optimizer=without_points(run.optimizer), start=None) for run in scene.runs]
            if scene.discrete
            else runs
        )
        if (convention := convention_of(scene)) is not None and convention != PLAIN:
            fresh = with_convention(fresh, convention)
    fresh = fresh.edit(notation=scene.notation, classes_as=scene.classes_as)
    return fresh.edit(runs=runs, steps=scene.steps or fresh.steps, view=fresh.view.edit(run=scene.view.run))


def with_guess(scene: Scene, values: Mapping[str, float]) -> Scene:
    """Add a point to the selected run's guesses. Parameters that are left out stay as in the last."""
    optimizer = scene.run.optimizer
    start = scene.start_of(scene.run)
    field = points_field(optimizer)
    assert field is not None
    guesses = getattr(optimizer, field)
    last = dict(zip(scene.free_names, guesses[-1], strict=False)) if guesses else {**scene.first_values, **start}
    guess = [values.get(name, last.get(name, 0.0)) for name in scene.free_names]
    guessed = with_run(scene, optimizer=optimizer.edit(**{field: (*guesses, guess)}))
    return guessed.edit(steps=max(scene.steps, len(guesses) + 1))


def with_guess_after(scene: Scene, step: int, here: Mapping[str, float], guess: Mapping[str, float]) -> Scene:
    """Go on by hand from the model `here`, at `step`. Later guesses are dropped; a search is kept, beside a new run."""
    optimizer = scene.run.optimizer
    field = points_field(optimizer)
    if field is None:
        return with_guess(add_run(scene, Run.make({"optimizer": "manual", "start": here})), guess)
    return with_guess(with_run(scene, optimizer=optimizer.edit(**{field: getattr(optimizer, field)[:step]})), guess)


def toggle_overlay(scene: Scene, name: str) -> Scene:
    return with_view(scene, overlays={name} ^ set(scene.view.overlays))


def rescaled(scene: Scene, scale: Scale) -> Scene:
    """Another scaling, with each start and guess converted so that it stays the same line or boundary."""
    return revise(scene, scale=scale, **carried_to_scale(scene, scale))


def remedied(scene: Scene, remedy: Remedy) -> Scene:
    """`scene` with a remedy for its selected run applied."""
    if remedy.standardize:
        scene = rescaled(scene, "standard")
        # A step size that suited the old units would be far too small, or far too large, in the new ones.
        runs = [run.edit(optimizer=run.optimizer.in_other_units()) for run in scene.runs]
        scene = scene.edit(runs=runs)
    if "name" in remedy.optimizer:
        scene = with_run(scene, optimizer=remedy.optimizer)
    else:
        scene = with_run(scene, optimizer=scene.run.optimizer.edit(**remedy.optimizer))
    if remedy.start is not None:
        scene = with_start(scene, remedy.start) if len(scene.runs) == 1 else with_run(scene, start=remedy.start)
    scene = with_view(scene, model_box=None)
    return scene.edit(steps=max(scene.steps, min(remedy.longer * scene.steps, MOST_STEPS)))

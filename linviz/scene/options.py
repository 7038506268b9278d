"""Scenes from the words that the command line, Python and the built-in lessons share."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict

from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.core.base.limits import MAX_RUNS
from linviz.core.base.notation import ClassCoding, NotationName, parameter_called
from linviz.core.base.registry import assignments
from linviz.core.base.text import listing, no_such
from linviz.core.data.classes import with_class
from linviz.core.data.features import Scale
from linviz.core.data.generators import Generator
from linviz.core.data.inputs import feature_name
from linviz.core.data.table import Table
from linviz.core.losses import LOSSES, Loss
from linviz.core.models import Model
from linviz.core.objectives.base import Objective
from linviz.core.objectives.on_data import Reduction
from linviz.core.optimizers import Optimizer
from linviz.core.penalties import Penalty
from linviz.scene.conventions import with_convention
from linviz.scene.edits import columns_read, new_scene, revise
from linviz.scene.guesses import every_feature, guess_target
from linviz.scene.scene import Run, Scene
from linviz.scene.variants import compared, parse_variation, variants
from linviz.scene.view import View

# `w1=3,b=-1`, a mapping by name, or a value for every parameter.
Values = str | Mapping[str, float] | Sequence[float]
# Settings that mean nothing without data.
_DATA_WORDS = (
    "x",
    "y",
    "positive",
    "model",
    "loss",
    "reduction",
    "penalty",
    "lam",
    "penalize",
    "degree",
    "scale",
    "test_fraction",
    "threshold",
    "test",
    "folds",
    "gaps",
    "class_weight",
    "predict",
)
# Words that are fields of a scene, and name no column or parameter.
_SETTING_WORDS = (
    *(word for word in _DATA_WORDS if word not in ("x", "y", "penalize", "test", "class_weight", "predict")),
    "steps",
    "seed",
)


class Words(TypedDict, total=False):
    """The options that `make_scene` takes besides the data; docs/cli-and-python.md describes them."""

    x: str | int | Sequence[str | int]
    positive: str | float | bool
    formula: str | type[Objective]
    model: str | Model
    loss: str | Loss
    reduction: Reduction
    penalty: str | Penalty
    lam: float
    penalize: str | Sequence[str]
    convention: str
    notation: NotationName
    classes_as: ClassCoding
    vary: str | Mapping[str, Sequence[Any]]
    degree: int
    scale: Scale
    test_fraction: float
    test: Any
    folds: int
    gaps: Literal["drop", "fill"]
    class_weight: str | Mapping[Any, float]
    predict: str | Mapping[str, Any]
    threshold: float
    optimizers: str | Optimizer | Sequence[str | Optimizer | Run]
    start: Values
    pin: Values
    steps: int
    seed: int
    step: int
    caption: str
    speaker_notes: str
    exercise: Mapping[str, Any]
    student: str
    answer: str | float
    view: Mapping[str, Any]


def scene_from_words(base: Scene | Table | Generator | None, words: Mapping[str, Any]) -> Scene:
    """Words override what `base` says. `y` names the target; None means that a word is not given."""
    # A path is fitted to the finished scene, by the engine.
    given = {word: value for word, value in words.items() if value is not None and word != "mine"}
    if "formula" in given or (isinstance(base, Scene) and base.formula is not None):
        if needless := [word for word in _DATA_WORDS if word in given]:
            raise InputError(f"A formula is the whole objective; it takes no {listing(needless)}.")
        if base is None:
            base = Scene.make({"formula": given["formula"]})
        elif not isinstance(base, Scene) or base.formula is None:
            raise InputError("A formula stands in for data; give one or the other.")
    if base is None:
        raise InputError("There is no data: give a table, a built-in data set or a formula.")
    later = {
        word: given.pop(word)
        for word in ("start", "pin", "penalize", "convention", "class_weight", "predict", "vary", "view", "exercise")
        if word in given
    }
    if "x" in given or "y" in given:
        table = base if isinstance(base, Table) else base.table
        wanted = _several(given.pop("x")) if "x" in given else None
        if "y" in given:
            given["target"] = table.find(given.pop("y")).name
        if wanted is not None and "all" in wanted and "all" not in table.names:
            target = given.get("target") or (
                base.target
                if isinstance(base, Scene)
                else guess_target(table, (), given.get("positive") and str(given["positive"]))
            )
            more = [feature_name(each, table) for each in wanted if each != "all"]
            given |= {"target": target, "features": tuple(dict.fromkeys([*every_feature(table, target), *more]))}
        elif wanted is not None:
            given["features"] = tuple(feature_name(each, table) for each in wanted)
    if "positive" in given:
        given["positive"] = str(given["positive"])
        if isinstance(base, Table):
            _check_readable(base, given)
            if "target" not in given:
                given["target"] = guess_target(base, columns_read(base, given.get("features", ())), given["positive"])
            base = _with_class(base, given["target"], given["positive"])
        elif isinstance(base, Scene) and isinstance(base.data, Table):
            given["data"] = _with_class(base.data, given.get("target", base.target), given["positive"])
    if isinstance(base, Table):
        _check_readable(base, given)
    if "optimizers" in given:
        given["runs"] = [_run(item, index) for index, item in enumerate(_several(given.pop("optimizers")))]
    scene = revise(base, **given) if isinstance(base, Scene) else new_scene(base, **given)
    if "runs" in given and "steps" not in given:
        planned = [run.optimizer.planned() or 0 for run in scene.runs]
        scene = scene.edit(steps=max(scene.steps, *planned))
    if "threshold" in given and scene.many:
        raise InputError("A threshold lies between two classes. Name the positive one to set it against the rest.")
    if "threshold" in given and not scene.probabilistic:
        raise InputError(
            f"A threshold needs a loss that predicts the classes' probabilities, and {scene.loss.title} does not."
        )
    if "convention" in later:
        halving = ["half"] if "loss" in given and "half" in LOSSES.parse(given["loss"]).model_fields_set else []
        scene = with_convention(scene, later["convention"], [*given, *halving])
    if "class_weight" in later:
        scene = with_class_weight(scene, later["class_weight"])
    if "predict" in later:
        scene = with_row_to_predict(scene, later["predict"])
    if "pin" in later:
        # Guesses that are given along with a pin are for the parameters that it leaves free.
        runs = {"runs": given["runs"]} if "runs" in given else {}
        scene = revise(scene, pins=_parameters(later["pin"], scene.names), **runs)
    if "start" in later:
        scene = scene.edit(start=_parameters(later["start"], scene.names))
    if "view" in later:
        scene = scene.edit(view=_changed_view(scene.view, later["view"]))
    if "exercise" in later:
        scene = scene.edit(exercise=later["exercise"] or None)
    if "vary" in later:
        scene = compared(scene, *parse_variation(later["vary"]))
    elif scene.vary is not None and scene.vary.setting in given:
        # A value that is given for the setting that a page compares takes the comparison's place.
        scene = scene.edit(vary=None)
    return with_penalized(scene, later["penalize"]) if "penalize" in later else scene


def with_class_weight(scene: Scene, given: Any) -> Scene:
    """From "balanced"; from `yes=5,no=1` or a dictionary; or from nothing."""
    if isinstance(given, str) and given.strip() in ("balanced", "none", ""):
        return scene.edit(class_weight="balanced" if given.strip() == "balanced" else None)
    if not isinstance(given, Mapping) and not (isinstance(given, str) and "=" in given):
        raise InputError("Give the class weights as “balanced”, or as LABEL=WEIGHT with commas between.")
    named = assignments(given) if isinstance(given, str) else given
    weights = {str(label): _number(weight) for label, weight in named.items()}
    if not all(isinstance(weight, float) and 1e-9 <= weight <= 1e9 for weight in weights.values()):
        raise InputError("A class's weight must be a number from 10⁻⁹ to 10⁹.")
    return scene.edit(class_weight=weights)


def with_row_to_predict(scene: Scene, given: Any) -> Scene:
    """From `a=1,b=red`, a dictionary, a value for each column in turn, or nothing."""
    if isinstance(given, str):
        # A name without a value is a gap.
        given = re.sub(r"=\s*(?=,|$)", "=NA", given)
        given = assignments(given) if "=" in given else [part.strip() for part in given.split(",") if part.strip()]
    if not isinstance(given, Mapping):
        values = _several(given)
        if len(values) not in (0, len(scene.column_names)):
            raise InputError(f"Give one value for each of {listing(scene.column_names)}, or give values by name.")
        given = dict(zip(scene.column_names, values, strict=False))
    columns = [scene.table.find(str(name)) for name in given]
    row = {
        column.name: _number(value) if column.numeric else str(value)
        for column, value in zip(columns, given.values(), strict=True)
    }
    return scene.edit(predict=row or None)


def _number(given: Any) -> float | str:
    try:
        value = float(given.replace("−", "-") if isinstance(given, str) else given)
    except (TypeError, ValueError):
        return str(given)
    return value if math.isfinite(value) else str(given)


def with_penalized(scene: Scene, given: str | Iterable[str]) -> Scene:
    """From names, as in `w3,w4,b`; or from "all"; or from nothing, for the model's own choice."""
    typed = given.replace(",", " ").split() if isinstance(given, str) else [str(name) for name in _several(given)]
    if typed == ["all"]:
        return scene.edit(penalize="all")
    largest = max([scene, *variants(scene)], key=lambda each: (not each.discrete, len(each.names)))
    shown = dict(zip([*largest.symbols, *scene.symbols], [*largest.names, *scene.names], strict=True))
    names = [shown.get(name) or parameter_called(name, largest.names) for name in typed]
    if unknown := [name for name in names if name not in (*largest.names, *(scene.penalize or ()))]:
        raise InputError(no_such("parameter", unknown[0], largest.names))
    return scene.edit(penalize=tuple(dict.fromkeys(names)) or None)


def _changed_view(view: View, changes: Any) -> View:
    if not isinstance(changes, Mapping | View):
        raise InputError('Give the view as a dictionary, such as {"overlays": ["trail"]}.')
    return View.make({**dict(view), **dict(changes)})


def check_options(words: Mapping[str, Any]) -> None:
    """Refuse the words that would be wrong for any data."""
    settings = {word: words[word] for word in _SETTING_WORDS if word in words}
    if "optimizers" in words:
        settings["runs"] = [_run(item, index) for index, item in enumerate(_several(words["optimizers"]))]
    if "formula" in words:
        raise InputError("A formula stands in for data; give one or the other.")
    for word in ("start", "pin"):
        if isinstance(words.get(word), str):
            assignments(words[word])
    # A scene of a formula checks each setting, but not whether it suits the columns.
    Scene.make({"formula": "x", **settings})


def _with_class(table: Table, target: str, positive: str) -> Table:
    """A spelling of a gap, such as NA, is a class once it is named as one; in the target only."""
    columns = [with_class(column, positive) if column.name == target else column for column in table.columns]
    return replace(table, columns=tuple(columns))


def _check_readable(table: Table, given: Mapping[str, Any]) -> None:
    """The scene would refuse these columns too, but without saying that another reading may help."""
    for column in table.columns:
        if column.doubt and column.name in (*given.get("features", ()), given.get("target")):
            raise ChoiceNeeded(column.doubt)


def _several(given: Any) -> list[Any]:
    alone = isinstance(given, str | Optimizer | Mapping) or not isinstance(given, Iterable)
    return [given] if alone else list(given)


def _run(given: Any, index: int) -> Run:
    whole = isinstance(given, Run) or (isinstance(given, Mapping) and "optimizer" in given)
    return Run.make({**(dict(given) if whole else {"optimizer": given}), "colour": index % MAX_RUNS})


def _parameters(given: Any, names: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(given, str | Mapping):
        if len(values := _several(given)) != len(names):
            raise InputError(f"Give one value for each of {listing(names)}, or give values by name.")
        return dict(zip(names, values, strict=True))
    named = assignments(given) if isinstance(given, str) else given
    return {parameter_called(str(name), names): value for name, value in named.items()}

"""Scenes from the words that the command line, Python and the built-in lessons share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.core.base.limits import MAX_RUNS
from linviz.core.base.notation import ClassCoding, NotationName, parameter_called
from linviz.core.base.registry import assignments
from linviz.core.base.text import listing
from linviz.core.data.classes import with_class
from linviz.core.data.features import Scale
from linviz.core.data.generators import Generator
from linviz.core.data.table import Table
from linviz.core.losses import LOSSES, Loss
from linviz.core.models import Model
from linviz.core.objectives.base import Objective
from linviz.core.objectives.on_data import Reduction
from linviz.core.optimizers import Optimizer
from linviz.core.penalties import Penalty
from linviz.scene.conventions import with_convention
from linviz.scene.edits import new_scene, revise
from linviz.scene.guesses import guess_target
from linviz.scene.scene import Run, Scene
from linviz.scene.variants import compared, parse_variation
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
)
# Words that are fields of a scene, and name no column or parameter.
_SETTING_WORDS = (*(word for word in _DATA_WORDS if word not in ("x", "y", "penalize")), "steps", "seed")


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
    threshold: float
    optimizers: str | Optimizer | Sequence[str | Optimizer | Run]
    start: Values
    pin: Values
    steps: int
    seed: int
    step: int
    caption: str
    view: Mapping[str, Any]


def scene_from_words(base: Scene | Table | Generator | None, words: Mapping[str, Any]) -> Scene:
    """Words override what `base` says. `y` names the target; None means that a word is not given."""
    given = {word: value for word, value in words.items() if value is not None}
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
        word: given.pop(word) for word in ("start", "pin", "penalize", "convention", "vary", "view") if word in given
    }
    if "x" in given or "y" in given:
        table = base if isinstance(base, Table) else base.table
        if "x" in given:
            given["features"] = tuple(table.find(wanted).name for wanted in _several(given.pop("x")))
        if "y" in given:
            given["target"] = table.find(given.pop("y")).name
    if "positive" in given:
        given["positive"] = str(given["positive"])
        if isinstance(base, Table):
            if "target" not in given:
                given["target"] = guess_target(base, given.get("features", ()), given["positive"])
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
    if "threshold" in given and not scene.probabilistic:
        raise InputError(
            f"A threshold needs a loss that predicts the classes' probabilities, and {scene.loss.title} does not."
        )
    if "convention" in later:
        halving = ["half"] if "loss" in given and "half" in LOSSES.parse(given["loss"]).model_fields_set else []
        scene = with_convention(scene, later["convention"], [*given, *halving])
    if "penalize" in later:
        scene = with_penalized(scene, later["penalize"])
    if "pin" in later:
        # Guesses that are given along with a pin are for the parameters that it leaves free.
        runs = {"runs": given["runs"]} if "runs" in given else {}
        scene = revise(scene, pins=_parameters(later["pin"], scene.names), **runs)
    if "start" in later:
        scene = scene.edit(start=_parameters(later["start"], scene.names))
    if "view" in later:
        scene = scene.edit(view=_changed_view(scene.view, later["view"]))
    if "vary" in later:
        return compared(scene, *parse_variation(later["vary"]))
    # A value that is given for the setting that a page compares takes the comparison's place.
    return scene.edit(vary=None) if scene.vary is not None and scene.vary.setting in given else scene


def with_penalized(scene: Scene, given: str | Iterable[str]) -> Scene:
    """From names, as in `w3,w4,b`; or from "all"; or from nothing, for the model's own choice."""
    typed = given.replace(",", " ").split() if isinstance(given, str) else [str(name) for name in _several(given)]
    shown = dict(zip(scene.symbols, scene.names, strict=True))
    names = (
        scene.names if typed == ["all"] else [shown.get(name) or parameter_called(name, scene.names) for name in typed]
    )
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

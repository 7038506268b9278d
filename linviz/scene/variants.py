"""Comparing: the scene beside copies of it that differ in one setting."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_TOTAL_STEPS, MAX_VARIANTS
from linviz.core.base.registry import Member
from linviz.core.base.settings import Settings, points_field
from linviz.core.base.text import no_such, rounded
from linviz.core.data.generators import Generator
from linviz.scene.edits import rescaled, revise, with_run
from linviz.scene.scene import Scene, Variation

# The scene's own fields that can be compared. So can the optimizer, and the settings of any of its parts.
_FIELDS = (
    "degree",
    "lam",
    "loss",
    "penalty",
    "scale",
    "model",
    "reduction",
    "test_fraction",
    "threshold",
    "steps",
    "seed",
    "gaps",
    "folds",
    "class_weight",
)
_ALIASES = {"lambda": "lam", "λ": "lam", "scaling": "scale", "η": "eta", "alpha": "eta", "α": "eta"}
# What stands for a setting that is left to linviz.
_UNSET = "auto"
# Fields that only mean something for one set of parameters.
_OF_PARAMETERS = ("start", "pins", "runs")


def comparable_settings(scene: Scene) -> list[str]:
    fields = _FIELDS if scene.formula is None else ("steps", "seed")
    inner = [name for part in _parts(scene).values() for name, _ in part if name != points_field(part)]
    return list(dict.fromkeys([*fields, "optimizer", *inner]))


def setting_label(scene: Scene, setting: str) -> str:
    return "Optimizer" if setting == "optimizer" else _holder(scene, setting).hint_for(setting).label


def compared(scene: Scene, setting: str, values: Iterable[Any]) -> Scene:
    """`scene` at the first of these values, beside itself at the others."""
    if setting not in comparable_settings(scene):
        setting = _ALIASES.get(setting, setting.replace("-", "_"))
    texts = [_text(value) for value in values]
    if not 2 <= len(texts) <= MAX_VARIANTS:
        raise InputError(f"Compare from 2 to {MAX_VARIANTS} values, such as degree=1,4,15.")
    first = with_value(scene.edit(vary=None), setting, texts[0])
    variation = Variation(setting=setting, others=tuple(texts[1:]))
    _others(first, variation)
    return first.edit(vary=variation)


def parse_variation(given: Any) -> tuple[str, Sequence[Any]]:
    """From `degree=1,4,15` or `{"degree": [1, 4, 15]}`."""
    if isinstance(given, str) and "=" in given:
        setting, _, values = given.partition("=")
        return setting.strip(), split_values(values)
    if isinstance(given, Mapping) and len(given) == 1:
        ((setting, values),) = given.items()
        if isinstance(values, Iterable):
            return str(setting), split_values(values) if isinstance(values, str) else list(values)
    raise InputError("Give one setting to vary, with its values, such as degree=1,4,15.")


def split_values(text: str) -> list[str]:
    """At the commas, except those among a member's settings, as in `linear,tree:depth=2,cuts=8`."""
    values: list[str] = []
    for part in filter(None, map(str.strip, text.replace("−", "-").split(","))):
        if values and "=" in part and ":" not in part:
            values[-1] += f",{part}"
        else:
            values.append(part)
    return values


def variants(scene: Scene) -> list[Scene]:
    """The scenes that stand beside this one."""
    if scene.vary is None:
        return []
    label = setting_label(scene, scene.vary.setting)
    try:
        return _others(scene.edit(vary=None), scene.vary)
    except InputError as error:
        raise InputError(f"{error} Or stop comparing “{label}”.") from None


def _others(scene: Scene, variation: Variation) -> list[Scene]:
    others = [with_value(scene, variation.setting, text) for text in variation.others]
    if sum(each.steps * len(each.runs) for each in (scene, *others)) > MAX_TOTAL_STEPS:
        raise InputError(f"Steps × runs × variants is above {MAX_TOTAL_STEPS:,}, the limit. Use fewer of any.")
    return others


def compared_values(scene: Scene) -> list[str]:
    """As on the command line, the scene's own first."""
    return [] if scene.vary is None else [_text(_value(scene, scene.vary.setting)), *scene.vary.others]


def variant_label(scene: Scene, setting: str) -> str:
    """As in "Degree 4", "λ = 0.1" or "Huber"."""
    value = _value(scene, setting)
    if isinstance(value, Member):
        fields = type(value).model_fields
        changed = [_stated(value.hint_for(name).label, each) for name, each in value if each != fields[name].default]
        return scene.letters.spelled(", ".join([value.title, *(text[0].lower() + text[1:] for text in changed)]))
    return scene.letters.spelled(_stated(setting_label(scene, setting), value))


def _stated(label: str, value: Any) -> str:
    if isinstance(value, bool):
        return f"{label}: {'yes' if value else 'no'}"
    joint = " = " if len(label) <= 2 else ": " if isinstance(value, str | None) else " "
    return label + joint + _text(value).replace("-", "−" if isinstance(value, int | float) else "-")


def variant_labels(scenes: Sequence[Scene]) -> list[str]:
    """For a scene and its variants. Where the setting brings another loss with it, that is said too."""
    vary = scenes[0].vary
    if vary is None:
        return [""]
    labels = [variant_label(scene, vary.setting) for scene in scenes]
    if vary.setting == "loss" or len({scene.loss.name for scene in scenes}) == 1:
        return labels
    return [f"{label} · {scene.loss.title}" for label, scene in zip(labels, scenes, strict=True)]


def still_comparing(before: Scene, after: Scene) -> Scene:
    """`after`, comparing what `before` did, if it can."""
    if before.vary is not None:
        with suppress(InputError):
            return compared(after, before.vary.setting, compared_values(before))
    return after


def with_value(scene: Scene, setting: str, text: str) -> Scene:
    if setting not in comparable_settings(scene):
        if setting == "eta":
            raise InputError(f"{scene.run.optimizer.title} has no η to compare.")
        raise InputError(no_such("setting to compare called", setting, comparable_settings(scene)))
    value: Any = None if text == _UNSET else text
    if setting == "optimizer":
        return with_run(scene, optimizer=value)
    if setting == "scale":
        return rescaled(scene, scene.edit(scale=value).scale)
    if setting == "class_weight":
        return scene.edit(class_weight=None if text in ("none", _UNSET) else text)
    if setting in _FIELDS:
        return revise(scene, **{setting: value})
    place, part = next((place, part) for place, part in _parts(scene).items() if setting in type(part).model_fields)
    changed = part.edit(**{setting: value})
    return with_run(scene, optimizer=changed) if place == "optimizer" else revise(scene, **{place: changed})


def suggested_values(scene: Scene, setting: str, automatic: float | None = None) -> list[str]:
    """The scene's own value and up to two others that work. `automatic` is what an unset one has come to."""
    own = _value(scene, setting)
    own = automatic if own is None else own
    found = [_text(own)]
    for other in map(_text, _alternatives(scene, setting, own)):
        with suppress(InputError):
            variant = with_value(scene, setting, other)
            if other not in found and len(found) < 3 and variant.classifies == scene.classifies:
                found.append(other)
    return found


def _alternatives(scene: Scene, setting: str, own: Any) -> Iterator[Any]:
    if isinstance(own, Member):
        yield from (kind.name for kind in own.family if kind is not type(own))
    elif isinstance(own, bool):
        yield not own
    elif isinstance(own, str):
        holder = _holder(scene, setting)
        annotation = type(holder).model_fields[setting].annotation
        texts = holder.hint_for(setting).others or ("none", "balanced")
        yield from get_args(annotation) if get_origin(annotation) is Literal else texts
    elif isinstance(own, int):
        yield from (3 * own or 1, 9 * own or 2, own // 3, own + 1, own - 1, own - 2)
    elif own is None:
        yield from (1, 10)
    else:
        candidates = (own * 3, own / 3, own / 10) if own else (1, 100, 0.25, 0.5)
        yield from map(rounded, candidates)


def carried_back(scene: Scene, before: Scene, after: Scene) -> Scene:
    """`scene`, with what a gesture has done to one of its variants. So a point moves in all of them."""
    assert scene.vary is not None
    setting = scene.vary.setting
    changes = {name: value for name, value in after if value is not getattr(before, name) and name != setting}
    changes = {name: value for name, value in changes.items() if name == "data" or value != getattr(before, name)}
    view = {name: value for name, value in after.view if value != getattr(before.view, name)}
    if not same_parameters(scene, before):
        if any(name in changes for name in _OF_PARAMETERS):
            raise InputError("These variants have different parameters, so only the first one's start can be moved.")
        view = {name: value for name, value in view.items() if name not in ("model_box", "chord")}
    if not same_feature_axes(scene, before):
        view.pop("feature_box", None)
    edited = scene.edit(**{**changes, "view": scene.view.edit(**view)})
    if "runs" in changes and _value(edited, setting) != _value(scene, setting):
        return with_value(edited, setting, _text(_value(scene, setting)))
    return edited


def same_parameters(one: Scene, other: Scene) -> bool:
    return (one.names, one.scale, one.model.name) == (other.names, other.scale, other.model.name)


def same_feature_axes(one: Scene, other: Scene) -> bool:
    alike = (one.classifies, one.many, one.loss.squashed) == (other.classifies, other.many, other.loss.squashed)
    return one.showing.axes == other.showing.axes and (alike or len(one.showing.axes) == 2)


def _parts(scene: Scene) -> dict[str, Member]:
    """Those with settings of their own, by their place in the scene."""
    parts: dict[str, Member] = {"optimizer": scene.run.optimizer}
    if scene.formula is None:
        parts |= {"model": scene.model, "loss": scene.loss, "penalty": scene.penalty}
    return parts | ({"data": scene.data} if isinstance(scene.data, Generator) else {})


def _holder(scene: Scene, setting: str) -> Settings:
    holders: list[Settings] = [scene] if setting in _FIELDS else list(_parts(scene).values())
    found = next((holder for holder in holders if setting in type(holder).model_fields), None)
    if found is None:
        name = "η" if setting == "eta" else f"“{setting}”"
        raise InputError(f"{name} is being compared, and this scene would not have it. Stop comparing first.")
    return found


def _value(scene: Scene, setting: str) -> Any:
    if setting == "class_weight":
        if isinstance(scene.class_weight, Mapping):
            raise InputError("Class weights can be compared as “none” and “balanced” only.")
        return scene.class_weight or "none"
    return scene.run.optimizer if setting == "optimizer" else getattr(_holder(scene, setting), setting)


def _text(value: Any) -> str:
    if isinstance(value, Member):
        fields = type(value).model_fields
        changed = [f"{name}={_text(each)}" for name, each in value if each != fields[name].default]
        return value.name + (f":{','.join(changed)}" if changed else "")
    if isinstance(value, tuple):
        return ";".join(" ".join(map(_text, point)) for point in value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return _UNSET if value is None else str(value).lower() if isinstance(value, bool) else str(value).strip()

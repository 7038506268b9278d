"""Carrying starts, pins and guesses over to other parameters, so that each stays the model that it was."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.settings import points_field
from linviz.core.data.design import make_design
from linviz.core.data.features import FeatureMap, Scale
from linviz.core.optimizers import Optimizer
from linviz.scene.scene import LARGEST_PARAMETER, Scene

# From a model's parameters by name to the same model's new parameters.
Conversion = Callable[[Mapping[str, float]], dict[str, float]]


def without_points(optimizer: Optimizer) -> Optimizer:
    field = points_field(optimizer)
    return optimizer if field is None else optimizer.edit(**{field: ()})


def with_points_carried(
    optimizer: Optimizer, before: Scene, free: Sequence[str], convert: Conversion = dict
) -> Optimizer:
    """`optimizer`, whose points are for the free parameters of `before`, with points for those named in `free`."""
    field = points_field(optimizer)
    if field is None:
        return optimizer
    old_free = before.free_names

    def carried(point: Sequence[float]) -> Sequence[float]:
        if len(point) != len(old_free):
            # Its values have no names to go by. The run says what is wrong with it.
            return point
        named = dict(zip(old_free, point, strict=True))
        model = convert({**named, **before.pins})
        return [model.get(name, 0.0) for name in free]

    points = [carried(point) for point in getattr(optimizer, field)]
    return optimizer.edit(**{field: points})


def carried_to_scale(scene: Scene, scale: Scale) -> dict[str, Any]:
    """The start, pins and runs that are the same lines or boundaries under `scale`; nothing where there are none."""
    convert = None if scale == scene.scale else _conversion(scene, scale)
    if convert is None or not _pins_follow(scene, convert):
        return {}

    def carried_start(start: Mapping[str, float]) -> dict[str, float]:
        model = {**start, **scene.pins}
        return convert(model) if model else {}

    runs = []
    for run in scene.runs:
        start = None if run.start is None else carried_start(run.start)
        optimizer = with_points_carried(run.optimizer, scene, scene.free_names, convert)
        runs.append(run.edit(start=start, optimizer=optimizer))
    shared_start = carried_start(scene.start)
    pins = {name: shared_start[name] for name in scene.pins}
    return {"start": shared_start, "pins": pins, "runs": runs}


def _pins_follow(scene: Scene, convert: Conversion) -> bool:
    """Centring moves each model's bias by another amount, and one pinned value cannot follow them all."""
    first, second = (convert({**dict.fromkeys(scene.names, value), **scene.pins}) for value in (1.0, 2.0))
    return all(first[name] == second[name] for name in scene.pins)


def _conversion(scene: Scene, scale: Scale) -> Conversion | None:
    """None if there are no rows to scale by."""
    try:
        with np.errstate(all="ignore"):
            design = make_design(replace(scene.recipe, test=None))
            old = design.feature_map
            new = FeatureMap.fit(design.train.x, scene.degree, scale, old.codes)
    except InputError:
        return None
    names = scene.names

    def convert(model: Mapping[str, float]) -> dict[str, float]:
        before = np.array([model.get(name, scene.first_values[name]) for name in names])
        with np.errstate(all="ignore"):
            after = scene.whole_model.rescaled(before, old, new)
        if after is None or not (np.abs(after) <= LARGEST_PARAMETER).all():
            return dict(model)
        return dict(zip(names, after.tolist(), strict=True))

    return convert

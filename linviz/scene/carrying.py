"""Carrying starts, pins and guesses over to other parameters, so that each stays the model that it was."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from linviz.core.design import training_inputs
from linviz.core.features import FeatureMap, Scale
from linviz.core.optimizers import Optimizer
from linviz.core.settings import points_field
from linviz.scene.model import LARGEST_PARAMETER, Scene

# From a model's parameters by name to the same model's new parameters.
Conversion = Callable[[Mapping[str, float]], dict[str, float]]

# What is left of a sum, as a share of its terms, when they cancel but for rounding.
_ROUNDING = 4 * np.finfo(float).eps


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
    # Centring moves each model's bias by another amount, and one pinned value cannot follow them all.
    if scale == scene.scale or "b" in scene.pins:
        return {}
    convert = _conversion(scene, scale)
    if convert is None:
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


def _conversion(scene: Scene, scale: Scale) -> Conversion | None:
    """None if there are no rows to scale by."""
    features = [scene.table[name] for name in scene.features]
    x = training_inputs(features, scene.table[scene.target], scene.test_fraction, scene.seed)
    if not len(x):
        return None
    names = scene.names
    with np.errstate(all="ignore"):
        old = FeatureMap.fit(x, scene.degree, scene.scale)
        new = FeatureMap.fit(x, scene.degree, scale)

    def convert(model: Mapping[str, float]) -> dict[str, float]:
        before = np.array([model.get(name, 0.0) for name in names])
        with np.errstate(all="ignore"):
            # Nothing is rounded: on timestamps the line is a small difference between large terms.
            after = new.from_raw(old.to_raw(before))
            cancelled = np.abs(before) @ np.abs(old.shift) + np.abs(after) @ np.abs(new.shift)
        if not (np.abs(after) <= LARGEST_PARAMETER).all():
            return dict(model)
        # But a bias of 0 should come back as 0, and not as 1e-13.
        if abs(after[-1]) < _ROUNDING * cancelled:
            after[-1] = 0.0
        return dict(zip(names, after.tolist(), strict=True))

    return convert

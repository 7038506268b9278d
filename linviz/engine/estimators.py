"""A fitted estimator in scikit-learn's style, as a model of a scene."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.text import listing
from linviz.core.data.design import Design
from linviz.core.data.rows import sample
from linviz.core.optimizers.recording import Recording
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.scene import Scene


def is_estimator(given: Any) -> bool:
    return callable(getattr(given, "fit", None)) and callable(getattr(given, "predict", None))


def estimator_theta(scene: Scene, estimator: Any) -> Array:
    """The parameters of a fitted linear estimator in scikit-learn's style, which was given the terms in their units."""
    name = type(estimator).__name__
    if not hasattr(estimator, "coef_") or not hasattr(estimator, "intercept_"):
        raise InputError(f"This {name} has no coef_ and intercept_. Give a linear estimator, after fitting it.")
    design = build_problem(scene, Cache()).design
    weights = np.atleast_2d(np.asarray(estimator.coef_, dtype=float))
    raw = np.column_stack([weights, np.broadcast_to(np.ravel(estimator.intercept_), len(weights))])
    if design is None or not scene.model.linear or raw.size != len(scene.names):
        raise InputError(f"This {name} has {raw.size} parameters, and the scene has {listing(scene.names)}.")
    labels = getattr(estimator, "classes_", None)
    if (labels is not None) != scene.classifies:
        raise InputError(f"This {name} and the scene must both predict classes, or both numbers.")
    if scene.many and not _highest_score_wins(estimator, raw, design):
        raise InputError(f"This {name} does not predict the class with the highest score, as softmax does.")
    if labels is not None and (order := _positions(labels, scene.class_names)) is not None:
        raw = raw[order] if scene.many else raw * (1 if order[1] else -1)
    theta = scene.whole_model.from_raw(raw.ravel(), design.feature_map)
    assert theta is not None
    return theta


def _highest_score_wins(estimator: Any, raw: Array, design: Design) -> bool:
    """One that sets each class against each other has as many weights for three classes, with another meaning."""
    rows = design.train.rows[sample(len(design.train.x), 200)]
    terms = design.feature_map.unscaled(rows.terms)
    # It may have been fitted on named columns.
    with warnings.catch_warnings(action="ignore"):
        predicted = estimator.predict(terms)
    winners = np.asarray(estimator.classes_)[(terms @ raw[:, :-1].T + raw[:, -1]).argmax(axis=1)]
    return bool((predicted == winners).mean() > 0.98)


def _positions(labels: Sequence[Any], classes: Sequence[str]) -> list[int] | None:
    """Where each class is among an estimator's labels; None if they are spelled otherwise, such as 0 and 1."""
    spelled = [str(label).removesuffix(".0") for label in labels]
    return [spelled.index(name) for name in classes] if set(spelled) == set(classes) else None


def marked_model(scene: Scene, estimator: Any) -> Recording:
    values = dict(zip(scene.names, estimator_theta(scene, estimator).tolist(), strict=True))
    return Recording([[values[name] for name in scene.free_names]], type(estimator).__name__, placed=True)

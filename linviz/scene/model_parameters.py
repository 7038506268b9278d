"""A model's parameters and first values, checked once and kept, since every edit asks for them."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from linviz.core.base.arrays import Random
from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_PARAMETERS
from linviz.core.base.text import count
from linviz.core.models import Model, Parameter
from linviz.core.models.per_class import PerClass
from linviz.scene.frozen import FrozenDict


@lru_cache(maxsize=64)
def per_class(model: Model, classes: int) -> Model:
    return model.for_classes(classes) or PerClass(single=model, classes=classes)


@lru_cache(maxsize=64)
def parameters_of(model: Model, terms: int) -> tuple[Parameter, ...]:
    # So many terms are refused before any model makes a list of them.
    parameters = tuple(model.parameters(terms)) if terms < MAX_PARAMETERS else ()
    if not all(isinstance(parameter, Parameter) for parameter in parameters):
        raise InputError(f"{type(model).__name__}.parameters must return a list of `linviz.Parameter`.")
    size = len(parameters) or terms + 1
    if size > (most := model.most_parameters if parameters else MAX_PARAMETERS):
        limit = f"the limit is {most:,}. Use fewer features or a lower degree"
        raise InputError(f"This model would have {size:,} parameters; {limit}.")
    if len({parameter.name for parameter in parameters}) != size:
        raise InputError(f"{model.title} needs at least one parameter, and a different name for each.")
    return parameters


@lru_cache(maxsize=64)
def first_values_of(model: Model, terms: int, seed: int) -> Mapping[str, float]:
    values = model.first_values(terms, Random(seed))
    if np.shape(values) != (size := len(parameters_of(model, terms)),):
        raise InputError(
            f"{type(model).__name__}.first_values must return {count(size, 'number')}, one for each parameter."
        )
    return FrozenDict(
        {each.name: float(value) for each, value in zip(parameters_of(model, terms), values, strict=True)}
    )

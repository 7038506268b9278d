"""Why a problem has no finite optimum."""

import numpy as np

from linviz.core.arrays import Array
from linviz.core.linear import LinearObjective
from linviz.core.problem import Problem
from linviz.core.wording import count, listing

# What is smaller than this share of the largest margin, or of the largest weight's effect, is rounding.
NEGLIGIBLE = 1e-6
REMEDY = "Any λ > 0 gives one."


def why_no_optimum(problem: Problem, escape: Array | None) -> str:
    """`escape` is a direction, in the free parameters, along which the loss falls for ever."""
    objective, design = problem.free_objective, problem.design
    if design is None or not isinstance(objective, LinearObjective):
        return "No finite optimum: the formula keeps falling."
    if escape is None:
        return f"No finite optimum: the loss keeps falling as the weights grow. {REMEDY}"
    matrix = objective.data.matrix
    margins = objective.data.targets * (matrix @ escape)
    if margins.min() > 0:
        return f"No finite optimum: the classes are separable, so the loss keeps falling as the weights grow. {REMEDY}"
    effects = np.abs(escape) * np.ptp(matrix, axis=0)
    growing = problem.free[effects > NEGLIGIBLE * effects.max()]
    terms = design.feature_map.terms
    features = sorted({feature for index in growing if index < len(terms) for feature in terms[index]})
    names = listing((f"“{design.features[feature]}”" for feature in features), 4) or "the bias"
    subject = f"{names} together settle" if len(features) > 1 else f"{names} alone settles"
    rows = count(int((margins > NEGLIGIBLE * margins.max()).sum()), "row")
    return f"No finite optimum: {subject} the class of {rows}, whose loss keeps falling as the weights grow. {REMEDY}"

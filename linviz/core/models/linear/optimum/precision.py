"""Whether float64 can hold a problem's optimum.

The powers of a feature far from zero, such as a year, differ only in their last digits. The powers of the same feature,
centred and scaled, span the same models and do not. So the lowest loss is known even where no weights can express it.
"""

from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Indices
from linviz.core.data.features import FeatureMap, as_inputs
from linviz.core.data.rows import Rows, sample
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.optimum.kinks import penalized_whitening
from linviz.core.objectives.base import SKETCH

# Where the weakest direction is stronger than this, rounding cannot reach the leading digits of J.
DELICATE = 1e-9
# A feature counts as varying even if it does so in its last digits only.
FURTHEST_SHIFT = 1e10


def centred(objective: LinearObjective, rows: Indices | slice = slice(None)) -> LinearObjective:
    """The same loss over the same models, without the penalty, in terms of the standardized features."""
    design = objective.design
    x = as_inputs(design.train.x[rows], design.feature_map.codes)
    standardize = FeatureMap.fit(x, 1, "standard")
    standardized = standardize(x)[:, :-1]
    terms = FeatureMap.of_terms(standardized, design.feature_map.terms, "standard")
    data = Rows(terms(standardized), objective.data.targets[rows], weights=objective.data[rows].weights)
    shifts = [np.abs(standardize.shift[list(term)]).max() for term in terms.terms]
    shift = np.minimum([*shifts, 0.0], FURTHEST_SHIFT)
    return replace(objective.without_penalty(), data=data, summary=data, shift=shift)


def lost_directions(objective: LinearObjective) -> int:
    """How many ways of changing the model are lost in the rounding of its terms."""
    whitening = penalized_whitening(objective)
    if not whitening.null.size:
        return 0
    true_rank = centred(objective, sample(objective.rows, SKETCH)).whitening.rank
    return max(true_rank - whitening.rank, 0)


def is_delicate(objective: LinearObjective) -> bool:
    """Whether the terms are so nearly dependent that a solution needs checking."""
    return objective.whitening.faintest < DELICATE

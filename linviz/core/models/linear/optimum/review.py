"""What may be said of a linear objective's minimum: whether it is the optimum, the only one, or none at all."""

import numpy as np

from linviz.core.base.advice import ANY_PENALTY, WIDER_PENALTY
from linviz.core.base.arrays import Array, Indices
from linviz.core.base.jobs import Subwork
from linviz.core.base.text import count, listing, number
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.optimum.precision import centred, is_delicate, lost_directions
from linviz.core.objectives.minimum import Finding, Minimum
from linviz.core.optimum.multistart import lowest

# A model is the optimum if its J agrees with the lowest to this share, or to this share of the baseline.
AGREEMENT, EXACT_FIT = 1e-5, 1e-9
# What is smaller than this share of the largest margin, or of the largest weight's effect, is rounding.
NEGLIGIBLE = 1e-6

DEPENDENT = "The features are linearly dependent, so many models are optimal."
BLURRED = "Precision runs out: these terms look alike in float64"
UNBLUR = "Lower the degree, or subtract a typical value from each feature first."
FALLING = "loss keeps falling as the weights grow."


def reviewed(whole: LinearObjective, restricted: LinearObjective, free: Indices, minimum: Minimum) -> Subwork[Finding]:
    """`restricted` is `whole` over its `free` parameters."""
    if not minimum.attained:
        cure = WIDER_PENALTY if whole.penalty.acts else ANY_PENALTY
        note = f"No finite optimum: {_why_none(restricted, free, minimum.escape)} {cure}"
        return Finding("none", minimum.theta, note, minimum.floor)
    theta = yield from _no_worse_than_a_line(restricted, free, minimum.theta)
    lost = lost_directions(whole)
    if not whole.convex:
        return Finding("best found", theta, f"{BLURRED}. {UNBLUR}" if lost else None)
    plain = not whole.penalty.acts and len(free) == len(whole.names)
    if lost or (plain and is_delicate(whole)):
        loss = restricted.value(theta)
        floor = yield from _true_floor(whole)
        if abs(loss - floor) > AGREEMENT * floor + EXACT_FIT * abs(whole.baseline):
            if not plain:
                return Finding("best found", theta, f"{BLURRED}. {UNBLUR}")
            note = f"{BLURRED}, which cannot hold the weights that give J = {number(floor, 6)}. {UNBLUR}"
            return Finding("best found", theta, note, min(floor, loss))
    dependent = not restricted.sparse and restricted.whitening.null.shape[1] > lost
    return Finding("optimum", theta, DEPENDENT if dependent else None)


def _true_floor(whole: LinearObjective) -> Subwork[float]:
    """The lowest J without penalty or pins, whether or not any weights can express it."""
    ideal = centred(whole)
    minimum = yield from lowest(ideal)
    return ideal.value(minimum.theta) if minimum.floor is None else minimum.floor


def _no_worse_than_a_line(objective: LinearObjective, free: Indices, found: Array) -> Subwork[Array]:
    """A polynomial's models include the straight ones. Where the search for its best can miss, theirs is tried too."""
    design = objective.design
    powers = range(len(design.inputs), len(design.term_names))
    straight = np.flatnonzero([index not in powers for index in free])
    if len(straight) in (0, len(free)):
        return found
    if objective.convex and not (is_delicate(objective) or objective.whitening.null.size):
        return found
    theta = np.zeros(len(free))
    line = yield from lowest(objective.fix(straight, theta))
    theta[straight] = line.theta
    return theta if objective.value(theta) < objective.value(found) else found


def _why_none(objective: LinearObjective, free: Indices, escape: Array | None) -> str:
    if escape is None:
        return f"the {FALLING}"
    matrix = objective.data.matrix
    margins = objective.data.targets * (matrix @ escape)
    if margins.min() > 0:
        return f"the classes are separable, so the {FALLING}"
    effects = np.abs(escape) * np.ptp(matrix, axis=0)
    growing = free[effects > NEGLIGIBLE * effects.max()]
    terms = objective.design.feature_map.terms
    features = sorted({feature for index in growing if index < len(terms) for feature in terms[index]})
    names = listing((f"“{objective.design.inputs[feature]}”" for feature in features), 4) or "the bias"
    subject = f"{names} tell" if len(features) > 1 else f"{names} alone tells"
    rows = count(int((margins > NEGLIGIBLE * margins.max()).sum()), "row")
    return f"{subject} the class of {rows} without fail, so their {FALLING}"

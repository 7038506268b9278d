"""A model written out in the data's units, with enough digits to be used."""

import numpy as np

from linviz.core.arrays import Array
from linviz.core.design import Design
from linviz.core.features import term_name
from linviz.core.wording import isolated, number, rounded

FEWEST_DIGITS, MOST_DIGITS = 4, 17
# Rounding may move a score by this share of the scores' or the targets' deviation, whichever is larger.
TOLERANCE = 0.005
# Evenly spread rows on which that is checked.
CHECKED_ROWS = 64


def faithful_digits(design: Design, theta: Array) -> int:
    """How many significant digits the parameters need. Far from zero, as with dates, their terms nearly cancel."""
    feature_map = design.feature_map
    rows = design.train.rows[:: 1 + len(design.train.x) // CHECKED_ROWS]
    terms = (rows.matrix + feature_map.shift) * np.append(feature_map.spread, 1.0)
    with np.errstate(all="ignore"):
        raw, scores = feature_map.to_raw(theta), rows.scores(theta)
        spread = max(float(scores.std()), float(rows.targets.std()), 1e-2 * float(np.abs(scores - rows.targets).max()))
        for digits in range(FEWEST_DIGITS, MOST_DIGITS):
            error = np.array([rounded(value, digits) for value in raw]) - raw
            if not np.abs(terms @ error).max() > TOLERANCE * (spread or np.abs(scores).max()):
                return digits
    return MOST_DIGITS


def drawn_terms(design: Design) -> list[str]:
    """The terms' names, safe to draw among other text."""
    names = [isolated(name) for name in design.features]
    return [term_name(term, names) for term in design.feature_map.terms]


def equation(left: str, design: Design, theta: Array) -> str:
    """As in `y = 2·x − 1`."""
    digits = faithful_digits(design, theta)
    *weights, bias = (number(value, digits, whole=max(digits, 8)) for value in design.feature_map.to_raw(theta))
    terms = [f"{weight}·{name}" for weight, name in zip(weights, drawn_terms(design), strict=True)]
    right = terms[0]
    for term in [*terms[1:], bias]:
        right += f" − {term[1:]}" if term.startswith("−") else f" + {term}"
    return f"{isolated(left)} = {right}"

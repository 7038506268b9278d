"""Metrics of scores that no single model gave: those of a constant guess, or of the folds' models together."""

from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.rows import Rows
from linviz.core.metrics.base import Trial
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.penalty_term import PenaltyTerm
from linviz.core.objectives.scoring import Scoring
from linviz.core.training.fitting import HELD_OUT, Fitting


class _Given(Scoring):
    """A row's terms are its scores."""

    def scores(self, thetas: Array, terms: Array) -> Array:
        return terms.T if terms.shape[1] == 1 else terms.T[None]


def judged_scores(fitting: Fitting, scores: Array, targets: Array) -> dict[str, Any]:
    """The mean loss and every metric."""
    rows = Rows(np.vstack([scores, np.ones(len(targets))]).T, targets)
    objective = DataObjective(
        ("",), _Given(), fitting.design, rows, fitting.target.loss, 1 / len(rows), PenaltyTerm.none(1), False
    )
    trial = Trial(objective, fitting.target, np.zeros((1, 1)))
    found = {metric.name: metric.measure(trial)[0].tolist() for metric in fitting.metrics}
    return {"loss": objective.value(np.zeros(1)), **found}


def baseline(fitting: Fitting) -> dict[str, Any]:
    """The metrics of always predicting the training rows' commonest class, or their mean."""
    score = fitting.target.constant_score(fitting.design.train.rows.targets)
    found: dict[str, Any] = {}
    for prefix, part in zip(("", HELD_OUT), fitting.design.parts, strict=False):
        targets = part.rows.targets
        judged = judged_scores(fitting, np.multiply.outer(score, np.ones(len(targets))), targets)
        found |= {prefix + name: value for name, value in judged.items() if name != "loss"}
    return found

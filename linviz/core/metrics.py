"""How good a model is, in other terms than its loss."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Array, Mask
from linviz.core.linear import HAND_SIZED, LinearObjective


def mistakes(scores: Array, targets: Array, cut: float) -> Mask:
    return np.not_equal(scores >= cut, targets > 0)


@dataclass(frozen=True)
class Judge:
    """Scores models on the training rows and, if there are any, on the held-out rows."""

    train: LinearObjective
    # The same loss on the held-out rows, without the penalty, scaled to compare with J.
    test: LinearObjective | None
    # The score from which on the positive class is predicted.
    cut: float

    def measure(self, thetas: Array) -> dict[str, Array]:
        """Each metric for each model."""
        found = self._measure(self.train, thetas)
        if self.test is not None:
            held_out = {"loss": self.test.values(thetas), **self._measure(self.test, thetas)}
            found |= {f"test_{name}": values for name, values in held_out.items()}
        return found

    @property
    def cost(self) -> int:
        """Rows that measuring one model reads."""
        return self.train.rows if self.train.classifies or self.train.loss.squashed else 1

    def _measure(self, objective: LinearObjective, thetas: Array) -> dict[str, Array]:
        rows, loss = objective.data, objective.loss
        if objective.classifies:
            errors = rows.sum(lambda z, y: mistakes(z, y, self.cut), thetas)
            return {"accuracy": (len(rows) - errors) / len(rows), "errors": errors}
        summary = rows if loss.squashed or len(rows) <= HAND_SIZED else rows.condensed
        squares = summary.sum(lambda z, y: (loss.predict(z) - y) ** 2, thetas)
        return {"r2": 1 - squares / (rows.variation or np.nan)}

"""Rows in the order of their scores: what every threshold would call positive."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array

# Identical rows can get scores that differ in their last bits. Closer than this share of the largest, scores tie.
TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Ranking:
    """Entry k is for calling the rows with the k highest different scores positive."""

    # The lowest score that is then positive; infinite for none.
    scores: Array
    true_positives: Array
    false_positives: Array

    @classmethod
    def of(cls, scores: Array, targets: Array) -> "Ranking":
        order = np.argsort(-scores)
        ordered = scores[order]
        ends = np.flatnonzero(np.append(ordered[:-1] - ordered[1:] > TIE * np.abs(ordered[[0, -1]]).max(), True))
        found = np.cumsum(targets[order] > 0)[ends]
        return cls(np.append(np.inf, ordered[ends]), np.append(0.0, found), np.append(0.0, ends + 1 - found))

    @property
    def recall(self) -> Array:
        return self.true_positives / (self.true_positives[-1] or np.nan)

    @property
    def false_alarms(self) -> Array:
        """The share of the negative rows that are called positive."""
        return self.false_positives / (self.false_positives[-1] or np.nan)

    @property
    def precision(self) -> Array:
        """Where nothing is called positive, that of the first rows that are."""
        shares = self.true_positives[1:] / (self.true_positives[1:] + self.false_positives[1:])
        return np.append(shares[0], shares)

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(self.recall, self.false_alarms))

    @property
    def average_precision(self) -> float:
        """The area under the steps of precision against recall."""
        return float(np.diff(self.recall) @ self.precision[1:])

    def entry_at(self, cut: float) -> int:
        return int((self.scores >= cut).sum()) - 1

"""What is predicted, a number or one of two classes, and how a score is read as that."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.core.base.notation import ClassCoding
from linviz.core.losses.base import Loss, logit


@dataclass(frozen=True)
class Target(ABC):
    name: str
    loss: Loss

    @property
    def classes(self) -> tuple[str, ...]:
        """Their names; none for a number."""
        return ()

    def outputs(self, scores: Array) -> Array:
        """What the model puts out: the score or, under some losses, σ of it."""
        return self.loss.predict(scores)

    def score_for(self, output: float) -> float:
        return logit(output) if self.loss.squashed else output

    def ideal_outputs(self, targets: Array) -> Array:
        """The targets on the scale of the outputs."""
        return np.maximum(targets, 0) if self.loss.squashed else targets

    def mistakes(self, scores: Array, targets: Array) -> Mask:
        """Where the class is wrong."""
        return np.zeros(scores.shape, dtype=bool)

    @abstractmethod
    def critical_score(self, target: float) -> float:
        """The score at which a row is fitted exactly, or changes its class."""

    @abstractmethod
    def worked(self, scores: Array, targets: Array, coding: ClassCoding) -> dict[str, Array]:
        """Columns, by their headings, that lead from each row's score to its loss."""


@dataclass(frozen=True)
class Quantity(Target):
    def critical_score(self, target: float) -> float:
        return self.score_for(target)

    def worked(self, scores: Array, targets: Array, coding: ClassCoding) -> dict[str, Array]:
        outputs = self.outputs(scores)
        predicted = {"score z": scores, "ŷ": outputs} if self.loss.squashed else {"ŷ = z": scores}
        return {"y": targets, **predicted, "residual": outputs - targets}


@dataclass(frozen=True)
class TwoClasses(Target):
    """The targets are −1 and 1."""

    negative: str
    positive: str
    # The score from which on the positive class is predicted.
    cut: float = 0.0

    @property
    def classes(self) -> tuple[str, ...]:
        return self.negative, self.positive

    def mistakes(self, scores: Array, targets: Array) -> Mask:
        return np.not_equal(scores >= self.cut, targets > 0)

    def critical_score(self, target: float) -> float:
        return self.cut

    def worked(self, scores: Array, targets: Array, coding: ClassCoding) -> dict[str, Array]:
        if coding == "0/1":
            predicted = (
                {"p": self.outputs(scores)} if self.loss.squashed else {"class": np.where(scores >= 0, 1.0, 0.0)}
            )
            return {"class y": np.maximum(targets, 0), "score z": scores, **predicted}
        if self.loss.squashed:
            return {"t": targets, "score z": scores, "P(t = 1)": self.outputs(scores)}
        return {"t": targets, "score z": scores, "class": np.where(scores >= 0, 1.0, -1.0)}

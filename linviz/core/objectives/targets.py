"""What is predicted, a number or a class, and how a score is read as that."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array, Indices, Mask
from linviz.core.base.notation import ClassCoding
from linviz.core.base.text import subscript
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

    def labels(self, targets: Array) -> Indices:
        """Each row's class, by its position in `classes`."""
        return np.maximum(targets, 0).astype(np.intp)

    def predicted(self, scores: Array) -> Indices:
        """Likewise, the class that each row gets."""
        raise NotImplementedError

    def probabilities(self, scores: Array) -> Array | None:
        """(classes, rows), if the loss makes the scores that."""
        return None

    @abstractmethod
    def constant_score(self, targets: Array) -> Array:
        """That of always predicting the mean, or the commonest class."""

    @abstractmethod
    def critical_score(self, target: float) -> float:
        """The score at which a row is fitted exactly, or changes its class."""

    @abstractmethod
    def worked(self, scores: Array, targets: Array, coding: ClassCoding) -> dict[str, Array]:
        """Columns, by their headings, that lead from each row's score to its loss."""


@dataclass(frozen=True)
class Quantity(Target):
    def constant_score(self, targets: Array) -> Array:
        return np.array(self.score_for(float(targets.mean())))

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

    def predicted(self, scores: Array) -> Indices:
        return (scores >= self.cut).astype(np.intp)

    def probabilities(self, scores: Array) -> Array | None:
        return np.array([self.outputs(-scores), self.outputs(scores)]) if self.loss.squashed else None

    def constant_score(self, targets: Array) -> Array:
        return np.array(self.cut + (1.0 if targets.mean() >= 0 else -1.0))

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


@dataclass(frozen=True)
class ManyClasses(Target):
    """The targets are 0, 1, 2, …, and scores are (classes, rows). A row gets the first class with the highest."""

    names: tuple[str, ...]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.names

    def predicted(self, scores: Array) -> Indices:
        # Many times faster than argmax across the lines of an array.
        behind = scores != scores.max(axis=-2, keepdims=True)
        labels = np.zeros(behind[..., 0, :].shape, dtype=np.uint8)
        passed = np.ones(labels.shape, dtype=bool)
        for label in range(scores.shape[-2] - 1):
            passed &= behind[..., label, :]
            labels += passed
        return labels.astype(np.intp)

    def mistakes(self, scores: Array, targets: Array) -> Mask:
        return np.not_equal(self.predicted(scores), targets)

    def probabilities(self, scores: Array) -> Array:
        return self.outputs(scores)

    def constant_score(self, targets: Array) -> Array:
        return np.asarray(np.eye(len(self.names))[np.bincount(self.labels(targets)).argmax()])

    def leads(self, scores: Array) -> Array:
        """By how much each class's score is above the best of the others'. The classes are along the first axis."""
        leads = np.empty(scores.shape)
        for label, own in enumerate(scores):
            earlier, later = (others.max(axis=0, initial=-np.inf) for others in (scores[:label], scores[label + 1 :]))
            # In a tie the first leads, if only by a hair.
            hair = np.where(own > earlier, 1e-300, -1e-300)
            lead = own - np.maximum(earlier, later)
            leads[label] = np.where(lead == 0, hair, lead)
        return leads

    def critical_score(self, target: float) -> float:
        return 0.0

    def worked(self, scores: Array, targets: Array, coding: ClassCoding) -> dict[str, Array]:
        chances = {f"p{subscript(label)}": each for label, each in enumerate(self.outputs(scores), 1)}
        return {"class y": targets + 1, **chances, "class": self.predicted(scores) + 1.0}

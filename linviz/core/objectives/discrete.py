"""A model space with nothing between its models: all that a search needs to know is which are neighbours."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from linviz.core.base.arrays import Array, Random


class Branch(NamedTuple):
    """A model, or a part of one, as a diagram: a question with a branch for yes and one for no, or an answer."""

    # The same for the same place in any model.
    place: int
    # The column that is asked about, and what is asked, as in "< 2.5". An answer has no column.
    column: str
    text: str
    rows: int
    score: float
    branches: tuple["Branch", ...] = ()


class Boxes(NamedTuple):
    """The boxes in feature space on each of which a model's score is the same."""

    # (cells, features), infinite where a cell is open.
    lows: Array
    highs: Array
    scores: Array


class DiscreteSpace(ABC):
    """A model is still a vector of numbers, so that runs are recorded, replayed and saved like any other."""

    # What its models are called, as in "nothing lies between two trees".
    plural: str

    @abstractmethod
    def nearest(self, theta: Array) -> Array:
        """The model of this space that any vector stands for."""

    @abstractmethod
    def neighbours(self, theta: Array) -> Array:
        """(neighbours, parameters), with similar ones side by side."""

    @abstractmethod
    def random_neighbour(self, theta: Array, rng: Random) -> Array:
        """`theta` itself if it has none."""

    @abstractmethod
    def size(self, theta: Array) -> str:
        """As in "3 splits"."""

    @abstractmethod
    def change(self, before: Array, after: Array) -> str:
        """What makes one model another, in a few words."""

    @abstractmethod
    def diagram(self, theta: Array) -> Branch: ...

    @abstractmethod
    def cells(self, theta: Array) -> Boxes: ...

    @abstractmethod
    def edges(self, feature: int) -> Array:
        """Every value of a feature at which any model's score can jump."""

    @abstractmethod
    def report(self, theta: Array) -> dict[str, Any]:
        """What the JSON says about a model besides its numbers."""


def outline(branch: Branch, indent: str = "") -> list[str]:
    """A diagram as lines of text."""
    if not branch.branches:
        return [f"{indent}{branch.text}"]
    yes, no = (outline(part, indent + "    ") for part in branch.branches)
    return [f"{indent}if {branch.column} {branch.text}:", *yes, f"{indent}else:", *no]

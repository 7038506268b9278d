"""All trees on some rows. Two are neighbours if they differ by one split at the edge."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.base.text import count, number, rounded
from linviz.core.data.design import Design
from linviz.core.models.tree.numbering import Numbering
from linviz.core.models.tree.regions import Region, Tally
from linviz.core.objectives.discrete import Boxes, Branch, DiscreteSpace

# What has been worked out is forgotten once it amounts to so many numbers.
MEMORY = 10_000_000

# Given a node and its region, the feature and the cut by which to split it, if any.
Splitter = Callable[[int, Region], tuple[int, int] | None]


class Anatomy(NamedTuple):
    """A tree's nodes, each with its region."""

    # From left to right, each also with the score that the tree gives it.
    leaves: list[tuple[int, Region, float]]
    # The splits that have nothing but two leaves below them.
    twigs: list[tuple[int, Region]]
    # Σℓ.
    cost: float


class TreeSpace(DiscreteSpace):
    plural = "trees"

    def __init__(self, numbering: Numbering, tally: Tally, design: Design, counted: "TreeSpace | None" = None) -> None:
        self._counted = counted
        self.numbering = numbering
        self.tally = tally
        self._design = design
        self._cuts = [cuts.tolist() for cuts in tally.cuts]
        self._positions = [{cut: position for position, cut in enumerate(cuts)} for cuts in self._cuts]
        self.root = tally.whole()
        self._anatomies: dict[bytes, Anatomy] = {}

    @property
    def counted(self) -> "TreeSpace":
        """The same space without the rows' weights."""
        return self._counted or self

    # Reading and writing vectors

    def anatomy(self, theta: Array) -> Anatomy:
        """Of a tree whose cuts are among this space's."""
        key = theta.tobytes()
        if (anatomy := self._anatomies.get(key)) is None:
            if self.tally.held > MEMORY:
                self.tally.held = 0
                self.root = self.tally.whole()
                self._anatomies = {}
            anatomy = self._anatomies[key] = self._read(theta.tolist())
            self.tally.held += 3 * len(theta)
        return anatomy

    def _read(self, numbers: list[float]) -> Anatomy:
        deepest = self.numbering.deepest
        leaves = []
        twigs = []
        cost = 0.0
        pending = [(1, self.root)]
        while pending:
            node, region = pending.pop()
            value = numbers[self.numbering.value_at(node)]
            if node >= deepest or not numbers[2 * node - 2]:
                leaves.append((node, region, value))
                fitted = value == region.score
                cost += region.cost if fitted else float(self.tally.costs(np.array(region.sums), np.array(value)))
                continue
            feature = int(numbers[2 * node - 2]) - 1
            below, above = region.split(feature, self._positions[feature][value])
            pending += (2 * node + 1, above), (2 * node, below)
            if 2 * node >= deepest or not (numbers[4 * node - 2] or numbers[4 * node]):
                twigs.append((node, region))
        return Anatomy(leaves, twigs, cost)

    def grown(self, splitter: Splitter) -> Array:
        """The tree that `splitter` makes, from the root down."""
        theta = np.zeros(self.numbering.size)
        pending = [(1, self.root)]
        while pending:
            node, region = pending.pop()
            option = splitter(node, region) if node < self.numbering.deepest else None
            if option is None:
                theta[self.numbering.value_at(node)] = region.score
            else:
                self._split(theta, node, region, option)
                pending += zip((2 * node, 2 * node + 1), region.split(*option), strict=True)
        return theta

    def nearest(self, theta: Array) -> Array:
        """Each cut moves to the nearest that parts some rows, and each leaf is fitted to its rows."""

        def splitter(node: int, region: Region) -> tuple[int, int] | None:
            feature = round(theta[self.numbering.feature_at(node)]) - 1
            value = theta[self.numbering.value_at(node)]
            options = [option for option in region.options if option[0] == feature]
            return min(options, key=lambda option: abs(self._cuts[feature][option[1]] - value), default=None)

        return self.grown(splitter)

    def _split(self, theta: Array, node: int, region: Region, option: tuple[int, int]) -> None:
        numbering = self.numbering
        feature, cut = option
        below, above = region.split(feature, cut)
        theta[numbering.feature_at(node)] = feature + 1
        theta[numbering.value_at(node)] = self._cuts[feature][cut]
        theta[numbering.value_at(2 * node)] = below.score
        theta[numbering.value_at(2 * node + 1)] = above.score

    # Neighbours

    def _with_split(self, theta: Array, node: int, region: Region, option: tuple[int, int]) -> Array:
        grown = theta.copy()
        self._split(grown, node, region, option)
        return grown

    def _without_split(self, theta: Array, node: int, region: Region) -> Array:
        numbering = self.numbering
        pruned = theta.copy()
        pruned[numbering.feature_at(node)] = 0
        pruned[numbering.value_at(node)] = region.score
        pruned[numbering.value_at(2 * node)] = pruned[numbering.value_at(2 * node + 1)] = 0
        return pruned

    def _buds(self, anatomy: Anatomy) -> list[tuple[int, Region]]:
        """The leaves that can be split."""
        deepest = self.numbering.deepest
        return [(node, region) for node, region, _ in anatomy.leaves if node < deepest and region.options]

    def neighbours(self, theta: Array) -> Array:
        anatomy = self.anatomy(theta)
        smaller = [self._without_split(theta, *twig) for twig in anatomy.twigs]
        larger = [self._with_split(theta, *bud, option) for bud in self._buds(anatomy) for option in bud[1].options]
        return np.reshape([*smaller, *larger], (-1, len(theta)))

    def random_neighbour(self, theta: Array, rng: Random) -> Array:
        """The place is drawn first. Among all neighbours the few smaller ones would hardly ever come up."""
        anatomy = self.anatomy(theta)
        buds = self._buds(anatomy)
        places = len(buds) + len(anatomy.twigs)
        if not places:
            return theta
        place = int(places * rng.random_sample())
        if place >= len(buds):
            return self._without_split(theta, *anatomy.twigs[place - len(buds)])
        node, region = buds[place]
        return self._with_split(theta, node, region, region.options[int(len(region.options) * rng.random_sample())])

    # Descriptions

    def size(self, theta: Array) -> str:
        splits = int(self.numbering.splits(theta))
        return count(splits, "split") if splits else "a single leaf"

    def change(self, before: Array, after: Array) -> str:
        old, new = (set(self._questions(theta)) for theta in (before, after))
        if len(old ^ new) != 1:
            return "the same tree" if old == new else f"another tree, with {self.size(after)}"
        ((_, question),) = old ^ new
        return f"{'add' if new > old else 'remove'} {question}"

    def _questions(self, theta: Array) -> list[tuple[int, str]]:
        nodes = [node for node in range(1, self.numbering.deepest) if theta[self.numbering.feature_at(node)]]
        questions = [self._question(theta, node) for node in nodes]
        # A long name must not push the cut out of sight.
        return [
            (node, f"{name if len(name) <= 24 else f'{name[:14]}…{name[-9:]}'} {cut}")
            for node, (name, cut) in zip(nodes, questions, strict=True)
        ]

    def _question(self, theta: Array, node: int) -> tuple[str, str]:
        feature = int(theta[self.numbering.feature_at(node)]) - 1
        cut = theta[self.numbering.value_at(node)]
        digits = self._digits[feature]
        return self._design.inputs[feature], f"< {number(cut, digits, whole=max(digits, 8))}"

    @cached_property
    def _digits(self) -> list[int]:
        """For each feature, enough to tell its cuts apart and to keep each well between its neighbours."""

        def enough(cuts: Array, digits: int) -> bool:
            gap = np.diff(cuts).min() if len(cuts) > 1 else np.inf
            return all(abs(rounded(cut, digits) - cut) <= min(gap / 10, abs(cut) / 100) for cut in cuts)

        return [next((digits for digits in range(3, 17) if enough(cuts, digits)), 17) for cuts in self.tally.cuts]

    def _answer(self, score: float) -> str:
        classes = self._design.classes
        return number(score, 4) if classes is None else classes[score >= 0]

    def diagram(self, theta: Array) -> Branch:
        leaves = {node: (region, score) for node, region, score in self.counted.anatomy(theta).leaves}
        return self._branch(1, leaves, theta)

    def _branch(self, node: int, leaves: Mapping[int, tuple[Region, float]], theta: Array) -> Branch:
        if node in leaves:
            region, score = leaves[node]
            return Branch(node, "", self._answer(score), round(region.sums[0]), score)
        parts = (self._branch(2 * node, leaves, theta), self._branch(2 * node + 1, leaves, theta))
        return Branch(node, *self._question(theta, node), parts[0].rows + parts[1].rows, np.nan, parts)

    def cells(self, theta: Array) -> Boxes:
        leaves = self.anatomy(theta).leaves
        lows = np.full((len(leaves), len(self._cuts)), -np.inf)
        highs = -lows
        for low, high, (node, _, _) in zip(lows, highs, leaves, strict=True):
            while node > 1:
                node, above = divmod(node, 2)
                feature = int(theta[self.numbering.feature_at(node)]) - 1
                cut = theta[self.numbering.value_at(node)]
                if above:
                    low[feature] = max(low[feature], cut)
                else:
                    high[feature] = min(high[feature], cut)
        return Boxes(lows, highs, np.array([score for _, _, score in leaves]))

    def edges(self, feature: int) -> Array:
        return self.tally.cuts[feature]

    def report(self, theta: Array) -> dict[str, Any]:
        def described(branch: Branch) -> dict[str, Any]:
            if not branch.branches:
                predicts = branch.score if self._design.classes is None else branch.text
                return {"rows": branch.rows, "predicts": predicts}
            below, above = map(described, branch.branches)
            cut = float(theta[self.numbering.value_at(branch.place)])
            return {"rows": branch.rows, "feature": branch.column, "cut": cut, "below": below, "above": above}

        return {"splits": int(self.numbering.splits(theta)), "tree": described(self.diagram(theta))}

"""A tree as a vector.

Nodes are numbered from 1 at the root, and node k has the children 2k and 2k + 1. Each has a feature f and a value v.
With f = 0 it is a leaf whose score is v; else rows whose f-th feature is below v go to 2k. The deepest nodes are always
leaves, and have no f. Nodes under a leaf are all zero.
"""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array


@dataclass(frozen=True)
class Numbering:
    depth: int

    @property
    def deepest(self) -> int:
        """The first node that cannot be split."""
        return 1 << self.depth

    @property
    def size(self) -> int:
        return 3 * self.deepest - 2

    @property
    def names(self) -> list[str]:
        upper = [f"{letter}{node}" for node in range(1, self.deepest) for letter in "fv"]
        return upper + [f"v{node}" for node in range(self.deepest, 2 * self.deepest)]

    def feature_at(self, node: int) -> int:
        return 2 * node - 2

    def value_at(self, node: int) -> int:
        return 2 * node - 1 if node < self.deepest else self.deepest + node - 2

    def splits(self, thetas: Array) -> Array:
        """How many each tree has, for trees along the last axis."""
        return np.asarray((thetas[..., : 2 * self.deepest - 2 : 2] > 0).sum(axis=-1), dtype=float)

    def scores(self, theta: Array, terms: Array) -> Array:
        """Each row's leaf's."""
        upper = 2 * self.deepest - 2
        features = np.concatenate([[0], theta[:upper:2], np.zeros(self.deepest)])
        features = np.clip(features, 0, terms.shape[1]).astype(int)
        values = np.concatenate([[0], theta[1:upper:2], theta[upper:]])
        rows = np.arange(len(terms))
        nodes = np.ones(len(terms), dtype=int)
        for _ in range(self.depth):
            above = terms[rows, features[nodes] - 1] >= values[nodes]
            nodes = np.where(features[nodes] > 0, 2 * nodes + above, nodes)
        return values[nodes]

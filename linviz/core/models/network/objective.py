"""J of a network. Nothing is known of its optimum, so the best that a run reaches stands for that."""

from typing import TYPE_CHECKING

import numpy as np

from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import Rows
from linviz.core.models.network.faults import fault_of
from linviz.core.models.network.written import written_passes
from linviz.core.objectives.base import SKETCH
from linviz.core.objectives.minimum import Minimum
from linviz.core.objectives.on_data import WRITTEN_OUT, DataObjective
from linviz.core.optimizers.gradient.adam import Adam

if TYPE_CHECKING:
    from linviz.core.models.network.model import Network

# Of the run that stands in for an optimum where there are no runs, as in a fold.
FITTING_STEPS = 300
# How far the weights move before the network is another.
REACH = 1.0


class NetworkObjective(DataObjective):
    scoring: "Network"
    best_is_reached = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.layers = self.scoring.layers(self.data.matrix.shape[1] - 1)
        self.cost = self.rows * max(sum(self.layers.sizes[1:]) // 2, 1)

    def scores(self, rows: Rows, thetas: Array) -> Array:
        scores = self.layers.forward(self.layers.matrices(thetas), rows.matrix.T)[-1]
        return scores if self.scoring.outputs > 1 else scores[..., 0, :]

    def _passes(self, theta: Array, rows: Rows) -> tuple[list[Array], list[Array]]:
        """Forwards and backwards."""
        matrices = self.layers.matrices(theta)
        signals = self.layers.forward(matrices, rows.matrix.T)
        slopes = rows.weighted(self.loss.slope(signals[-1], rows.targets))
        return signals, self.layers.backward(matrices, signals, slopes)

    def smooth_gradient(self, theta: Array, batch: Indices | None = None) -> Array:
        rows = self.data if batch is None else self.data[batch]
        gradient = rows.added(lambda block: self.layers.gradient(*self._passes(theta, block)))
        gradient *= self.factor * self.rows / len(rows)
        return gradient + self.penalty_gradient(theta) if self.penalty.acts else gradient

    def gradient_sums(self, theta: Array, batch: Indices | None) -> list[str] | None:
        rows = self.data if batch is None else self.data[batch]
        if len(rows) > WRITTEN_OUT:
            return None
        signals, deltas = self._passes(theta, rows)
        pairs = [
            (delta, each) for layer, inputs in zip(deltas, signals, strict=False) for delta in layer for each in inputs
        ]
        return [self.written_sum(theta, index, *pair) for index, pair in enumerate(pairs)]

    def written_passes(self, theta: Array, batch: Indices | None) -> list[tuple[str, list[str]]]:
        first = 0 if batch is None else int(batch[0])
        row = self.data[first : first + 1]
        alone = (self.rows if batch is None else len(batch)) == 1
        which = "" if alone else f" for row {self.design.train.origin[first] + 1:,}, and likewise for the others"
        signals, deltas = self._passes(theta, row)
        loss = float(self.loss.value(self.scores(row, theta), row.targets)[0])
        return written_passes(self.layers, self.layers.matrices(theta), signals, deltas, loss, which)

    def fault(self, theta: Array) -> str | None:
        matrices = self.layers.matrices(theta)
        rows = self.sketch(10 * SKETCH).data
        return fault_of(self.scoring.activation, matrices, self.layers.forward(matrices, rows.matrix.T))

    def exact_minimum(self) -> Subwork[Minimum]:
        rng = Random(0)
        theta = self.scoring.first_values(self.layers.sizes[0], rng)
        adam = Adam().tuned(self, theta)
        state = adam.init(self, theta, rng)
        for _ in range(FITTING_STEPS):
            theta, state, *_ = adam.step(self, theta, state, rng)
            yield
        return Minimum(theta)

    # A network's weights are all of about one size, whatever the data.

    def reach(self, theta: Array) -> float:
        return REACH

    def ruler(self, theta: Array) -> Array:
        return np.eye(len(theta))

    def bends(self, theta: Array, directions: Array) -> Array:
        return np.full(directions.shape[1], self.value(theta) or 1.0)

    def _table_stiffness(self, theta: Array) -> float:
        # The curvature grows as the weights do.
        return 2 * self.loss_stiffness * float(np.linalg.norm(self.curvature_root(theta), 2)) ** 2

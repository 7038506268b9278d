"""Everything that runs share: the objective, its pinned parameters, and the data behind it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from linviz.core.arrays import Array
from linviz.core.design import Design
from linviz.core.limits import MAX_RECORDED
from linviz.core.metrics import Judge
from linviz.core.objective import Objective
from linviz.core.optimizers import Optimizer


class Problem:
    """A theta here has every parameter. Optimizers see only the free ones, through `free_objective`."""

    def __init__(
        self, objective: Objective, pins: Mapping[str, float], design: Design | None = None, judge: Judge | None = None
    ) -> None:
        self.objective, self.pins, self.design, self.judge = objective, pins, design, judge
        self.names = objective.names
        self.free = np.flatnonzero([name not in pins for name in self.names])
        self.cost = max(objective.cost, judge.cost if judge else 1)

    @cached_property
    def free_objective(self) -> Objective:
        return self.objective.fix(self.free, self.theta({})) if self.pins else self.objective

    def theta(self, values: Mapping[str, float]) -> Array:
        """Parameters that are left out are zero; pins win."""
        return np.array([self.pins.get(name, values.get(name, 0.0)) for name in self.names], dtype=float)

    def named(self, theta: Array) -> dict[str, float]:
        return dict(zip(self.names, theta.tolist(), strict=True))

    def expand(self, free: Array) -> Array:
        """Free parameters, along the last axis, with the pinned ones put in."""
        if not self.pins:
            return free
        whole = np.tile(self.theta({}), (*free.shape[:-1], 1))
        whole[..., self.free] = free
        return whole

    def raw(self, theta: Array) -> Array:
        """The same model in the data's units."""
        return theta if self.design is None else self.design.feature_map.to_raw(theta)

    def readings(self, thetas: Array) -> dict[str, Array]:
        """The loss and each metric, for each model."""
        return {"loss": self.objective.values(thetas), **(self.judge.measure(thetas) if self.judge else {})}

    def refusal(self, optimizer: Optimizer, steps: int) -> str | None:
        """Why `optimizer` cannot run here, in the one sentence that the window, the CLI and Python all show."""
        if reason := optimizer.refusal(self.free_objective):
            return f"{optimizer.title} {reason}."
        most = MAX_RECORDED // (len(self.names) + optimizer.recorded(self.free_objective))
        if steps > most:
            return f"{optimizer.title} can record at most {most:,} steps with these settings; take fewer steps."
        return None

"""Everything that runs share: the objective, its pinned parameters, and the model and data behind it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.limits import MAX_RECORDED
from linviz.core.data.design import Design
from linviz.core.models import Parameter
from linviz.core.objectives.base import Objective
from linviz.core.optimizers import Optimizer
from linviz.core.training.fitting import Fitting


class Problem:
    """A theta here has every parameter. Optimizers see only the free ones, through `free_objective`."""

    def __init__(
        self,
        objective: Objective,
        pins: Mapping[str, float],
        fitting: Fitting | None = None,
        first_values: Mapping[str, float] | None = None,
    ) -> None:
        """`fitting` is None for a formula. Parameters without a first value start at zero."""
        self.objective = objective
        self.pins = pins
        self.fitting = fitting
        self.names = tuple(objective.names)
        self.free = np.flatnonzero([name not in pins for name in self.names])
        self.cost = max(objective.cost, fitting.cost if fitting else 1)
        self._first_values = first_values or {}

    @property
    def design(self) -> Design | None:
        return None if self.fitting is None else self.fitting.design

    @property
    def parameters(self) -> Sequence[Parameter]:
        return (
            [Parameter(name, penalized=False) for name in self.names]
            if self.fitting is None
            else self.fitting.parameters
        )

    @cached_property
    def free_objective(self) -> Objective:
        return self.objective.fix(self.free, self.theta({})) if self.pins else self.objective

    def theta(self, values: Mapping[str, float]) -> Array:
        """Parameters that are left out have their first values; pins win."""
        known = {**self._first_values, **values, **self.pins}
        theta = np.array([known.get(name, 0.0) for name in self.names], dtype=float)
        space = self.objective.discrete
        return theta if space is None else space.nearest(theta)

    def named(self, theta: Array) -> dict[str, float]:
        return dict(zip(self.names, theta.tolist(), strict=True))

    def expand(self, free: Array) -> Array:
        """Free parameters, along the last axis, with the pinned ones put in."""
        if not self.pins:
            return free
        whole = np.tile(self.theta({}), (*free.shape[:-1], 1))
        whole[..., self.free] = free
        return whole

    def raw(self, theta: Array) -> Array | None:
        """The same model in the data's units, if it has such parameters."""
        return theta if self.fitting is None else self.fitting.raw(theta)

    def readings(self, thetas: Array) -> dict[str, Array]:
        """The loss and each metric, for each model."""
        return {"loss": self.objective.values(thetas), **(self.fitting.measure(thetas) if self.fitting else {})}

    def refusal(self, optimizer: Optimizer, steps: int) -> str | None:
        """Why `optimizer` cannot run here, in the one sentence that the window, the CLI and Python all show."""
        space = self.objective.discrete
        if reason := (space and optimizer.discrete_refusal(space.plural)) or optimizer.refusal(self.free_objective):
            return f"{optimizer.title} {reason}."
        most = MAX_RECORDED // (len(self.names) + optimizer.recorded(self.free_objective))
        if steps > most:
            return f"{optimizer.title} can record at most {most:,} steps with these settings; take fewer steps."
        return None

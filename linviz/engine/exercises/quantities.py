"""The numbers that an exercise's formulas can name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import finish
from linviz.core.training.reference import Optimum
from linviz.core.training.stability import stability
from linviz.core.training.trace import Trace
from linviz.scene.exercise import BEST, ETA_LIMIT, SLOPE, formula, quantity


@dataclass(frozen=True)
class Quantities:
    """Of one run at some of its steps. What the scene does not have, such as a regression's accuracy, is NaN."""

    trace: Trace
    steps: slice
    optimum: Optimum
    lam: float

    def values(self, text: str) -> Array:
        """A formula at each of the steps."""
        expression = formula(text)
        (found,) = expression.evaluator([expression.root])([self._named(name) for name in expression.variables])
        return np.broadcast_to(np.asarray(found, dtype=float), len(self.trace.thetas[self.steps]))

    def _named(self, name: str) -> Array | float:
        trace = self.trace
        problem = trace.problem
        thetas = trace.thetas[self.steps]
        name = quantity(name, problem.names)
        if name in problem.names or name == "zeros":
            return self._of_parameters(name, thetas)
        if name == "eta":
            return getattr(trace.optimizer, "eta", None) or np.nan
        if name == "lam":
            return self.lam
        if name == ETA_LIMIT:
            return self._eta_limit()
        if name.startswith(BEST):
            return self._at_the_optimum(name.removeprefix(BEST))
        if name.startswith(SLOPE):
            position = problem.names.index(name.removeprefix(SLOPE))
            return np.array([problem.objective.gradient(theta)[position] for theta in thetas])
        if name == "J" or name in trace.recorded:
            return trace.readings(self.steps)["loss" if name == "J" else name]
        return _number(problem.fitting.measure(thetas, problem.fitting.metrics) if problem.fitting else {}, name, 1)

    def _of_parameters(self, name: str, thetas: Array) -> Array:
        problem = self.trace.problem
        if name in problem.names:
            return thetas[:, problem.names.index(name)]
        weights = [parameter.role != "bias" for parameter in problem.parameters]
        return np.asarray((thetas[:, weights] == 0).sum(axis=1), dtype=float)

    def _at_the_optimum(self, name: str) -> Array | float:
        optimum = self.optimum
        # The best step of the student's own run would be no goal to reach.
        if not optimum.exists or self.trace.problem.objective.best_is_reached:
            return np.nan
        if name in self.trace.problem.names or name == "zeros":
            return self._of_parameters(name, optimum.theta[None])
        return optimum.loss if name in ("J", "loss") else _number(optimum.metrics, name, 0)

    def _eta_limit(self) -> float:
        problem = self.trace.problem
        if not (self.optimum.exists and (problem.objective.quadratic or problem.objective.curved)):
            return np.nan
        return finish(stability(problem.free_objective, self.optimum.theta[problem.free])).limit or np.nan


def _number(metrics: Mapping[str, Any], name: str, dimensions: int) -> Array | float:
    """A confusion matrix, say, is none."""
    found = np.asarray(metrics.get(name, np.nan), dtype=float)
    return found if found.ndim == dimensions else np.nan

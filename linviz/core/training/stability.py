"""How large a step plain gradient descent can take."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Work
from linviz.core.base.text import number
from linviz.core.objectives.base import Objective


@dataclass(frozen=True)
class Stability:
    """Each is None where it is not known."""

    # Below this η every step lowers J, from any start.
    safe: float | None
    # Above this η descent cannot come to rest at the optimum. Between the two it depends on the start.
    limit: float | None
    # The ratio of the largest curvature at the optimum to the smallest.
    condition: float | None

    def sentences(self) -> list[str]:
        lines = []
        if self.limit is not None and self.safe == self.limit:
            lines.append(f"Plain descent diverges above η = {number(self.limit, 3)}")
        elif self.safe is not None:
            lines.append(f"Plain descent is safe below η = {number(self.safe, 3)}")
            lines += [] if self.limit is None else [f"Near the optimum, up to η = {number(self.limit, 3)}"]
        elif self.limit is not None:
            lines.append(f"Near the optimum, descent settles below η = {number(self.limit, 3)}")
        return lines + ([] if self.condition is None else [f"Condition number {number(self.condition, 3, whole=5)}"])


def stability(objective: Objective, optimum: Array | None) -> Work[Stability]:
    yield None
    safe = _step_for(objective.steepest() or 0.0)
    if optimum is None:
        return Stability(safe, None, None)
    hessian = np.nan_to_num(objective.hessian(optimum), posinf=0, neginf=0)
    least, most = map(float, np.linalg.eigvalsh(hessian)[[objective.redundant, -1]])
    condition = most / least if least > 1e-15 * most else np.inf
    if objective.quadratic and not objective.sparse:
        limit = _step_for(most)
        return Stability(limit, limit, condition)
    # A weight that an L1 penalty holds at zero does not move, however curved J is along it.
    moving = (optimum != 0) | (objective.l1 == 0)
    bends = np.linalg.eigvalsh(hessian[np.ix_(moving, moving)])
    limit = _step_for(float(bends.max(initial=0)))
    return Stability(safe, limit and max(limit, safe or 0), condition)


def _step_for(curvature: float) -> float | None:
    return 2 / curvature if curvature > 1e-300 else None

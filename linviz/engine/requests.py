"""How an overlay asks for what it needs computed. That is done on the worker, and only while the overlay is on."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Job, Work
from linviz.core.losses import Loss
from linviz.core.objectives.base import Objective
from linviz.core.objectives.on_data import DataObjective
from linviz.core.surface.heatmap_data import HeatmapData, compute_heatmap
from linviz.engine.building import build_objective
from linviz.engine.cache import Cache
from linviz.engine.plane import Plane
from linviz.engine.solution import Solution

T = TypeVar("T")

# Grid points along each side of the surface. Plateaus are not smoothed, so they need more.
CELLS = 257
CRISP_CELLS = 641


@dataclass(frozen=True)
class Request:
    """What is known when an overlay is asked."""

    solution: Solution
    plane: Plane
    # The optimum or, until that is found, an estimate of it.
    goal: Array
    cache: Cache

    def job(self, work: Callable[..., Work[T]], *arguments: Any) -> Job[T]:
        """The job for this generator and these arguments. It is started again only when an argument changes."""
        if not inspect.isgeneratorfunction(work):
            raise InputError(
                f"`request.job` takes a generator function, and {getattr(work, '__name__', work)} has no `yield`."
            )
        return self.cache.job(work, *arguments)

    def asked_by(self, overlay: "Demands") -> Job[Any] | None:
        job = overlay.needs(self)
        if not isinstance(job, Job | None):
            raise InputError(
                f"{type(overlay).__name__}.needs must return `request.job(function, *arguments)`, or None."
            )
        return job

    def unpenalized(self, loss: Loss) -> DataObjective:
        """The scene's model and data under this loss, with λ = 0."""
        design = self.solution.problem.design
        assert design is not None
        return build_objective(self.solution.scene, design, loss, 0.0, self.cache)

    def heatmap(self, objective: Objective, lowest: float = np.inf, sparing: bool = False) -> Job[HeatmapData]:
        """An objective's surface over what model space shows."""
        x, y = self.plane.grid(CRISP_CELLS if objective.flat else CELLS)
        return self.job(compute_heatmap, objective, self.plane.slice, x, y, lowest, sparing)


class Demands(Protocol):
    """The side of an overlay that the engine sees. The class itself is `linviz.panels.Overlay`."""

    @property
    def name(self) -> str: ...

    @property
    def equal_aspect(self) -> bool: ...

    def needs(self, request: Request) -> Job[Any] | None: ...

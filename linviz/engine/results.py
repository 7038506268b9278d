"""A snapshot of everything computed for a scene."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from linviz.core.surface.heatmap_data import HeatmapData
from linviz.core.training.stability import Stability
from linviz.engine.feature_grid import FeatureGrid
from linviz.engine.plane import Plane
from linviz.engine.solution import Solution


@dataclass(frozen=True, eq=False)
class Results(Solution):
    """The solution, and what the panels draw it on."""

    plane: Plane
    # None until its first preview.
    heatmap: HeatmapData | None
    # None for a formula.
    feature_grid: FeatureGrid | None
    # None where J has no curvature, or until the optimum is found.
    stability: Stability | None
    # What each overlay asked for, by its name, as far as it is ready.
    overlay_data: Mapping[str, Any]
    complete: bool

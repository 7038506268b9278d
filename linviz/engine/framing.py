"""Which part of model space is shown."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Array, Indices
from linviz.core.formula import EXTENT
from linviz.core.linear import LinearObjective
from linviz.core.problem import Problem
from linviz.core.settings import points_field
from linviz.scene import Box, Scene


@dataclass(frozen=True, eq=False)
class Plane:
    # The one or two parameters on the axes.
    axes: Indices
    # Values for the others.
    at: Array
    # Over one parameter, only left and right count.
    box: Box

    def theta(self, point: Array) -> Array:
        """The model at a point of the plane."""
        theta = self.at.copy()
        theta[self.axes] = point[: len(self.axes)]
        return theta

    def grid(self, cells: int) -> tuple[Array, Array]:
        left, right, bottom, top = self.box
        if len(self.axes) == 1:
            return np.linspace(left, right, 4 * cells), np.empty(0)
        return np.linspace(left, right, cells), np.linspace(bottom, top, cells)


def plane_axes(scene: Scene) -> Indices:
    return np.array([scene.names.index(name) for name in scene.view.plane or scene.free_names[:2]])


def fitted_box(scene: Scene, problem: Problem, guess: Array, goal: Array) -> Box:
    """A range that was fitted to an early guess at the goal holds still, if the goal turns out to be well inside."""
    box, point = _around(scene, problem, guess), goal[plane_axes(scene)]
    low, high = np.reshape(box, (2, 2))[: len(point)].T
    return box if (np.abs(2 * point - low - high) < 0.8 * (high - low)).all() else _around(scene, problem, goal)


def _around(scene: Scene, problem: Problem, goal: Array) -> Box:
    """A range around the starts and `goal`, wider along the axis on which J changes more slowly."""
    axes, objective = plane_axes(scene), problem.objective
    points = [goal, *(problem.theta(scene.start_of(run)) for run in scene.runs)]
    for run in scene.runs:
        guesses = getattr(run.optimizer, points_field(run.optimizer) or "", ())
        points += [problem.expand(np.array(guess)) for guess in guesses if len(guess) == len(problem.free)]
    low, high = np.min(points, axis=0)[axes], np.max(points, axis=0)[axes]
    if isinstance(objective, LinearObjective):
        bends = np.diag(objective.envelope)[axes]
        unit = 1 / np.sqrt(np.where(bends > 0, bends, bends.max() or 1.0))
        # Where the start is the optimum, the range is that over which J rises by its own size.
        rise = objective.value(goal) or objective.value(np.zeros_like(goal)) or 1.0
        half = unit * max(float(((high - low) / unit).max()), np.sqrt(2 * rise))
        # The optimum gets room on all sides.
        centre = (low + high + 2 * goal[axes]) / 4
    else:
        low, high = np.minimum(1.05 * low, -EXTENT), np.maximum(1.05 * high, EXTENT)
        centre, half = (low + high) / 2, (high - low) / 2
    half = np.maximum(half, 1e-9 * np.abs(centre))
    ranges = np.column_stack([centre - half, centre + half]).ravel().tolist()
    box = Box(*[*ranges, 0.0, 1.0][:4])
    return box if box.drawable else Box(-1.0, 1.0, -1.0, 1.0)

"""Which part of model space is shown."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from linviz.core.base.arrays import Array, Indices, Random
from linviz.core.base.settings import points_field
from linviz.core.objectives.base import EXTENT, SKETCH
from linviz.core.objectives.slices import Slice, along_path
from linviz.core.training.problem import Problem
from linviz.core.training.trace import Trace
from linviz.engine.cache import Cache
from linviz.engine.solution import Solution
from linviz.scene import Box, Scene

# The room that is left around a path, as a share of the range.
MARGIN = 0.06
# What is added to a range that must not tell where the optimum is, unevenly on its two sides.
DECOY = 0.6
# A longer path is measured at every nth step.
MEASURED_STEPS = 50_000
# The range of a model space that has no plane to show.
NOWHERE = Box(0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Plane:
    slice: Slice
    # Over one parameter, only left and right count.
    box: Box

    def squared(self) -> "Plane":
        """With the same range on both axes, if both are parameters."""
        return Plane(self.slice, self.box.squared()) if self.slice.dimensions == 2 else self

    def grid(self, cells: int) -> tuple[Array, Array]:
        left, right, bottom, top = self.box
        if self.slice.dimensions == 1:
            return np.linspace(left, right, 4 * cells), np.empty(0)
        return np.linspace(left, right, cells), np.linspace(bottom, top, cells)


def choose_plane(
    solution: Solution, ended: Sequence[Trace | None], goal: Array, guess: Array, step: int, cache: Cache
) -> Plane:
    """`ended` has each run that is complete. `goal` is the optimum as far as known, and `guess` its first estimate."""
    scene = solution.scene
    problem = solution.problem
    if scene.discrete:
        return Plane(Slice.of_parameters(np.arange(0), goal), NOWHERE)
    if scene.along_path:
        trace = ended[scene.view.run]
        start = solution.theta(0)
        no_optimum = solution.optimum is not None and not solution.optimum.exists
        if no_optimum and trace is not None and trace.status != "diverged":
            goal = guess = trace.thetas[-1] if (trace.thetas[-1] != start).any() else goal
        key: tuple[object, ...] = ("slice", problem, trace, start.tobytes(), goal.tobytes())
        plane = cache.value(key, partial(path_slice, problem, start, trace, goal))
    else:
        plane = Slice.of_parameters(plane_axes(scene), solution.theta(step) if solution.follows_step else goal)
    if scene.view.model_box is not None:
        return Plane(plane, scene.view.model_box)
    sound = [trace for index in solution.shown if (trace := ended[index]) and trace.status != "diverged"]
    paths = [cache.value(("extent", trace, plane), partial(path_extent, trace, plane)) for trace in sound]
    paths = [] if scene.hides("future", even_if_revealed=True) else paths
    key = ("box", problem, plane, scene, *(each.tobytes() for each in (guess, goal, *paths)))
    return Plane(plane, cache.value(key, partial(fitted_box, scene, problem, plane, guess, goal, paths)))


def plane_axes(scene: Scene) -> Indices:
    """The chosen pair of parameters, or else the first free ones."""
    return np.array([scene.names.index(name) for name in scene.view.plane or scene.free_names[:2]])


def path_slice(problem: Problem, start: Array, trace: Trace | None, goal: Array) -> Slice:
    """The plane along a run. Until the run is complete, the gradient at its start stands in for it."""
    objective = problem.free_objective
    path = start[None] if trace is None else trace.thetas
    if trace is not None and trace.status == "diverged":
        # Its last steps would dwarf those that can be seen.
        path = path[: 1 + max(1, int((trace.outline <= 1000 * abs(trace.outline[0])).sum()))]
    downhill = -objective.gradient(start[problem.free])
    return along_path(path, goal, problem.free, objective.ruler(start[problem.free]), downhill)


def path_extent(trace: Trace, plane: Slice) -> Array:
    """The lowest and the highest coordinates that a run's path reaches."""
    points = plane.points(np.vstack([trace.thetas[:: 1 + trace.steps // MEASURED_STEPS], trace.thetas[-1]]))
    return np.array([points.min(axis=0), points.max(axis=0)])


def fitted_box(scene: Scene, problem: Problem, plane: Slice, guess: Array, goal: Array, paths: Sequence[Array]) -> Box:
    """A range that holds the starts, the goal and the `paths`' extents.

    One that was fitted to an early guess at the goal holds still, if the goal turns out to be well inside.
    """
    low, high = _around(scene, problem, plane, guess)
    if not (np.abs(2 * plane.points(goal) - low - high) < 0.8 * (high - low)).all():
        low, high = _around(scene, problem, plane, goal)
    if scene.hides("optimum", even_if_revealed=True):
        # Else the optimum would always lie at the same place in the picture.
        below = Random(zlib.crc32(goal.round(3).tobytes())).uniform(0, DECOY, len(low))
        low, high = low - below * (high - low), high + (DECOY - below) * (high - low)
    if paths:
        reached = np.vstack(paths)
        lowest, highest = reached.min(axis=0), reached.max(axis=0)
        room = MARGIN * (np.maximum(high, highest) - np.minimum(low, lowest))
        low = np.where(lowest < low + room / 3, lowest - room, low)
        high = np.where(highest > high - room / 3, highest + room, high)
    box = Box(*[*np.column_stack([low, high]).ravel().tolist(), 0.0, 1.0][:4])
    return box if box.drawable else Box(-1.0, 1.0, -1.0, 1.0)


def _around(scene: Scene, problem: Problem, plane: Slice, goal: Array) -> tuple[Array, Array]:
    """Two corners around the starts and `goal`, further apart along the axis on which J changes more slowly."""
    objective = problem.objective
    thetas = [goal, *(problem.theta(scene.start_of(run)) for run in scene.runs)]
    for run in scene.runs:
        guesses = getattr(run.optimizer, points_field(run.optimizer) or "", ())
        thetas += [problem.expand(np.array(guess)) for guess in guesses if len(guess) == len(problem.free)]
    points = plane.points(np.array(thetas))
    low, high = points.min(axis=0), points.max(axis=0)
    if (bends := objective.bends(goal, plane.basis)) is not None:
        unit = 1 / np.sqrt(np.where(bends > 0, bends, bends.max() or 1.0))
        # Where the start is the optimum, the range is that over which J rises by its own size.
        rough = objective.sketch(SKETCH)
        rise = rough.value(goal) or rough.value(np.zeros_like(goal)) or 1.0
        half = unit * max(float(((high - low) / unit).max()), np.sqrt(2 * rise))
        # The optimum gets room on all sides.
        centre = (low + high + 2 * points[0]) / 4
    else:
        low, high = np.minimum(1.05 * low, -EXTENT), np.maximum(1.05 * high, EXTENT)
        centre = (low + high) / 2
        half = (high - low) / 2
    half = np.maximum(half, 1e-9 * np.abs(centre))
    return centre - half, centre + half

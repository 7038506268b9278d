"""Computes a scene's results a slice of time at a time, reusing whatever an edit leaves valid."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Job, Progress, Work
from linviz.core.surface.heatmap_data import HeatmapData
from linviz.core.training.problem import Problem
from linviz.core.training.recording import train
from linviz.core.training.reference import find_optimum, first_guess, is_slow
from linviz.core.training.stability import Stability, stability
from linviz.core.training.trace import Trace
from linviz.core.training.verdict import judged
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.engine.feature_grid import FeatureGrid, make_feature_grid
from linviz.engine.plane import Plane, choose_plane
from linviz.engine.requests import Demands, Request
from linviz.engine.results import Results
from linviz.engine.solution import Solution
from linviz.scene import Scene

# Seconds that one job may run before the others, and a newer request, get their turn.
TURN = 0.01


class _Progressed(NamedTuple):
    """How far the runs and the optimum have got."""

    solution: Solution
    # Each run as it ended, before it was judged; None while it is under way.
    ended: list[Trace | None]
    # The optimum or the latest estimate of it, and the first such estimate.
    goal: Array
    first_goal: Array
    complete: bool


class Engine:
    """For one thread. Dropping one of its generators loses no work that the next scene also needs."""

    def __init__(self) -> None:
        self._cache = Cache()
        self._previous: Results | None = None

    def problem(self, scene: Scene) -> Problem:
        with np.errstate(all="ignore"):
            return build_problem(scene, self._cache)

    def check(self, scene: Scene) -> None:
        """Raise InputError if a run cannot start. The window shows the same sentence beside the run instead."""
        problem = self.problem(scene)
        for run in scene.runs:
            if refusal := problem.refusal(run.optimizer, scene.steps):
                raise InputError(refusal)

    def solve(self, scene: Scene) -> Work[Solution]:
        """The runs and the optimum."""
        problem = self.problem(scene)
        runs = self._runs(scene, problem)
        optimum = self._cache.job(find_optimum, problem)
        while not _advance([*runs, optimum]):
            taken = sum(run.result.steps for run in runs if run.latest)
            yield Progress(taken / max(1, scene.steps * len(runs)))
        verdicts = [self._cache.job(judged, run.result, optimum.result) for run in runs]
        while not _advance(verdicts):
            yield None
        return Solution(scene, problem, tuple(verdict.result for verdict in verdicts), optimum.result)

    def results(self, scene: Scene, step: int = 0, held: Plane | None = None) -> Work[Results]:
        """Everything that the panels draw, with previews as the runs grow and the surface sharpens.

        `held` stands in for the plane along the path, which must not move under a drag that changes the path.
        """
        while True:
            results = self._turn(scene, step, held)
            self._cache.sweep()
            if results is not None and results.complete:
                return results
            yield results

    def _turn(self, scene: Scene, step: int, held: Plane | None) -> Results | None:
        """Give every job one turn. None while there is nothing to draw."""
        problem = self.problem(scene)
        overlays: Sequence[Demands] = scene.active_overlays
        equal_aspect = any(overlay.equal_aspect for overlay in overlays)
        feature_grid = self._feature_grid(scene, problem, equal_aspect)
        progressed = self._advance_solution(scene, problem)
        if progressed is None:
            return None
        solution, ended, goal, first_goal, solved = progressed
        if held is not None and scene.along_path and len(held.slice.origin) == len(problem.names):
            plane = Plane(held.slice, scene.view.model_box or held.box)
        else:
            plane = choose_plane(solution, ended, goal, first_goal, step, self._cache)
        plane = plane.squared() if equal_aspect else plane
        request = Request(solution, plane, goal, self._cache)
        # Colours that reach down to the optimum hold still while the slice follows the step.
        lowest = solution.optimum.loss if solution.follows_step and solution.optimum else np.inf
        heatmap = request.heatmap(problem.objective, lowest)
        limits = self._stability(solution, goal)
        wanted = {overlay.name: job for overlay in overlays if (job := overlay.needs(request)) is not None}
        drawn = _advance([heatmap, *([limits] if limits else []), *wanted.values()])
        self._previous = Results(
            scene=scene,
            problem=problem,
            traces=solution.traces,
            optimum=solution.optimum,
            plane=plane,
            heatmap=heatmap.latest or self._stand_in(problem, plane),
            feature_grid=feature_grid,
            stability=limits.latest if limits else None,
            overlay_data={name: job.latest for name, job in wanted.items()},
            complete=solved and drawn,
        )
        return self._previous

    def _advance_solution(self, scene: Scene, problem: Problem) -> _Progressed | None:
        """None until every run has its start, and there is an idea of where the optimum lies."""
        runs = self._runs(scene, problem)
        optimum = self._cache.job(find_optimum, problem)
        # The view's range must not wait for a large table's exact optimum.
        rough = self._cache.job(first_guess, problem) if is_slow(problem) else None
        if rough is not None and not _advance([rough]):
            return None
        # Nor must the first picture of a large problem wait for anything but the runs' starts.
        hurried = rough is not None and (self._previous is None or self._previous.problem is not problem)
        _advance(runs, 0.0) if hurried else _advance([*runs, optimum])
        if (rough is None and not optimum.done) or not all(run.latest for run in runs):
            return None
        traces = [run.result for run in runs]
        complete = optimum.done and all(run.done for run in runs)
        for index, run in enumerate(runs):
            if run.done and optimum.done:
                verdict = self._cache.job(judged, run.result, optimum.result)
                complete &= _advance([verdict])
                traces[index] = verdict.latest or run.result
        first_goal = optimum.result.theta if rough is None else rough.result
        return _Progressed(
            solution=Solution(scene, problem, tuple(traces), optimum.latest),
            ended=[run.result if run.done else None for run in runs],
            goal=optimum.result.theta if optimum.done else first_goal,
            first_goal=first_goal,
            complete=complete,
        )

    def _runs(self, scene: Scene, problem: Problem) -> list[Job[Trace]]:
        return [
            self._cache.job(train, problem, run.optimizer, problem.theta(scene.start_of(run)), scene.steps, scene.seed)
            for run in scene.runs
        ]

    def _feature_grid(self, scene: Scene, problem: Problem, equal_aspect: bool) -> FeatureGrid | None:
        if problem.design is None:
            return None
        arguments = (problem.design, scene.view.feature_box, scene.loss.squashed, equal_aspect)
        return self._cache.value(("feature grid", *arguments), lambda: make_feature_grid(*arguments))

    def _stability(self, solution: Solution, goal: Array) -> Job[Stability] | None:
        problem = solution.problem
        optimum = solution.optimum
        if not (problem.objective.quadratic or (problem.objective.curved and optimum is not None)):
            return None
        bottom = goal[problem.free] if optimum is None or optimum.exists else None
        return self._cache.job(stability, problem.free_objective, bottom)

    def _stand_in(self, problem: Problem, plane: Plane) -> HeatmapData | None:
        """The last surface, for the moment until the new one's first preview, so that a drag does not flicker."""
        last = self._previous
        if last is None or last.problem.names != problem.names:
            return None
        return last.heatmap if last.plane.slice.resembles(plane.slice) else None


def _advance(jobs: Sequence[Job[Any]], seconds: float = TURN) -> bool:
    """Whether all are done, after a turn each."""
    for job in jobs:
        job.advance(seconds)
    return all(job.done for job in jobs)

"""Computes a scene's results a slice at a time, reusing whatever an edit leaves valid."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.errors import InputError
from linviz.core.optimum.reference import Optimum, find_optimum, first_guess, is_slow
from linviz.core.problem import Problem
from linviz.core.relief import Relief
from linviz.core.slices import Slice
from linviz.core.trace import Trace
from linviz.core.training import train
from linviz.core.verdict import judged
from linviz.core.work import Job, Progress, Work
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.engine.canvas import make_canvas
from linviz.engine.extras import Extras, extra_jobs, relief_job
from linviz.engine.framing import Plane, fitted_box, path_extent, path_slice, plane_axes
from linviz.engine.numbers import Numbers
from linviz.engine.results import Results
from linviz.scene import Scene

# Seconds that one job may run before the others, and a newer request, get their turn.
SLICE = 0.01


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

    def numbers(self, scene: Scene) -> Work[Numbers]:
        """The runs and the optimum."""
        problem = self.problem(scene)
        runs, optimum = self._runs(scene, problem), self._cache.job(find_optimum, problem)
        while not _advance([*runs, optimum]):
            yield Progress(sum(job.result.steps for job in runs if job.latest) / max(1, scene.steps * len(runs)))
        verdicts = [self._cache.job(judged, run.result, optimum.result) for run in runs]
        while not _advance(verdicts):
            yield None
        return Numbers(scene, problem, tuple(job.result for job in verdicts), optimum.result)

    def results(self, scene: Scene, step: int = 0, held: Plane | None = None) -> Work[Results]:
        """Everything that the views draw, with previews as the runs grow and the surface sharpens.

        `held` stands in for the plane along the path, which must not move under a drag that changes the path.
        """
        while True:
            results = self._turn(scene, step, held)
            self._cache.sweep()
            if results is not None and results.complete:
                return results
            yield results

    def _turn(self, scene: Scene, step: int, held: Plane | None) -> Results | None:
        """Give every job one slice of time."""
        cache, problem = self._cache, self.problem(scene)
        runs, optimum = self._runs(scene, problem), cache.job(find_optimum, problem)
        canvas = None
        if (design := problem.design) is not None:
            arguments = design, scene.view.feature_box, scene.loss.squashed, "equal-aspect" in scene.view.overlays
            canvas = cache.value(("canvas", *arguments), lambda: make_canvas(*arguments))
        # The range must not wait for a large table's exact optimum.
        rough = cache.job(first_guess, problem) if is_slow(problem) else None
        if rough and not _advance([rough]):
            return None
        # Nor must the first picture of a large problem wait for anything but the runs' starts.
        hurried = rough is not None and (self._previous is None or self._previous.problem is not problem)
        settled = _advance(runs, 0.0) and optimum.done if hurried else _advance([*runs, optimum])
        if not (rough or optimum.done) or not all(job.latest for job in runs):
            return None
        goal = optimum.result.theta if optimum.done or rough is None else rough.result
        verdicts = [self._judged(run, optimum) for run in runs]
        settled &= _advance([job for job in verdicts if job])
        traces = tuple((job and job.latest) or run.result for run, job in zip(runs, verdicts, strict=True))
        numbers = Numbers(scene, problem, traces, optimum.latest)
        if held is not None and scene.along_path and len(held.slice.origin) == len(problem.names):
            plane = Plane(held.slice, scene.view.model_box or held.box)
        else:
            ended = [job.result if job.done else None for job in runs]
            plane = self._plane(numbers, ended, goal, rough.result if rough else goal, step)
        steady = numbers.follows_step and optimum.done
        relief = relief_job(cache, problem.objective, plane, optimum.result.loss if steady else np.inf)
        extras = extra_jobs(cache, numbers, plane, goal)
        complete = _advance([relief, *extras.values()]) and settled
        drawn = relief.latest or self._stand_in(problem, plane)
        found = Extras(**{name: job.latest for name, job in extras.items()})
        self._previous = Results(scene, problem, numbers.traces, optimum.latest, plane, drawn, canvas, complete, found)
        return self._previous

    def _stand_in(self, problem: Problem, plane: Plane) -> Relief | None:
        """The last surface, for the moment until the new one's first preview, so that a drag does not flicker."""
        last = self._previous
        same = last and last.problem.names == problem.names and _same_axes(last.plane.slice, plane.slice)
        return last.relief if last and same else None

    def _runs(self, scene: Scene, problem: Problem) -> list[Job[Trace]]:
        return [
            self._cache.job(train, problem, run.optimizer, problem.theta(scene.start_of(run)), scene.steps, scene.seed)
            for run in scene.runs
        ]

    def _judged(self, run: Job[Trace], optimum: Job[Optimum]) -> Job[Trace] | None:
        """The run held against the optimum, once both are there."""
        return self._cache.job(judged, run.result, optimum.result) if run.done and optimum.done else None

    def _plane(self, numbers: Numbers, ended: list[Trace | None], goal: Array, guess: Array, step: int) -> Plane:
        """`ended` has each run that is complete."""
        scene, problem, cache = numbers.scene, numbers.problem, self._cache
        if scene.along_path:
            trace, start = ended[scene.view.run], numbers.theta(0)
            if numbers.optimum is not None and not numbers.optimum.exists and trace and trace.status != "diverged":
                goal = guess = trace.thetas[-1] if (trace.thetas[-1] != start).any() else goal
            key = ("slice", problem, trace, start.tobytes(), goal.tobytes())
            plane = cache.value(key, partial(path_slice, problem, start, trace, goal))
        else:
            plane = Slice.of_parameters(plane_axes(scene), numbers.theta(step) if numbers.follows_step else goal)
        box = scene.view.model_box
        if box is None:
            sound = [trace for index in numbers.shown if (trace := ended[index]) and trace.status != "diverged"]
            paths = [cache.value(("extent", trace, plane), partial(path_extent, trace, plane)) for trace in sound]
            box = fitted_box(scene, problem, plane, guess, goal, paths)
        return Plane(plane, box.squared() if plane.dimensions == 2 and "equal-aspect" in scene.view.overlays else box)


def _same_axes(first: Slice, second: Slice) -> bool:
    """Or nearly: the plane along a path turns a little with every edit."""
    return first.basis.shape == second.basis.shape and bool(((first.basis * second.basis).sum(axis=0) > 0.9).all())


def _advance(jobs: Sequence[Job[Any]], seconds: float = SLICE) -> bool:
    """Whether all are done, after a slice of time each."""
    for job in jobs:
        job.advance(seconds)
    return all(job.done for job in jobs)

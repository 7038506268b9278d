"""Computes a scene's results a slice of time at a time, reusing whatever an edit leaves valid."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Job, Progress, Work, quietly
from linviz.core.surface.heatmap_data import HeatmapData
from linviz.core.training.problem import Problem
from linviz.core.training.recording import train
from linviz.core.training.reference import find_optimum, first_guess, improved, is_slow
from linviz.core.training.stability import Stability, stability
from linviz.core.training.trace import Trace
from linviz.core.training.verdict import judged
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.engine.exercises.marking import Mark, judged_run, marked
from linviz.engine.exercises.secrets import without_secrets
from linviz.engine.feature_grid import FeatureGrid, make_feature_grid
from linviz.engine.own_paths import check_recording, checked_paths
from linviz.engine.plane import Plane, choose_plane
from linviz.engine.prediction import asked_row, new_rows
from linviz.engine.requests import Demands, Request
from linviz.engine.results import Results
from linviz.engine.solution import Solution
from linviz.engine.validation import CrossValidation, cross_validate, fold_numbers
from linviz.scene import Box, Scene
from linviz.scene.variants import same_feature_axes, same_parameters, variant_labels, variants

# Seconds that one job may run before the others, and a newer request, get their turn.
TURN = 0.01
# Seconds for which a first picture waits for the runs to end, if it depends on where they do.
AWAITING = 0.08
# A turn that has taken so many seconds shows the first preview of a surface, and sharpens it afterwards.
LATE = 0.004
# A surface is not left rough until the end of a longer run.
SHORT_RUN = 1000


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
        self._checked: Scene | None = None
        # The last results, one for each variant.
        self._previous: tuple[Results, ...] = ()
        self._variants: tuple[Scene | None, list[Scene]] = (None, [])
        self._turn_began = 0.0

    def problem(self, scene: Scene) -> Problem:
        with np.errstate(all="ignore"):
            return build_problem(scene, self._cache)

    def check(self, scene: Scene) -> None:
        """Raise InputError if a run cannot start. The window shows the same sentence beside the run instead."""
        for variant in self._scenes(scene):
            problem = self.problem(variant)
            self.check_data(variant)
            for run in variant.runs:
                if refusal := problem.refusal(run.optimizer, variant.steps):
                    raise InputError(refusal)

    def check_data(self, scene: Scene) -> None:
        """Raise InputError for what a scene cannot know before its rows are made ready."""
        problem = self.problem(scene)
        self._validation(scene, problem)
        if (row := asked_row(scene)) is not None and problem.fitting is not None:
            new_rows(problem.fitting, row)

    def _validation(self, scene: Scene, problem: Problem) -> Job[CrossValidation] | None:
        design = problem.design
        if design is None or (folds := scene.folds) is None:
            return None

        def start() -> Job[CrossValidation]:
            return Job(cross_validate(scene, design, fold_numbers(scene, design.train.origin, folds)))

        return self._cache.value(("validation", problem, folds, scene.seed), start)

    def solve(self, scene: Scene) -> Work[Solution]:
        """The runs and the optimum."""
        solutions = []
        scenes = self._scenes(scene)
        for variant, label in zip(scenes, variant_labels(scenes), strict=True):
            solution = yield from self._solve(variant)
            checks = []
            for path in checked_paths(variant):
                checks.append((yield from quietly(check_recording(variant, solution.problem, path))))
            solutions.append(replace(solution, label=label, checks=tuple(checks)))
        return replace(solutions[0], others=tuple(solutions[1:]))

    def _solve(self, scene: Scene) -> Work[Solution]:
        problem = self.problem(scene)
        runs = self._runs(scene, problem)
        found = self._cache.job(find_optimum, problem)
        while not _advance([*runs, found]):
            taken = sum(run.result.steps for run in runs if run.latest)
            yield Progress(taken / max(1, scene.steps * len(runs)))
        optimum = improved(found.result, [run.result for run in runs])
        verdicts = [self._cache.job(judged, run.result, optimum) for run in runs]
        validation = self._validation(scene, problem)
        while not _advance([*verdicts, *([validation] if validation else [])]):
            yield None
        traces = tuple(verdict.result for verdict in verdicts)
        solution = Solution(scene, problem, traces, optimum, validation=validation.result if validation else None)
        marking = self._marking(solution)
        while marking is not None and not _advance([marking]):
            yield None
        return replace(solution, mark=marking.result if marking else None)

    def _marking(self, solution: Solution) -> Job[Mark] | None:
        """For a solution that is complete."""
        scene = solution.scene
        if scene.exercise is None or not scene.exercise.has_task:
            return None
        return self._cache.job(marked, scene, solution.traces[judged_run(scene)], solution.optimum)

    def _scenes(self, scene: Scene) -> list[Scene]:
        """It, and its variants."""
        if self._variants[0] is not scene:
            self._variants = (scene, variants(scene))
        return [scene, *self._variants[1]]

    def results(self, scene: Scene, step: int = 0, held: Plane | None = None, surface: bool = True) -> Work[Results]:
        """Everything that the panels draw, with previews as the runs grow and the surface sharpens.

        `held` stands in for the plane along the path, which must not move under a drag that changes the path. Without
        `surface`, no panel that is shown draws the heatmap.
        """
        while True:
            results = self._turn(scene, step, held, surface)
            self._cache.sweep(thorough=results is not None)
            if results is not None and results.complete:
                return results
            yield results

    def _turn(self, scene: Scene, step: int, held: Plane | None, surface: bool) -> Results | None:
        """Give every job one turn. None while there is nothing to draw."""
        self._turn_began = perf_counter()
        scenes = self._scenes(scene)
        if scene is not self._checked:
            self.check_data(scene)
            self._checked = scene
        progressed = [self._advance_solution(each, self.problem(each)) for each in scenes]
        ready = [each for each in progressed if each is not None]
        if len(ready) < len(scenes):
            return None
        planes = _shared_planes(scenes, [self._plane(each, step, held if each is ready[0] else None) for each in ready])
        grids = [self._feature_grid(each.solution, each.solution.scene.view.feature_box) for each in ready]
        if len(scenes) > 1 and all(same_feature_axes(scene, each) for each in scenes) and grids[0] is not None:
            box = reduce(Box.joined, [grid.box for grid in grids if grid is not None])
            grids = [self._feature_grid(each.solution, box) for each in ready]
        columns = [
            self._drawn(*parts, at, surface)
            for at, parts in enumerate(zip(ready, planes, grids, variant_labels(scenes), strict=True))
        ]
        self._previous = tuple(columns)
        if len(columns) == 1:
            return columns[0]
        return replace(columns[0], others=tuple(columns[1:]), complete=all(each.complete for each in columns))

    def _plane(self, progressed: _Progressed, step: int, held: Plane | None) -> Plane:
        solution, ended, goal, first_goal, _ = progressed
        scene = solution.scene
        if held is not None and scene.along_path and len(held.slice.origin) == len(scene.names):
            return Plane(held.slice, scene.view.model_box or held.box)
        return choose_plane(solution, ended, goal, first_goal, min(step, solution.last_step), self._cache)

    def _drawn(
        self,
        progressed: _Progressed,
        plane: Plane,
        feature_grid: FeatureGrid | None,
        label: str,
        column: int,
        surface: bool,
    ) -> Results:
        """One variant's results, after a turn for each job that its pictures need."""
        solution, _, goal, _, solved = progressed
        scene = solution.scene
        problem = solution.problem
        overlays: Sequence[Demands] = scene.active_overlays
        plane = plane.squared() if _equal_aspect(scene) else plane
        request = Request(solution, plane, goal, self._cache)
        # Colours that reach down to the optimum hold still while the slice follows the step.
        lowest = solution.optimum.loss if solution.follows_step and solution.optimum else np.inf
        heatmap = request.heatmap(problem.objective, lowest, sparing=True) if surface and scene.dimensions else None
        limits = self._stability(solution, goal)
        wanted = {overlay.name: job for overlay in overlays if (job := request.asked_by(overlay)) is not None}
        validation = self._validation(scene, problem)
        # What only adds to a picture gets little time until there is one, and the folds get none.
        first = column >= len(self._previous) or self._previous[column].problem is not problem
        if heatmap is not None:
            late = heatmap.latest is None and perf_counter() > self._turn_began + LATE
            # A plane that waits for a large problem's run or optimum will still move, so a preview of it will do.
            passing = not solved and is_slow(problem) and _will_move(progressed)
            if not (passing and heatmap.latest is not None):
                heatmap.advance(TURN, content=late or passing)
        drawn = (limits is None or _advance([limits])) and (heatmap is None or heatmap.done)
        drawn &= _advance(list(wanted.values()), TURN / 5 if first else TURN)
        if validation is not None:
            drawn &= validation.done if first else _advance([validation])
        marking = self._marking(solution) if solved else None
        drawn &= marking is None or _advance([marking])
        results = Results(
            scene=scene,
            problem=problem,
            traces=solution.traces,
            optimum=solution.optimum,
            plane=plane,
            heatmap=None if heatmap is None else heatmap.latest or self._stand_in(problem, plane, column),
            feature_grid=feature_grid,
            stability=limits.latest if limits else None,
            overlay_data={name: job.latest for name, job in wanted.items()},
            complete=solved and drawn,
            label=label,
            validation=None if validation is None else validation.latest,
            mark=None if marking is None else marking.latest,
        )
        return without_secrets(results)

    def _advance_solution(self, scene: Scene, problem: Problem) -> _Progressed | None:
        """None until every run has its start, and there is an idea of where the optimum lies."""
        runs = self._runs(scene, problem)
        optimum = self._cache.job(find_optimum, problem)
        # The view's range must not wait for a large table's exact optimum.
        rough = self._cache.job(first_guess, problem) if is_slow(problem) else None
        if rough is not None and not _advance([rough]):
            return None
        # Nor must the first picture of a large problem wait for anything but the runs' starts.
        hurried = rough is not None and all(last.problem is not problem for last in self._previous)
        # Where the runs decide the plane, a picture before their end would only flash by.
        awaited = problem.objective.best_is_reached and not all(run.latest for run in runs)
        _advance(runs, 0.0) if hurried else _advance([*runs, optimum], AWAITING / len(runs) if awaited else TURN)
        if (rough is None and not optimum.done) or not all(run.latest for run in runs):
            return None
        traces = [run.result for run in runs]
        complete = optimum.done and all(run.done for run in runs)
        best = None if problem.objective.best_is_reached else optimum.latest
        if complete:
            best = self._cache.value(
                ("best", optimum.result, *traces), partial(improved, optimum.result, tuple(traces))
            )
        for index, run in enumerate(runs):
            if run.done and optimum.done and best is not None:
                verdict = self._cache.job(judged, run.result, best)
                complete &= _advance([verdict])
                traces[index] = verdict.latest or run.result
        first_goal = optimum.result.theta if rough is None else rough.result
        goal = optimum.result.theta if optimum.done else first_goal
        if problem.objective.best_is_reached:
            goal = first_goal = traces[scene.view.run].thetas[0] if best is None else best.theta
        return _Progressed(
            solution=Solution(scene, problem, tuple(traces), best),
            ended=[run.result if run.done else None for run in runs],
            goal=goal,
            first_goal=first_goal,
            complete=complete,
        )

    def _runs(self, scene: Scene, problem: Problem) -> list[Job[Trace]]:
        return [
            self._cache.job(train, problem, run.optimizer, problem.theta(scene.start_of(run)), scene.steps, scene.seed)
            for run in scene.runs
        ]

    def _feature_grid(self, solution: Solution, box: Box | None) -> FeatureGrid | None:
        scene = solution.scene
        problem = solution.problem
        if problem.design is None:
            return None
        arguments = (
            problem.design,
            scene.showing,
            box,
            scene.loss.squashed,
            _equal_aspect(scene),
            problem.objective.discrete,
        )
        return self._cache.value(("feature grid", *arguments), lambda: make_feature_grid(*arguments))

    def _stability(self, solution: Solution, goal: Array) -> Job[Stability] | None:
        problem = solution.problem
        optimum = solution.optimum
        known = optimum is not None and not problem.objective.best_is_reached
        if not (problem.objective.quadratic or (problem.objective.curved and known)):
            return None
        bottom = goal[problem.free] if optimum is None or optimum.exists else None
        return self._cache.job(stability, problem.free_objective, bottom)

    def _stand_in(self, problem: Problem, plane: Plane, column: int) -> HeatmapData | None:
        """The last surface, for the moment until the new one's first preview, so that a drag does not flicker."""
        last = self._previous[column] if column < len(self._previous) else None
        if last is None or last.problem.names != problem.names:
            return None
        return last.heatmap if last.plane.slice.resembles(plane.slice) else None


def _will_move(progressed: _Progressed) -> bool:
    """Whether the plane depends on something that has yet to arrive."""
    solution = progressed.solution
    scene = solution.scene
    if scene.along_path and progressed.ended[scene.view.run] is None:
        return scene.steps <= SHORT_RUN
    return solution.sliced and not solution.follows_step and solution.optimum is None


def _equal_aspect(scene: Scene) -> bool:
    return any(overlay.equal_aspect for overlay in scene.active_overlays)


def _shared_planes(scenes: Sequence[Scene], planes: list[Plane]) -> list[Plane]:
    """Variants whose axes are the same parameters get one range."""
    if any(scene.along_path or not same_parameters(scenes[0], scene) for scene in scenes):
        return planes
    box = reduce(Box.joined, [plane.box for plane in planes])
    return [Plane(plane.slice, box) for plane in planes]


def _advance(jobs: Sequence[Job[Any]], seconds: float = TURN) -> bool:
    """Whether all are done, after a turn each."""
    for job in jobs:
        job.advance(seconds)
    return all(job.done for job in jobs)

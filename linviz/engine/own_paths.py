"""Bringing a path from elsewhere into a scene, and checking it there."""

from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Subwork, Work, quietly
from linviz.core.base.text import count, listing
from linviz.core.checking.check import Check
from linviz.core.checking.mistakes import Assignment
from linviz.core.checking.paths import Attempt, Replay, check_path
from linviz.core.checking.placing import placed
from linviz.core.data.table import distinct_names
from linviz.core.optimizers import Optimizer
from linviz.core.optimizers.recording import Recording
from linviz.core.training.problem import Problem
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.scene import Run, Scene
from linviz.scene.edits import add_run


def reference_of(scene: Scene) -> Run | None:
    """The run that paths are checked against: the first that linviz computes itself."""
    return next((run for run in scene.runs if not isinstance(run.optimizer, Recording)), None)


def checked_paths(scene: Scene) -> list[Recording]:
    """Those that have a step, and fit the scene."""
    paths = [run.optimizer for run in scene.runs if isinstance(run.optimizer, Recording)]
    if not paths or scene.discrete or reference_of(scene) is None:
        return []
    width = len(scene.free_names)
    return [path for path in paths if path.planned() + path.overflowed > 0 and {*map(len, path.thetas)} == {width}]


def assignment_of(scene: Scene, problem: Problem) -> Assignment:
    if scene.discrete:
        raise InputError(f"Only weights can be checked, and a {scene.model.title.lower()} has none.")
    biases = np.array([each.role == "bias" for each in problem.parameters])[problem.free]
    symbols = [scene.symbols[at] for at in problem.free]
    classes = len(scene.class_names) if scene.many and scene.model.linear and not scene.pins else 1
    return Assignment(
        problem.free_objective, symbols, biases, scene.reduction == "mean", scene.scale == "standard", classes
    )


def _right(scene: Scene, problem: Problem) -> Replay:
    run = reference_of(scene) or Run()
    if refusal := problem.refusal(run.optimizer, 0):
        raise InputError(refusal)
    start = problem.theta(scene.start_of(run))[problem.free]
    objective = problem.free_objective
    return Replay(objective, run.optimizer.tuned(objective, start.copy()), start, scene.seed)


def check_recording(scene: Scene, problem: Problem, path: Recording) -> Work[Check]:
    attempt = Attempt(np.array(path.thetas), path.overflowed)
    try:
        right = _right(scene, problem)
    except InputError as error:
        return Check(False, None, (), (f"“{path.called}” has nothing to be checked against. {error}",))
    check = yield from check_path(attempt, right, assignment_of(scene, problem), path.called)
    if check.step is None or check.causes or not (yield from _is_right_in_other_units(scene, attempt)):
        return check
    raw = "Your features are standardized, and the scene's are not. Choose the scaling “standard”."
    sentence = raw if scene.scale == "none" else "Your features are in their own units. Scale them as the scene does."
    return replace(check, causes=("other-scaling",), advice=(sentence,))


def _is_right_in_other_units(scene: Scene, attempt: Attempt) -> Subwork[bool]:
    if scene.formula is not None:
        return False
    other = scene.edit(scale="standard" if scene.scale == "none" else "none")
    try:
        return (yield from _right(other, build_problem(other, Cache())).departure(attempt)) is None
    except InputError:
        return False


def placed_in(scene: Scene, path: Recording, named: bool = False) -> Work[Recording]:
    """With the start row, and the free parameters in the scene's order. `named` is whether they are in that already."""
    problem = build_problem(scene, Cache())
    assignment = assignment_of(scene, problem)
    if not path.thetas:
        raise InputError("The path has no row of finite numbers.")
    rows = _free_columns(np.array(path.thetas), problem)
    only_the_start = len(rows) == 1 and path.overflowed and (rows[0] == _right(scene, problem).start).all()
    if (len(rows) > 1 or path.overflowed or reference_of(scene) is not None) and not only_the_start:
        rows = yield from placed(rows, _right(scene, problem), assignment, named)
    return path.edit(thetas=rows.tolist(), placed=True)


def _free_columns(rows: Array, problem: Problem) -> Array:
    free = [problem.names[at] for at in problem.free]
    if rows.shape[1] == len(free):
        return rows
    whole = rows.shape[1] == len(problem.names)
    biases = np.array([each.role == "bias" for each in problem.parameters])
    # With the bias last or first, whichever has the pinned values in their columns.
    for reading in (rows, rows[:, np.argsort(np.argsort(~biases, kind="stable"))]) if whole else ():
        if np.allclose(reading, problem.expand(reading[:, problem.free]), rtol=1e-3, atol=1e-9):
            return reading[:, problem.free]
    if rows.shape[1] == len(free) + 1 and len(rows) > 1 and (np.diff(rows[:, 0]) == 1).all():
        # The first column counts the steps.
        return rows[:, 1:]
    if whole:
        return rows[:, problem.free]
    turned = " Is it transposed?" if len(rows) == len(free) else ""
    has = count(rows.shape[1], "column")
    raise InputError(f"A path needs a column for each of {listing(free)}, and this one has {has}.{turned}")


def with_path(scene: Scene, path: Recording) -> Scene:
    """As a new run, which is selected. The timeline becomes as long as it takes."""
    taken = [run.optimizer.called for run in scene.runs if isinstance(run.optimizer, Recording)]
    added = add_run(scene, Run(optimizer=path.edit(called=distinct_names([*taken, path.called])[-1])))
    return added.edit(steps=max(scene.steps, path.planned()))


def with_paths_placed(scene: Scene) -> Work[Scene]:
    runs = []
    for run in scene.runs:
        path: Optimizer = run.optimizer
        if isinstance(path, Recording) and not path.placed:
            path = yield from quietly(placed_in(scene, path))
        runs.append(run.edit(optimizer=path))
    longest = max(run.optimizer.planned() or 0 for run in runs)
    # One more for a start row that has been put in.
    return scene.edit(runs=runs, steps=longest if longest == scene.steps + 1 else scene.steps)

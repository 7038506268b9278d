"""The option `mine`, and the checks that Python and the command line ask for."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work, finish, quietly
from linviz.core.checking.check import Check
from linviz.core.checking.functions import Function, check_gradient, check_loss
from linviz.core.optimizers.recording import Recording
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.engine.estimators import is_estimator, marked_model
from linviz.engine.own_paths import assignment_of, check_recording, placed_in, reference_of
from linviz.files.paths import given_path, read_path
from linviz.scene import Scene
from linviz.scene.arrival import arriving

# So few rows can look like a path by chance.
FEWEST_ROWS = 3


def own_path(scene: Scene, given: Any) -> Work[Recording]:
    """From a file, an array, a list, a data frame, a `Recording` or a fitted estimator."""
    if is_estimator(given):
        return marked_model(scene, given)
    if isinstance(given, str | os.PathLike):
        return (yield from read_own_path(scene, Path(given)))
    return (yield from placed_in(scene, *given_path(given, scene)))


def read_own_path(scene: Scene, source: Path | str) -> Work[Recording]:
    """From a file or pasted text."""
    path, named = yield from quietly(read_path(source, scene))
    return (yield from placed_in(scene, path, named))


def recognized_path(scene: Scene, source: Path | str) -> Work[tuple[Recording, ...]]:
    """A table without headings is a path if it is the right one, or one that a known mistake gives. Else nothing."""
    try:
        path = yield from quietly(read_own_path(scene, source))
        check = yield from quietly(check_recording(scene, build_problem(scene, Cache()), path))
    except InputError:
        return ()
    return (path,) if len(path.thetas) > FEWEST_ROWS and (check.matches or check.causes) else ()


def as_the_path_has_it(plain: Scene, given: Any, words: Collection[str]) -> Work[Scene]:
    """A table's scene in its own units; or standardized, if only that explains the path."""
    guessed = yield from quietly(arriving(plain, [word for word in words if word != "mine"]))
    if guessed == plain and not (plain.discrete or {"scale", "start", "pin"} & set(words)):
        guessed = plain.edit(scale="standard")
    for scene in (plain, guessed) if guessed != plain else ():
        path = yield from quietly(own_path(scene, given))
        check = yield from quietly(check_recording(scene, build_problem(scene, Cache()), path))
        if check.matches or set(check.causes) - {"other-scaling"}:
            return scene
    return plain


def check_own(scene: Scene, path: Any, loss: Function | None, gradient: Function | None) -> Check:
    if sum(each is not None for each in (path, loss, gradient)) != 1:
        raise InputError("Give one thing to check: a path, loss= or gradient=.")
    problem = build_problem(scene, Cache())
    if callable(path) or is_estimator(path):
        raise InputError("A path is a row for each step. Give a function as loss= or gradient=.")
    if path is not None:
        if reference_of(scene) is None:
            raise InputError("The scene has no run of its own to check the path against.")
        return finish(check_recording(scene, problem, finish(own_path(scene, path))))
    assignment = assignment_of(scene, problem)
    start = problem.theta(scene.start)[problem.free]
    if gradient is not None:
        return check_gradient(gradient, assignment, start)
    assert loss is not None
    fitting = problem.fitting
    return check_loss(
        loss,
        assignment,
        start,
        lambda theta: fitting.objective.penalty.values(problem.expand(theta)) if fitting else 0.0,
    )

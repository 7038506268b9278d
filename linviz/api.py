"""The Python interface. Unusable values raise `linviz.InputError`, a ValueError."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import finish
from linviz.core.base.limits import MAX_SURFACE_SIDE
from linviz.core.base.text import no_such
from linviz.core.checking.check import Check
from linviz.core.checking.functions import Function
from linviz.core.objectives.formula import is_objective
from linviz.core.objectives.slices import Slice
from linviz.core.optimizers.recording import Recording
from linviz.core.surface.grid import Surface, compute_surface
from linviz.core.training.fitting import Fitting
from linviz.core.training.reference import Optimum
from linviz.core.training.trace import Trace
from linviz.engine import Engine
from linviz.engine.estimators import estimator_theta, is_estimator
from linviz.engine.homework import as_the_path_has_it, check_own, own_path
from linviz.engine.own_paths import with_path, with_paths_placed
from linviz.engine.prediction import new_rows, predictions
from linviz.engine.report import report, report_text, run_notes
from linviz.engine.solution import Solution
from linviz.engine.validation import CrossValidation
from linviz.files.arrays import column_name, has_named_columns, table_from, table_of_new_rows
from linviz.files.datasets import dataset_name
from linviz.files.scene_file import read_lesson, write_lesson
from linviz.files.sources import check_nothing_to_read, is_scene_file, is_table_file, open_source, split_words
from linviz.scene import Box, Lesson, Scene
from linviz.scene.notebook import use_painter
from linviz.scene.options import Words, scene_from_words

if TYPE_CHECKING:
    from linviz.web.widget import Widget

FilePath = str | PathLike[str]


class Options(Words, total=False):
    """The command line's options, with those for reading a table."""

    sheet: str
    separator: str
    decimal: str
    encoding: str
    header: int
    scene: int
    mine: Any


# The options of `export` besides the scene and the place, in the manual's order.
_EXPORT_OPTIONS = ("size", "panels", "first", "last", "frames", "fps", "theme", "colour_map", "overwrite", "lesson")


def make_scene(X: Any = None, y: Any = None, **options: Unpack[Options]) -> Scene:
    """A scene from data and the command line's options.

    X holds the features, as an array, list, dictionary or data frame, and y the target. Or X is a whole table (a data
    frame, a file, a built-in's name) or a scene to change; then `x=` and `y=` name columns. Or X is an `Objective`.
    """
    mine = options.get("mine")
    estimator: Any = options.pop("start") if is_estimator(options.get("start")) else None
    scene = _scene_of(X, y, options)
    if estimator is not None:
        scene = scene_from_words(scene, {"start": estimator_theta(scene, estimator)})
    if any(isinstance(run.optimizer, Recording) for run in scene.runs):
        scene = finish(with_paths_placed(scene))
    if mine is not None and is_table_file(X) and estimator is None:
        scene = finish(as_the_path_has_it(scene, mine, options))
    return scene if mine is None else with_path(scene, finish(own_path(scene, mine)))


def _scene_of(X: Any, y: Any, options: Options) -> Scene:
    if is_objective(X):
        return _scene_of(None, y, {**options, "formula": X})
    # A scene's own fields are taken too, but are not advertised.
    _check_names([name for name in options if name not in Scene.model_fields], ["y", *Options.__annotations__])
    if X is None and "formula" not in options:
        raise InputError("There is no data: give X and y, a file, a built-in's name or formula=.")
    if X is None or isinstance(X, str | PathLike):
        return open_source(Path(X) if isinstance(X, PathLike) else X, {**options, "y": y}).scene()
    reading, words = split_words(options)
    check_nothing_to_read(reading)
    number = words.pop("scene", None)
    if isinstance(X, Scene | Lesson | Result):
        return scene_from_words(_lesson(X).scene(number), {**words, "y": y})
    if number is not None:
        raise InputError("scene= chooses a scene of a lesson, and this is data.")
    if y is None and not has_named_columns(X):
        raise InputError("y is missing: give a target value for each row of X.")
    if (wanted := words.get("x")) is not None:
        several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        words["x"] = [column_name(X, each) for each in (wanted if several else [wanted])]
    if y is None or isinstance(y, str | Integral):
        return scene_from_words(table_from(X), {**words, "y": column_name(X, y)})
    table = table_from(X, y)
    return scene_from_words(table, {"x": table.names[:-1], **words, "y": table.names[-1]})


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `run` found. It prints as a table, and shows as its picture in a notebook."""

    _solution: Solution

    @property
    def scene(self) -> Scene:
        return self._solution.scene

    @property
    def names(self) -> tuple[str, ...]:
        """The parameters, in the order of every theta."""
        return self._solution.problem.names

    @property
    def runs(self) -> tuple[Trace, ...]:
        """Each has `thetas` (steps + 1, parameters), `losses`, `metrics`, `status` and `note`."""
        return self._solution.traces

    @property
    def optimum(self) -> Optimum | None:
        """It has `theta`, `loss` and `metrics`. None where there is no finite optimum."""
        optimum = self._solution.optimum
        return optimum if optimum is not None and optimum.exists else None

    @property
    def variants(self) -> tuple["Result", ...]:
        """With `vary`, a result for each value in turn. This one's own numbers are those of the first."""
        solution = self._solution
        first = replace(solution, scene=solution.scene.edit(vary=None), others=())
        return (Result(first), *map(Result, solution.others))

    @property
    def notes(self) -> list[str]:
        """What was assumed about the table, dropped rows, and other things to know about the data and the optimum."""
        return self._solution.notes

    @property
    def classes(self) -> tuple[str, ...]:
        """In the order of `probabilities` and of confusion matrices; with two, the negative first."""
        return self.scene.class_names

    @property
    def held_out(self) -> Indices:
        """The positions, from 0, of the rows that are held out: in the data, or in the test table if there is one."""
        design = self._solution.problem.design
        return np.arange(0) if design is None or design.test is None else design.test.origin.copy()

    @property
    def cross_validation(self) -> CrossValidation | None:
        """With `folds`. It has `loss`, `metrics`, `fold_losses`, and `fold_of`: the fold of each training row."""
        return self._solution.validation

    def predict(self, X: Any, run: int | None = None) -> np.ndarray[Any, Any]:
        """A number or a label for each row of X, which is in the data's units.

        The model is the optimum or, without one, the first run's last. `run` takes another run's, by its position.
        """
        return predictions(*self._scores(X, run))

    def probabilities(self, X: Any, run: int | None = None) -> Array:
        """(rows, classes), likewise."""
        fitting, scores = self._scores(X, run)
        if (chances := fitting.target.probabilities(scores)) is None:
            raise InputError(f"{self.scene.loss.title} gives no probabilities of classes. Use “log” or “softmax”.")
        return chances.T

    def _scores(self, X: Any, run: int | None) -> tuple[Fitting, Array]:
        fitting = self._solution.problem.fitting
        if fitting is None:
            raise InputError("A formula has no data, so it predicts nothing.")
        if run is not None and run not in range(len(self.runs)):
            raise InputError(f"There is no run {run!r}: they are numbered from 0 to {len(self.runs) - 1}.")
        theta = self.optimum.theta if run is None and self.optimum else self.runs[run or 0].thetas[-1]
        _, terms = new_rows(fitting, table_of_new_rows(X, self.scene.column_names))
        return fitting, fitting.predictor(theta)(terms)

    def report(self) -> dict[str, Any]:
        """What `linviz run --json` prints."""
        return report(self._solution)

    def __repr__(self) -> str:
        notes = "\n".join([*self.notes, *run_notes(self._solution)])
        return "\n\n".join(filter(None, [report_text(self._solution), notes]))

    def _repr_png_(self) -> bytes:
        return _picture(self.scene)


# What can stand for a scene: a lesson for its cover, a result for what was run, and a file or a built-in's name.
Source = Scene | Lesson | Result | FilePath


def run(scene: Source) -> Result:
    """Run every optimizer of the scene, and find the reference optimum."""
    scene = _lesson(scene).scene()
    engine = Engine()
    engine.check(scene)
    return Result(finish(engine.solve(scene)))


def check(
    scene: Source, thetas: Any = None, *, loss: Function | None = None, gradient: Function | None = None
) -> Check:
    """Compare your own path with the scene's first run; or your loss or gradient, a function of theta, with J's."""
    return check_own(_lesson(scene).scene(), thetas, loss, gradient)


def surface(
    scene: Source,
    x: tuple[str, float, float],
    y: tuple[str, float, float] | None = None,
    size: int = 256,
    at: Mapping[str, float] | None = None,
) -> Surface:
    """J on a grid, as the window draws it: `values[row, column]` is J at `(x[column], y[row])`.

    x and y are (parameter, from, to). Other parameters are at their values in `at`, else at their pins, else zero.
    """
    problem = Engine().problem(_lesson(scene).scene())
    if (space := problem.objective.discrete) is not None:
        raise InputError(f"There is no surface, since nothing lies between two {space.plural}.")
    ranges = [_range(x)] if y is None else [_range(x), _range(y)]
    at = _values({} if at is None else at)
    for name in (*(name for name, _, _ in ranges), *at):
        if name not in problem.names:
            raise InputError(no_such("parameter", str(name), problem.names))
    if y is not None and ranges[0][0] == ranges[1][0]:
        raise InputError("x and y must be different parameters.")
    if not Box(*ranges[0][1:], *ranges[-1][1:]).drawable:
        raise InputError('A range must be finite and rise, as in ("w1", -6, 6).')
    if not isinstance(size, Integral) or not 2 <= size <= MAX_SURFACE_SIDE:
        raise InputError(f"size must be a whole number from 2 to {MAX_SURFACE_SIDE}.")
    held = {**problem.named(problem.theta({})), **at}
    axes = np.array([problem.names.index(name) for name, _, _ in ranges])
    across, up = [*(np.linspace(low, high, size) for _, low, high in ranges), np.empty(0)][:2]
    plane = Slice.of_parameters(axes, np.array(list(held.values()), dtype=float))
    return finish(compute_surface(problem.objective, plane, across, up))


def export(
    scene: Source,
    out: FilePath,
    size: tuple[int, int] = (1920, 1080),
    frames: int | None = None,
    panels: str | Sequence[str] | None = None,
    theme: str = "light",
    overwrite: bool = False,
    lesson: bool = False,
    **more: Any,
) -> list[Path]:
    """Write a folder of PNG frames, or the picture that the ending of `out` names. Needs no display.

    With `lesson`, every scene is a page of a PDF, or a picture in the folder. An .html always has every scene.
    """
    from linviz.exporting import Export, export_now, export_work, lesson_work
    from linviz.exporting.settings import PAGE

    _check_names(more, _EXPORT_OPTIONS)
    given = {"size": size, "frames": frames, "panels": panels, "theme": theme, "overwrite": overwrite, **more}
    settings = Export.make({"out": _path_text(out), **given})
    whole = _lesson(scene)
    lesson = lesson or settings.format == PAGE
    return export_now(lambda: lesson_work(whole, settings) if lesson else export_work(whole.scene(), settings))


def widget(scene: Source | None = None) -> "Widget":
    """The scene live in a notebook. Its `scene` follows the user's edits."""
    from linviz.web.widget import Widget

    return Widget(open_source(None, {}) if scene is None else _lesson(scene))


def show(scene: Source | None = None) -> None:
    """Open the window, and return when it is closed. A notebook without a display gets a widget instead."""
    if _in_a_notebook_without_a_display():
        sys.modules["IPython.display"].display(widget(scene))
        return
    from linviz.gui.app import launch

    lesson = open_source(None, {}) if scene is None else _lesson(scene)
    if not isinstance(scene, str | PathLike):
        launch(lesson, own=not all(map(dataset_name, lesson.scenes)))
        return
    # As on the command line, a file is the user's own, and Save writes a scene file back.
    path = Path(scene)
    launch(lesson, path if is_scene_file(path) else None, own=path.is_file())


def _in_a_notebook_without_a_display() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    has_display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    # Colab names a display that nobody sees.
    return hasattr(shell, "kernel") and (not has_display or "google.colab" in sys.modules)


def save(scene: Source, path: FilePath) -> None:
    """Write a scene file. Of a table's file, an array or a data frame, it holds only the chosen columns."""
    target = Path(_path_text(path))
    write_lesson(_lesson(scene), target)


def load(path: FilePath, scene: int | None = None) -> Scene:
    """Read a scene file. Of a lesson, the scene with this number from 1, or else its cover."""
    return read_lesson(Path(_path_text(path))).scene(scene)


def _lesson(given: object) -> Lesson:
    if isinstance(given, Lesson):
        return given
    if isinstance(given, Result):
        return Lesson(scenes=(given.scene,))
    if isinstance(given, Scene):
        return Lesson(scenes=(given,))
    if isinstance(given, str | PathLike):
        return open_source(Path(given) if isinstance(given, PathLike) else given, {})
    raise InputError(
        f"Give a scene, a lesson, a result, a file or a built-in's name, not {type(given).__name__}. "
        "linviz.make_scene makes a scene from data."
    )


def _path_text(given: object) -> str:
    if not isinstance(given, str | PathLike):
        raise InputError(f"Give the path as text or a Path, not {type(given).__name__}.")
    return fspath(given)


def _range(given: Any) -> tuple[str, float, float]:
    try:
        name, low, high = given
        return str(name), float(low), float(high)
    except (TypeError, ValueError):
        raise InputError('Give an axis as (parameter, from, to), such as ("w1", -6, 6).') from None


def _values(given: Any) -> dict[str, float]:
    try:
        return {name: float(value) for name, value in dict(given).items()}
    except (TypeError, ValueError):
        raise InputError('Give `at` as a dictionary of numbers, such as {"w2": 1.0}.') from None


def _check_names(given: Iterable[str], known: Sequence[str]) -> None:
    for name in given:
        if name in known:
            continue
        if get_close_matches(name, known, cutoff=0.75):
            raise InputError(no_such("option", name, known))
        # All of them, where `no_such` would stop after the first two dozen.
        raise InputError(f"There is no option “{name}”. Choose from: {', '.join(known)}.")


def _picture(scene: Scene) -> bytes:
    from linviz.exporting import picture

    return picture(scene)


use_painter(_picture)

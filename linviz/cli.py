"""The command line."""

import gc
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import click

import linviz
from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.core.base.jobs import Job, Work, finish
from linviz.core.base.registry import Named, Registry
from linviz.core.base.text import count, listing
from linviz.core.losses import LOSSES
from linviz.core.metrics import METRICS
from linviz.core.models import MODELS
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.penalties import PENALTIES
from linviz.engine import Engine
from linviz.engine.exercises.grading import grade_folder, grade_table
from linviz.engine.homework import as_the_path_has_it, own_path
from linviz.engine.own_paths import with_path
from linviz.engine.report import describe, report, report_text, run_notes
from linviz.engine.solution import opening_notes
from linviz.files.csv_out import csv_text, write_rows, write_traces
from linviz.files.datasets import datasets
from linviz.files.lessons import lessons
from linviz.files.scene_file import SUFFIX, write_lesson
from linviz.files.sources import is_scene_file, is_table_file, open_source
from linviz.scene import Lesson
from linviz.scene.conventions import CONVENTIONS
from linviz.scene.edits import with_view
from linviz.scene.options import check_options
from linviz.scene.view import OVERLAYS

T = TypeVar("T")
Handler = Callable[..., None]

_MEMBER = "NAME[:key=value,...]"
_SCENE_OPTIONS = (
    click.argument("source", required=False),
    click.option(
        "--x",
        multiple=True,
        metavar="COLUMN",
        help="A feature: a column's name or number, a formula, or `all`. Repeatable.",
    ),
    click.option("--y", metavar="COLUMN", help="The target."),
    click.option("--positive", metavar="LABEL", help="The positive class; all others are negative."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, or a MATLAB file's variable."),
    click.option("--separator", metavar="comma|semicolon|tab|bar|spaces", help="Guessed if left out."),
    click.option("--decimal", metavar="point|comma", help="The decimal mark. Guessed if left out."),
    click.option("--encoding", metavar="NAME", help="Of the text, such as cp1250. Guessed if left out."),
    click.option("--header", metavar="ROW", help="The row with the names, from 1; 0 for none. Guessed if left out."),
    click.option("--scene", type=int, metavar="N", help="Only this scene of a lesson, from 1."),
    click.option("--formula", metavar="TEXT", help="An objective in one or two variables, in place of data."),
    click.option("--model", metavar=_MEMBER, help="See `linviz list models`."),
    click.option("--loss", metavar=_MEMBER, help="See `linviz list losses`."),
    click.option("--reduction", metavar="mean|sum", help="Whether J is divided by the number of rows."),
    click.option("--penalty", metavar=_MEMBER, help="See `linviz list penalties`."),
    click.option("--lambda", "lam", metavar="NUMBER", help="The strength of the penalty."),
    click.option(
        "--penalize", metavar="w3,w4,b", help="The parameters that the penalty covers. The default is the weights."
    ),
    click.option(
        "--convention", metavar="NAME", help="Notation, halving and reduction. See `linviz list conventions`."
    ),
    click.option("--notation", metavar="w|w-alpha|theta", help="Show w, b and η; w, b and α; or θ₀, θ₁ and α."),
    click.option("--classes-as", metavar="-1/1|0/1", help="How formulas number the classes."),
    click.option("--vary", metavar="SETTING=a,b,c", help="Compare up to four values of a setting, side by side."),
    click.option("--degree", metavar="N", help="The degree of the polynomial terms."),
    click.option("--scale", metavar="none|standard|min-max|l2", help="How the terms are scaled."),
    click.option("--test-fraction", metavar="F", help="The share of rows that is held out."),
    click.option("--test", metavar="TABLE", help="A table of held-out rows, with the same columns."),
    click.option("--folds", metavar="K", help="Cross-validate the optimum in so many folds."),
    click.option("--gaps", metavar="drop|fill", help="Drop rows with a gap, or fill it from the training rows."),
    click.option("--class-weight", metavar="balanced|LABEL=W,...", help="How much each class's rows count in J."),
    click.option("--predict", metavar="a=1,b=2", help="A new row to predict."),
    click.option("--threshold", metavar="P", help="The probability from which on a row is called positive."),
    click.option("--optimizer", "optimizers", multiple=True, metavar=_MEMBER, help="Repeat it for a race."),
    click.option("--mine", multiple=True, metavar="PATH.csv", help="Your own path, to show and check. Repeatable."),
    click.option("--start", metavar="w1=3,b=-1", help="Where runs start. A linear model's default is zero."),
    click.option("--pin", multiple=True, metavar="w2=1", help="Parameters that are not optimized."),
    click.option("--steps", metavar="N", help="How many steps each run takes."),
    click.option("--seed", metavar="N", help="Decides batches, searches and the held-out rows."),
    click.option("--student", metavar="NAME", help="Who works on an exercise. It may decide the data."),
    click.option("--answer", metavar="NUMBER", help="The answer to an exercise's question."),
    click.option("--save", type=Path, metavar="FILE.linviz", help="Also write the scene to this file."),
    click.option("--overwrite", is_flag=True, help="Replace files that exist."),
)


def _scene_options(command: Handler) -> Handler:
    for option in reversed(_SCENE_OPTIONS):
        command = option(command)
    return command


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = bool(args) and args[0] in (*self.commands, "-h", "--help", "--version")
        return super().parse_args(ctx, args if own else ["show", *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(linviz.__version__, prog_name="linviz")
def commands() -> None:
    """Watch linear models being trained.

    `linviz [SOURCE] [options]` opens the window. SOURCE is a table, a scene file (*.linviz), or the name of a built-in
    lesson or data set. `linviz show --help` lists the options.
    """


@commands.command()
@_scene_options
def show(source: str | None, **options: Any) -> None:
    """Open the window. The word `show` may be left out."""
    # The window collects for itself, and a collection during the imports only delays the first picture.
    gc.disable()
    from linviz.gui.app import launch, launch_import

    changed = any(options[name] for name in options if name not in ("save", "overwrite"))
    path = Path(source) if source and is_scene_file(Path(source)) and not changed else None
    try:
        lesson = _open(source, options)
    except ChoiceNeeded:
        if source is None or not Path(source).is_file() or options["mine"]:
            raise
        words = _words(options)
        check_options(words)
        launch_import(Path(source), words, options["save"])
        return
    launch(_save(lesson, options), options["save"] or path, own=source is not None and Path(source).is_file())


@commands.command()
@_scene_options
@click.option("--json", "as_json", is_flag=True, help="Print strict JSON.")
@click.option("--trace", type=Path, metavar="FILE.csv", help="Write every step of every run.")
def run(source: str | None, as_json: bool, trace: Path | None, **options: Any) -> None:
    """Run the optimizers and print the numbers."""
    _check_free(trace, options["overwrite"])
    lesson = _open(source, options)
    engine = Engine()
    engine.check(scene := lesson.scene())
    _save(lesson, options)
    solution = _with_progress(engine.solve(scene), "Running")
    _notify([*solution.remarks, *run_notes(solution)])
    if trace is not None:
        _with_progress(write_traces(solution.traces_by_label, trace), "Writing")
    click.echo(json.dumps(report(solution), indent=2, allow_nan=False) if as_json else report_text(solution))


@commands.command()
@_scene_options
@click.option("--out", required=True, metavar="PATH", help="A folder for frames, or a png, svg, pdf, gif, mp4 or html.")
@click.option("--size", metavar="1920x1080", help="In pixels.")
@click.option("--frames", metavar="N", help="How many, evenly spread. By default one per step, and at most 300.")
@click.option("--panel", "panels", multiple=True, metavar="NAME", help="Only this one. See `linviz list panels`.")
@click.option("--theme", metavar="light|dark")
@click.option("--colour-map", metavar="lagoon|viridis|cividis|magma|grey")
@click.option("--from", "first", metavar="STEP", help="The first frame's step.")
@click.option("--to", "last", metavar="STEP", help="The last frame's step, or a picture's.")
@click.option("--fps", metavar="N", help="The frame rate of a GIF or MP4.")
@click.option("--overlay", multiple=True, metavar="NAME", help="Add one. See `linviz list overlays`.")
@click.option("--lesson", "whole", is_flag=True, help="Every scene: pages of a pdf, or pictures in a folder.")
def export(source: str | None, whole: bool, **options: Any) -> None:
    """Write frames, a picture, a film or a live page. Needs no display."""
    from linviz.exporting import Export, export_work, lesson_work
    from linviz.exporting.settings import PAGE
    from linviz.panels.arrangement import wants_solids

    given = {name: options[name] if name == "overwrite" else options.pop(name, None) for name in Export.model_fields}
    settings = Export.make({name: value for name, value in given.items() if value})
    whole = whole or settings.format == PAGE
    overlays = options.pop("overlay")
    lesson = _open(source, options)
    scenes = [with_view(each, overlays=(*each.view.overlays, *overlays)) for each in lesson.scenes]
    scenes = scenes if whole else [scenes[lesson.cover]]
    flat = any(map(wants_solids, scenes))
    _notify(["3D is exported from the window only; this is the flat picture."] if flat else [])
    engine = Engine()
    work = (
        lesson_work(lesson.edit(scenes=scenes), settings) if whole else export_work(scenes[0], settings, None, engine)
    )
    paths = _with_progress(work, "Exporting")
    if not whole and is_table_file(source):
        # A picture of a few panels does not say that its run has fallen short.
        _notify(run_notes(finish(engine.solve(scenes[0]))))
    _save(lesson, options)
    _notify([f"Wrote {paths[0]}." if paths == [settings.out] else f"Wrote {len(paths):,} frames to {settings.out}."])


@commands.command()
@click.option("--out", required=True, type=Path, metavar="FILE.html")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def demo(out: Path, overwrite: bool) -> None:
    """Write all the built-in lessons as one live page."""
    from linviz.web.header import Look
    from linviz.web.page import write_page

    _check_free(out, overwrite)
    _with_progress(write_page(open_source(lessons()[0].name, {}), out, Look(gallery=True)), "Exporting")
    _notify([f"Wrote {out}."])


@commands.command()
@click.argument("exercise", metavar="EXERCISE.linviz")
@click.argument("folder", type=Path)
@click.option("--out", type=Path, metavar="FILE.csv", help="Write the table to this file, and do not print it.")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def grade(exercise: str, folder: Path, out: Path | None, overwrite: bool) -> None:
    """Compute every handed-in file in FOLDER again, and print a CSV with a row for each."""
    _check_free(out, overwrite)
    original = open_source(exercise, {})
    _notify([f"The original holds the work of {original.student}. Was it handed out so?"] if original.student else [])
    grades = _with_progress(grade_folder(original, folder, [Path(exercise), *filter(None, [out])]), "Grading")
    headings, *rows = grade_table(original, grades)
    if out is None:
        click.echo(csv_text([headings, *rows]), nl=False)
    else:
        finish(write_rows(list(map(str, headings)), rows, out))
    states = Counter(each.status for each in grades)
    _notify([f"{count(len(grades), 'file')}: {listing(f'{amount} {status}' for status, amount in states.items())}."])


def _members(family: Registry[Any]) -> list[dict[str, Any]]:
    return [{**_about(kind), "settings": kind().model_dump(mode="json")} for kind in family]


def _about(kind: type[Named]) -> dict[str, Any]:
    return {"name": kind.name, "title": kind.title, "summary": kind.summary()}


def _panels() -> list[dict[str, Any]]:
    from linviz.panels.arrangement import slots

    return [{"name": slot, "title": title, "summary": title} for slot, title in slots().items()]


_LISTS: dict[str, Callable[[], list[dict[str, Any]]]] = {
    "lessons": lambda: [asdict(entry) for entry in lessons()],
    "datasets": lambda: [asdict(entry) for entry in datasets()],
    "models": lambda: _members(MODELS),
    "losses": lambda: _members(LOSSES),
    "penalties": lambda: _members(PENALTIES),
    "metrics": lambda: [_about(kind) for kind in METRICS],
    "conventions": lambda: [
        {"name": name, "title": each.title, "summary": each.summary} for name, each in CONVENTIONS.items()
    ],
    "optimizers": lambda: _members(OPTIMIZERS),
    "overlays": lambda: [_about(kind) for kind in OVERLAYS if kind.switched],
    "panels": _panels,
}


@commands.command("list")
@click.argument("kind", required=False, type=click.Choice(list(_LISTS)))
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of objects.")
def list_(kind: str | None, as_json: bool) -> None:
    """List what is built in."""
    groups = {name: _LISTS[name]() for name in ([kind] if kind else _LISTS)}
    if as_json:
        click.echo(json.dumps([{**entry, "kind": name} for name in groups for entry in groups[name]], indent=2))
        return
    for name, entries in groups.items():
        click.secho(name.capitalize(), bold=True)
        for entry in entries:
            click.echo(f"  {entry['name']:<22}{entry['summary']}")
            if kind and entry.get("settings"):
                settings = (f"{key}={'…' if value is None else value}" for key, value in entry["settings"].items())
                click.echo(f"  {'':<22}  {', '.join(settings)}")


def _words(options: dict[str, Any]) -> dict[str, Any]:
    """The options that are given and say something about the scene."""
    words = {name: value for name, value in options.items() if value not in (None, ())}
    words.pop("save", None)
    words.pop("overwrite")
    if "pin" in words:
        words["pin"] = ",".join(words["pin"])
    return words


def _open(source: str | None, options: dict[str, Any]) -> Lesson:
    save = options["save"]
    _check_free(save, options["overwrite"])
    if save is not None and not is_scene_file(save):
        raise InputError(f"A scene file's name must end in {SUFFIX}.")
    words = _words(options)
    lesson = open_source(source, words)
    scene = lesson.scene()
    if options["mine"] and is_table_file(source):
        scene = finish(as_the_path_has_it(scene, options["mine"][0], words))
    for name in options["mine"]:
        scene = with_path(scene, finish(own_path(scene, name)))
        lesson = lesson.edit(scenes=[scene if at == lesson.cover else each for at, each in enumerate(lesson.scenes)])
    if scene.formula is None:
        _notify(opening_notes(scene))
        _notify(
            ["The penalty does nothing while λ is 0. Give --lambda too."]
            if "penalty" in words and not scene.lam and scene.vary is None
            else []
        )
        guessed = not ("x" in words and "y" in words) and is_table_file(source)
        one_of_many = scene.two_classes and scene.positive is None and len(scene.table[scene.target].classes) > 2
        _notify([f"Fitting {describe(scene)}."] if guessed or one_of_many else [])
    return lesson


def _save(lesson: Lesson, options: dict[str, Any]) -> Lesson:
    if options["save"] is not None:
        write_lesson(lesson, options["save"])
    return lesson


def _check_free(path: Path | None, overwrite: bool) -> None:
    if path is not None and not overwrite and path.exists():
        raise InputError(f"{path} exists. Add --overwrite to replace it.")


def _notify(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(note, err=True)


def _with_progress(work: Work[T], label: str) -> T:
    """Finish `work`; if it takes a while and a terminal is watching, with a progress bar."""
    job = Job(work)
    try:
        job.advance(0.3)
        with click.progressbar(
            length=1000, label=label, file=sys.stderr, hidden=job.done or not sys.stderr.isatty()
        ) as bar:
            while not job.done:
                job.advance(0.1)
                bar.update((1000 if job.done else int(1000 * job.fraction)) - bar.pos)
    finally:
        work.close()
    return job.result


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in a code page that has no η.
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
    try:
        commands.main(prog_name="linviz", standalone_mode=False, windows_expand_args=False)
    except (InputError, click.ClickException) as error:
        click.echo(f"linviz: {error if isinstance(error, InputError) else error.format_message()}", err=True)
        sys.exit(2)
    except OSError as error:
        click.echo(
            f"linviz: {error.strerror or error}" + (f": {error.filename!s:.200}" if error.filename else "."), err=True
        )
        sys.exit(2)
    except MemoryError:
        click.echo("linviz: There is not enough memory for this. Use fewer rows, parameters or steps.", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)

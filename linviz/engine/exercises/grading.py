"""A folder of handed-in files, each computed again and held against the original."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Progress, Subwork, Work, quietly
from linviz.engine.engine import Engine
from linviz.files.csv_out import Cell
from linviz.files.scene_file import read_lesson
from linviz.files.sources import is_scene_file
from linviz.scene import Lesson, Scene
from linviz.scene.as_given import as_given
from linviz.scene.locks import locked_change, locked_controls
from linviz.scene.personal import plain_name


@dataclass(frozen=True)
class Grade:
    # From the folder on.
    file: str
    status: Literal["ok", "altered", "broken"]
    student: str = ""
    # By the page's number from 1. A page that was altered is left out.
    solved: dict[int, bool] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def handed_in(folder: Path, besides: Sequence[Path]) -> list[Path]:
    """In its subfolders too, as course sites deliver them; without the litter that archivers and file managers add."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    skipped = {path.resolve() for path in besides}
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.resolve() not in skipped)
    litter = (".", "__MACOSX", "Thumbs.db", "desktop.ini")
    return [path for path in files if not any(part.startswith(litter) for part in path.relative_to(folder).parts)]


def grade_folder(original: Lesson, folder: Path, besides: Sequence[Path] = ()) -> Work[list[Grade]]:
    """`besides` are files that are no student's."""
    if not original.task_pages:
        raise InputError("This lesson has no page with a goal or a question, so there is nothing to grade.")
    if not (files := handed_in(folder, besides)):
        raise InputError(f"There are no files to grade in {folder}.")
    grades = []
    for path in files:
        # A name from another system's archive need not be valid text.
        file = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        try:
            grades.append((yield from _grade(original, path, file)))
        except Exception as error:
            # One file must not cost a whole class its marks.
            grades.append(Grade(file, "broken", notes=(f"It cannot be graded: {error!s:.200}",)))
        yield Progress(len(grades) / len(files))
    names = Counter(plain_name(grade.student) for grade in grades)
    return [
        replace(grade, notes=(*grade.notes, "Another file has the same name."))
        if grade.student and names[plain_name(grade.student)] > 1
        else grade
        for grade in grades
    ]


def _grade(original: Lesson, path: Path, file: str) -> Subwork[Grade]:
    try:
        handed = read_lesson(path)
    except InputError as error:
        return Grade(
            file,
            "broken",
            notes=(
                str(error).replace(path.name, PurePosixPath(file).name)
                if is_scene_file(path)
                else "It is not a linviz file.",
            ),
        )
    student = handed.student
    solved = {}
    taken: list[Scene] = []
    notes = [] if student else ["It has no name."]
    for page in original.task_pages:
        scene = _counterpart(original, page, handed, taken)
        if isinstance(scene, str):
            notes.append(f"Page {page} {scene}.")
            continue
        taken.append(scene)
        try:
            mark = (yield from quietly(Engine().solve(as_given(original.scene(page), scene).edit(vary=None)))).mark
        except InputError as error:
            mark = None
            notes.append(f"Page {page} cannot be computed. {error}")
        solved[page] = mark is not None and mark.solved
    return Grade(file, "ok" if len(solved) == len(original.task_pages) else "altered", student, solved, tuple(notes))


def _counterpart(original: Lesson, page: int, handed: Lesson, taken: Sequence[Scene]) -> Scene | str:
    """The student's work on a page, wherever that now is among theirs; or what is wrong with it."""
    given = original.scene(page).edit(student=handed.student)
    assert given.exercise is not None
    nearest_first = sorted(enumerate(handed.scenes, 1), key=lambda numbered: abs(numbered[0] - page))
    alike = [
        scene
        for _, scene in nearest_first
        if scene.exercise is not None
        and scene.exercise.edit(hint=given.exercise.hint) == given.exercise
        and not any(scene is other for other in taken)
    ]
    locked = locked_controls(original, given)
    changes = [
        "the name" if each.student != handed.student else locked_change(locked, given, as_given(given, each))
        for each in alike
    ]
    if None in changes:
        return alike[changes.index(None)]
    return f"differs in {changes[0]}" if alike else "is missing, or has another task"


def grade_table(original: Lesson, grades: Sequence[Grade]) -> list[list[Cell]]:
    """The headings, and a row for each file."""
    pages = original.task_pages
    table: list[list[Cell]] = [["file", "student", "status", "solved", "out of", *(f"page {n}" for n in pages), "note"]]
    for grade in grades:
        marks = [int(grade.solved[page]) if page in grade.solved else None for page in pages]
        solved = sum(grade.solved.values()) if grade.solved else None
        table.append([grade.file, grade.student, grade.status, solved, len(pages), *marks, " ".join(grade.notes)])
    return table

"""What the Lesson menu and the lesson editor do to a lesson's pages."""

from typing import Any

from linviz.core.base.errors import InputError
from linviz.engine.exercises.marking import read_answer
from linviz.scene import Scene
from linviz.scene.carrying import without_points
from linviz.scene.edits import with_view
from linviz.scene.personal import plain_name
from linviz.session.document import is_spare
from linviz.session.session import Session


def change_lesson(session: Session, name: str, position: int | None = None, **changes: Any) -> None:
    try:
        session.edit_lesson(name, session.document.lesson.edit(**changes), position)
    except InputError as error:
        session.complain(error)


def add_scene(session: Session) -> None:
    """Keep this scene, at this step, and go on working in a copy after it."""
    lesson, position = session.document.lesson, session.document.position
    scenes = list(lesson.scenes)
    scenes[position : position + 1] = session.snapshot(), session.scene.blank_page()
    change_lesson(session, "Add scene", position + 1, scenes=scenes, cover=lesson.cover + (lesson.cover > position))


def borrow_scene(session: Session, scene: Scene) -> None:
    """After this one; or in its place, if this is only the copy that adding left."""
    lesson, position = session.document.lesson, session.document.position
    kept = [] if is_spare(lesson, position) else [session.snapshot()]
    scenes = list(lesson.scenes)
    scenes[position : position + 1] = *kept, scene.edit(student="", answer="")
    cover = lesson.cover + len(kept) * (lesson.cover > position)
    session.playback.open_at(scene.step)
    change_lesson(session, "Borrow scene", position + len(kept), scenes=scenes, cover=cover)


def remove_scene(session: Session) -> None:
    lesson, position = session.document.lesson, session.document.position
    scenes = lesson.scenes[:position] + lesson.scenes[position + 1 :]
    change_lesson(session, "Remove scene", min(position, len(scenes) - 1), scenes=scenes, cover=0)


def move_scene(session: Session, by: int) -> None:
    position = session.document.position
    scenes = list(session.document.lesson.scenes)
    scenes.insert(position + by, scenes.pop(position))
    change_lesson(session, "Move scene", position + by, scenes=scenes, cover=0)


def untouched_page(session: Session) -> Scene:
    """This page as it was opened or last authored. The student's name stays."""
    document = session.document
    page = document.state.untouched[document.position]
    if page.student:
        # It was opened with a student's work on it.
        page = page.edit(answer="", runs=[run.edit(optimizer=without_points(run.optimizer)) for run in page.runs])
    return page.edit(student=session.scene.student)


def reset_page(session: Session) -> None:
    page = untouched_page(session)
    session.playback.open_at(page.step)
    session.edit_lesson("Reset this page", session.document.with_scene(page), own=False)


def begin_trial(session: Session) -> None:
    session.on_trial = session.document.with_scene(session.snapshot())
    session.told.emit("Nothing that you do in this trial is saved. Lesson > Edit Lesson ends it.", False)


def begin_authoring(session: Session) -> None:
    written = session.on_trial
    session.on_trial = None
    if written is not None:
        position = min(session.document.position, len(written.scenes) - 1)
        session.edit_lesson("End the trial", written, position, own=False)
    session.authoring = True
    session.show_again()


def toggle_revealed(session: Session) -> None:
    session.edit("Reveal", _toggled)


def _toggled(scene: Scene) -> Scene:
    toggled = with_view(scene, revealed=not scene.view.revealed)
    return toggled if toggled.along_path == scene.along_path else with_view(toggled, model_box=None)


def give_answer(session: Session, text: str) -> bool:
    def answered(scene: Scene) -> Scene:
        if text:
            read_answer(text)
        return scene.edit(answer=text)

    return session.edit("Answer", answered, own=True)


def name_student(session: Session, name: str) -> bool:
    """On every page with an exercise, so that it is typed once."""
    lesson = session.document.lesson
    try:
        scenes = [_named(scene, name) if scene.exercise else scene for scene in lesson.scenes]
    except InputError as error:
        session.complain(error)
        return False
    change_lesson(session, "Name", scenes=scenes)
    if lesson.student and plain_name(name) != plain_name(lesson.student) and any(each.personalized for each in scenes):
        session.told.emit(
            "Another name has other data, so check every page again. Undo brings the old name back.", True
        )
    return True


def _named(scene: Scene, name: str) -> Scene:
    named = scene.edit(student=name)
    # A range that was fitted to other data may not hold this.
    return with_view(named, model_box=None) if scene.data and named.table != scene.table else named

"""What is pasted or dropped on the front end, or chosen there: a table, a path or a scene file."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from linviz.core.base.jobs import Work, quietly
from linviz.engine import Engine
from linviz.engine.homework import read_own_path, recognized_path
from linviz.engine.own_paths import with_path
from linviz.engine.report import describe
from linviz.engine.solution import opening_notes
from linviz.files.paths import is_own_path, may_be_own_path
from linviz.files.reading import Reading
from linviz.files.scene_file import read_lesson
from linviz.files.sources import is_scene_file
from linviz.scene import Scene
from linviz.scene.arrival import arriving
from linviz.scene.edits import new_scene, revise
from linviz.session import Session

# What to do with it, once it has been read. All of it can be undone.
Taking = Callable[[], Any]


def receive_text(session: Session, text: str) -> None:
    _submit(session, _taking(session, text, False))


def receive_file(session: Session, name: str, data: bytes, as_test: bool) -> None:
    def work() -> Work[Taking]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / (PurePath(name).name or "table")
            path.write_bytes(data)
            return (yield from _taking(session, path, as_test))

    _submit(session, work())


def _submit(session: Session, work: Work[Taking]) -> None:
    session.runner.submit("open", work, lambda take: take(), session.complain)


def _taking(session: Session, source: Path | str, as_test: bool) -> Work[Taking]:
    from linviz.files.tables import read_table

    scene = session.scene
    if isinstance(source, Path) and is_scene_file(source):
        return partial(session.take_lesson, read_lesson(source), own=True)
    paths = []
    if not as_test and is_own_path(source, scene):
        paths = [(yield from quietly(read_own_path(scene, source)))]
    elif not as_test and may_be_own_path(source, scene):
        paths = list((yield from quietly(recognized_path(scene, source))))
    if paths:
        return partial(session.edit, "My path", partial(with_path, path=paths[0]), own=True)
    table = (yield from quietly(read_table(source, Reading()))).table
    if as_test:
        Engine().problem(revise(scene, test=table))
        return partial(session.edit, "Test table", partial(revise, test=table), own=True)
    return partial(_use, session, (yield from quietly(arriving(new_scene(table)))))


def _use(session: Session, scene: Scene) -> None:
    before = session.scene
    session.replace("Data set", scene, own=True)
    if session.scene is not before:
        session.told.emit(" ".join([f"Fitting {describe(scene)}.", *opening_notes(scene)]), False)

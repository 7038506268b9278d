"""Saving, writing in the background, and asking before work is lost."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QWidget

from linviz.core.base.jobs import Work, at_once
from linviz.core.base.text import file_stem, listing
from linviz.files.disk import Stamp, stamp_of
from linviz.files.scene_file import SUFFIX, columns_left_out, write_lesson
from linviz.gui.dialogs.messages import ask, tell
from linviz.gui.faults import explain
from linviz.gui.preferences import Preferences
from linviz.gui.recovery import Recovery
from linviz.gui.widgets.typed import enter_typed
from linviz.session.session import Session


class Saving:
    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self._window = window
        self._session = session
        self._preferences = preferences
        self.recovery = Recovery(window, session)
        # The files that are being written, and what waits for them.
        self._writing: set[Path] = set()
        self._waiting: Callable[[], Any] | None = None

    def fail(self, error: Exception) -> None:
        tell(self._window, explain(error))

    def suggestion(self, ending: str) -> Path:
        document = self._session.document
        recent = self._preferences.recent
        if document.path is not None:
            return document.path.with_name(document.path.stem + ending)
        title = document.lesson.title or ("formula" if document.scene.formula else document.scene.table.title)
        folder = recent[0].parent if recent else Path.cwd()
        return folder / (file_stem(title) + ending)

    @property
    def at_risk(self) -> bool:
        return bool(self._writing) or self._session.document.unsaved

    def after_asking(self, then: Callable[[], Any]) -> None:
        """Do something that would lose unsaved work, once that is saved or given up."""
        enter_typed(self._window)
        if self._writing:
            self._waiting = lambda: self.after_asking(then)
        elif self._session.document.unsaved:
            ask(self._window, "Save your changes first?", {"Save": lambda: self.save(then), "Don't Save": then})
        else:
            then()

    def submit_writing(self, path: Path, work: Work[Path], written: Callable[[], Any]) -> None:
        told = self._session.told

        def finish(_: Path) -> None:
            self._writing.discard(path)
            told.emit(f"Wrote {path}", False)
            written()
            waiting = self._waiting
            self._waiting = None
            if waiting is not None:
                waiting()

        def fail(error: Exception) -> None:
            self._writing.discard(path)
            self._waiting = None
            self.fail(error)

        def report(fraction: float) -> None:
            told.emit(f"Writing {path}: {fraction:.0%}", False)

        self._writing.add(path)
        self._session.runner.submit(f"write {path}", work, finish, fail, progress=report)

    def save(self, then: Callable[[], Any] | None = None) -> None:
        document = self._session.document
        path = document.path
        if path is None:
            self.save_as(then)
        # While this window's own save is under way, the change is its own.
        elif document.changed_on_disk and path not in self._writing:
            question = f"{path.name} has changed on disk since this window opened or saved it."
            answers = {"Save As…": lambda: self.save_as(then), "Replace": lambda: self.write(path, then)}
            ask(self._window, question, answers)
        else:
            self.write(path, then)

    def save_as(self, then: Callable[[], Any] | None = None) -> None:
        self.choose_file("Save As", SUFFIX, lambda path: self.write(path, then))

    def choose_file(self, title: str, ending: str, then: Callable[[Path], None], suggested: str = "") -> None:
        suggestion = str(self.suggestion(suggested + ending))
        if not (name := QFileDialog.getSaveFileName(self._window, title, suggestion, f"*{ending}")[0]):
            return
        path = Path(name if name.lower().endswith(ending) else name + ending)
        # The file dialog has asked about the name as typed, not about this one.
        if path != Path(name) and path.exists():
            ask(self._window, f"{path} exists.", {"Replace": lambda: then(path)})
        else:
            then(path)

    def write(self, path: Path, then: Callable[[], Any] | None) -> None:
        session = self._session
        document = session.document
        saved = document.lesson
        lesson = session.finished_lesson()
        stamp: Stamp | None = None

        def write() -> Path:
            nonlocal stamp
            write_lesson(lesson, path)
            stamp = stamp_of(path)
            return path

        def finish() -> None:
            document.saved(saved, path, stamp)
            self._preferences.remember(path)
            session.show_again()
            if unused := columns_left_out(lesson):
                session.told.emit(f"Wrote {path}, without the columns that no page uses: {listing(unused, 4)}.", False)
            if then is not None:
                then()

        self.submit_writing(path, at_once(write), finish)

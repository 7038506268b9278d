"""Opening scenes, tables and paths, whether they are chosen, pasted or dropped."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work, at_once, quietly
from linviz.core.data.table import Table
from linviz.core.optimizers.recording import Recording
from linviz.engine import Engine
from linviz.engine.homework import read_own_path, recognized_path
from linviz.engine.own_paths import with_path
from linviz.files.lessons import built_in_lesson
from linviz.files.paths import is_own_path, may_be_own_path
from linviz.files.reading import Reading
from linviz.files.scene_file import SUFFIX, read_lesson
from linviz.files.sources import is_scene_file
from linviz.gui.dialogs.messages import ask
from linviz.gui.files.saving import Saving
from linviz.gui.preferences import Preferences
from linviz.scene import Lesson, Scene
from linviz.scene.edits import revise
from linviz.session.document import Document
from linviz.session.session import Session


def _table_patterns() -> str:
    # The readers are not needed for the first picture, so they are not imported before it.
    from linviz.files.tables.formats import table_endings

    return " ".join(f"*.{ending}" for ending in table_endings())


class Opening:
    def __init__(self, window: QWidget, session: Session, preferences: Preferences, saving: Saving) -> None:
        self._window = window
        self._session = session
        self._preferences = preferences
        self._saving = saving

    def open(self) -> None:
        kinds = f"Scenes and tables (*{SUFFIX} {_table_patterns()});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", str(self._saving.suggestion("").parent), kinds)[0]:
            self.open_path(Path(name))

    def open_path(self, path: Path) -> None:
        def show(document: Document) -> None:
            self._preferences.remember(path)
            self._session.open(document)

        def read() -> None:
            if is_scene_file(path):
                self._session.runner.submit("open", at_once(lambda: Document.read(path)), show, self._saving.fail)
            else:
                self.open_table(path, {})

        # Asked before reading: the answer may be to save this very file.
        self._saving.after_asking(read)

    def open_table(self, path: Path, words: Mapping[str, Any], save: Path | None = None) -> None:
        """As a new document, after its preview. `words` are the command line's; `save` is where to write the scene."""

        def show(scene: Scene) -> None:
            self._preferences.remember(path)
            self._session.open(Document(Lesson(scenes=(scene,)), own=True))
            if save is not None:
                self._saving.write(save, None)

        self._import(path, show, words)

    def open_lesson(self, name: str) -> None:
        self._saving.after_asking(lambda: self._session.open(Document(built_in_lesson(name))))

    def use_table(self) -> None:
        """Another table in this scene, where Open would start a new document."""
        if name := self._ask_for_table("Open a Table"):
            self._import(Path(name), lambda scene: self._session.replace("Data set", scene, own=True))

    def use_test_table(self) -> None:
        from linviz.files.tables import read_table

        session = self._session

        def read(path: Path, scene: Scene) -> Work[Table]:
            table = (yield from quietly(read_table(path, Reading()))).table
            Engine().problem(revise(scene, test=table))
            return table

        def take(table: Table) -> None:
            session.edit("Test table", partial(revise, test=table), own=True)

        if name := self._ask_for_table("Open a Test Table"):
            session.runner.submit("open", read(Path(name), session.scene), take, session.complain)

    def open_own_path(self) -> None:
        if name := self._ask_for_table("Open My Path"):
            self._add_path(Path(name))

    def paste_own_path(self) -> None:
        self._add_path(QGuiApplication.clipboard().text())

    def _add_path(self, source: Path | str) -> None:
        session = self._session
        session.runner.submit("open", read_own_path(session.scene, source), self._take_path, session.complain)

    def _take_path(self, path: Recording) -> None:
        self._session.edit("My path", lambda scene: with_path(scene, path), own=True)

    def _ask_for_table(self, title: str) -> str:
        kinds = f"Tables ({_table_patterns()});;All files (*)"
        return QFileDialog.getOpenFileName(self._window, title, str(self._saving.suggestion("").parent), kinds)[0]

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, content: QMimeData | None) -> None:
        """What is pasted or dropped: a file, or cells."""
        files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        source = Path(files[0]) if files else content.text() if content else ""
        if is_own_path(source, self._session.scene):
            self._add_path(source)
        elif may_be_own_path(source, self._session.scene):
            work = recognized_path(self._session.scene, source)
            self._session.runner.submit("open", work, partial(self._take_path_or_data, source), self._session.complain)
        else:
            self._receive_data(source)

    def _take_path_or_data(self, source: Path | str, paths: tuple[Recording, ...]) -> None:
        if paths:
            self._take_path(paths[0])
        else:
            self._receive_data(source)

    def _receive_data(self, source: Path | str) -> None:
        if isinstance(source, Path):
            self.open_path(source)
        elif source.strip():
            self._import(source, lambda scene: self._session.replace("Paste", scene, own=True))
        else:
            self._session.complain(InputError("There are no cells on the clipboard. Copy some from a spreadsheet."))

    def _import(self, source: Path | str, use: Callable[[Scene], None], words: Mapping[str, Any] | None = None) -> None:
        from linviz.gui.dialogs.table_import import TableImport

        TableImport(self._window, self._session.runner, source, use, words or {}).open()

    def offer_recovery(self) -> None:
        if (orphan := self._saving.recovery.orphan()) is None:
            return

        def show(lesson: Lesson) -> None:
            self._saving.recovery.adopt(orphan)
            document = Document(lesson, own=True)
            document.safe = None
            self._session.open(document)

        def recover() -> None:
            self._session.runner.submit("open", at_once(lambda: read_lesson(orphan)), show, self._saving.fail)

        answers = {"Recover": recover, "Discard": lambda: orphan.unlink(missing_ok=True)}
        ask(self._window, "linviz did not close properly last time, and there was unsaved work.", answers, "Later")

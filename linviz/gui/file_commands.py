"""Opening, saving and exporting, and asking before work is lost."""

import re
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
from linviz.engine.homework import read_own_path
from linviz.engine.own_paths import with_path
from linviz.files.csv_out import write_columns, write_traces
from linviz.files.disk import Stamp, stamp_of
from linviz.files.lessons import built_in_lesson
from linviz.files.paths import is_own_path
from linviz.files.reading import Reading
from linviz.files.scene_file import SUFFIX, read_lesson, write_lesson
from linviz.files.sources import is_scene_file
from linviz.gui.dialogs.messages import ask, tell
from linviz.gui.faults import explain
from linviz.gui.preferences import Preferences
from linviz.gui.recovery import Recovery
from linviz.gui.widgets.typed import enter_typed
from linviz.render.mesh import Renderer
from linviz.scene import Lesson, Scene
from linviz.scene.edits import revise
from linviz.session.document import Document
from linviz.session.session import Session


def _table_patterns() -> str:
    # The readers are not needed for the first picture, so they are not imported before it.
    from linviz.files.tables.formats import table_endings

    return " ".join(f"*.{ending}" for ending in table_endings())


class FileCommands:
    def __init__(self, window: QWidget, session: Session, preferences: Preferences, renderer: Renderer) -> None:
        self._renderer = renderer
        self._window = window
        self._session = session
        self._preferences = preferences
        self.recovery = Recovery(window, session)
        self._last_export: Any = None
        # The files that are being written, and what waits for them.
        self._writing: set[Path] = set()
        self._waiting: Callable[[], Any] | None = None

    def _fail(self, error: Exception) -> None:
        tell(self._window, explain(error))

    def _suggestion(self, ending: str) -> Path:
        document = self._session.document
        recent = self._preferences.recent
        if document.path is not None:
            return document.path.with_name(document.path.stem + ending)
        title = document.lesson.title or ("formula" if document.scene.formula else document.scene.table.title)
        folder = recent[0].parent if recent else Path.cwd()
        return folder / ((re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "scene") + ending)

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

    def _submit_writing(self, path: Path, work: Work[Path], written: Callable[[], Any]) -> None:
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
            self._fail(error)

        def report(fraction: float) -> None:
            told.emit(f"Writing {path}: {fraction:.0%}", False)

        self._writing.add(path)
        self._session.runner.submit(f"write {path}", work, finish, fail, progress=report)

    def open(self) -> None:
        kinds = f"Scenes and tables (*{SUFFIX} {_table_patterns()});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", str(self._suggestion("").parent), kinds)[0]:
            self.open_path(Path(name))

    def open_path(self, path: Path) -> None:
        def show(document: Document) -> None:
            self._preferences.remember(path)
            self._session.open(document)

        def read() -> None:
            if is_scene_file(path):
                self._session.runner.submit("open", at_once(lambda: Document.read(path)), show, self._fail)
            else:
                self.open_table(path, {})

        # Asked before reading: the answer may be to save this very file.
        self.after_asking(read)

    def open_table(self, path: Path, words: Mapping[str, Any], save: Path | None = None) -> None:
        """As a new document, after its preview. `words` are the command line's; `save` is where to write the scene."""

        def show(scene: Scene) -> None:
            self._preferences.remember(path)
            self._session.open(Document(Lesson(scenes=(scene,)), own=True))
            if save is not None:
                self._write(save, None)

        self._import(path, show, words)

    def open_lesson(self, name: str) -> None:
        self.after_asking(lambda: self._session.open(Document(built_in_lesson(name))))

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

        def take(path: Recording) -> None:
            session.edit("My path", lambda scene: with_path(scene, path), own=True)

        session.runner.submit("open", read_own_path(session.scene, source), take, session.complain)

    def _ask_for_table(self, title: str) -> str:
        kinds = f"Tables ({_table_patterns()});;All files (*)"
        return QFileDialog.getOpenFileName(self._window, title, str(self._suggestion("").parent), kinds)[0]

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, content: QMimeData | None) -> None:
        """What is pasted or dropped: a file, or cells."""
        files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        source = Path(files[0]) if files else content.text() if content else ""
        if is_own_path(source, self._session.scene):
            self._add_path(source)
        elif files:
            self.open_path(Path(files[0]))
        elif content is not None and content.text().strip():
            self._import(content.text(), lambda scene: self._session.replace("Paste", scene, own=True))
        else:
            self._session.complain(InputError("There are no cells on the clipboard. Copy some from a spreadsheet."))

    def _import(self, source: Path | str, use: Callable[[Scene], None], words: Mapping[str, Any] | None = None) -> None:
        from linviz.gui.dialogs.table_import import TableImport

        TableImport(self._window, self._session.runner, source, use, words or {}).open()

    def save(self, then: Callable[[], Any] | None = None) -> None:
        document = self._session.document
        path = document.path
        if path is None:
            self.save_as(then)
        # While this window's own save is under way, the change is its own.
        elif document.changed_on_disk and path not in self._writing:
            question = f"{path.name} has changed on disk since this window opened or saved it."
            answers = {"Save As…": lambda: self.save_as(then), "Replace": lambda: self._write(path, then)}
            ask(self._window, question, answers)
        else:
            self._write(path, then)

    def save_as(self, then: Callable[[], Any] | None = None) -> None:
        self._choose_file("Save As", SUFFIX, lambda path: self._write(path, then))

    def _choose_file(self, title: str, ending: str, then: Callable[[Path], None], suggested: str = "") -> None:
        suggestion = str(self._suggestion(suggested + ending))
        if not (name := QFileDialog.getSaveFileName(self._window, title, suggestion, f"*{ending}")[0]):
            return
        path = Path(name if name.lower().endswith(ending) else name + ending)
        # The file dialog has asked about the name as typed, not about this one.
        if path != Path(name) and path.exists():
            ask(self._window, f"{path} exists.", {"Replace": lambda: then(path)})
        else:
            then(path)

    def _write(self, path: Path, then: Callable[[], Any] | None) -> None:
        session = self._session
        document = session.document
        saved = document.lesson
        lesson = document.with_scene(session.snapshot())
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
            if then is not None:
                then()

        self._submit_writing(path, at_once(write), finish)

    def export(self, ending: str) -> None:
        from linviz.exporting import Export
        from linviz.gui.dialogs.export import ExportDialog

        last = self._last_export
        theme = self._preferences.theme
        kept = {name: getattr(last, name) for name in ("size", "fps")} if last else {}
        ending = ending and ((last and last.format) or ending)
        out = self._suggestion(ending or "-frames")
        out = last.out.with_name(out.name) if last else out
        settings = Export(out=out, theme=theme.name, colour_map=theme.colour_map, **kept)
        dialog = ExportDialog(self._window, self._session, self._renderer, settings)
        dialog.accepted.connect(lambda: setattr(self, "_last_export", dialog.settings))
        dialog.open()

    def export_lesson(self, ending: str) -> None:
        """As a PDF; without an ending, as a folder of pictures."""
        from linviz.exporting import Export, lesson_work
        from linviz.exporting.writing import in_the_way

        lesson = self._session.document.with_scene(self._session.snapshot())
        theme = self._preferences.theme

        def chosen(path: Path) -> None:
            settings = Export(
                out=path, folder=not ending, theme=theme.name, colour_map=theme.colour_map, overwrite=True
            )

            def work(pages: Work[list[Path]]) -> Work[Path]:
                yield from quietly(pages)
                return path

            def write() -> None:
                self._submit_writing(path, work(lesson_work(lesson, settings, self._renderer)), lambda: None)

            # The file dialog has asked about a file, but not about the pictures in a folder.
            if not ending and (obstacle := in_the_way(settings)):
                ask(self._window, obstacle, {"Replace": write})
            else:
                write()

        self._choose_file("Export Lesson", ending, chosen, "" if ending else "-pages")

    def copy_picture(self) -> None:
        from linviz.exporting import Export
        from linviz.gui.dialogs.export import copied, snapshot

        session = self._session
        theme = self._preferences.theme
        settings = Export(out=Path("a.png"), theme=theme.name, colour_map=theme.colour_map, last=session.asked_step)
        work = snapshot(self._renderer, session.scene, settings, Engine())
        session.runner.submit("copy", work, lambda found: copied(session, found[0]), session.complain)

    def export_trace(self) -> None:
        scene = self._session.scene

        def work(path: Path) -> Work[Path]:
            solution = yield from quietly(Engine().solve(scene))
            return (yield from write_traces(solution.traces_by_label, path))

        self._export_csv("Export Trace", "-trace", work)

    def export_data(self) -> None:
        scene = self._session.scene
        columns = [scene.table[name] for name in (*scene.column_names, scene.target)]
        self._export_csv("Export Data", "-data", lambda path: write_columns(columns, path))

    def _export_csv(self, title: str, suggested: str, work: Callable[[Path], Work[Path]]) -> None:
        self._choose_file(title, ".csv", lambda path: self._submit_writing(path, work(path), lambda: None), suggested)

    def offer_recovery(self) -> None:
        if (orphan := self.recovery.orphan()) is None:
            return

        def show(lesson: Lesson) -> None:
            self.recovery.adopt(orphan)
            document = Document(lesson, own=True)
            document.safe = None
            self._session.open(document)

        def recover() -> None:
            self._session.runner.submit("open", at_once(lambda: read_lesson(orphan)), show, self._fail)

        answers = {"Recover": recover, "Discard": lambda: orphan.unlink(missing_ok=True)}
        ask(self._window, "linviz did not close properly last time, and there was unsaved work.", answers, "Later")

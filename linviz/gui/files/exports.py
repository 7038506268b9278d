"""Exporting pictures, lessons and numbers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from linviz.core.base.jobs import Work, quietly
from linviz.engine import Engine
from linviz.files.csv_out import write_columns, write_traces
from linviz.gui.dialogs.messages import ask
from linviz.gui.files.saving import Saving
from linviz.gui.preferences import Preferences
from linviz.render.mesh import Renderer
from linviz.session.session import Session


class Exports:
    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, saving: Saving, renderer: Renderer
    ) -> None:
        self._window = window
        self._session = session
        self._preferences = preferences
        self._saving = saving
        self._renderer = renderer
        self._last_export: Any = None

    def export(self, ending: str) -> None:
        from linviz.exporting import Export
        from linviz.gui.dialogs.export import ExportDialog

        last = self._last_export
        theme = self._preferences.theme
        kept = {name: getattr(last, name) for name in ("size", "fps")} if last else {}
        # A picture or film is of the kind that the last one was.
        ending = (last.format or ending) if last and ending == ".png" and last.format != ".html" else ending
        out = self._saving.suggestion(ending or "-frames")
        out = last.out.with_name(out.name) if last else out
        settings = Export(out=out, theme=theme.name, colour_map=theme.colour_map, **kept)
        dialog = ExportDialog(self._window, self._session, self._renderer, settings)
        dialog.accepted.connect(lambda: setattr(self, "_last_export", dialog.settings))
        dialog.open()

    def export_lesson(self, ending: str) -> None:
        """As a PDF; without an ending, as a folder of pictures."""
        from linviz.exporting import Export, lesson_work
        from linviz.exporting.writing import in_the_way

        lesson = self._session.finished_lesson()
        theme = self._preferences.theme

        def chosen(path: Path) -> None:
            settings = Export(
                out=path, folder=not ending, theme=theme.name, colour_map=theme.colour_map, overwrite=True
            )

            def work(pages: Work[list[Path]]) -> Work[Path]:
                yield from quietly(pages)
                return path

            def write() -> None:
                self._saving.submit_writing(path, work(lesson_work(lesson, settings, self._renderer)), lambda: None)

            # The file dialog has asked about a file, but not about the pictures in a folder.
            if not ending and (obstacle := in_the_way(settings)):
                ask(self._window, obstacle, {"Replace": write})
            else:
                write()

        self._saving.choose_file("Export Lesson", ending, chosen, "" if ending else "-pages")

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
        self._saving.choose_file(
            title, ".csv", lambda path: self._saving.submit_writing(path, work(path), lambda: None), suggested
        )

"""The one dialog for every export, with a preview."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QPushButton, QWidget

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Work
from linviz.core.base.text import count
from linviz.engine import Engine
from linviz.exporting import Export, export_work, lesson_work
from linviz.exporting.camera import Camera
from linviz.exporting.settings import ENDINGS, FILMS, PAGE, STILLS
from linviz.exporting.writing import in_the_way
from linviz.gui.dialogs.base import TaskDialog, room_for
from linviz.gui.dialogs.messages import ask
from linviz.gui.style import label
from linviz.gui.widgets.form import Form, FormRow, column
from linviz.gui.widgets.inputs import Choice, Entry, tool_button
from linviz.panels.arrangement import panel_kinds
from linviz.render.fonts import MEASURE
from linviz.render.mesh import Renderer
from linviz.scene import Scene
from linviz.session.controls.fields import FieldRows
from linviz.session.session import Session

SLOT = "export"
# In pixels: the preview where there is room, and what the rest of the dialog adds to its width and height.
PREVIEW = QSize(608, 380)
AROUND_PREVIEW = QSize(344, 110)
FORMATS = {
    "": "PNG frames",
    ".png": "PNG picture",
    ".svg": "SVG",
    ".pdf": "PDF",
    ".gif": "GIF, looping",
    ".mp4": "MP4",
    PAGE: "Live web page",
}
_FIELDS = ("theme", "colour_map", "first", "last", "frames", "fps")
SIZES = {
    "720p slide": (1280, 720),
    "1080p slide": (1920, 1080),
    "1440p slide": (2560, 1440),
    "4K slide": (3840, 2160),
    "4:3 slide": (1600, 1200),
    "Square": (1080, 1080),
}


def snapshot(
    renderer: Renderer, scene: Scene, settings: Export, engine: Engine, scale: float = 1.0
) -> Work[tuple[QImage, int]]:
    """The export's last frame, and how many frames it has."""
    camera = Camera(scene, settings, engine, renderer)
    yield from camera.focus(0)
    steps = settings.steps(camera.results.last_step, scene)
    yield from camera.focus(steps[-1])
    return camera.image(steps[-1], scale), len(steps)


class ExportDialog(TaskDialog):
    def __init__(self, parent: QWidget, session: Session, renderer: Renderer, settings: Export) -> None:
        super().__init__(parent, "Export", "Export")
        self._session = session
        self._renderer = renderer
        self._scene = session.scene
        self._engine = Engine()
        self.settings = settings
        self.format = Choice("Format")
        self.panel = Choice("Panels")
        self.preset = Choice("Size")
        self.pixels = Entry("Size in pixels")
        self.place = Entry("Save to")
        self.form = Form()
        self.picture = label()
        self.copy = QPushButton("Copy Picture", autoDefault=False)
        self.format.fill([(title, ending) for ending, title in FORMATS.items()])
        self.panel.fill([("All", ()), *((kind.title, (kind.slot,)) for kind in panel_kinds(self._scene))])
        self.preset.fill(list(SIZES.items()))
        self.preset.setPlaceholderText("Custom")
        self._lay_out()
        self.format.chosen.connect(self._choose_format)
        self.panel.chosen.connect(lambda panels: self._edit(panels=panels))
        self.preset.chosen.connect(lambda size: self._edit(size=size))
        self.pixels.entered.connect(lambda size: self._edit(size=size))
        self.place.entered.connect(self._choose_place)
        self.on_click(self.go, self._ask_and_export)
        self.on_click(self.copy, self._copy)
        self.finished.connect(lambda: session.runner.cancel(SLOT))
        self.finished.connect(lambda: session.runner.cancel("preview"))
        self._choose_format(self.settings.format)

    def _lay_out(self) -> None:
        self._side = QWidget()
        body = QHBoxLayout()
        self._side.setFixedWidth(310)
        self._size_row = FormRow("Size", self.preset, self.pixels, even=True)
        rows = (
            FormRow("Format", self.format),
            FormRow("Panels", self.panel),
            self._size_row,
        )
        column(self._side, *rows, self.form).addStretch()
        self.picture.setFixedSize(PREVIEW.boundedTo(room_for(self) - AROUND_PREVIEW))
        self.picture.setAccessibleName("Preview")
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        body.addWidget(self._side)
        body.addWidget(self.picture)
        self._place_row = FormRow("Save to", self.place, tool_button("Browse…", "Choose where to save", self._browse))
        self.footer.insertWidget(3, self.copy)
        layout = column(self, spacing=10, margin=12)
        layout.addLayout(body)
        layout.addWidget(self._place_row)
        layout.addLayout(self.footer)

    def _choose_format(self, ending: str) -> None:
        self.place.enter()
        out = self.settings.out
        stem = out.name.removesuffix(out.suffix if self.settings.format else "-frames")
        # A picture is of the step on screen, unless that is still the start.
        step = self._session.asked_step if ending in STILLS else 0
        self._edit(out=out.with_name(stem + (ending or "-frames")), folder=not ending, first=0, last=step or None)

    def _choose_place(self, text: str) -> None:
        if not text:
            return
        place = os.path.expanduser(text)  # noqa: PTH111 (a path would forget a trailing slash)
        path = Path(place)
        if self.settings.format and path.suffix.lower() not in ENDINGS:
            place = f"{path}{self.settings.format}"
        self._edit(out=place)

    def _browse(self) -> None:
        self.place.enter()
        out = self.settings.out
        ending = self.settings.format
        if ending:
            quiet = QFileDialog.Option.DontConfirmOverwrite
            self._choose_place(QFileDialog.getSaveFileName(self, "Export", str(out), f"*{ending}", options=quiet)[0])
        else:
            self._choose_place(QFileDialog.getExistingDirectory(self, "Folder for the frames", str(out.parent)))

    def _edit(self, **changes: Any) -> None:
        try:
            settings = self.settings = self.settings.edit(**changes)
        except InputError as error:
            self._session.runner.cancel("preview")
            self.fail(error)
            return
        self.format.select(settings.format)
        self.panel.select(settings.panels)
        self._size_row.setVisible(settings.format != PAGE)
        self.preset.select(settings.size)
        self.pixels.show_text("{}x{}".format(*settings.size))
        self.place.show_text(str(settings.out))
        rows = FieldRows(MEASURE).rows(settings, lambda field, value, _: self._edit(**{field: value}), _FIELDS)
        still = settings.format in STILLS
        self.form.show_rows(replace(row, label="Step") if still and row.key == "last" else row for row in rows)
        self.say("")
        width, height = settings.size
        shrink = min(self.picture.width() / width, self.picture.height() / height)
        scale = self.devicePixelRatioF() * shrink
        work = snapshot(self._renderer, self._scene, settings, self._engine, scale)
        self._session.runner.submit("preview", work, self._show_preview, self.fail)

    def _show_preview(self, preview: tuple[QImage, int]) -> None:
        image, frames = preview
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(image))
        length = f", {frames / self.settings.fps:.3g} seconds" if self.settings.format in FILMS else ""
        about = dict.fromkeys(STILLS, "") | {PAGE: "One file with every scene of the lesson, for any browser"}
        self.news.setText(about.get(self.settings.format, count(frames, "frame") + length))

    def _copy(self) -> None:
        work = snapshot(self._renderer, self._scene, self.settings, self._engine)
        self._session.runner.submit("copy", work, lambda found: copied(self._session, found[0]), self._session.complain)
        self.accept()

    def _ask_and_export(self) -> None:
        try:
            obstacle = in_the_way(self.settings)
        except InputError as error:
            self.fail(error)
            return
        if obstacle:
            ask(self, obstacle, {"Replace": lambda: self._export(overwrite=True)})
        else:
            self._export(overwrite=False)

    def _export(self, overwrite: bool) -> None:
        settings = self.settings.edit(overwrite=overwrite)
        if settings.format == PAGE:
            work = lesson_work(self._session.finished_lesson(), settings.edit(theme="light"))
        else:
            work = export_work(self._scene, settings, self._renderer)
        self._set_busy(True)
        self.show_progress(0)
        self._session.runner.submit(SLOT, work, self._finish, self._give_up, progress=self.show_progress)

    def _set_busy(self, busy: bool) -> None:
        for widget in (self._side, self._place_row):
            widget.setEnabled(not busy)

    def _give_up(self, error: Exception) -> None:
        self._set_busy(False)
        self.fail(error)
        self.allow_acting(True)

    def _finish(self, paths: list[Path]) -> None:
        what = "" if self.settings.format else f"{count(len(paths), 'frame')} to "
        self._session.told.emit(f"Wrote {what}{self.settings.out}", False)
        self.accept()


def copied(session: Session, image: QImage) -> None:
    QGuiApplication.clipboard().setImage(image)
    session.told.emit("The picture is on the clipboard.", False)

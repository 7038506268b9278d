"""The dialog that copies a page from a built-in lesson or another file into this lesson."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QListWidget, QWidget

from linviz.core.base.jobs import at_once
from linviz.engine.report import page_titles
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.scene_file import SUFFIX, read_lesson
from linviz.gui.dialogs.base import TaskDialog, resize_within_screen
from linviz.gui.dialogs.gallery import thumbnail
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import column
from linviz.gui.widgets.inputs import Choice
from linviz.panels.drawing.theme import Theme
from linviz.scene import Lesson
from linviz.session.lesson_commands import borrow_scene
from linviz.session.session import Session

SLOT = "borrow"
PREVIEW = QSize(448, 224)
_FILE = "file…"


class BorrowDialog(TaskDialog):
    def __init__(self, parent: QWidget, session: Session, theme: Theme) -> None:
        super().__init__(parent, "Borrow a Page", "Borrow")
        self._session = session
        self._theme = theme
        self.source = Choice("Lesson")
        items: list[tuple[str, object]] = [("Another file…", _FILE)]
        for entry in lessons():
            items += [] if (entry.group, ...) in items else [(entry.group, ...)]
            items.append((entry.title, entry.name))
        self.source.fill(items)
        self.source.chosen.connect(self._choose)
        self.pages = setup(QListWidget(), wordWrap=True, spacing=3, accessibleName="Pages")
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.currentRowChanged.connect(self._preview)
        self.pages.itemDoubleClicked.connect(self.go.click)
        self.picture = label()
        self.picture.setFixedSize(PREVIEW)
        row = QHBoxLayout()
        row.addWidget(self.pages, 1)
        row.addWidget(self.picture, 0, Qt.AlignmentFlag.AlignTop)
        layout = column(self, self.source, spacing=10, margin=14)
        layout.addLayout(row)
        layout.addLayout(self.footer)
        self.on_click(self.go, self._borrow)
        self.finished.connect(lambda: session.runner.cancel(SLOT))
        self.source.select(lessons()[0].name)
        self._choose(lessons()[0].name)
        resize_within_screen(self, 860, 380)

    def _choose(self, name: str) -> None:
        if name != _FILE:
            self._show(built_in_lesson(name))
        elif chosen := QFileDialog.getOpenFileName(self, "Borrow From", "", f"Lessons (*{SUFFIX})")[0]:
            self._session.runner.submit(SLOT, at_once(lambda: read_lesson(Path(chosen))), self._show, self.fail)

    def _show(self, lesson: Lesson) -> None:
        self.pages.clear()
        self._lesson = lesson
        self.pages.addItems(page_titles(lesson))
        self.pages.setCurrentRow(0)
        self.say("The page is copied with its data, after the one on screen.")

    def _preview(self, position: int) -> None:
        def show(image: QImage) -> None:
            image.setDevicePixelRatio(self.devicePixelRatioF())
            self.picture.setPixmap(QPixmap.fromImage(image))

        self.picture.clear()
        if position >= 0:
            work = thumbnail(self._lesson.scenes[position], self._theme, PREVIEW * self.devicePixelRatioF())
            self._session.runner.submit(SLOT, work, show, lambda error: self.picture.setText("No picture"))

    def _borrow(self) -> None:
        borrow_scene(self._session, self._lesson.scenes[self.pages.currentRow()])
        self.accept()

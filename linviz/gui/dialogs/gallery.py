"""The built-in lessons as pictures, by topic."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QImage, QKeyEvent, QPixmap
from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QToolButton, QWidget

from linviz.core.base.jobs import Work
from linviz.engine import Engine
from linviz.exporting import Export
from linviz.exporting.camera import Camera
from linviz.files.lessons import built_in_lesson, lessons
from linviz.gui.dialogs.base import resize_within_screen, room_for
from linviz.gui.faults import guarded
from linviz.gui.style import label, setup, tooltip
from linviz.gui.widgets.form import column
from linviz.panels.drawing.theme import Theme
from linviz.scene import Scene
from linviz.session.session import Session

SLOT = "gallery"
THUMBNAIL = QSize(224, 112)
MOST_COLUMNS = 4
# In pixels: a card with its spacing, and what the margins and the scroll bar add to a row of cards.
CARD_WIDTH = THUMBNAIL.width() + 20
MARGINS = 46


@guarded
class Gallery(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, theme: Theme, choose: Callable[[str], None], current: str | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._theme = theme
        self._choose = choose
        self.cards: dict[str, QToolButton] = {}
        content = QWidget()
        scroll = setup(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        layout = column(content, margin=14)
        fitting = (room_for(self).width() - MARGINS) // CARD_WIDTH
        columns = min(max(fitting, 1), MOST_COLUMNS)
        for topic, entries in groupby(lessons(), lambda entry: entry.group):
            grid = QGridLayout()
            grid.setColumnStretch(columns, 1)
            for index, entry in enumerate(entries):
                grid.addWidget(self._card(entry.name, entry.title, entry.summary), *divmod(index, columns))
            layout.addWidget(label(topic.upper(), "heading"))
            layout.addLayout(grid)
            layout.addSpacing(10)
        scroll.setWidget(content)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        column(self, scroll)
        resize_within_screen(self, columns * CARD_WIDTH + MARGINS, min(parent.height() - 40, 860))
        self.finished.connect(lambda: session.runner.cancel(SLOT))
        self._scroll = scroll
        self._typed = ""
        self._typed_at = 0.0
        QTimer.singleShot(0, self, lambda: self._go_to(self.cards[current or next(iter(self.cards))]))
        self._draw(list(self.cards))

    def _card(self, name: str, title: str, summary: str) -> QToolButton:
        blank = QPixmap(THUMBNAIL)
        blank.fill(QColor(self._theme.grid))
        card = self.cards[name] = setup(QToolButton(), text=title, icon=QIcon(blank), iconSize=THUMBNAIL)
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        card.setToolTip(tooltip(summary))
        card.setAccessibleDescription(summary)
        card.installEventFilter(self)
        card.clicked.connect(lambda: self._pick(name))
        return card

    def _pick(self, name: str) -> None:
        self.accept()
        self._choose(name)

    def eventFilter(self, card: QObject, event: QEvent) -> bool:
        """Enter opens a card. Up and Down go by rows, Home and End to the ends, and typing to a title."""
        if not (
            isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and isinstance(card, QToolButton)
        ):
            return False
        cards = list(self.cards.values())
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            card.click()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            beyond = [other for other in cards if (other.y() - card.y()) * (1 if key == Qt.Key.Key_Down else -1) > 0]
            self._go_to(
                min(beyond, key=lambda other: (abs(other.y() - card.y()), abs(other.x() - card.x())), default=card)
            )
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._go_to(cards[0 if key == Qt.Key.Key_Home else -1])
        elif event.text().isalnum():
            self._typed = self._typed * (monotonic() < self._typed_at + 1) + event.text().casefold()
            self._typed_at = monotonic()
            self._go_to(next((each for each in cards if f" {self._typed}" in f" {each.text().casefold()}"), card))
        else:
            return False
        return True

    def _go_to(self, card: QToolButton) -> None:
        card.setFocus()
        self._scroll.ensureWidgetVisible(card)

    def _draw(self, names: list[str]) -> None:
        """One after the other, from the top."""

        def show(image: QImage) -> None:
            self.cards[names[0]].setIcon(QIcon(QPixmap.fromImage(image)))
            self._draw(names[1:])

        if names:
            work = thumbnail(built_in_lesson(names[0]).scene(), self._theme, THUMBNAIL * self.devicePixelRatioF())
            self._session.runner.submit(SLOT, work, show, self._session.complain)


def thumbnail(scene: Scene, theme: Theme, size: QSize) -> Work[QImage]:
    panels = ("model", "curve" if scene.formula else "feature")
    settings = Export(out=Path("a.png"), size=(896, 448), panels=panels, theme=theme.name, colour_map=theme.colour_map)
    camera = Camera(scene, settings, Engine(), None)
    yield from camera.focus(0)
    yield from camera.focus(step := scene.step or camera.results.last_step)
    return camera.thumbnail(step, size)

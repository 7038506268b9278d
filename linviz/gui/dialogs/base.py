"""What the larger dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QPushButton, QWidget

from linviz.gui.faults import explain
from linviz.gui.style import label, setup
from linviz.gui.widgets.typed import enter_typed

# What the window manager's border and title bar may take, in pixels.
_DECORATION = QSize(16, 40)


def room_for(dialog: QWidget) -> QSize:
    """The largest that `dialog` can be and still lie on its screen. With large scale factors that is not much."""
    return dialog.screen().availableGeometry().size() - _DECORATION


def resize_within_screen(dialog: QWidget, width: int, height: int) -> None:
    dialog.resize(QSize(width, height).boundedTo(room_for(dialog)))


class TaskDialog(QDialog):
    """A dialog that hands work to the worker: it has a line for news, a progress bar, and two buttons."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.news = label(kind="muted", wrap=True)
        self.trouble = label(kind="alarm", wrap=True)
        self.bar = setup(QProgressBar(maximum=1000, textVisible=False), accessibleName="Progress")
        self.go = QPushButton(verb, default=True)
        self.cancel = QPushButton("Cancel", autoDefault=False)
        self.cancel.clicked.connect(self.reject)
        self.footer = QHBoxLayout()
        for widget in (self.news, self.trouble, self.bar, self.cancel, self.go):
            self.footer.addWidget(widget, widget in (self.news, self.trouble, self.bar))
        for button in (self.cancel, self.go):
            # Or they would move as the news grows.
            self.footer.setAlignment(button, Qt.AlignmentFlag.AlignBottom)
        # The buttons that work only while there is neither trouble nor work under way.
        self._acting: list[QPushButton] = []
        self.say("")

    def on_click(self, button: QPushButton, action: Callable[[], None]) -> None:
        """Have `button` act on what is typed too, though not if that is refused or the dialog must first look at it."""

        def clicked() -> None:
            enter_typed(self)
            if button.isEnabled():
                action()

        self._acting.append(button)
        button.clicked.connect(clicked)

    def _only(self, shown: QWidget) -> None:
        for widget in (self.news, self.trouble, self.bar):
            widget.setVisible(widget is shown)
        self.allow_acting(shown is self.news)

    def allow_acting(self, allowed: bool) -> None:
        for button in self._acting:
            button.setEnabled(allowed)

    def say(self, text: str) -> None:
        self.news.setText(text)
        self._only(self.news)

    def fail(self, error: Exception) -> None:
        self.trouble.setText(explain(error))
        self._only(self.trouble)

    def show_progress(self, fraction: float) -> None:
        self.bar.setValue(round(1000 * fraction))
        self._only(self.bar)

"""The list of keys and gestures."""

from collections.abc import Iterable
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QWidget

from linviz.files.datasets import datasets
from linviz.gui.dialogs.base import resize_within_screen
from linviz.gui.dialogs.messages import tell
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import column

GESTURES = {
    "Click in model space": "start there, or guess by hand",
    "Drag the start": "the whole path follows",
    "Hover in model space": "see that model and its loss",
    "Click on a path or curve": "go to that step",
    "Drag the background": "pan",
    "Scroll": "zoom; over an axis, that one only",
    "Drag the line or boundary": "start from that model",
    "Drag a point": "move it",
    "Hover on a point": "see the models that fit it",
    "Double-click the background": "add a point (Shift: other class)",
    "Double-click a point": "change its class",
    "Right-click a point": "delete or relabel it",
    "Double-click a heading": "enlarge that panel",
    "Drop a file": "open it",
    "Tab": "go into the controls",
    "Enter or Esc": "come back to the figure",
}


def show_help(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = {
        action.shortcut().toString(native): action.iconText() for action in actions if not action.shortcut().isEmpty()
    }
    dialog = setup(QDialog(parent), windowTitle="Keys and Gestures")
    content = QWidget()
    scroll = QScrollArea()
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    grid = QGridLayout(content)
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(4)
    # The most useful first: playing, lessons, then the rest in the menus' order.
    first = [QKeySequence(key).toString(native) for key in ("Space", "Right", "Left", "F5", "PgDown", "Ctrl+L", "X")]
    ordered = sorted(keys.items(), key=lambda item: item[0] not in first)
    half = (len(ordered) + 1) // 2
    parts = ("MOUSE", list(GESTURES.items())), ("KEYS", ordered[:half]), ("", ordered[half:])
    for index, (heading, entries) in enumerate(parts):
        grid.addWidget(label(heading, "heading"), 0, 2 * index)
        for row, (how, what) in enumerate(entries, 1):
            grid.addWidget(label(how), row, 2 * index)
            grid.addWidget(label(what, "muted"), row, 2 * index + 1)
    scroll.setWidget(content)
    scroll.setFrameShape(QScrollArea.Shape.NoFrame)
    column(dialog, scroll, margin=8)
    resize_within_screen(dialog, content.width() + 36, min(parent.height() - 60, content.height() + 20))
    dialog.open()


def show_about(parent: QWidget) -> None:
    credits = dict.fromkeys(filter(None, (entry.credit for entry in datasets())))
    about = f"linviz {version('linviz')}\nWatch linear models being trained. MIT licence."
    tell(parent, "\n\n".join([about, "Built on Qt for Python (LGPL), pyqtgraph and NumPy.", "Data", *credits]))

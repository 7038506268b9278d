"""Questions and notices, in plain text."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def ask(parent: QWidget, text: str, answers: Mapping[str, Callable[[], Any]], way_out: str = "Cancel") -> None:
    """The first answer is the default. Escape is the way out, which does nothing."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "linviz", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [box.addButton(f"&{answer}", QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    buttons.append(box.addButton(way_out, QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    commands = dict(zip(buttons, answers.values(), strict=False))
    box.finished.connect(lambda: commands.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()


def tell(parent: QWidget, text: str) -> None:
    ask(parent, text, {}, "OK")

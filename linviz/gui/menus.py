"""The menu bar, built from the table of commands and kept in step with the scene."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from linviz.gui.preferences import Preferences
from linviz.gui.widgets.typed import accepts_typed
from linviz.session.commands import STANDARD, Command
from linviz.session.session import Session


class Menus:
    def __init__(self, window: QMainWindow, session: Session, commands: Iterable[Command]) -> None:
        self._window = window
        self._session = session
        self._commands = {command.name: command for command in commands}
        self._menus: dict[tuple[str, ...], QMenu] = {}
        self.actions = {name: self._add(command) for name, command in self._commands.items()}

    def _menu(self, path: tuple[str, ...]) -> QMenu:
        if path not in self._menus:
            owner = self._menu(path[:-1]) if len(path) > 1 else self._window.menuBar()
            self._menus[path] = QMenu(path[-1], self._window)
            self._menus[path].aboutToShow.connect(self.refresh)
            owner.addMenu(self._menus[path])
        return self._menus[path]

    def _add(self, command: Command) -> QAction:
        *path, text = command.place.removeprefix("-").split("/")
        menu = self._menu(tuple(path))
        action = QAction(text, self._window, checkable=command.checked is not None)
        action.setShortcuts([sequence for key in command.keys for sequence in _sequences(key)])
        action.setStatusTip(command.tip)
        action.triggered.connect(lambda: self._run(command))
        if command.place.startswith("-"):
            menu.addSeparator()
        menu.addAction(action)
        # Also on the window, so that the keys work while presenter mode hides the menu bar.
        self._window.addAction(action)
        return action

    def _run(self, command: Command) -> None:
        if accepts_typed(self._session, self._window):
            command.run()
        self.refresh()

    def add_recent(self, preferences: Preferences, open_path: Callable[[Path], Any]) -> None:
        recent = QMenu("Open &Recent", self._window)

        def fill() -> None:
            recent.clear()
            for path in preferences.recent:
                recent.addAction(str(path).replace("&", "&&"), partial(open_path, path))
            if recent.isEmpty():
                recent.addAction("Nothing yet").setEnabled(False)

        recent.aboutToShow.connect(fill)
        file_menu = self._menu(("&File",))
        file_menu.insertMenu(file_menu.actions()[file_menu.actions().index(self.actions["open"]) + 1], recent)

    def refresh(self, *names: str) -> None:
        """By default every command."""
        for name in names or self._commands:
            command = self._commands[name]
            self.actions[name].setChecked(command.checked is not None and command.checked())
            self.actions[name].setEnabled(command.available(self._session))
        for name, what in zip(("undo", "redo"), self._session.document.labels, strict=True):
            self.actions[name].setText(f"&{name.capitalize()} {what or ''}".strip())


def _sequences(key: str) -> list[QKeySequence]:
    if key.startswith(STANDARD):
        return QKeySequence.keyBindings(QKeySequence.StandardKey[key.removeprefix(STANDARD)])
    return [QKeySequence(key)]

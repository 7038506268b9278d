"""What is remembered between launches, apart from the window's layout."""

from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication

from linviz.panels.drawing.theme import THEMES, MapName, Theme

RECENT = 8


class Preferences(QObject):
    look_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "linviz", "linviz", self)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.look_changed)

    def _choice(self, key: str, choices: tuple[Any, ...]) -> Any:
        stored = self.store.value(key)
        return stored if stored in choices else choices[0]

    @property
    def theme_choice(self) -> str:
        return str(self._choice("theme", ("system", *THEMES)))

    @property
    def theme(self) -> Theme:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.theme_choice == "system" else self.theme_choice == "dark"
        return replace(THEMES["dark" if dark else "light"], colour_map=self._choice("colour_map", get_args(MapName)))

    def set_look(self, key: str, value: str) -> None:
        self.store.setValue(key, value)
        self.look_changed.emit()

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in str(self.store.value("recent", "")).split("\n") if line]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.store.setValue("recent", "\n".join(map(str, list(paths)[:RECENT])))

"""What stands above the figure: the title or the choice of lessons, the menus, and Save."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from linviz.core.base.settings import Settings
from linviz.core.base.text import file_stem
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.resources import RESOURCES
from linviz.files.scene_file import SUFFIX, file_content
from linviz.panels.drawing.theme import THEMES, MapName, ThemeName
from linviz.session import Stage
from linviz.session.commands import Command
from linviz.session.controls.parts import Note, Part, Row, button, choice
from linviz.web.menus import Menus, session_commands
from linviz.web.notices import Notices

# Only a page has this: the licences of all that it carries.
LICENCES = RESOURCES / "NOTICES.txt"


class Look(Settings):
    # None follows the browser.
    theme: ThemeName | None = None
    colour_map: MapName = "lagoon"
    # Whether all the built-in lessons are on offer.
    gallery: bool = False


class Header:
    def __init__(self, stage: Stage, notices: Notices, look: Look) -> None:
        self._stage = stage
        self._session = stage.session
        self._notices = notices
        self._look = look
        # Whether the file that was last asked for is a test table.
        self.wants_test = False
        self.menus = Menus(stage.session, [*self._file_commands(), *session_commands(stage), *self._theme_commands()])
        self.follow_browser("light")

    def rows(self) -> Iterator[Row]:
        undo = self.menus.commands["undo"]
        undoing = button("Undo", "Undo", partial(self.menus.run, undo), enabled=undo.available(self._session))
        yield Row("title", "", (self._title(),))
        yield Row("menus", "", tuple(self.menus.describe()))
        yield Row("buttons", "", (undoing, button("Download the scene file", "Save", self._save)))

    def follow_browser(self, theme: ThemeName) -> None:
        self._show_theme(self._look.theme or theme)

    def ask_for_file(self, test: bool) -> None:
        self.wants_test = test
        self._notices.once(ask=True)

    def _title(self) -> Part:
        title = self._session.document.lesson.title
        if not self._look.gallery:
            return Note("Title", title or "linviz", "")
        items: list[tuple[str, Any]] = []
        for each in lessons():
            items += [] if (each.group, ...) in items else [(each.group, ...)]
            items.append((each.title, each.name))
        current = next((each.name for each in lessons() if each.title == title), None)
        return choice("Built-in lesson", items, current, self._open_built_in, placeholder="Lessons")

    def _open_built_in(self, name: str) -> None:
        self._session.take_lesson(built_in_lesson(name), own=False)

    def _file_commands(self) -> Iterator[Command]:
        yield Command("open", "File/Open a Table or a Saved Scene…", partial(self.ask_for_file, False))
        yield Command("save", "File/Save", self._save, ("Ctrl+S",), "A scene file, to hand in or to go on with.")
        if LICENCES.is_file():
            yield Command(
                "licences", "File/Licences", lambda: self._download(LICENCES.name, LICENCES.read_text("utf-8"))
            )

    def _theme_commands(self) -> Iterator[Command]:
        def is_shown(name: ThemeName) -> bool:
            return self._stage.theme.name == name

        for name in THEMES:
            place = f"View/Theme/{name.capitalize()}"
            yield Command(name, place, partial(self._show_theme, name), checked=partial(is_shown, name))

    def _show_theme(self, name: ThemeName) -> None:
        self._stage.set_look(replace(THEMES[name], colour_map=self._look.colour_map), presenting=False)

    def _save(self) -> None:
        lesson = self._session.finished_lesson()
        name = file_stem(f"{lesson.title or 'scene'} {lesson.student}") + SUFFIX
        self._download(name, json.dumps(file_content(lesson), allow_nan=False, indent=1))
        self._session.document.safe = self._session.document.lesson

    def _download(self, name: str, text: str) -> None:
        self._notices.once(download=[name, text])

"""The session's commands as the front end's menus and keys."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

from linviz.session import Session, Stage
from linviz.session.commands import (
    STANDARD,
    Command,
    compare_commands,
    overlay_commands,
    page_commands,
    run_menu,
    sample_commands,
    tool_commands,
    undo_commands,
    view_commands,
)
from linviz.session.controls.parts import Option, Ticks

_STANDARD_KEYS = {"Undo": "Ctrl+Z"}
# These belong to the browser.
_TAKEN = ("Ctrl+R", "Ctrl+D", "Ctrl+0")


def session_commands(stage: Stage) -> Iterator[Command]:
    session = stage.session
    yield from undo_commands(session)
    yield from tool_commands(stage)
    yield from sample_commands(session)
    yield from run_menu(session)
    yield from view_commands(stage)
    yield from compare_commands(session)
    yield from overlay_commands(session)
    yield Command("next", "&Lesson/&Next Scene", partial(_turn_page, session, 1), ("PgDown",))
    yield Command("previous", "&Lesson/&Previous Scene", partial(_turn_page, session, -1), ("PgUp",))
    yield from page_commands(session)


def _turn_page(session: Session, by: int) -> None:
    session.show_scene(session.document.position + by)


class Menus:
    def __init__(self, session: Session, commands: Iterable[Command]) -> None:
        self._session = session
        self.commands = {command.name: command for command in commands}
        self.keys = {key: command for command in self.commands.values() for key in _keys(command)}

    def run(self, command: Command) -> None:
        if command.available(self._session):
            command.run()

    def describe(self) -> Iterator[Ticks]:
        """What does not apply is left out, since a list on a phone is long enough."""
        titles = list(dict.fromkeys(_path(command)[0] for command in self.commands.values()))
        for title in titles:
            listed = [command for command in self.commands.values() if _path(command)[0] == title]
            available = [command for command in listed if command.available(self._session)]
            items: list[tuple[Option, Command | None]] = []
            for below, commands in groupby(
                sorted(available, key=lambda each: _path(each)[1:-1]), lambda each: _path(each)[1:-1]
            ):
                items += [(Option(name, enabled=False, heading=True), None) for name in below]
                items += [(_option(command), command) for command in commands]
            # The menu stays, so that the others do not move.
            items = items or [(Option("Nothing here applies now", enabled=False), None)]
            yield Ticks(title, tuple(option for option, _ in items), title, act=partial(self._pick, items))

    def _pick(self, items: list[tuple[Option, Command | None]], position: int, gesture: object) -> None:
        if (command := items[position][1]) is not None:
            self.run(command)


def _keys(command: Command) -> list[str]:
    keys = [
        _STANDARD_KEYS.get(key.removeprefix(STANDARD), "") if key.startswith(STANDARD) else key for key in command.keys
    ]
    return [key for key in keys if key and key not in _TAKEN]


def _path(command: Command) -> list[str]:
    return re.sub("&(.)", r"\1", command.place.removeprefix("-")).split("/")


def _option(command: Command) -> Option:
    text = "".join([_path(command)[-1], *(f"  ({key})" for key in _keys(command)[:1])])
    return Option(text, command.tip, ticked=command.checked and command.checked())

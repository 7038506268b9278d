"""What the sections of controls share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from linviz.core.base.registry import Member
from linviz.core.base.settings import Settings
from linviz.scene import Scene
from linviz.scene.controls import Control
from linviz.scene.edits import rescaled, revise
from linviz.scene.variants import comparable_settings
from linviz.session.controls.fields import FieldRows
from linviz.session.controls.parts import Button, Option, Row, Section, button
from linviz.session.notifier import Notifier
from linviz.session.run_commands import toggle_comparison
from linviz.session.stage import Stage

# Rows, after the controls that a lesson can hide them with.
Block = tuple[tuple[Control, ...], Iterable[Row]]


class Group(ABC):
    """A heading with a More switch, over blocks of rows."""

    title: ClassVar[str]

    def __init__(self, stage: Stage, fields: FieldRows, changed: Notifier[()]) -> None:
        self.stage = stage
        self.session = stage.session
        self.advanced = False
        self._fields = fields
        self._changed = changed

    @abstractmethod
    def blocks(self, scene: Scene) -> Iterator[Block]: ...

    def buttons(self, scene: Scene) -> Iterator[Button]:
        """Those in its heading."""
        text = "Less" if self.advanced else "More"
        yield button(f"More {self.title.lower()} settings", text, partial(self.show_more, not self.advanced))

    def show_more(self, advanced: bool) -> None:
        self.advanced = advanced
        self._changed.emit()

    def describe(self) -> Section:
        scene = self.session.scene
        locked = self.session.locked
        comparable = () if "view" in locked else comparable_settings(scene)
        rows = [row for controls, rows in self.blocks(scene) if locked.isdisjoint(controls) for row in rows]
        return Section(self.title, tuple(self.buttons(scene)), tuple(self._dressed(row, comparable) for row in rows))

    def _dressed(self, row: Row, comparable: Iterable[str]) -> Row:
        """With the scene's letters, and with its way to compare."""
        scene = self.session.scene
        label = scene.letters.spelled(row.label)
        if row.setting not in comparable:
            return replace(row, label=label)
        compared = scene.vary is not None and scene.vary.setting == row.setting
        toggle = partial(toggle_comparison, self.session, row.setting)
        compare = button(f"Compare {row.label}", "vs", toggle, down=compared)
        return replace(row, label=label, compare=compare, pinned=self.advanced or compared)

    def form(
        self,
        key: str,
        get: Callable[[Scene], Any],
        put: Callable[[Scene, Any], Scene],
        fields: Iterable[str] | None = None,
        **options: Any,
    ) -> Iterator[Row]:
        """For settings inside the scene. `key` keeps its rows apart from those of other forms."""
        settings: Settings = get(self.session.scene)

        def edit(field: str, value: Any, gesture: object) -> None:
            # A control can lag behind the scene, where its settings may have given way to others.
            if type(get(self.session.scene)) is not type(settings):
                return
            label = settings.hint_for(field).label
            self.session.edit(label, lambda scene: put(scene, get(scene).edit(**{field: value})), gesture)

        for row in self._fields.rows(settings, edit, fields, **{"advanced": self.advanced, **options}):
            yield replace(row, key=f"{key} {row.key}")

    def scene_form(self, *fields: str, **options: Any) -> Iterator[Row]:
        """For the scene's own fields."""
        return self._fields.rows(self.session.scene, self.edit_field, fields, self.advanced, **options)

    def view_form(self, *fields: str) -> Iterator[Row]:
        return self.form("view", lambda scene: scene.view, lambda scene, view: scene.edit(view=view), fields)

    def edit_field(self, field: str, value: Any, gesture: object = None) -> None:
        def change(scene: Scene) -> Scene:
            return rescaled(scene, value) if field == "scale" else revise(scene, **{field: value})

        self.session.edit(Scene.hint_for(field).label, change, gesture)

    def typed(self, label: str, change: Callable[[Scene, str], Scene]) -> Callable[[str], bool]:
        """What an entry does with its text."""
        return lambda text: self.session.edit(label, lambda scene: change(scene, text))


def members(
    family: Iterable[type[Member]], objection: Callable[[Any], str | None] = lambda kind: None
) -> list[tuple[Option | str, Any]]:
    """A family as items for a choice, with each group's name as a heading."""
    items: list[tuple[Option | str, Any]] = []
    for member in family:
        if member.group() and (member.group(), ...) not in items:
            items.append((member.group(), ...))
        reason = objection(member)
        items.append((Option(member.title, reason or member.summary(), reason is None), member))
    return items

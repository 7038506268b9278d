"""What the dock's sections share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QWidget

from linviz.core.base.registry import Member
from linviz.core.base.settings import Settings
from linviz.gui.style import label
from linviz.gui.widgets.form import Form, FormRow, column
from linviz.gui.widgets.inputs import tool_button
from linviz.scene import Scene
from linviz.scene.controls import Control
from linviz.scene.edits import revise
from linviz.scene.variants import comparable_settings
from linviz.session.run_commands import toggle_comparison
from linviz.session.session import Session


class Section(QWidget):
    """A heading with a More switch, over parts that each belong to a control that a lesson can hide."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.session = session
        self._groups = dict[QWidget, tuple[Control, ...]]()
        self._forms: list[Form] = []
        # The rows outside its forms that stand for a setting, by that setting.
        self.setting_rows: dict[str, FormRow] = {}
        self.more = tool_button("More", f"More {title.lower()} settings", self.refresh)
        self.more.setObjectName("more")
        self.more.setCheckable(True)
        self.heading = QHBoxLayout()
        self.heading.addWidget(label(title.upper(), "heading"), 1)
        self.heading.addWidget(self.more)
        self._layout = column(self)
        self._layout.addLayout(self.heading)

    def add(self, controls: Control | tuple[Control, ...], *parts: QWidget) -> None:
        """The parts are hidden while one of these controls is locked."""
        group = QWidget()
        self._groups[group] = (controls,) if isinstance(controls, str) else controls
        column(group, *parts)
        self._layout.addWidget(group)

    def refresh(self) -> None:
        self.more.setText("Less" if self.more.isChecked() else "More")
        self.show_scene(self.session.scene, self.more.isChecked())
        self._dress_rows(self.session.scene)
        for group, controls in self._groups.items():
            filled = any(not part.isHidden() for part in group.children() if isinstance(part, QWidget))
            group.setVisible(filled and self.session.locked.isdisjoint(controls))
        self.setVisible(not all(group.isHidden() for group in self._groups))

    def _dress_rows(self, scene: Scene) -> None:
        """With the scene's letters, and each with its way to compare."""
        comparable = comparable_settings(scene)
        compared = None if scene.vary is None else scene.vary.setting
        for rows in (self.setting_rows, *(form.rows for form in self._forms)):
            for setting, row in rows.items():
                row.name.setText(scene.letters.spelled(row.title))
                compare = partial(toggle_comparison, self.session, setting) if setting in comparable else None
                row.offer_comparing(compare, self.more.isChecked(), setting == compared)

    def show_scene(self, scene: Scene, advanced: bool) -> None:
        raise NotImplementedError

    def form(
        self, get: Callable[[Scene], Any], put: Callable[[Scene, Any], Scene], fields: Iterable[str] | None = None
    ) -> Form:
        """A form for settings inside the scene."""
        form = Form(None if fields is None else tuple(fields))

        def edit(field: str, value: Any, gesture: object) -> None:
            settings: Settings = get(self.session.scene)
            name = settings.hint_for(field).label
            self.session.edit(name, lambda scene: put(scene, get(scene).edit(**{field: value})), gesture)

        form.edited.connect(edit)
        self._forms.append(form)
        return form

    def scene_form(self, *fields: str) -> Form:
        """A form for the scene's own fields."""
        form = Form(fields)
        form.edited.connect(self.edit_field)
        self._forms.append(form)
        return form

    def edit_field(self, field: str, value: Any, gesture: object = None) -> None:
        self.session.edit(Scene.hint_for(field).label, lambda scene: revise(scene, **{field: value}), gesture)


def members(family: Iterable[type[Member]]) -> list[tuple[str, Any]]:
    """A family as items for a Choice, with each group's name as a heading."""
    items: list[tuple[str, Any]] = []
    for member in family:
        if member.group() and (member.group(), ...) not in items:
            items.append((member.group(), ...))
        items.append((member.title, member))
    return items

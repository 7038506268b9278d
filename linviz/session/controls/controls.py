"""The sections of controls, one above the other."""

from collections.abc import Iterator
from functools import partial

from linviz.panels.drawing.measure import TextMeasure
from linviz.scene import Scene
from linviz.scene.variants import compared, compared_values, setting_label, split_values
from linviz.session.controls.data_group import DataGroup
from linviz.session.controls.fields import FieldRows
from linviz.session.controls.model_group import ModelGroup
from linviz.session.controls.numerals import typed_number
from linviz.session.controls.parts import Note, Row, Section, button, entry
from linviz.session.controls.runs_group import RunsGroup
from linviz.session.notifier import Notifier
from linviz.session.stage import Stage


class Controls:
    def __init__(self, stage: Stage, measure: TextMeasure) -> None:
        # They have changed by themselves, and not with the scene or its results.
        self.changed = Notifier[()]()
        self._session = stage.session
        fields = FieldRows(measure)
        self.data = DataGroup(stage, fields, self.changed)
        self._groups = (self.data, ModelGroup(stage, fields, self.changed), RunsGroup(stage, fields, self.changed))

    def describe(self) -> list[Section]:
        sections = [*self._comparison(), *(group.describe() for group in self._groups)]
        nothing = Section(
            "Controls", (), (Row("nothing", "", (Note("Nothing to set", "This page has nothing to set."),)),)
        )
        return [section for section in sections if section.rows] or [nothing]

    def _comparison(self) -> Iterator[Section]:
        """While a setting is compared: its values, which can be typed, and the way to stop."""
        session = self._session
        scene = session.scene
        if scene.vary is None or "view" in session.locked:
            return
        stop = button("Stop comparing", "Stop", partial(session.edit, "Stop comparing", lambda s: s.edit(vary=None)))
        values = entry(
            "Values to compare",
            ", ".join(compared_values(scene)),
            lambda text: session.edit("Compare", partial(_with_values, text=text)),
        )
        label = scene.letters.spelled(setting_label(scene, scene.vary.setting))
        tip = "Up to four values, with commas between. The controls show the first."
        yield Section("Comparing", (stop,), (Row("values", label, (values,), tip),))


def _with_values(scene: Scene, text: str) -> Scene:
    values = [typed_number(value) if "/" in value else value for value in split_values(text)]
    return scene if scene.vary is None else compared(scene, scene.vary.setting, values)

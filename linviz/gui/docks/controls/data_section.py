"""Which data, and which of its columns."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from linviz.core.data.generators import Generator
from linviz.core.data.table import Table
from linviz.files.datasets import dataset_name, dataset_scene, datasets
from linviz.gui.docks.controls.section import Section
from linviz.gui.faults import guarded
from linviz.gui.style import tooltip
from linviz.gui.widgets.form import FormRow
from linviz.gui.widgets.inputs import Choice, tool_button
from linviz.scene import Scene
from linviz.scene.edits import with_dataset, with_view
from linviz.scene.points import blank_scene, resample
from linviz.session.session import Session

_OWN_TABLE, _OWN_FORMULA, _CURRENT = "table…", "formula…", "current…"

# With whether the points have classes.
_BLANKS = {"Draw points": False, "Draw two classes": True}


@guarded
class FeatureChoice(Choice):
    """Looks like a choice, and opens a list of ticks."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Features")
        self.menu = QMenu(self)
        self.menu.triggered.connect(self._toggle)

    def show_columns(self, table: Table, features: Sequence[str], target: str) -> None:
        self._names = [column.name for column in table.columns if column.can_be_feature and column.name != target]
        self._features = tuple(features)
        self.fill([(", ".join(features), None)])

    def showPopup(self) -> None:
        self.menu.clear()
        for heading, alone in (("Use only", True), ("Use together", False)):
            self.menu.addAction(heading).setEnabled(False)
            for name in self._names:
                action = self.menu.addAction(name.replace("&", "&&"))
                toggled = [other for other in self._features if other != name] + [name] * (name not in self._features)
                action.setData([name] if alone else toggled)
                action.setCheckable(not alone)
                action.setChecked(name in self._features)
        self.menu.addAction("All of them").setData(self._names)
        self.menu.popup(self.mapToGlobal(QPoint(0, self.height())))

    def _toggle(self, action: QAction) -> None:
        self.picked.emit(tuple(action.data()))


class DataSection(Section):
    table_wanted = Signal()
    drawing_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Data")
        self.source = Choice("Data set")
        self.features = FeatureChoice()
        self.target = Choice("Target")
        self.positive = Choice("Positive class")
        self.source.chosen.connect(self._choose_source)
        self.features.picked.connect(lambda names: session.revise("Features", features=names))
        self.target.chosen.connect(lambda name: session.revise("Target", target=name))
        self.positive.chosen.connect(lambda name: session.revise("Positive class", positive=name))
        self.generator = self.form(lambda scene: scene.data, _regenerated, ("size", "noise"))
        self.formula, self.split = self.scene_form("formula"), self.scene_form("test_fraction")
        self.resample = tool_button("Resample", "Draw another sample", lambda: session.edit("Resample", resample))
        self.resample.setObjectName("more")
        self.heading.insertWidget(1, self.resample)
        self._rows = (
            FormRow("Features", self.features, tip="The columns that the model reads."),
            FormRow("Target", self.target, tip="The column that it predicts."),
            FormRow("Positive", self.positive, tip="This class against all the others."),
        )
        self.add("data", FormRow("Data set", self.source), self.formula, self.generator, *self._rows, self.split)

    def show_scene(self, scene: Scene, advanced: bool) -> None:
        self._show_source(scene)
        has_data = scene.formula is None
        generated = isinstance(scene.data, Generator)
        self.formula.show_settings(None if has_data else scene)
        self.generator.show_settings(scene.data if isinstance(scene.data, Generator) else None)
        self.split.show_settings(scene if has_data else None, advanced)
        self.resample.setVisible(generated)
        self.more.setVisible(has_data)
        columns = has_data and (advanced or not generated)
        classes = list(scene.table[scene.target].classes) if has_data else []
        labelled = scene.classifies or (1 < len(classes) < scene.table.rows / 3 if has_data else False)
        for row, shown in zip(self._rows, (columns, columns, columns and labelled), strict=True):
            row.setVisible(shown)
        if has_data:
            self.features.show_columns(scene.table, scene.features, scene.target)
            self.target.fill([(column.name, column.name) for column in scene.table.columns if not column.doubt])
            self.target.select(scene.target)
            self.positive.fill([(name, name) for name in classes])
            self.positive.select(scene.positive_label)

    def _show_source(self, scene: Scene) -> None:
        name = dataset_name(scene)
        items: list[tuple[str, object]] = (
            [] if name else [("Your formula" if scene.formula else scene.table.title, _CURRENT)]
        )
        for entry in datasets():
            items += [] if (entry.group, ...) in items else [(entry.group, ...)]
            items.append((entry.title, entry.name))
        self.source.fill(
            [
                *items,
                ("Your own", ...),
                ("Type a formula", _OWN_FORMULA),
                ("Open a table…", _OWN_TABLE),
                *_BLANKS.items(),
            ]
        )
        self.source.select(name or _CURRENT)
        self.source.setToolTip(tooltip("" if scene.formula else scene.table.credit))

    def _choose_source(self, name: str | bool) -> None:
        scene = self.session.scene
        if isinstance(name, bool):
            self.session.replace("New data", blank_scene(name))
            self.drawing_wanted.emit()
        elif name == _OWN_TABLE:
            self.refresh()
            self.table_wanted.emit()
        elif name == _OWN_FORMULA:
            fresh = Scene.make({"formula": "x^2 + 3*y^2", "start": {"x": -2.5, "y": 2}})
            self.session.replace("Formula", with_dataset(scene, fresh))
            self.refresh()
            self.formula.editors["formula"].setFocus()
        elif name not in (_CURRENT, dataset_name(scene)):
            self.session.replace("Data set", with_dataset(scene, dataset_scene(name)))


def _regenerated(scene: Scene, generator: Generator) -> Scene:
    return with_view(scene.edit(data=generator), earlier=())

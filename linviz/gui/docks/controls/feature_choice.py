"""Choosing features: several columns at once."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from linviz.gui.faults import guarded
from linviz.gui.widgets.inputs import Choice
from linviz.scene import Scene

_EVERY, _FORMULA = "every", "formula"


@guarded
class FeatureChoice(Choice):
    """Looks like a choice, and opens a list of ticks."""

    picked = Signal(object)
    every_wanted = Signal()
    formula_wanted = Signal()

    def __init__(self) -> None:
        super().__init__("Features")
        self.menu = QMenu(self)
        self.menu.triggered.connect(self._toggle)

    def show_columns(self, scene: Scene) -> None:
        columns = [
            column.name for column in scene.table.columns if column.can_be_feature and column.name != scene.target
        ]
        self._names = list(dict.fromkeys([*columns, *scene.features]))
        self._features = scene.features
        self.fill([(", ".join(scene.features), None)])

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
        self.menu.addAction("All of them").setData(_EVERY)
        self.menu.addAction("Add a formula…").setData(_FORMULA)
        self.menu.popup(self.mapToGlobal(QPoint(0, self.height())))

    def _toggle(self, action: QAction) -> None:
        if action.data() == _EVERY:
            self.every_wanted.emit()
        elif action.data() == _FORMULA:
            self.formula_wanted.emit()
        else:
            self.picked.emit(tuple(action.data()))

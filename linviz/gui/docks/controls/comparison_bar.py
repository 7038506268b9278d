"""While a setting is compared: its values, which can be typed, and the way to stop."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from linviz.gui.style import label
from linviz.gui.widgets.form import FormRow, column
from linviz.gui.widgets.inputs import Entry, tool_button
from linviz.gui.widgets.numerals import typed_number
from linviz.scene import Scene
from linviz.scene.variants import compared, compared_values, setting_label, split_values
from linviz.session.session import Session


class ComparisonBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.values = Entry("Values to compare")
        self.values.entered.connect(lambda text: session.edit("Compare", lambda scene: _with_values(scene, text)))
        stop = tool_button(
            "Stop", "Stop comparing", lambda: session.edit("Stop comparing", lambda scene: scene.edit(vary=None))
        )
        stop.setObjectName("more")
        heading = QHBoxLayout()
        heading.addWidget(label("COMPARING", "heading"), 1)
        heading.addWidget(stop)
        self._row = FormRow("", self.values, tip="Up to four values, with commas between. The controls show the first.")
        layout = column(self)
        layout.addLayout(heading)
        layout.addWidget(self._row)

    def refresh(self) -> None:
        scene = self._session.scene
        self.setVisible(scene.vary is not None and "view" not in self._session.locked)
        if scene.vary is not None:
            self._row.name.setText(scene.letters.spelled(setting_label(scene, scene.vary.setting)))
            self.values.show_text(", ".join(compared_values(scene)))


def _with_values(scene: Scene, text: str) -> Scene:
    values = [typed_number(value) if "/" in value else value for value in split_values(text)]
    return scene if scene.vary is None else compared(scene, scene.vary.setting, values)

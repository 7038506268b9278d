"""Which data, and which of its columns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from linviz.core.base.limits import MAX_CLASSES
from linviz.core.data.generators import Generator
from linviz.core.data.inputs import feature_name
from linviz.files.datasets import dataset_name, dataset_scene, datasets
from linviz.gui.docks.controls.feature_choice import FeatureChoice
from linviz.gui.docks.controls.section import Section
from linviz.gui.style import tooltip
from linviz.gui.widgets.form import FormRow
from linviz.gui.widgets.inputs import Choice, Entry, tool_button
from linviz.gui.widgets.numerals import shown_number
from linviz.scene import Scene
from linviz.scene.edits import revise, with_axes, with_dataset, with_view
from linviz.scene.guesses import every_feature
from linviz.scene.options import with_row_to_predict
from linviz.scene.points import blank_scene, resample
from linviz.scene.variants import still_comparing
from linviz.session.session import Session

_OWN_TABLE, _OWN_FORMULA, _CURRENT = "table…", "formula…", "current…"

# With how many classes the points have.
_BLANKS = {"Draw points": 0, "Draw two classes": 2, "Draw three classes": 3}


class DataSection(Section):
    table_wanted = Signal()
    test_wanted = Signal()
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
        self.positive.chosen.connect(self._choose_positive)
        self.features.every_wanted.connect(lambda: session.edit("Features", _with_every_feature))
        self.features.formula_wanted.connect(self._ask_for_formula)
        self.generator = self.form(lambda scene: scene.data, _regenerated, ("size", "noise"))
        self.formula, self.split = self.scene_form("formula"), self.scene_form("gaps", "test_fraction", "folds")
        self.resample = tool_button("Resample", "Draw another sample", lambda: session.edit("Resample", resample))
        self.resample.setObjectName("more")
        self.heading.insertWidget(1, self.resample)
        self._rows = (
            FormRow("Features", self.features, tip="The columns that the model reads."),
            FormRow("Target", self.target, tip="The column that it predicts."),
            FormRow("Positive", self.positive, tip="This class against all the others."),
        )
        self.derived = self._entry("Add feature", _with_feature, "log(x), x1*x2, …")
        self.asked = self._entry("Predict", with_row_to_predict, "")
        self.test = Choice("Test table")
        self.test.chosen.connect(self._choose_test)
        self.axes = Choice("Show across"), Choice("Show upwards")
        for position, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._choose_axis, position))
        self._derived_row = FormRow(
            "Add feature", self.derived, tip="A formula over columns. A name with spaces goes in `backticks`."
        )
        self._axes_row = FormRow("Show", *self.axes, tip="What feature space has on its axes.", even=True)
        self._test_row = FormRow("Test table", self.test, tip="Held-out rows from a file of their own.")
        self._asked_row = FormRow("Predict", self.asked, tip="A new row: a value for each column, or name=value.")
        features, *others = self._rows
        columns = (features, self._derived_row, *others, self._axes_row)
        self.add(
            "data",
            FormRow("Data set", self.source),
            self.formula,
            self.generator,
            *columns,
            self.split,
            self._test_row,
            self._asked_row,
        )

    def _entry(self, name: str, change: Callable[[Scene, str], Scene], placeholder: str) -> Entry:
        entry = Entry(name)
        entry.setPlaceholderText(placeholder)

        def enter(text: str) -> None:
            if not self.session.edit(name, lambda scene: change(scene, text)):
                entry.offer_again(text)

        entry.entered.connect(enter)
        return entry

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
            self.features.show_columns(scene)
            self.target.fill([(column.name, column.name) for column in scene.table.columns if not column.doubt])
            self.target.select(scene.target)
            every = [("none: all classes", None)] if scene.many or 2 < len(classes) <= MAX_CLASSES else []
            self.positive.fill([*every, *((name, name) for name in classes)])
            self.positive.select(scene.positive_label if scene.classifies else ...)
        self._show_extras(scene, has_data and advanced)

    def _show_extras(self, scene: Scene, advanced: bool) -> None:
        showing = scene.showing
        self._derived_row.setVisible(advanced)
        self._axes_row.setVisible(
            len(showing.variables) > 2 or bool(scene.view.axes) or (advanced and len(showing.variables) == 2)
        )
        self._test_row.setVisible(advanced or scene.test is not None)
        self._asked_row.setVisible(advanced or scene.predict is not None)
        self.derived.show_text("")
        for position, (choice, nothing) in enumerate(zip(self.axes, ("predictions", "the target"), strict=True)):
            offered = [(nothing, None)] if position or len(showing.variables) > 2 else []
            choice.fill([*offered, *((name, name) for name in showing.variables)])
            choice.select([*showing.axes, None, None][position])
        self.axes[1].setVisible(bool(showing.axes))
        self.test.fill([("none", None), *([(scene.test.title, _CURRENT)] if scene.test else []), ("Open…", _OWN_TABLE)])
        self.test.select(scene.test and _CURRENT)
        self.asked.setPlaceholderText(", ".join(scene.column_names))
        cells = (scene.predict or {}).items()
        self.asked.show_text(
            ", ".join(f"{name}={cell if isinstance(cell, str) else shown_number(cell)}" for name, cell in cells)
        )

    def _ask_for_formula(self) -> None:
        self.more.setChecked(True)
        self.refresh()
        self.derived.setFocus()

    def _choose_positive(self, name: str | None) -> None:
        self.session.revise("Positive class", **({"loss": "softmax"} if name is None else {"positive": name}))

    def _choose_axis(self, position: int, name: str | None) -> None:
        axes = [*self.session.scene.showing.axes, None, None][:2]
        axes[1 - position] = axes[position] if name == axes[1 - position] else axes[1 - position]
        axes[position] = name
        chosen = [] if (position, name) == (0, None) else [each for each in axes if each is not None]
        self.session.edit("Show", lambda scene: with_axes(scene, chosen))

    def _choose_test(self, choice: str | None) -> None:
        if choice is None:
            self.session.revise("Test table", test=None)
        elif choice == _OWN_TABLE:
            self.refresh()
            self.test_wanted.emit()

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

    def _choose_source(self, name: str | int) -> None:
        scene = self.session.scene
        if isinstance(name, int):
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
            self.session.replace("Data set", still_comparing(scene, with_dataset(scene, dataset_scene(name))))


def _regenerated(scene: Scene, generator: Generator) -> Scene:
    return with_view(scene.edit(data=generator), earlier=())


def _with_every_feature(scene: Scene) -> Scene:
    return revise(scene, features=every_feature(scene.table, scene.target))


def _with_feature(scene: Scene, text: str) -> Scene:
    return revise(scene, features=(*scene.features, feature_name(text, scene.table))) if text.strip() else scene

"""Which data, and which of its columns."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from linviz.core.base.limits import MAX_CLASSES
from linviz.core.data.generators import Generator
from linviz.core.data.inputs import feature_name
from linviz.files.datasets import dataset_name, dataset_scene, datasets
from linviz.scene import Scene
from linviz.scene.edits import revise, with_axes, with_dataset, with_view
from linviz.scene.guesses import every_feature
from linviz.scene.options import with_row_to_predict
from linviz.scene.points import blank_scene, resample
from linviz.scene.variants import still_comparing
from linviz.session.controls.fields import FieldRows
from linviz.session.controls.group import Block, Group
from linviz.session.controls.numerals import shown_number
from linviz.session.controls.parts import Button, Option, Row, Ticks, button, choice, entry
from linviz.session.notifier import Notifier
from linviz.session.stage import Stage

_OWN_TABLE, _OWN_FORMULA, _CURRENT = "table…", "formula…", "current…"
# With how many classes the points have.
_BLANKS = {"Draw points": 0, "Draw two classes": 2, "Draw three classes": 3}


class DataGroup(Group):
    title = "Data"

    def __init__(self, stage: Stage, fields: FieldRows, changed: Notifier[()]) -> None:
        super().__init__(stage, fields, changed)
        # Whatever shows the controls asks the user for a file, or gives the keyboard to the control with a name.
        self.table_wanted = Notifier[()]()
        self.test_wanted = Notifier[()]()
        self.focus_wanted = Notifier[str]()

    def buttons(self, scene: Scene) -> Iterator[Button]:
        if isinstance(scene.data, Generator):
            yield button("Draw another sample", "Resample", partial(self.session.edit, "Resample", resample))
        yield from super().buttons(scene) if scene.formula is None else ()

    def blocks(self, scene: Scene) -> Iterator[Block]:
        yield ("data",), self._rows(scene)

    def _rows(self, scene: Scene) -> Iterator[Row]:
        yield self._source(scene)
        if scene.formula is not None:
            yield from self.scene_form("formula")
            return
        generated = isinstance(scene.data, Generator)
        if generated:
            yield from self.form("generator", lambda scene: scene.data, _regenerated, ("size", "noise"))
        yield from self._columns(scene) if self.advanced or not generated else ()
        variables = len(scene.showing.variables)
        if variables > 2 or scene.view.axes or (self.advanced and variables == 2):
            yield self._axes(scene)
        yield from self.scene_form("gaps", "test_fraction", "folds")
        if self.advanced or scene.test is not None:
            items = [("none", None), *([(scene.test.title, _CURRENT)] if scene.test else []), ("Open…", _OWN_TABLE)]
            test = choice("Test table", items, scene.test and _CURRENT, self._choose_test)
            yield Row("test", "Test table", (test,), "Held-out rows from a file of their own.")
        if self.advanced or scene.predict is not None:
            cells = (scene.predict or {}).items()
            text = ", ".join(f"{name}={cell if isinstance(cell, str) else shown_number(cell)}" for name, cell in cells)
            enter = self.typed("Predict", with_row_to_predict)
            asked = entry("Predict", text, enter, placeholder=", ".join(scene.column_names))
            yield Row("predict", "Predict", (asked,), "A new row: a value for each column, or name=value.")

    def _source(self, scene: Scene) -> Row:
        name = dataset_name(scene)
        items: list[tuple[str, Any]] = [] if name else [(scene.table.title if scene.data else "Your formula", _CURRENT)]
        for listed in datasets():
            items += [] if (listed.group, ...) in items else [(listed.group, ...)]
            items.append((listed.title, listed.name))
        items += [("Your own", ...), ("Type a formula", _OWN_FORMULA), ("Open a table…", _OWN_TABLE), *_BLANKS.items()]
        credit = "" if scene.formula else scene.table.credit
        return Row(
            "source", "Data set", (choice("Data set", items, name or _CURRENT, self._choose_source, tip=credit),)
        )

    def _columns(self, scene: Scene) -> Iterator[Row]:
        session = self.session
        yield Row("features", "Features", (self._features(scene),), "The columns that the model reads.")
        if self.advanced:
            derived = entry("Add feature", "", self.typed("Add feature", _with_feature), placeholder="log(x), x1*x2, …")
            tip = "A formula over columns. A name with spaces goes in `backticks`."
            yield Row("derived", "Add feature", (derived,), tip)
        targets = [(column.name, column.name) for column in scene.table.columns if not column.doubt]
        target = choice("Target", targets, scene.target, lambda name: session.revise("Target", target=name))
        yield Row("target", "Target", (target,), "The column that it predicts.")
        classes = list(scene.table[scene.target].classes)
        if scene.classifies or 1 < len(classes) < scene.table.rows / 3:
            every = [("none: all classes", None)] if scene.many or 2 < len(classes) <= MAX_CLASSES else []
            items = [*every, *((name, name) for name in classes)]
            positive = choice(
                "Positive class", items, scene.positive_label if scene.classifies else ..., self._positive
            )
            yield Row("positive", "Positive", (positive,), "This class against all the others.")

    def _features(self, scene: Scene) -> Ticks:
        usable = [each.name for each in scene.table.columns if each.can_be_feature and each.name != scene.target]
        names = list(dict.fromkeys([*usable, *scene.features]))

        def use(features: list[str]) -> Any:
            return partial(self.session.revise, "Features", features=tuple(features))

        def toggled(name: str) -> list[str]:
            return [other for other in scene.features if other != name] + [name] * (name not in scene.features)

        items: list[tuple[Option, Any]] = [
            (Option("Use only", enabled=False, heading=True), None),
            *((Option(name), use([name])) for name in names),
            (Option("Use together", enabled=False, heading=True), None),
            *((Option(name, ticked=name in scene.features), use(toggled(name))) for name in names),
            (Option("All of them"), partial(self.session.edit, "Features", _with_every_feature)),
            (Option("Add a formula…"), self._ask_for_formula),
        ]
        options = tuple(option for option, _ in items)
        return Ticks("Features", options, ", ".join(scene.features), act=lambda position, _: items[position][1]())

    def _axes(self, scene: Scene) -> Row:
        showing = scene.showing
        parts = []
        for position, (name, nothing) in enumerate((("Show across", "predictions"), ("Show upwards", "the target"))):
            offered = [(nothing, None)] if position or len(showing.variables) > 2 else []
            items = [*offered, *((each, each) for each in showing.variables)]
            parts.append(choice(name, items, [*showing.axes, None, None][position], partial(self._axis, position)))
        shown = parts if showing.axes else parts[:1]
        return Row("axes", "Show", tuple(shown), "What feature space has on its axes.", even=True)

    def _ask_for_formula(self) -> None:
        self.show_more(True)
        self.focus_wanted.emit("Add feature")

    def _positive(self, name: str | None) -> None:
        self.session.revise("Positive class", **({"loss": "softmax"} if name is None else {"positive": name}))

    def _axis(self, position: int, name: str | None) -> None:
        axes = [*self.session.scene.showing.axes, None, None][:2]
        axes[1 - position] = axes[position] if name == axes[1 - position] else axes[1 - position]
        axes[position] = name
        chosen = [] if (position, name) == (0, None) else [each for each in axes if each is not None]
        self.session.edit("Show", lambda scene: with_axes(scene, chosen))

    def _choose_test(self, chosen: str | None) -> None:
        if chosen is None:
            self.session.revise("Test table", test=None)
        elif chosen == _OWN_TABLE:
            self.test_wanted.emit()

    def _choose_source(self, name: str | int) -> None:
        scene = self.session.scene
        if isinstance(name, int):
            self.session.replace("New data", blank_scene(name))
            self.stage.set_tool("draw")
        elif name == _OWN_TABLE:
            self.table_wanted.emit()
        elif name == _OWN_FORMULA:
            fresh = Scene.make({"formula": "x^2 + 3*y^2", "start": {"x": -2.5, "y": 2}})
            self.session.replace("Formula", with_dataset(scene, fresh))
            self.focus_wanted.emit(Scene.hint_for("formula").label)
        elif name not in (_CURRENT, dataset_name(scene)):
            self.session.replace("Data set", still_comparing(scene, with_dataset(scene, dataset_scene(name))))


def _regenerated(scene: Scene, generator: Generator) -> Scene:
    return with_view(scene.edit(data=generator), earlier=())


def _with_every_feature(scene: Scene) -> Scene:
    return revise(scene, features=every_feature(scene.table, scene.target))


def _with_feature(scene: Scene, text: str) -> Scene:
    return revise(scene, features=(*scene.features, feature_name(text, scene.table))) if text.strip() else scene

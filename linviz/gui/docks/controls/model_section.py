"""The feature map and the objective, and which plane of it is shown."""

from typing import Any

from linviz.core.losses import LOSSES, Loss
from linviz.core.models import MODELS
from linviz.core.penalties import PENALTIES
from linviz.engine.plane import plane_axes
from linviz.gui.docks.controls.section import Section, members
from linviz.gui.widgets.form import FormRow
from linviz.gui.widgets.inputs import Choice, Entry
from linviz.scene import Scene, View
from linviz.scene.conventions import CONVENTIONS, convention_of, with_convention
from linviz.scene.edits import rescaled, revise, with_view
from linviz.scene.options import with_class_weight, with_penalized
from linviz.scene.scene import comparable
from linviz.scene.suitability import classifies, target_objection
from linviz.session.session import Session


class ModelSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Model")
        self.model = Choice("Model")
        self.model.chosen.connect(lambda kind: self._choose("model", kind))
        self.model_form = self.form(lambda scene: scene.model, lambda scene, model: revise(scene, model=model))
        self._model_row = FormRow("Model", self.model, tip=Scene.hint_for("model").help)
        self.terms = self.scene_form("degree", "scale")
        self.loss = Choice("Loss")
        self.penalty = Choice("Penalty")
        self.second = Choice("Lay over")
        self.loss.chosen.connect(lambda kind: self._choose("loss", kind))
        self.penalty.chosen.connect(lambda kind: self._choose("penalty", kind))
        self.second.chosen.connect(lambda kind: session.edit("Lay over", lambda s: with_view(s, second_loss=kind)))
        self.loss_form = self.form(lambda scene: scene.loss, lambda scene, loss: revise(scene, loss=loss))
        self.penalty_form = self.form(
            lambda scene: scene.penalty, lambda scene, penalty: revise(scene, penalty=penalty)
        )
        self.objective, self.strength = self.scene_form("reduction", "threshold"), self.scene_form("lam")
        self.across = Choice("Horizontal axis")
        self.up = Choice("Vertical axis")
        self.across.chosen.connect(lambda name: self._choose_axis(0, name))
        self.up.chosen.connect(lambda name: self._choose_axis(1, name))
        self.slice = self.form(lambda scene: scene.view, lambda scene, view: scene.edit(view=view), ["others"])
        self._loss_row = FormRow("Loss", self.loss, tip=Scene.hint_for("loss").help)
        self._penalty_row = FormRow("Penalty", self.penalty, tip=Scene.hint_for("penalty").help)
        self._second_row = FormRow("Lay over", self.second, tip=View.hint_for("second_loss").help)
        self._plane_row = FormRow(
            "Plane", self.across, self.up, tip="The plane through the run, or that of two parameters.", even=True
        )
        self.penalize = Entry("Penalize")
        self.penalize.entered.connect(lambda text: session.edit("Penalize", lambda scene: with_penalized(scene, text)))
        self._penalize_row = FormRow("Penalize", self.penalize, tip=Scene.hint_for("penalize").help)
        self.weights = Entry("Class weights")
        self.weights.setPlaceholderText("none, balanced or a=5")
        self.weights.entered.connect(lambda text: session.edit("Class weights", lambda s: with_class_weight(s, text)))
        self._weights_row = FormRow("Weights", self.weights, tip=Scene.hint_for("class_weight").help)
        self.convention = Choice("Convention")
        self.convention.setPlaceholderText("A mixture")
        self.convention.chosen.connect(lambda name: session.edit("Convention", lambda s: with_convention(s, name)))
        self._convention_row = FormRow("Convention", self.convention, tip="A course's notation, halving and reduction.")
        self.notation = self.scene_form("notation", "classes_as")
        self.solid_height = self.form(lambda scene: scene.view, lambda scene, view: scene.edit(view=view), ["height"])
        self.setting_rows = {
            "model": self._model_row,
            "loss": self._loss_row,
            "penalty": self._penalty_row,
            "class_weight": self._weights_row,
        }
        self.add("features", self._model_row, self.model_form, self.terms)
        self.add(
            "loss",
            self._loss_row,
            self._convention_row,
            self.loss_form,
            self.objective,
            self._weights_row,
            self.notation,
        )
        self.add("penalty", self.strength, self._penalty_row, self.penalty_form, self._penalize_row)
        self.add("view", self._plane_row, self.slice, self.solid_height, self._second_row)

    def show_scene(self, scene: Scene, advanced: bool) -> None:
        has_data = scene.formula is None
        sliced = scene.dimensions > 2
        continuous = has_data and not scene.discrete
        penalized = continuous and (advanced or scene.lam > 0)
        # What a convention has set goes without saying.
        implied = ("half", "reduction", "notation", "classes_as") if convention_of(scene) and not advanced else ()
        self.terms.show_settings(scene if continuous else None, advanced)
        for form in (self.objective, self.strength):
            form.show_settings(scene if has_data else None, advanced, without=implied)
        self.notation.show_settings(scene, advanced, without=implied if has_data else ())
        self.loss_form.show_settings(scene.loss if has_data else None, advanced, without=implied)
        self.solid_height.show_settings(scene.view if "feature" in scene.view.solid and scene.probabilistic else None)
        self._weights_row.setVisible(scene.classifies and (advanced or scene.class_weight is not None))
        weights = scene.class_weight or ""
        self.weights.show_text(
            weights if isinstance(weights, str) else ", ".join(f"{a}={b:g}" for a, b in weights.items())
        )
        self._convention_row.setVisible(has_data)
        self._penalize_row.setVisible(penalized and (advanced or scene.penalize is not None))
        self.penalty_form.show_settings(scene.penalty if penalized else None, advanced)
        self.slice.show_settings(scene.view if sliced and not scene.along_path else None)
        self.model_form.show_settings(scene.model if has_data else None, advanced)
        self._model_row.setVisible(has_data and len(MODELS.members) > 1)
        self._loss_row.setVisible(has_data)
        self._penalty_row.setVisible(penalized)
        self._plane_row.setVisible(sliced)
        self._second_row.setVisible(continuous and (advanced or scene.view.second_loss is not None))
        if has_data:
            self.model.fill(members(MODELS))
            self.model.select(type(scene.model))
            self._show_losses(scene)
            self._show_convention(scene)
            self._show_penalized(scene)
            self.penalty.fill(members(PENALTIES))
            self.penalty.select(type(scene.penalty))
        if sliced:
            self._show_plane(scene)

    def _show_convention(self, scene: Scene) -> None:
        self.convention.fill([(each.title, name) for name, each in CONVENTIONS.items()])
        self.convention.select(convention_of(scene))
        for index, each in enumerate(CONVENTIONS.values()):
            self.convention.describe(index, each.summary)

    def _show_penalized(self, scene: Scene) -> None:
        symbols = dict(zip(scene.names, scene.symbols, strict=True))
        names = ["all"] if scene.penalize == "all" else scene.penalize or ()
        self.penalize.show_text(", ".join(symbols.get(name, name) for name in names))
        self.penalize.setPlaceholderText("the weights")

    def _show_plane(self, scene: Scene) -> None:
        names = dict(zip(scene.names, scene.symbols, strict=True))
        parameters = [(names[name], name) for name in scene.free_names]
        self.across.fill([("along the path", None), *parameters])
        self.up.fill(parameters)
        self.up.setVisible(not scene.along_path)
        for choice, name in zip((self.across, self.up), scene.view.plane or (None, None), strict=True):
            choice.select(name)

    def _show_losses(self, scene: Scene) -> None:
        self.loss.fill(members(LOSSES))
        self.loss.select(type(scene.loss))
        for index, kind in enumerate(self.loss.values()):
            if kind is not ...:
                objection = target_objection(
                    kind(), scene.table[scene.target], None if kind.targets == "many" else scene.positive
                )
                objection = objection or scene.model.objection(kind(), classifies(kind(), scene.table[scene.target]))
                self.loss.describe(index, objection or kind.summary(), enabled=objection is None)
        second: Loss | None = scene.view.second_loss
        self.second.fill([("nothing", None), *((kind.title, kind) for kind in LOSSES if comparable(kind(), scene))])
        self.second.select(second and type(second))

    def _choose(self, field: str, kind: type) -> None:
        if type(getattr(self.session.scene, field)) is not kind:
            self.edit_field(field, kind)

    def _choose_axis(self, position: int, name: str | None) -> None:
        scene = self.session.scene
        plane = [scene.names[axis] for axis in plane_axes(scene)]
        if name is not None and name != plane[position]:
            plane[1 - position] = plane[position] if name in plane else plane[1 - position]
            plane[position] = name
        chosen = None if name is None else tuple(plane)
        if chosen != scene.view.plane:
            self.session.edit("Plane", lambda scene: with_view(scene, plane=chosen, model_box=None, chord=None))

    def edit_field(self, field: str, value: Any, gesture: object = None) -> None:
        if field == "scale":
            self.session.edit("Scaling", lambda scene: rescaled(scene, value))
        else:
            super().edit_field(field, value, gesture)

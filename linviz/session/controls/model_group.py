"""The feature map and the objective, and which plane of it is shown."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from linviz.core.base.registry import Member
from linviz.core.losses import LOSSES, Loss
from linviz.core.models import MODELS
from linviz.core.penalties import PENALTIES
from linviz.engine.plane import plane_axes
from linviz.scene import Scene, View
from linviz.scene.checks import comparable
from linviz.scene.conventions import CONVENTIONS, PLAIN, convention_of, with_convention
from linviz.scene.edits import revise, with_view
from linviz.scene.options import with_class_weight, with_penalized
from linviz.scene.suitability import classifies, target_objection
from linviz.session.controls.group import Block, Group, members
from linviz.session.controls.parts import Option, Row, choice, entry


class ModelGroup(Group):
    title = "Model"

    def blocks(self, scene: Scene) -> Iterator[Block]:
        if scene.formula is None:
            yield ("features",), self._terms(scene)
            yield ("loss",), self._loss(scene)
            yield ("penalty",), self._penalty(scene)
        else:
            yield ("loss",), self.scene_form("notation")
        yield ("view",), self._view(scene)

    def _member(
        self, field: str, family: Iterable[type[Member]], objection: Callable[[Any], str | None] = lambda kind: None
    ) -> Row:
        hint = Scene.hint_for(field)

        def choose(kind: type) -> None:
            if type(getattr(self.session.scene, field)) is not kind:
                self.edit_field(field, kind)

        current = type(getattr(self.session.scene, field))
        part = choice(hint.label, members(family, objection), current, choose)
        return Row(field, hint.label, (part,), hint.help, setting=field)

    def _settings_of(self, field: str, **options: Any) -> Iterator[Row]:
        return self.form(field, lambda s: getattr(s, field), lambda s, new: revise(s, **{field: new}), **options)

    def _terms(self, scene: Scene) -> Iterator[Row]:
        yield self._member("model", MODELS)
        yield from self._settings_of("model")
        yield from () if scene.discrete else self.scene_form("degree", "scale")

    def _loss(self, scene: Scene) -> Iterator[Row]:
        convention = convention_of(scene)
        # What a convention has set goes without saying.
        implied = ("half", "reduction", "notation", "classes_as") if convention and not self.advanced else ()
        yield self._member("loss", LOSSES, partial(_objection_to_loss, scene))
        items = [(Option(each.title, each.summary), name) for name, each in CONVENTIONS.items()]
        part = choice(
            "Convention", items, convention, self.typed("Convention", with_convention), placeholder="A mixture"
        )
        if self.advanced or convention != PLAIN:
            yield Row("convention", "Convention", (part,), "A course's notation, halving and reduction.")
        yield from self._settings_of("loss", without=implied)
        yield from self.scene_form("reduction", "threshold", without=implied)
        if scene.classifies and (self.advanced or scene.class_weight is not None):
            given = scene.class_weight or ""
            text = given if isinstance(given, str) else ", ".join(f"{name}={each:g}" for name, each in given.items())
            enter = self.typed("Class weights", with_class_weight)
            weights = entry("Class weights", text, enter, placeholder="none, balanced or a=5")
            yield Row("weights", "Weights", (weights,), Scene.hint_for("class_weight").help, setting="class_weight")
        yield from self.scene_form("notation", "classes_as", without=implied)

    def _penalty(self, scene: Scene) -> Iterator[Row]:
        yield from self.scene_form("lam")
        if scene.discrete or not (self.advanced or scene.lam > 0):
            return
        yield self._member("penalty", PENALTIES)
        yield from self._settings_of("penalty")
        if self.advanced or scene.penalize is not None:
            symbols = dict(zip(scene.names, scene.symbols, strict=True))
            names = ["all"] if scene.penalize == "all" else scene.penalize or ()
            text = ", ".join(symbols.get(name, name) for name in names)
            part = entry("Penalize", text, self.typed("Penalize", with_penalized), placeholder="the weights")
            yield Row("penalize", "Penalize", (part,), Scene.hint_for("penalize").help)

    def _view(self, scene: Scene) -> Iterator[Row]:
        if scene.dimensions > 2:
            yield self._plane(scene)
            yield from () if scene.along_path else self.view_form("others")
        if "feature" in scene.view.solid and scene.probabilistic:
            yield from self.view_form("height")
        second = scene.view.second_loss
        if scene.formula is None and not scene.discrete and (self.advanced or second is not None):
            items = [("nothing", None), *((kind.title, kind) for kind in LOSSES if comparable(kind(), scene))]
            lay_over = self.typed("Lay over", lambda scene, kind: with_view(scene, second_loss=kind))
            part = choice("Lay over", items, second and type(second), lay_over)
            yield Row("second", "Lay over", (part,), View.hint_for("second_loss").help)

    def _plane(self, scene: Scene) -> Row:
        symbols = dict(zip(scene.names, scene.symbols, strict=True))
        parameters = [(symbols[name], name) for name in scene.free_names]
        across, up = (None, None) if scene.along_path else (scene.names[axis] for axis in plane_axes(scene))
        parts = [choice("Horizontal axis", [("along the path", None), *parameters], across, partial(self._axis, 0))]
        parts += [] if scene.along_path else [choice("Vertical axis", parameters, up, partial(self._axis, 1))]
        return Row("plane", "Plane", tuple(parts), "The plane through the run, or that of two parameters.", even=True)

    def _axis(self, position: int, name: str | None) -> None:
        scene = self.session.scene
        plane = [scene.names[axis] for axis in plane_axes(scene)]
        if name is not None and name != plane[position]:
            plane[1 - position] = plane[position] if name in plane else plane[1 - position]
            plane[position] = name
        chosen = None if name is None else tuple(plane)
        if chosen != scene.view.plane:
            self.session.edit("Plane", lambda scene: with_view(scene, plane=chosen, model_box=None, chord=None))


def _objection_to_loss(scene: Scene, kind: type[Loss]) -> str | None:
    loss = kind()
    target = scene.table[scene.target]
    objection = target_objection(loss, target, None if kind.targets == "many" else scene.positive)
    return objection or scene.model.objection(loss, classifies(loss, target))

"""How the common courses write and scale the loss, so that linviz's numbers are theirs."""

from collections.abc import Collection
from typing import Any, NamedTuple

from linviz.core.base.errors import InputError
from linviz.core.base.notation import ClassCoding, NotationName
from linviz.core.base.text import no_such
from linviz.core.losses import Loss
from linviz.core.objectives.on_data import Reduction
from linviz.scene.scene import Scene


class Convention(NamedTuple):
    title: str
    summary: str
    notation: NotationName
    classes_as: ClassCoding
    reduction: Reduction
    # Whether squared losses are halved.
    half: bool


PLAIN = "plain"
CONVENTIONS = {
    PLAIN: Convention("Plain mean", "w, b and η; J = 1/m Σr²; classes are ±1.", "w", "-1/1", "mean", False),
    "ng": Convention("Ng, with θ", "θ₀, θ₁ and α; J = 1/2m Σr²; classes are 0 and 1.", "theta", "0/1", "mean", True),
    "ng-w": Convention(
        "Ng, with w and b", "w, b and α; J = 1/2m Σr²; classes are 0 and 1.", "w-alpha", "0/1", "mean", True
    ),
    "cs229": Convention("Stanford CS229", "θ₀, θ₁ and α; J = ½ Σr²; classes are 0 and 1.", "theta", "0/1", "sum", True),
    "bishop": Convention("Bishop", "w, b and η; J = ½ Σr²; classes are 0 and 1.", "w", "0/1", "sum", True),
}
_FIELDS = ("notation", "classes_as", "reduction")


def convention_of(scene: Scene) -> str | None:
    """None for a mixture."""
    for name, convention in CONVENTIONS.items():
        same = all(getattr(scene, field) == getattr(convention, field) for field in _FIELDS)
        if same and getattr(scene.loss, "half", convention.half) == convention.half:
            return name
    return None


def with_convention(scene: Scene, name: str, kept: Collection[str] = ()) -> Scene:
    """`kept` names the fields, and "half", that the user has set."""
    if not isinstance(name, str) or name not in CONVENTIONS:
        raise InputError(no_such("convention", str(name), CONVENTIONS))
    convention = CONVENTIONS[name]
    changes: dict[str, Any] = {field: getattr(convention, field) for field in _FIELDS if field not in kept}
    if "half" not in kept:
        changes["loss"] = halved(scene.loss, convention.half)
    return scene.edit(**changes)


def loss_by_convention(scene: Scene, loss: Loss) -> Loss:
    """Another loss for this scene, halved if its convention says so and the loss itself does not."""
    name = convention_of(scene)
    return loss if name is None or "half" in loss.model_fields_set else halved(loss, CONVENTIONS[name].half)


def halved(loss: Loss, half: bool) -> Loss:
    return loss.edit(half=half) if "half" in type(loss).model_fields else loss

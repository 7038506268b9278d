"""What each overlay is called, and which scenes it applies to."""

from collections.abc import Callable
from typing import NamedTuple

from linviz.scene.model import Scene
from linviz.scene.view import Overlay


class About(NamedTuple):
    title: str
    tip: str
    applies: Callable[[Scene], bool]
    key: str = ""
    starts_group: bool = False


def _curve(scene: Scene) -> bool:
    return len(scene.features) == 1


def _data(scene: Scene) -> bool:
    return scene.formula is None


def _plane(scene: Scene) -> bool:
    return len(scene.free_names) > 1


def _boundary(scene: Scene) -> bool:
    return len(scene.features) == 2 and scene.classifies


def _data_plane(scene: Scene) -> bool:
    return _data(scene) and _plane(scene)


OVERLAYS: dict[Overlay, About] = {
    "residuals": About(
        "Residual Bars",
        "From each point to its prediction.",
        lambda scene: _curve(scene) or (len(scene.features) > 2 and not scene.classifies),
        "R",
    ),
    "squares": About("Residual Squares", "Their areas add up to the squared error.", _curve, "S"),
    "trail": About("Trail of Earlier Models", "The last models, fading.", lambda s: _curve(s) or _boundary(s), "T"),
    "normal": About("Weight Vector", "w is normal to the boundary.", lambda s: _boundary(s) and s.degree == 1, "W"),
    "margins": About("Margins", "Where the score is ±1.", lambda scene: scene.classifies, "M"),
    "probabilities": About(
        "Probability Contours",
        "The predicted probability.",
        lambda scene: _boundary(scene) and scene.probabilistic,
        "P",
    ),
    "gradient": About("Gradient Arrow", "The direction of steepest descent.", _plane, "G", starts_group=True),
    "field": About("Gradient Field", "Steepest descent, everywhere.", _plane, "Shift+G"),
    "parts": About("Parts of the Update", "The next step as data, penalty and momentum.", _plane, "U"),
    "batch-contours": About("Mini-Batch Contours", "The loss that the next batch sees.", _data_plane, "B"),
    "chord": About("Loss Along a Chord", "J between two points that you can drag.", lambda scene: True),
    "equal-aspect": About("Equal Aspect", "Right angles look right.", _plane, "A"),
    "penalty": About(
        "Circle or Diamond", "Equal penalty over the unpenalized contours; needs λ > 0.", _data_plane, starts_group=True
    ),
    "penalty-path": About("Optimum as λ Grows", "The optimum's path towards zero.", _data_plane),
    "lambda": About("Weights and Loss Against λ", "Two more plots.", _data),
    "loss-shape": About("Loss of One Row", "The loss over residual or margin, beside its rivals.", _data, "L"),
}


# The spaces that can be three-dimensional.
SOLIDS: dict[str, About] = {
    "model": About("Model Space in 3D", "The loss as a landscape.", _plane, "4"),
    "feature": About(
        "Feature Space in 3D", "The model as a sheet over two features.", lambda s: len(s.features) == 2, "5"
    ),
}


def solid_spaces(scene: Scene) -> list[str]:
    return [name for name in scene.view.solid if SOLIDS[name].applies(scene)]

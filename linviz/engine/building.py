"""A scene's problem. Each cache key says which fields a piece depends on, and so what an edit computes again."""

from linviz.core.data.design import Design, make_design
from linviz.core.losses import Loss
from linviz.core.objectives.formula import formula_objective
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.targets import Quantity, Target, TwoClasses
from linviz.core.training.fitting import Fitting
from linviz.core.training.problem import Problem
from linviz.engine.cache import Cache
from linviz.scene import Scene


def build_problem(scene: Scene, cache: Cache) -> Problem:
    if scene.formula is not None:
        formula = formula_objective(scene.formula)
        return cache.value(("problem", formula, scene.pins), lambda: Problem(formula, scene.pins))
    design = _design(scene, cache)
    objective = build_objective(scene, design, scene.loss, scene.lam, cache)
    target = _target(scene, design)
    first_values = scene.first_values
    return cache.value(
        ("problem", objective, scene.pins, target, first_values),
        lambda: Problem(objective, scene.pins, Fitting(scene.model, objective, target), first_values),
    )


def build_objective(scene: Scene, design: Design, loss: Loss, lam: float, cache: Cache) -> DataObjective:
    arguments = (design, loss, scene.reduction, scene.penalty, lam, scene.covered)
    return cache.value(("objective", scene.model, *arguments), lambda: scene.model.objective(*arguments))


def _design(scene: Scene, cache: Cache) -> Design:
    table = scene.table
    arguments = (
        [table[name] for name in scene.features],
        table[scene.target],
        scene.positive_label,
        scene.degree,
        scene.scale,
        scene.test_fraction,
        scene.seed if scene.test_fraction else 0,
    )
    return cache.value(("design", *arguments), lambda: make_design(*arguments))


def _target(scene: Scene, design: Design) -> Target:
    if design.classes is None:
        return Quantity(design.target, scene.loss)
    return TwoClasses(design.target, scene.loss, *design.classes, scene.cut)

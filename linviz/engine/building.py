"""A scene's problem. Each cache key says which fields a piece depends on, and so what an edit computes again."""

from linviz.core.data.design import Design, make_design
from linviz.core.losses import Loss
from linviz.core.objectives.formula import formula_objective
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.targets import ManyClasses, Quantity, Target, TwoClasses
from linviz.core.training.fitting import Fitting
from linviz.core.training.problem import Problem
from linviz.engine.cache import Cache
from linviz.scene import Scene


def build_problem(scene: Scene, cache: Cache) -> Problem:
    if scene.formula is not None:
        formula = formula_objective(scene.formula)
        return cache.value(("problem", formula, scene.pins), lambda: Problem(formula, scene.pins))
    return problem_on(scene, cache.value(("design", scene.recipe), lambda: make_design(scene.recipe)), cache)


def problem_on(scene: Scene, design: Design, cache: Cache) -> Problem:
    objective = build_objective(scene, design, scene.loss, scene.lam, cache)
    target = _target(scene, design)
    first_values = scene.first_values
    return cache.value(
        ("problem", objective, scene.pins, target, first_values),
        lambda: Problem(objective, scene.pins, Fitting(scene.whole_model, objective, target), first_values),
    )


def build_objective(scene: Scene, design: Design, loss: Loss, lam: float, cache: Cache) -> DataObjective:
    arguments = (design, loss, scene.reduction, scene.penalty, lam, scene.covered)
    return cache.value(("objective", scene.model, *arguments), lambda: scene.whole_model.objective(*arguments))


def _target(scene: Scene, design: Design) -> Target:
    if design.classes is None:
        return Quantity(design.target, scene.loss)
    if scene.many:
        return ManyClasses(design.target, scene.loss, design.classes)
    return TwoClasses(design.target, scene.loss, design.classes[0], design.classes[1], scene.cut)

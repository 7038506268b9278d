"""A scene's problem. Each cache key says which fields a piece depends on, and so what an edit computes again."""

from dataclasses import replace

import numpy as np

from linviz.core.design import Design, make_design
from linviz.core.formula import formula_objective
from linviz.core.linear import LinearObjective
from linviz.core.losses import Loss
from linviz.core.metrics import Judge
from linviz.core.problem import Problem
from linviz.engine.cache import Cache
from linviz.scene import Scene


def build_problem(scene: Scene, cache: Cache) -> Problem:
    if scene.formula is not None:
        formula = formula_objective(scene.formula)
        return cache.value(("problem", formula, scene.pins), lambda: Problem(formula, scene.pins))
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
    design = cache.value(("design", *arguments), lambda: make_design(*arguments))
    objective = build_objective(scene, design, scene.loss, scene.lam, cache)
    return cache.value(
        ("problem", objective, scene.pins, scene.cut),
        lambda: Problem(objective, scene.pins, design, Judge(objective, held_out(design, objective), scene.cut)),
    )


def build_objective(scene: Scene, design: Design, loss: Loss, lam: float, cache: Cache) -> LinearObjective:
    arguments = (scene.names, design, loss, scene.reduction, scene.penalty, lam)
    return cache.value(("objective", *arguments), lambda: LinearObjective.make(*arguments))


def held_out(design: Design, objective: LinearObjective) -> LinearObjective | None:
    if design.test is None:
        return None
    rows, nothing = design.test.rows, np.zeros_like(objective.l1)
    summary = rows if objective.summary is objective.data else rows.condensed
    factor = objective.factor * objective.rows / len(rows)
    return replace(objective, data=rows, summary=summary, factor=factor, l1=nothing, l2=nothing)

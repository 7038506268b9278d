"""The optimum at each of many λ."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.core.base.jobs import Job, Work, quietly
from linviz.core.models import Model
from linviz.core.objectives.base import SKETCH
from linviz.core.objectives.on_data import DataObjective, Reduction
from linviz.core.penalties import Penalty
from linviz.core.training.problem import Problem
from linviz.core.training.reference import estimate
from linviz.engine.requests import Request
from linviz.engine.validation import against_setting
from linviz.engine.validation import bare as bare_scene
from linviz.scene import Scene

POINTS = 41


@dataclass(frozen=True, eq=False)
class Sweep:
    """The optimum at each λ, and its loss without the penalty."""

    lams: Array
    thetas: Array
    train: Array
    test: Array | None


def sweep_job(request: Request) -> Job[Sweep]:
    scene = request.solution.scene
    bare = request.unpenalized(scene.loss)
    sweep = request.job(
        _sweep, bare, scene.whole_model, scene.reduction, scene.penalty, scene.covered, scene.pins, scene.first_values
    )
    return sweep if scene.folds is None else request.job(_validated, sweep, bare_scene(scene.edit(lam=0.0)))


def _validated(job: Job[Sweep], scene: Scene) -> Work[Sweep]:
    """With the folds' loss in place of that of the held-out rows."""
    while not job.done:
        job.advance(0.003)
        yield None
    sweep = job.result
    yield replace(sweep, test=None)
    curve = yield from quietly(against_setting(scene, "lam", sweep.lams.tolist()))
    rows = len(scene.recipe.split()[0])
    return replace(sweep, test=curve.validation * (rows if scene.reduction == "sum" else 1))


def _sweep(
    bare: DataObjective,
    model: Model,
    reduction: Reduction,
    penalty: Penalty,
    covered: tuple[bool, ...],
    pins: Mapping[str, float],
    first_values: Mapping[str, float],
) -> Work[Sweep]:
    design = bare.design
    lams = _lambdas(bare, np.array(covered), penalty, Problem(bare, pins, None, first_values).theta({}))
    thetas = []
    for lam in lams:
        penalized = model.objective(design, bare.loss, reduction, penalty, lam, covered).sketch(SKETCH)
        thetas.append((yield from estimate(Problem(penalized, pins))))
    path = np.array(thetas)
    train = yield from bare.values_in_turns(path)
    test = None if design.test is None else (yield from bare.on_rows(design.test.rows).values_in_turns(path))
    return Sweep(lams, path, train, test)


def _lambdas(bare: DataObjective, penalized: Mask, penalty: Penalty, start: Array) -> Array:
    """From a λ that hardly matters up to one that leaves almost nothing of the weights."""
    l1, l2 = penalty.mix() or (0.0, 1.0)
    # L1 takes all the weights once it outweighs the gradient at a model that predicts the mean.
    level = start
    if bare.linear_scores and not bare.design.recipe.many:
        level = np.zeros(len(start))
        level[-1] = 0.0 if penalized[-1] else bare.data.targets.mean()
    pull = np.abs(bare.smooth_gradient(level)[penalized]).max(initial=0)
    bend = bare.bends(level, np.eye(len(level)))[penalized].max(initial=0)
    top = min(1.5 * pull / l1 if l1 else np.inf, 100 * bend / l2 if l2 else np.inf) / bare.factor or 1.0
    # The weights of powers give way over a far wider range than those of plain features.
    curved = bare.design.feature_map.degree > 1
    decades = (5 if curved else 3) if l1 else (10 if curved else 5)
    return np.asarray(top * np.logspace(-decades, 0, POINTS))

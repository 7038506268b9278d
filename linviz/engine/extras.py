"""What overlays and hints need. An overlay's part is computed only while it is on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.design import Design
from linviz.core.errors import InputError
from linviz.core.generators import Generator
from linviz.core.linear import LinearObjective
from linviz.core.objective import Objective
from linviz.core.optimum.multistart import SKETCH
from linviz.core.optimum.reference import estimate
from linviz.core.penalties import Penalty
from linviz.core.problem import Problem
from linviz.core.relief import Relief, compute_relief
from linviz.core.stability import Stability, stability
from linviz.core.work import Job, Work
from linviz.engine.building import build_objective, build_problem, held_out
from linviz.engine.cache import Cache
from linviz.engine.framing import Plane
from linviz.engine.numbers import Numbers
from linviz.scene import Scene, View

# Grid points along each side of the surface. Plateaus are not smoothed, so they need more.
CELLS = 257
CRISP_CELLS = 641
SWEEP_POINTS = 41


@dataclass(frozen=True, eq=False)
class Sweep:
    """The optimum at each λ, and its loss without the penalty."""

    lams: Array
    thetas: Array
    train: Array
    test: Array | None


@dataclass(frozen=True, eq=False)
class Chord:
    # (2, axes)
    ends: Array
    # J at even distances from one end to the other.
    losses: Array


@dataclass(frozen=True, eq=False)
class Extras:
    stability: Stability | None = None
    second_loss: Relief | None = None
    unpenalized: Relief | None = None
    sweep: Sweep | None = None
    chord: Chord | None = None
    # The optima of earlier samples, in this sample's units.
    earlier: Array | None = None


def relief_job(cache: Cache, objective: Objective, plane: Plane, lowest: float = np.inf) -> Job[Relief]:
    grid = plane.grid(CRISP_CELLS if objective.flat else CELLS)
    return cache.job(compute_relief, objective, plane.slice, *grid, lowest)


def extra_jobs(cache: Cache, numbers: Numbers, plane: Plane, goal: Array) -> dict[str, Job[Any]]:
    """By the names of the fields of `Extras`."""
    scene, problem, view = numbers.scene, numbers.problem, numbers.scene.view
    jobs: dict[str, Job[Any]] = {}
    optimum = numbers.optimum
    if problem.objective.quadratic or (problem.objective.curved and optimum is not None):
        bottom = goal[problem.free] if optimum is None or optimum.exists else None
        jobs["stability"] = cache.job(stability, problem.free_objective, bottom)
    if "chord" in view.overlays:
        chosen = None if view.chord is None else np.array(view.chord)[:, : plane.slice.dimensions]
        ends = plane.slice.points(np.array([numbers.theta(0), goal])) if chosen is None else chosen
        jobs["chord"] = cache.job(_chord, problem.objective, np.array([plane.slice.theta(end) for end in ends]), ends)
    if (design := problem.design) is None:
        return jobs
    if view.second_loss is not None:
        jobs["second_loss"] = relief_job(cache, build_objective(scene, design, view.second_loss, 0.0, cache), plane)
    if "penalty" in view.overlays and scene.lam:
        jobs["unpenalized"] = relief_job(cache, build_objective(scene, design, scene.loss, 0.0, cache), plane)
    if {"penalty-path", "lambda"} & set(view.overlays):
        bare = build_objective(scene, design, scene.loss, 0.0, cache)
        jobs["sweep"] = cache.job(_sweep, bare, design, scene.penalty, scene.pins, scene.degree)
    if view.earlier and isinstance(scene.data, Generator):
        plain = scene.edit(view=View(), runs=[{}], start={}, steps=0, step=0, caption="")
        fits = [cache.job(_fit, plain.edit(data=scene.data.edit(seed=seed))) for seed in view.earlier]
        jobs["earlier"] = cache.job(_gathered, design, *fits)
    return jobs


def _chord(objective: Objective, thetas: Array, ends: Array) -> Work[Chord]:
    return Chord(ends, (yield from objective.values_in_turns(np.linspace(thetas[0], thetas[1], 201))))


def _sweep(bare: LinearObjective, design: Design, penalty: Penalty, pins: dict[str, float], degree: int) -> Work[Sweep]:
    l1, l2 = penalty.mix()
    weights = bare.factor * np.append(np.ones(len(bare.names) - 1), 0.0)
    # The top λ leaves almost nothing of the weights; L1 takes them all once it outweighs the gradient.
    level = np.zeros(len(weights))
    level[-1] = bare.data.targets.mean()
    pull = 1.5 * np.abs(bare.smooth_gradient(level)[:-1]).max() / l1 if l1 else np.inf
    top = min(pull, 100 * np.diag(bare.envelope)[:-1].max() / l2 if l2 else np.inf) / bare.factor or 1.0
    lams = top * np.logspace(-(3 if l1 else 5) - (0 if degree == 1 else 2 if l1 else 5), 0, SWEEP_POINTS)
    sketch, thetas = bare.sketch(SKETCH), []
    for lam in lams:
        penalized = replace(sketch, l1=lam * l1 * weights, l2=lam * l2 * weights)
        thetas.append((yield from estimate(Problem(penalized, pins))))
    path, test = np.array(thetas), held_out(design, bare)
    train = yield from bare.values_in_turns(path)
    return Sweep(lams, path, train, None if test is None else (yield from test.values_in_turns(path)))


def _fit(scene: Scene) -> Work[Array]:
    """A sample's optimum in the data's units."""
    try:
        problem = build_problem(scene, Cache())
    except InputError:
        return np.full(len(scene.names), np.nan)
    return problem.raw((yield from estimate(problem)))


def _gathered(design: Design, *fits: Job[Array]) -> Work[Array]:
    for fit in fits:
        while not fit.done:
            fit.advance(0.003)
            yield None
    return np.array([design.feature_map.from_raw(fit.result) for fit in fits])

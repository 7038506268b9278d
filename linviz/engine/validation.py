"""How optima do on rows that they were not fitted to: in folds, and as a setting or the number of rows changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Subwork, Work
from linviz.core.base.limits import MAX_FOLD_ROWS
from linviz.core.data.design import Design, make_design
from linviz.core.data.rows import sample
from linviz.core.data.splitting import folds_of, shuffled_evenly
from linviz.core.optimum.multistart import lowest
from linviz.core.training.fitting import Fitting, Predictor
from linviz.core.training.judging import judged_scores
from linviz.engine.building import problem_on
from linviz.engine.cache import Cache
from linviz.scene import Scene, View
from linviz.scene.edits import revise

# The folds of a curve, if the scene holds nothing out itself; and the training rows that a curve uses at most.
USUAL_FOLDS, CURVE_ROWS = 5, 5000
# Points on the curve against the number of rows.
SIZES = 12

# The rows of the table to fit to, and those to try the fit on.
Split = tuple[Indices, Indices]


class Fit(NamedTuple):
    """An optimum with the design that it was found on; without a theta if there is no finite one."""

    fitting: Fitting
    theta: Array | None

    def losses(self) -> tuple[float, float]:
        """The mean over its training rows and over its held-out rows, unweighted and without the penalty."""
        if self.theta is None:
            return np.nan, np.nan
        predictor = self.fitting.predictor(self.theta)
        loss = self.fitting.target.loss
        trained, held = (
            loss.value(predictor(part.rows.terms), part.rows.targets) for part in self.fitting.design.parts
        )
        return float(trained.mean()), float(held.mean())


@dataclass(frozen=True, eq=False)
class CrossValidation:
    folds: int
    # Each training row's, from 0.
    fold_of: Indices = field(repr=False)
    # For each fold: its rows' mean loss, and the optimum of the others as a predictor of the scene's own terms.
    fold_losses: Sequence[float] = ()
    predictors: Sequence[Predictor] = field(default=(), repr=False)
    # Over all rows, each under the optimum of the other folds. Without a result, the note says why.
    loss: float | None = None
    metrics: dict[str, Any] = field(default_factory=dict)
    note: str | None = None


@dataclass(frozen=True, eq=False)
class LossCurves:
    """Mean losses against a setting. NaN is where a fit has no finite optimum."""

    values: Array
    train: Array
    validation: Array
    # How it was validated.
    method: str


def bare(scene: Scene) -> Scene:
    """Without whatever does not change an optimum, so that other edits start no job again."""
    return scene.edit(
        view=View(), runs=[{}], start={}, steps=0, step=0, caption="", vary=None, predict=None, guessed={}
    )


def fold_numbers(scene: Scene, rows: Indices, folds: int) -> Indices:
    if folds * len(rows) > MAX_FOLD_ROWS:
        raise InputError(f"Folds × rows is above {MAX_FOLD_ROWS:,}, the limit. Use fewer folds.")
    return folds_of(len(rows), folds, scene.seed, scene.recipe.strata(rows))


def cross_validate(scene: Scene, design: Design, numbers: Indices) -> Work[CrossValidation]:
    assert scene.folds is not None
    rows = design.train.origin
    targets = design.train.rows.targets
    scores = np.empty((len(scene.class_names), len(rows)) if scene.many else len(rows))
    losses = []
    predictors = []
    fit = None
    for fold in range(scene.folds):
        left_out = numbers == fold
        # The first picture comes first.
        yield None
        if scene.many and (lost := np.setdiff1d(targets[left_out], targets[~left_out])).size:
            note = f"Fold {fold + 1} has every row of {scene.class_names[int(lost[0])]}, so the folds give no result."
            return CrossValidation(scene.folds, numbers, note=note)
        try:
            fit = yield from _fit(scene, make_design(scene.recipe, (rows[~left_out], rows[left_out])), fit)
        except InputError as error:
            return CrossValidation(scene.folds, numbers, note=f"Without fold {fold + 1} nothing can be fitted. {error}")
        if fit.theta is None:
            note = f"Without fold {fold + 1} there is no finite optimum, so the folds give no result. Raise λ above 0."
            return CrossValidation(scene.folds, numbers, note=note)
        scores[..., left_out] = fit.fitting.predictor(fit.theta)(fit.fitting.design.parts[1].rows.terms)
        losses.append(fit.losses()[1])
        predictors.append(_light(fit, design))
    assert fit is not None
    metrics = judged_scores(fit.fitting, scores, targets)
    return CrossValidation(scene.folds, numbers, losses, predictors, metrics.pop("loss"), metrics)


def _light(fit: Fit, design: Design) -> Predictor:
    """A predictor that keeps none of the fold's rows alive."""
    assert fit.theta is not None
    own = fit.fitting.design.feature_map
    theirs = design.feature_map
    model = fit.fitting.model
    thetas = fit.theta[None]
    return lambda terms: model.scores(thetas, (theirs.unscaled(terms) - own.centre) / own.spread)[0]


def _fit(scene: Scene, design: Design, neighbour: Fit | None) -> Subwork[Fit]:
    """`neighbour` is the fit to another fold, whose optimum lies near."""
    problem = problem_on(scene, design, Cache())
    assert problem.fitting is not None
    guess = None if neighbour is None or neighbour.theta is None else neighbour.theta[problem.free]
    minimum = yield from lowest(problem.free_objective, guess)
    return Fit(problem.fitting, problem.expand(minimum.theta) if minimum.attained else None)


def _splits(scene: Scene) -> tuple[list[Split], str]:
    """The scene's folds; else its held-out rows; else the usual folds. And words for which it is."""
    train, test = scene.recipe.split()
    sampled = f", on {CURVE_ROWS:,} rows" if len(train) > CURVE_ROWS else ""
    train = train[sample(len(train), CURVE_ROWS)]
    if scene.folds is None and len(test):
        return [(train, test[sample(len(test), CURVE_ROWS)])], f"held-out rows{sampled}"
    folds = min(scene.folds or USUAL_FOLDS, len(train))
    numbers = fold_numbers(scene, train, folds)
    return [(train[numbers != fold], train[numbers == fold]) for fold in range(folds)], f"{folds} folds{sampled}"


def _mean_losses(scene: Scene, splits: Iterable[Split]) -> Subwork[Array]:
    losses = []
    sizes = []
    fit = None
    for split in splits:
        yield
        try:
            fit = (yield from _fit(scene, make_design(scene.recipe, split), fit)) if len(split[0]) else None
        except InputError:
            fit = None
        losses.append((np.nan, np.nan) if fit is None else fit.losses())
        sizes.append(len(split[1]))
    return np.asarray(np.average(losses, axis=0, weights=sizes))


def against_setting(scene: Scene, setting: str, values: Sequence[float]) -> Work[LossCurves]:
    """It ends before the first value that the scene cannot take."""
    splits, method = _splits(scene)
    losses = []
    for value in values:
        try:
            variant = revise(scene, **{setting: value})
        except InputError:
            break
        losses.append((yield from _mean_losses(variant, splits)))
    train, validation = np.reshape(losses, (-1, 2)).T
    return LossCurves(np.array(values[: len(losses)], dtype=float), train, validation, method)


def against_rows(scene: Scene) -> Work[LossCurves]:
    splits, method = _splits(scene)
    most = max(min(len(train) for train, _ in splits), 1)
    sizes = np.unique(np.rint(np.geomspace(min(max(2, most / 50), most), most, SIZES))).astype(int)
    orders = [train[shuffled_evenly(len(train), scene.seed, scene.recipe.strata(train))] for train, _ in splits]
    losses = []
    for size in sizes:
        smaller = [(np.sort(order[:size]), test) for order, (_, test) in zip(orders, splits, strict=True)]
        losses.append((yield from _mean_losses(scene, smaller)))
    train, validation = np.array(losses).T
    return LossCurves(sizes.astype(float), train, validation, method)

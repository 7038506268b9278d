"""What each lesson's captions claim is true."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.files.lessons import built_in_lesson, lessons
from linviz.scene.points import resample
from tests.helpers import results_of, solve

CLAIMS = {}


def claim(test):
    CLAIMS[test.__name__.replace("_", "-")] = test
    return test


@cache
def scenes(name):
    return [results_of(scene) for scene in built_in_lesson(name).scenes]


@pytest.mark.parametrize("name", [entry.name for entry in lessons()])
def test_the_claim(name):
    assert all(results.scene.caption and all(t.status != "refused" for t in results.traces) for results in scenes(name))
    CLAIMS[name](*scenes(name))


def ends(results):
    return [trace.losses[-1] for trace in results.traces]


def boundary(results):
    w, b = results.trace.thetas[-1]
    return -b / w


def errors(results):
    return results.trace.metrics["errors"]


def crookedness(trace, steps):
    return np.linalg.norm(np.diff(trace.thetas[: steps + 1], axis=0), axis=1).sum() / np.linalg.norm(
        trace.thetas[steps] - trace.thetas[0]
    )


@claim
def line_and_loss(_, __, squares):
    assert squares.trace.losses[0] == approx(2.5317, abs=5e-5)


@claim
def guess_work(first, guesses):
    losses = guesses.trace.losses
    assert first.trace.losses[0] == approx(0.0941, abs=5e-5)
    assert losses[2] > losses[1] and (np.diff(losses[2:]) < 0).all()
    assert guesses.optimum.theta == approx([1.792, -2.282], abs=5e-4)


@claim
def random_search(first, kinds):
    assert (np.diff(first.trace.losses) <= 0).all() and ends(first)[0] < 0.01 * first.trace.losses[0]
    lengths = [np.linalg.norm(np.diff(trace.thetas, axis=0), axis=1) for trace in kinds.traces]
    fixed, bounded, normal = (taken[taken > 0] for taken in lengths)
    assert (
        fixed == approx(0.5) and bounded.min() < 0.3 < bounded.max() <= 0.5 and normal.min() < 0.3 < 0.5 < normal.max()
    )


@claim
def local_minima(first, both):
    stuck, annealed = both.traces
    assert 3.6 < ends(first)[0] < 3.7 and 3.6 < stuck.losses.min() < 3.7
    assert annealed.losses.min() < 1
    assert annealed.seen[-1].best[0] == approx(annealed.thetas[annealed.losses.argmin()])


@claim
def parallel_search(results):
    distances = np.linalg.norm(results.trace.seen[-1].kept[:, None] - results.heatmap.minima[:, :2], axis=2)
    assert distances.min(axis=1).max() < 0.2 and set(distances.argmin(axis=1)) == {0, 1, 2}


@claim
def evolution(first, later):
    assert len(first.trace.seen[1].dropped) == 25
    assert np.abs(later.trace.seen[-1].kept - (0.228, -1.523)).max() < 0.2


@claim
def branching_search(first, race):
    assert crookedness(first.traces[0], 12) > crookedness(first.traces[1], 12) > crookedness(first.traces[2], 12)
    spent = [trace.evaluations[np.argmax(trace.losses < 1)] for trace in race.traces]
    assert 0 < spent[3] < spent[0] < spent[1] < spent[2]


@claim
def parabola(first, later, climbing):
    assert climbing.trace.thetas[:3, 0] == approx([0, 0.1, 0.24]) and (np.diff(climbing.trace.losses) > 0).all()
    assert first.trace.thetas[:, 0] == approx([1, 0.5, 0.2, 0.02])
    assert later.trace.thetas[-1] == approx([-0.25], abs=1e-4)


@claim
def gradient_descent(first, later, halved):
    assert halved.trace.losses == approx(first.trace.losses / 2) and halved.scene.symbols == ["θ₁", "θ₀"]
    assert (np.diff(np.linalg.norm(np.diff(first.trace.thetas, axis=0), axis=1)) < 0).all()
    assert later.optimum.theta == approx([1.0514, -0.18], abs=5e-5)
    assert later.trace.thetas[-1] == approx(later.optimum.theta, abs=0.005)


@claim
def learning_rate(three, thrown, deepest):
    good, crawling, bouncing = three.traces
    assert good.losses[-1] == approx(3.601, abs=1e-3) and crawling.losses[-1] > 9
    assert (np.diff(bouncing.thetas[-3:, 0]).prod() < -0.1) and bouncing.losses[-1] > 4
    assert thrown.trace.thetas[:, 0].max() > 0.272
    assert ends(deepest) == approx([0.976], abs=1e-3)


@claim
def divergence(both, left):
    above, below = both.traces
    assert both.stability.limit == approx(0.0626, abs=5e-5)
    assert (np.diff(below.losses) < 0).all() and (np.diff(above.losses) > 0).all()
    assert left.trace.status == "diverged" and np.ptp(np.diff(np.log(left.trace.losses[10:]))) < 0.01


@claim
def feature_scaling(raw, scaled, r2, exact, both):
    assert [ends(each)[0] < 1.01 * each.optimum.loss for each in both.variants] == [False, True]
    assert raw.stability.condition > 1e6 and ends(raw)[0] > 2 * raw.optimum.loss
    assert scaled.stability.condition == approx(1) and ends(scaled) == approx([raw.optimum.loss], rel=1e-4)
    assert scaled.problem.raw(scaled.optimum.theta) == approx(raw.optimum.theta)
    assert r2.trace.metrics["r2"][0] == approx(0, abs=1e-12) and r2.trace.metrics["r2"][1] < 0
    assert exact.optimum.metrics["r2"] == approx(1)


@claim
def stochastic_descent(batches, race, decay):
    assert batches.trace.epochs[5] == approx(1)
    whole, eight, one = (np.interp(1, trace.epochs, trace.losses) for trace in race.traces)
    assert whole > eight > one
    constant, decaying = (trace.losses[-100:].std() for trace in decay.traces)
    assert decaying < constant / 20


@claim
def optimizer_race(first, _, everything):
    plain, momentum, nesterov = first.traces
    assert (
        plain.losses[-1] > 5 * momentum.losses[-1]
        and (np.diff(nesterov.losses) > 0).sum() < (np.diff(momentum.losses) > 0).sum()
    )
    *_, rmsprop, adam, newton, bfgs = everything.traces
    assert all(np.ptp(trace.thetas[1] - trace.thetas[0]) < 1e-6 for trace in (rmsprop, adam))
    assert newton.losses[1] == approx(everything.optimum.loss) == bfgs.losses[-1] and bfgs.steps < 12


@claim
def normal_equation(plain, written, repeated):
    assert written.trace.working(0).blocks[0][0][1].tolist() == [[x, 1] for x in range(1, 7)]
    assert plain.trace.steps == 1 and plain.trace.thetas[1] == approx([1.0514286, -0.18])
    exact, descent = (trace.thetas[-1, :2] for trace in repeated.traces)
    assert exact[0] == approx(exact[1]) and exact.sum() == approx(descent.sum(), rel=0.01) and np.ptp(descent) > 1


@claim
def two_features(flat, solid):
    assert flat.sliced and ends(flat) == approx([flat.optimum.loss]) and solid.scene.view.solid == ("feature",)


@claim
def outliers(*pages):
    for losses in (pages[:3], pages[3].variants):
        squared, absolute, huber = (results.problem.raw(results.trace.thetas[-1])[0] for results in losses)
        assert squared < 0.5 and 0.9 < absolute < 1.05 and 0.9 < huber < 1.05


@claim
def zero_one_loss(steps, smooth):
    assert not np.ptp(steps.trace.thetas, axis=0).any() and set(np.unique(steps.heatmap.surface.values)) <= set(
        range(7)
    )
    assert errors(smooth)[0] > 0 == errors(smooth)[-1] == smooth.optimum.metrics["errors"]


@claim
def perceptron(separable, flipped, averaged):
    assert separable.trace.status == "converged" and errors(separable)[-1] == 0
    assert linviz.run(flipped.scene.edit(steps=3000)).runs[0].status == "finished"
    plain, mean = (trace.thetas[-20:].std(axis=0).max() for trace in averaged.traces)
    assert mean < plain / 10


@claim
def why_logistic(six, seven, logistic):
    assert [boundary(six), boundary(seven), boundary(logistic)] == approx([2.5, 10 / 3, 2.5], abs=0.01)
    assert [errors(results)[-1] for results in (six, seven, logistic)] == [0, 1, 0]


@claim
def logistic_regression(plain, threshold, by_hand, separable, penalized):
    assert np.array_equal(plain.trace.thetas, threshold.trace.thetas) and threshold.scene.cut == approx(np.log(4))
    assert by_hand.theta(0).tolist() == [1, 1, -3]
    assert not separable.optimum.exists and (np.diff(np.linalg.norm(separable.trace.thetas, axis=1)) > 0).all()
    assert penalized.trace.thetas[-1] == approx(penalized.optimum.theta, rel=1e-3)


@claim
def convexity(squashed, logistic, _):
    assert squashed.heatmap.minima[:, 0] == approx([-0.119, 2.322], abs=5e-4)
    assert [trace.thetas[-1, 0] for trace in squashed.traces] == approx([-0.119, 2.322], abs=0.01)
    assert ends(logistic) == approx([logistic.optimum.loss] * 2)
    above = [
        r.overlay_data["chord"].losses - np.linspace(*r.overlay_data["chord"].losses[[0, -1]], 201)
        for r in (squashed, logistic)
    ]
    assert above[0].max() > 0.01 and above[1].max() < 1e-12


@claim
def overfitting(degrees, resampled, sizes, lambdas, penalized, chosen):
    (low, right, high), (few, more), (_, _, huge) = degrees.variants, sizes.variants, lambdas.variants
    assert [len(each.problem.design.train.x) for each in (few, more)] == [12, 100]
    assert chosen.optimum.theta == approx([*right.optimum.theta[:3], *[0] * 7, right.optimum.theta[3]], abs=5e-3)
    spreads = [np.ptp(each.overlay_data["earlier-fits"], axis=0).max() for each in resampled.variants]
    assert spreads[2] > 20 * spreads[0]
    held_out = [results.optimum.metrics["test_loss"] for results in (low, right, high, more, penalized)]
    assert held_out[0] > 3 * held_out[1] and held_out[2] > 10 * max(held_out[1], *held_out[3:])
    assert low.optimum.loss > right.optimum.loss > high.optimum.loss
    sweep = penalized.overlay_data["lambda"]
    assert 10 < sweep.test.argmin() < 35 and (np.diff(sweep.train) > 0).all()
    assert huge.optimum.theta == approx([0] * 10 + [huge.problem.design.train.rows.targets.mean()], abs=2e-3)
    assert len(results_of(resample(resample(high.scene))).overlay_data["earlier-fits"]) == 2


@claim
def curved_boundaries(first, second, lambdas):
    results = (first, second, *lambdas.variants)
    line, ellipse, twisted, calm = (each.trace.reading(999) for each in results)
    assert line["accuracy"] < 0.7 and ellipse["accuracy"] > 0.9 and twisted["errors"] == 0
    assert twisted["test_loss"] > 5 * max(ellipse["test_loss"], calm["test_loss"])


@claim
def ridge_and_lasso(ridge, lasso, path, decay):
    assert 1 - decay.trace.optimizer.eta * decay.scene.lam / decay.scene.table.rows == approx(0.7)
    assert (ridge.overlay_data["penalty-path"].thetas[:, :2] > 0).all()
    assert lasso.optimum.theta[1] == lasso.trace.thetas[-1, 1] == 0 < lasso.optimum.theta[0]
    first, second = (path.overlay_data["lambda"].thetas[:, :2] == 0).sum(axis=0)
    assert 0 < first < second


@claim
def tree_search(by_hand, stuck, guessed, race, staircases):
    assert by_hand.trace.losses.tolist() == [60] and set(stuck.trace.losses) == {60}
    first, uphill, _, last = guessed.trace.losses
    assert uphill > first and last == 18 == guessed.optimum.loss and errors(guessed)[-1] == 0
    assert ends(race) == [24, 60]
    shallow, middle, deep = (ends(each)[0] for each in staircases.variants)
    assert shallow > middle > deep


@claim
def dot_product(acute, right, shifted, solid):
    products = [page.trace.thetas[0, :2] @ page.scene.view.probe for page in (acute, right, shifted)]
    assert products == [3, 0, 2] and shifted.trace.thetas[0, 2] == -2 and errors(solid)[0] == 0


@claim
def sign_and_sigmoid(step, squashed, sliding, both):
    assert boundary(step) == boundary(squashed) == 3.25 and errors(step) == errors(squashed)
    assert ends(sliding) == approx([sliding.optimum.loss], rel=0.01)
    counted, smooth = (each.trace for each in both.variants)
    assert (counted.thetas == counted.thetas[0]).all() and smooth.losses[-1] < smooth.losses[0] / 2


def measured(results, name):
    return results.trace.metrics[name][-1]


@claim
def categories(*pages):
    assert [round(page.trace.thetas[-1][0]) for page in pages[:3]] == [50, 41, 47]
    table = pages[3].scene.table
    mass, species = table["body_mass_g"].values, np.array(table["species"].cells(slice(None)))
    means = [np.nanmean(mass[species == name]) for name in ("Adelie", "Chinstrap", "Gentoo")]
    assert linviz.run(pages[3].scene).predict({"species": ["Adelie", "Chinstrap", "Gentoo"]}) == approx(means)


@claim
def feature_design(curved, straight, line, lifted, circle):
    assert measured(curved, "r2") == approx(0.62, abs=0.005) and measured(straight, "r2") > 0.99
    assert measured(line, "accuracy") < 0.65 and measured(lifted, "accuracy") == measured(circle, "accuracy") == 1


@claim
def many_classes(sepals, _, __, petals):
    w = sepals.optimum.theta.reshape(3, 3)
    standard = np.linalg.solve(w[1:, :2] - w[0, :2], w[0, 2] - w[1:, 2])
    X = np.column_stack([sepals.scene.table[name].values for name in sepals.scene.features])
    meeting = standard * X.std(axis=0) + X.mean(axis=0)
    assert (X.min(axis=0) < meeting).all() and (meeting < X.max(axis=0)).all()
    assert linviz.run(sepals.scene).probabilities([meeting])[0] == approx([1 / 3] * 3)
    confusion = measured(sepals, "confusion")
    assert confusion[0, 1:].sum() + confusion[1:, 0].sum() <= 1 and confusion[1, 2] + confusion[2, 1] > 20
    assert measured(petals, "accuracy") == approx(0.95, abs=0.005)


@claim
def threshold(plain, lowered, weighted):
    assert measured(plain, "confusion").tolist() == [[378, 2], [17, 3]]
    assert measured(lowered, "confusion").tolist() == [[344, 36], [6, 14]]
    assert np.array_equal(plain.trace.thetas, lowered.trace.thetas)
    assert measured(weighted, "confusion")[1, 1] == 17
    assert measured(weighted, "auc") == approx(measured(plain, "auc"), abs=0.01)


@claim
def cross_validation(_, high, chosen, many):
    fits = [linviz.run(linviz.make_scene(high.scene, degree=degree)) for degree in range(1, 13)]
    assert (np.diff([fit.optimum.loss for fit in fits]) < 0).all()
    assert np.argmin([fit.cross_validation.loss for fit in fits]) + 1 == chosen.scene.degree
    assert np.ptp(chosen.validation.fold_losses) < np.ptp(high.validation.fold_losses) / 10
    assert [many.optimum.loss, many.validation.loss] == approx([0.06, 0.06], abs=0.012)


@claim
def hidden_layer(line, two, _, straight, stuck):
    assert measured(line, "accuracy") < 0.6 and measured(two, "accuracy") == 1
    assert ends(straight) == approx(ends(line), abs=1e-4)
    assert measured(stuck, "accuracy") < 0.8
    solved = {
        units: sum(
            solve(two.scene, model=f"network:hidden={units}", seed=seed).runs[0].metrics["errors"][-1] == 0
            for seed in range(12)
        )
        for units in (2, 4)
    }
    assert 4 < solved[2] < 11 <= solved[4]


@claim
def backpropagation(_, trained, zeros, twins):
    assert errors(trained)[0] > 0 == errors(trained)[-1]
    assert not zeros.trace.thetas.any()
    assert twins.trace.thetas[:, :3] == approx(twins.trace.thetas[:, 3:6]) and errors(twins)[-1] == 1
    nudged = solve(twins.scene, start={**twins.scene.start, "b1_1": 0.6}).runs[0].thetas[-1]
    assert np.abs(nudged[:3] - nudged[3:6]).max() > 0.2


@claim
def spirals(narrow, deep, relu, dead, race):
    assert measured(narrow, "accuracy") < 0.85
    assert solve(narrow.scene, model="network:hidden=8").runs[0].metrics["accuracy"][-1] > 0.95
    assert min(measured(page, "test_accuracy") for page in (deep, relu)) > 0.95
    assert "dead" in dead.trace.note and measured(dead, "accuracy") < 0.7
    adam, momentum, plain = ends(race)
    assert max(adam, momentum) < 0.1 and plain > 0.3


@claim
def find_the_bug(summed, signed, in_turn):
    causes = [page.overlay_data["path-check"].causes[0] for page in (summed, signed, in_turn)]
    assert causes == ["sum-not-mean", "sign", "not-simultaneous"]
    right, own = (trace.thetas[1] - trace.thetas[0] for trace in signed.traces)
    assert own == approx(right * [-1, 1], abs=1e-4)
    right, own = (trace.thetas[1] - trace.thetas[0] for trace in summed.traces)
    assert own == approx(6 * right, abs=1e-4)
    assert np.abs(in_turn.traces[0].thetas - in_turn.traces[1].thetas).max() < 0.15


@claim
def exercises(*pages):
    """Each starts unsolved and can be solved, whoever the student is."""
    for student in ("Ada", "Grace Hopper", "李明", "x" * 40):

        def solved(page, student=student, **work):
            return linviz.run(linviz.make_scene(page.scene, student=student, **work)).report()["exercise"]["solved"]

        by_hand, by_eye, limit, race, lasso = pages
        assert not any(map(solved, pages))
        x, y = (column.values for column in by_hand.scene.edit(student=student).table.columns)
        assert solved(by_hand, answer=0.1 * 2 / 3 * x @ y) and 0 < y.min() <= y.max() < 10
        x, y = (column.values for column in by_eye.scene.edit(student=student).table.columns)
        assert solved(by_eye, optimizers="manual:guesses={:.1f} {:.1f}".format(*np.polyfit(x, y, 1)))
        table = limit.scene.edit(student=student).table
        x = table["flipper_length_mm"].values[~np.isnan(table["body_mass_g"].values)]
        terms = np.column_stack([(x - x.min()) / np.ptp(x), np.ones(len(x))])
        assert solved(limit, answer=2 / np.linalg.eigvalsh(2 * terms.T @ terms / len(x))[-1])
        assert solved(race, optimizers="momentum:eta=0.6,momentum=0.45")
        assert any(solved(lasso, lam=lam) for lam in (1e4, 1e5)) and not solved(lasso, lam=1e6)

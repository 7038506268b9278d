"""Trees against brute force and scikit-learn, through Python and the command line."""

import itertools
import json
from functools import cache

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeRegressor

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.step_report import plain
from tests.helpers import arithmetic, solve

SEARCHES = ["random-search", "annealing", "branching", "parallel-search"]


def table(seed, features, classes, rows=40, levels=5):
    """Few distinct values, so that no cut is thinned out."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, levels, (rows, features)) * 0.7 - 1
    y = np.sin(2 * X[:, 0]) * X[:, -1] + 0.5 * rng.normal(size=rows)
    return X, np.where(y > 0, 1.0, -1.0) if classes else y


def leaf_cost(y, loss):
    if loss == "squared":
        return ((y - y.mean()) ** 2).sum()
    counts = np.array([(y > 0).sum(), (y < 0).sum()])
    return counts.min() if loss == "zero-one" else -sum(n * np.log(n / len(y)) for n in counts if n)


def brute_force(X, y, depth, lam, loss):
    @cache
    def lowest(rows, depth):
        rows = np.array(rows)
        costs = [leaf_cost(y[rows], loss)]
        for column in X[rows].T if depth else ():
            for value in np.unique(column)[1:]:
                costs.append(
                    lam + sum(lowest(tuple(rows[side]), depth - 1) for side in (column < value, column >= value))
                )
        return min(costs)

    return lowest(tuple(range(len(y))), depth) / len(y)


def predictions(tree, X, names):
    """From the JSON alone."""

    def answer(node, row):
        if "predicts" in node:
            return float(node["predicts"])
        return answer(node["below" if row[names.index(node["feature"])] < node["cut"] else "above"], row)

    return np.array([answer(tree, row) for row in X])


@pytest.mark.parametrize("loss", ["squared", "zero-one", "log"])
@pytest.mark.parametrize(("features", "depth"), [(1, 1), (1, 3), (2, 1), (2, 2), (2, 3), (2, 4), (3, 2), (4, 3)])
def test_the_optimum_is_that_of_brute_force(features, depth, loss):
    for seed, lam in itertools.product(range(2), (0, 1.5)):
        X, y = table(seed, features, loss != "squared")
        optimum = solve(X, y, model=f"tree:depth={depth}", loss=loss, lam=lam, steps=0).optimum
        assert (optimum.kind, optimum.loss) == ("optimum", approx(brute_force(X, y, depth, lam, loss), abs=1e-7))


def test_with_many_features_it_is_only_the_best_found_but_no_worse_than_greedy_or_any_run():
    X, y = table(0, 7, False, rows=200, levels=12)
    result = solve(X, y, model="tree:depth=5", optimizers=SEARCHES, steps=300)
    greedy = DecisionTreeRegressor(max_depth=5).fit(X, y)
    assert result.optimum.kind == "best found"
    assert result.optimum.loss <= min(
        np.mean((greedy.predict(X) - y) ** 2) + 1e-12, *(r.losses.min() for r in result.runs)
    )


def test_a_run_that_beats_the_best_found_takes_its_place(monkeypatch):
    monkeypatch.setattr("linviz.core.models.tree.optimum.MOST_SUMS", 1)
    X, _ = table(1, 3, True, rows=80)
    result = solve(
        X, (X[:, 0] > 0) != (X[:, 1] > 0), model="tree:depth=2", optimizers="parallel-search:starts=200", steps=100
    )
    alone = linviz.run(linviz.make_scene(result.scene, steps=0)).optimum
    assert result.optimum.loss == result.runs[0].losses.min() < alone.loss and result.runs[0].note is None


def test_cuts_are_midpoints_thinned_by_quantile():
    x = np.arange(12.0) ** 2
    for cuts, expected in ((16, (x[1:] + x[:-1]) / 2), (3, [6.5, 30.5, 72.5]), (1, [30.5])):
        space = solve(x, x, model=f"tree:cuts={cuts}", steps=0).runs[0].problem.objective.discrete
        assert space.edges(0) == approx(expected)


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("optimizer", SEARCHES)
def test_the_json_has_trees_whose_numbers_are_right(command, optimizer, classes):
    X, y = table(3, 2, classes, rows=60)
    np.savetxt("t.csv", np.c_[X, y], delimiter=",", header="a,b,y", comments="")
    status, out, _ = command("run", "t.csv", "--model", "tree", "--optimizer", optimizer, "--lambda", 0.5, "--json")
    report = json.loads(out)
    assert status == 0
    for model in (report["optimum"], report["runs"][0], report["runs"][0]["best"]):
        predicted = predictions(model["tree"], X, ["a", "b"])
        total = (predicted != y).sum() if classes else ((predicted - y) ** 2).sum()
        assert model["splits"] == json.dumps(model["tree"]).count("cut")
        assert model["loss"] == approx((total + 0.5 * model["splits"]) / 60)
        assert model["metrics"].get("errors", model["metrics"].get("r2")) == approx(
            total if classes else 1 - total / y.var() / 60
        )


@pytest.mark.parametrize("loss", ["squared", "zero-one"])
def test_held_out_rows_are_scored_by_leaves_that_never_saw_them(loss):
    X, y = table(4, 2, loss != "squared", rows=80, levels=30)
    result = solve(X, y, model="tree", loss=loss, test_fraction=0.4)
    held = result.runs[0].problem.design.test.origin
    for model in (result.report()["optimum"], result.report()["runs"][0]):
        predicted = predictions(model["tree"], X[held], ["x1", "x2"])
        losses = (predicted - y[held]) ** 2 if loss == "squared" else predicted != y[held]
        assert model["tree"]["rows"] == 48 and model["metrics"]["test_loss"] == approx(losses.mean())


@pytest.mark.parametrize("optimizer", ["random-search", "annealing", "branching"])
def test_a_walk_starts_at_one_leaf_and_changes_one_split_at_a_time(optimizer):
    trace = solve(*table(0, 2, False), model="tree", optimizers=optimizer, lam=0.1).runs[0]
    features = trace.thetas[:, :14:2]
    changed = (features[1:] != features[:-1]).sum(axis=1)
    assert not features[0].any() and set(changed) == {0, 1}
    assert (np.diff(trace.losses) > 0).any() == (optimizer == "annealing")


def test_forgetting_what_was_worked_out_changes_no_run(monkeypatch):
    options = {"model": "tree:depth=4", "optimizers": "annealing", "steps": 300}
    remembered = solve(*table(0, 2, False), **options).runs[0]
    monkeypatch.setattr("linviz.core.models.tree.space.MEMORY", 500)
    assert solve(*table(0, 2, False), **options).runs[0].losses.tolist() == remembered.losses.tolist()


@pytest.mark.parametrize("name", [kind.name for kind in OPTIMIZERS if kind.name not in (*SEARCHES, "manual")])
def test_the_other_optimizers_say_why_they_cannot_run(command, name):
    status, out, err = command("run", "xor", "--model", "tree", "--optimizer", name)
    assert (status, out) == (2, "") and "trees" in err and "search" in err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "tree:depth=7"}, "Depth must be less than or equal to 6"),
        ({"model": "tree:cuts=33"}, "Cuts must be less than or equal to 32"),
        ({"degree": 2}, "no degree"),
        ({"scale": "standard"}, "no scaling"),
        ({"pin": "v1=0"}, "no weights to pin"),
        ({"penalty": "l1"}, "no weights to penalize"),
        ({"loss": "absolute"}, "Use the squared error"),
        ({"optimizers": "annealing:radius=2"}, "takes no radius"),
    ],
)
def test_what_means_nothing_for_a_tree_is_refused(options, words):
    with pytest.raises(linviz.InputError, match=words):
        solve("line", **{"model": "tree", **options})


def test_choosing_a_tree_and_then_a_line_brings_back_the_usual_settings():
    line = linviz.make_scene("xor", scale="standard")
    tree = linviz.make_scene(line, model="tree")
    again = linviz.make_scene(tree, model="linear")
    assert (tree.loss.name, tree.degree, tree.scale, tree.run.optimizer.name) == ("zero-one", 1, "none", "branching")
    assert (again.loss, again.runs) == (line.loss, line.runs)


@pytest.mark.parametrize(
    "x", [np.full(6, 3.0), 1.7e9 + np.arange(6.0), 1 + np.arange(6) * 2.3e-16, 1e-150 * np.arange(6)]
)
def test_odd_features_are_split_where_they_can_be(x):
    result = solve(x, 1e9 + np.array([0, 0, 0, 1, 1, 1.5]), model="tree:depth=1")
    assert result.optimum.loss == approx(1 / 36 if np.ptp(x) else np.var([0, 0, 0, 1, 1, 1.5]), rel=1e-6)


def test_a_worked_step_adds_up_and_names_the_split():
    X = {"a/b (c)": [1.0, 2, 3, 4]}
    trace = solve(
        X, ["n", "n", "y", "y"], model="tree:cuts=1", lam=3, optimizers="annealing:rule=cooling,temperature=9"
    ).runs[0]
    now, taken, chance = map(plain, trace.working(0).blocks[0])
    assert (now, taken) == ("now: a single leaf, J = 2 / 4 = 0.5", "taken: add a/b (c) < 2.5, J = (0 + 3) / 4 = 0.75")
    assert "exp(−0.25 / 9)" in chance and arithmetic(chance.rpartition("= ")[2]) == approx(np.exp(-0.25 / 9), abs=1e-3)


def test_a_search_that_is_stuck_says_so_and_its_remedy_helps():
    scene = linviz.make_scene("xor:size=120", model="tree:cuts=7", lam=6, optimizers="random-search")
    stuck = linviz.run(scene).runs[0]
    mended = linviz.run(linviz.make_scene(scene, optimizers=dict(stuck.remedy.optimizer))).runs[0]
    assert "no neighbour is better" in stuck.note and mended.losses[-1] < 0.7 * stuck.losses[-1]


def test_an_optimum_among_thinned_cuts_says_so():
    x, y = np.arange(9.0), np.arange(9.0) ** 2
    thinned, whole = (linviz.run(linviz.make_scene(x, y, model=f"tree:cuts={cuts}")) for cuts in (7, 8))
    assert any("7 cuts" in note for note in thinned.notes) and not any("cuts" in note for note in whole.notes)

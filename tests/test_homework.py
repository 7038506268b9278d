"""Students' own loops, right and wrong, written here as they would write them."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

import linviz
from tests.helpers import sample

ETA, LAM = 0.05, 3.0


def data(loss="squared"):
    X, y = sample(loss, 40, seed=3)
    return X + 0.5, y


def scene(loss="squared", **more):
    return linviz.make_scene(*data(loss), **{"loss": loss, "lam": LAM, "optimizers": f"gd:eta={ETA}", **more})


def gradient(w, b, loss="squared", bug=None, kind=float):
    X, y = (each.astype(kind) for each in data(loss))
    z = X @ w + b
    error = 2 * (z - y) if loss == "squared" else 1 / (1 + np.exp(-z)) - (y > 0).astype(kind)
    error = {"sign": -error, "factor-of-two": error / 2}.get(bug, error)
    m = 1 if bug == "sum-not-mean" else len(y)
    lam = {"no-penalty": 0, "penalty-scale": LAM * m}.get(bug, LAM)
    for_b = (error.sum() + (lam * b if bug == "bias-penalized" else 0)) / m
    return (X.T @ error + lam * w) / m, {"bias-not-updated": 0 * b, "sign of b": -for_b}.get(bug, for_b)


def loop(loss="squared", bug=None, kind=float, steps=30, eta=ETA):
    w, b = np.full(2, 0.25 if bug == "other-start" else 0, kind), kind(0)
    eta = 0.035 if bug == "other-eta" else eta
    path = [[*w, b]]
    with np.errstate(all="ignore"):
        for _ in range(steps):
            for_w, for_b = gradient(w, b, loss, bug, kind)
            w = w - eta * for_w
            b = b - eta * (gradient(w, b, loss, bug, kind)[1] if bug == "not-simultaneous" else for_b)
            path.append([*w, b])
    return np.array(path, kind)[:, [1, 0, 2] if bug == "column-order" else [0, 1, 2]]


FORMS = {
    "as it is": lambda **how: loop(**how),
    "a list": lambda **how: loop(**how).tolist(),
    "float32": lambda **how: loop(kind=np.float32, **how),
    "printed": lambda **how: loop(**how).round(6),
    "without the start": lambda **how: loop(**how)[1:],
    "the bias first": lambda **how: np.roll(loop(**how), 1, axis=1),
    "both, in float32": lambda **how: np.roll(loop(kind=np.float32, **how), 1, axis=1)[1:],
    "a frame": lambda **how: pd.DataFrame(loop(**how), columns=["theta1", "W2", "bias"]).iloc[:, ::-1].assign(J=1.0),
}
BUGS = [
    *("sum-not-mean", "factor-of-two", "other-eta", "sign", "sign of b", "not-simultaneous", "bias-penalized"),
    *("bias-not-updated", "no-penalty", "penalty-scale", "column-order"),
]


@pytest.mark.parametrize("loss", ["squared", "log"])
@pytest.mark.parametrize("form", FORMS)
def test_a_right_path_matches(form, loss):
    found = linviz.check(scene(loss), FORMS[form](loss=loss))
    assert (found.matches, found.step, found.causes) == (True, None, ()) and "matches" in repr(found)


@pytest.mark.parametrize("loss", ["squared", "log"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("bug", BUGS)
def test_each_mistake_is_named_and_no_other(bug, form, loss):
    found = linviz.check(scene(loss), FORMS[form](loss=loss, bug=bug))
    # A sum for a mean is the very same as a larger η.
    assert found.causes == ((bug, "other-eta") if bug == "sum-not-mean" else (bug.split()[0],))
    with np.errstate(all="ignore"):
        first = (np.abs(loop(loss, bug) - loop(loss)) > 1e-12).any(axis=1).argmax()
    assert not found.matches and (found.step >= first if form == "printed" else found.step == first)


def test_another_start_is_named():
    found = linviz.check(scene(), loop(bug="other-start"))
    assert (found.step, found.causes) == (0, ("other-start",))


def test_where_no_known_mistake_reproduces_the_path_none_is_named():
    path = loop()
    path[7:, 1] += 1e-6
    found = linviz.check(scene(), path)
    assert (found.matches, found.step, found.causes) == (False, 7, ())
    assert found.gaps[7] == approx(1e-6) and "None of the mistakes" in repr(found)
    yours, right = (line.split()[-1].replace("−", "-") for line in found.findings[1:])
    assert float(yours) - float(right) == approx(1e-6, rel=0.2)


@pytest.mark.parametrize("kind", [float, np.float32])
def test_a_path_that_overflows_is_right_only_if_the_right_one_does(kind):
    path = loop(kind=kind, eta=30, steps=400)
    assert not np.isfinite(path[-1]).any() and linviz.check(scene(optimizers="gd:eta=30"), path).matches
    early = np.vstack([loop()[:5], [np.nan] * 3])
    assert linviz.check(scene(), early).step == 5


def test_a_descent_that_bounces_chaotically_is_checked_step_by_step():
    X, y = data("log")
    wild = linviz.make_scene(20 * X, y, optimizers="gd:eta=2")
    theta, rows = np.zeros(3), np.column_stack([20 * X, np.ones(40)])
    path = [theta]
    for _ in range(3000):
        path.append(theta := theta - 2 * rows.T @ ((1 + np.tanh(rows @ theta / 2)) / 2 - (y > 0)) / 40)
    found = linviz.check(wild, path)
    assert found.matches and found.gaps.max() > 0.1


@pytest.mark.parametrize("optimizer", ["momentum", "adam", "sgd:batch=7", "newton", "random-search"])
def test_any_method_can_be_the_reference(optimizer):
    own = scene(optimizers=optimizer, steps=12, seed=4)
    assert linviz.check(own, linviz.run(own).runs[0].thetas).matches
    assert not linviz.check(own, loop()).matches
    if optimizer in ("momentum", "sgd:batch=7"):
        unpenalized = linviz.make_scene(own, lam=0, optimizers=linviz.run(own).runs[0].optimizer)
        assert linviz.check(own, linviz.run(unpenalized).runs[0].thetas).causes == ("no-penalty",)


@pytest.mark.parametrize(
    ("path", "words"),
    [(loop().T, "transposed"), ([[1, 2], [3]], "numbers"), ([], "no row"), (np.zeros((200_000, 3)), "300,000")],
)
def test_what_is_no_path_is_refused(path, words):
    with pytest.raises(linviz.InputError, match=words):
        linviz.check(scene(), path)


def test_a_recording_plays_as_a_run_of_its_own_length_and_survives_saving(tmp_path):
    path = loop(steps=140)
    both = scene(optimizers=["gd", linviz.Recording(np.roll(path, 1, axis=1), label="<mine>")])
    linviz.save(scene(optimizers=[f"gd:eta={ETA}", linviz.Recording(path[1:], label="<mine>")]), tmp_path / "a.linviz")
    trace = linviz.run(tmp_path / "a.linviz").runs[1]
    assert np.array_equal(trace.thetas, path) and trace.optimizer.label() == "<mine>"
    assert np.array_equal(linviz.run(both).runs[1].thetas, path)


@pytest.mark.parametrize(
    "write",
    [
        lambda file, path: np.savetxt(file, path),
        lambda file, path: np.savetxt(file, path, delimiter=",", fmt="%.5g", header="w1,w2,b"),
        lambda file, path: pd.DataFrame(path).to_csv(file),
        lambda file, path: pd.DataFrame(path, columns=["w1", "w2", "b"]).to_csv(file, sep=";", decimal=","),
    ],
)
@pytest.mark.parametrize("steps", [30, 400])
def test_the_command_line_checks_a_file(command, write, steps):
    linviz.save(scene(), "task.linviz")
    write("mine.csv", loop(bug="sum-not-mean", steps=steps))
    status, out, _ = command("run", "task.linviz", "--mine", "mine.csv", "--json")
    (found,) = json.loads(out)["checks"]
    assert (status, found["matches"], found["step"], found["causes"][0]) == (0, False, 1, "sum-not-mean")
    assert "Divide by the number of rows, 40." in command("run", "task.linviz", "--mine", "mine.csv")[1]


@pytest.mark.parametrize("bug", [None, "sum-not-mean", "factor-of-two", "sign of b", "bias-penalized", "no-penalty"])
def test_a_gradient_function(bug):
    found = linviz.check(scene(), gradient=lambda theta: gradient(theta[:2], theta[2], bug=bug))
    assert (found.matches, found.causes) == (bug is None, tuple((bug or "").split()[:1]))


def test_a_loss_function():
    X, y = data()

    def loss(theta, half=1, lam=LAM):
        return (((X @ theta[:2] + theta[2] - y) ** 2).sum() / half + lam * theta[:2] @ theta[:2] / 2) / 40

    assert linviz.check(scene(), loss=loss).matches
    assert linviz.check(scene(), loss=lambda theta: loss(theta, half=2)).causes == ("factor-of-two",)
    assert linviz.check(scene(), loss=lambda theta: loss(theta, lam=0)).causes == ("no-penalty",)
    assert linviz.check(scene(), loss=lambda theta: loss(np.roll(theta, -1))).causes == ("column-order",)
    odd = linviz.check(scene(), loss=lambda theta: loss(theta) + 0.01)
    assert not odd.matches and odd.causes == ()
    with pytest.raises(linviz.InputError, match="one number"):
        linviz.check(scene(), loss=lambda theta: theta)


def test_an_estimator_is_a_start_or_a_marked_model_whatever_the_scaling_and_the_positive_class():
    X, y = data()
    fitted = linviz.run(scene(lam=0, scale="standard", start=LinearRegression().fit(X, y)))
    assert fitted.runs[0].thetas[0] == approx(fitted.optimum.theta)
    labels = np.where(y > 1, "high", "low")
    peer = LogisticRegression(tol=1e-10).fit(X, labels)
    for positive in ("high", "low"):
        marked = linviz.run(linviz.make_scene(X, labels, positive=positive, lam=1, mine=peer))
        assert marked.runs[1].thetas == approx(marked.optimum.theta[None], abs=1e-5)
    for unusable in (LinearRegression(), DecisionTreeRegressor().fit(X, y), LinearRegression().fit(X[:, :1], y), peer):
        with pytest.raises(linviz.InputError):
            scene(mine=unusable)


@pytest.mark.parametrize("last", ["nan,nan,nan", "1,-inf,2", "NaN,NaN,NaN"])
def test_a_file_that_ends_in_nan_is_no_match(tmp_path, last):
    (tmp_path / "mine.csv").write_text("\n".join([*(",".join(map(str, row)) for row in loop()[:5]), last]))
    assert linviz.check(scene(), tmp_path / "mine.csv").step == 5


def test_the_first_picture_of_a_process_has_the_check(tmp_path):
    command = [sys.executable, "-m", "linviz", "export", "find-the-bug", "--out", tmp_path / "a.svg"]
    subprocess.run(command, check=True, capture_output=True)
    assert "differs from" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_path_keeps_a_table_in_its_own_units(command):
    X, y = data()
    pd.DataFrame({"size": 900 * X[:, 0] + 5000, "y": y}).to_csv("table.csv", index=False)
    np.savetxt("mine.csv", [[0, 0], [1e-4, 1e-8]])
    assert linviz.make_scene("table.csv").scale == "standard"
    assert linviz.make_scene("table.csv", mine="mine.csv").scale == "none"
    assert linviz.make_scene("table.csv", optimizers=["gd", linviz.Recording([[0, 0], [1, 1]])]).scale == "none"
    assert "standardized" not in "".join(command("run", "table.csv", "--mine", "mine.csv")[1:]).partition("\n")[0]


@pytest.mark.parametrize("form", ["{:.2f}", "{:.4g}"])
def test_a_right_path_of_tiny_or_large_steps_matches_when_rounded_and_without_its_start(form):
    X, y = data()
    for eta, factor in ((0.0004, 1), (0.05, 30_000)):
        own = linviz.make_scene(X, factor * y, optimizers=f"gd:eta={eta}", steps=40)
        path = [[float(form.format(value)) for value in row] for row in linviz.run(own).runs[0].thetas[1:]]
        assert linviz.check(own, path).matches


def test_a_single_row_is_a_step_and_never_a_path_from_another_start():
    right = loop()
    assert linviz.check(scene(), right[1:2]).matches
    for row in (right[0], right[-1], [0.1, 0.2, 0.3]):
        found = linviz.check(scene(), [row])
        assert not found.matches and "other-start" not in found.causes


def test_a_path_that_nothing_explains_keeps_its_columns():
    rows = np.array([[0, 0], [-3.0, 8], [5, 1], [2, 7]])
    for path in (rows, rows[:, ::-1]):
        shown = linviz.run(linviz.make_scene("six-points", mine=path)).runs[1].thetas
        assert shown.tolist() == path.tolist()


def test_a_tables_path_is_checked_in_the_units_that_explain_it(command, tmp_path):
    x = np.array([55.0, 80, 120, 31, 99, 64])
    y = 300 + 9 * x + [20, -30, 10, 0, 50, -40]
    np.savetxt(tmp_path / "flats.csv", np.column_stack([x, y]), delimiter=",", header="area,rent", comments="")
    eta = json.loads(command("run", "flats.csv", "--json")[1])["runs"][0]["settings"]["eta"]
    z = (x - x.mean()) / x.std()
    thetas = [np.zeros(2)]
    for _ in range(6):
        misses = thetas[-1][0] * z + thetas[-1][1] - y
        thetas.append(thetas[-1] - 2 * eta * np.array([misses @ z, misses.sum()]) / 6)
    (tmp_path / "mine.txt").write_text(repr(np.array(thetas)))
    assert json.loads(command("run", "flats.csv", "--mine", "mine.txt", "--json")[1])["checks"][0]["matches"]
    assert linviz.make_scene("flats.csv", mine=thetas).scale == "standard"


def test_a_loop_that_records_one_array_over_and_over_is_told_so():
    for rows in (30, 31):
        assert linviz.check(scene(), [loop()[-1]] * rows).causes == ("not-copied",)


def test_a_path_with_too_few_digits_to_show_a_move_is_not_said_to_match():
    slow = linviz.make_scene([1.0, 2, 3, 4], [2.0, 3, 5, 4], optimizers="gd:eta=0.0001", start=[100, 100])
    found = linviz.check(slow, [[100, 100]] * 3)
    assert not found.matches and "too few digits" in str(found)


def test_a_path_with_a_pinned_column_may_have_the_bias_or_the_step_first():
    pinned = linviz.make_scene([1.0, 2, 3, 4], [2.0, 3, 5, 4], optimizers="gd:eta=0.01", pin={"b": 1}, steps=9)
    thetas = linviz.run(pinned).runs[0].thetas
    assert all(linviz.check(pinned, rows).matches for rows in (thetas, thetas[:, ::-1], np.c_[range(10), thetas[:, 0]]))


def test_functions_are_compared_only_where_j_is_finite():
    entropy = linviz.make_scene(formula="x*log(x)", start={"x": 0.5})
    assert linviz.check(entropy, loss=lambda theta: theta[0] * np.log(theta[0])).matches
    assert linviz.check(entropy, gradient=lambda theta: np.log(theta) + 1).matches
    assert not linviz.check(linviz.make_scene(formula="exp(x^2)", start={"x": 25}), loss=lambda theta: 0.0).matches
    with pytest.raises(linviz.InputError, match="as a function"):
        linviz.check(entropy, loss=3.0)


def test_an_estimator_that_sets_each_class_against_each_other_is_refused():
    X, y = data()
    labels = np.array(list("abc"))[np.digitize(y, np.quantile(y, [0.33, 0.66]))]
    linviz.make_scene(X, labels, start=LogisticRegression().fit(X, labels))
    with pytest.raises(linviz.InputError, match="highest score"):
        linviz.make_scene(X, labels, start=SVC(kernel="linear").fit(X, labels))


def plain_descent(X, y, eta, scale):
    matrix, path = np.c_[X, np.ones(len(y))], [np.zeros(X.shape[1] + 1)]
    for _ in range(10):
        path.append(path[-1] - eta * scale * matrix.T @ (matrix @ path[-1] - y))
    return path


def test_the_textbooks_sum_and_the_two_ways_to_scale_wrongly_are_named():
    X, y = data()
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    own = scene(lam=0, scale="standard", optimizers="gd:eta=0.01")
    assert linviz.check(own, plain_descent(standard, y, 0.01, 1)).causes[0] == "sum-not-mean"
    assert linviz.check(own, plain_descent(X, y, 0.01, 2 / 40)).causes == ("other-scaling",)
    as_pandas = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    assert linviz.check(own, plain_descent(as_pandas, y, 0.01, 2 / 40)).causes == ("sample-deviation",)


def test_a_standardized_path_is_recognized_though_its_eta_is_given(command, tmp_path):
    X, y = data()
    pd.DataFrame({"a": 100 * X[:, 0], "y": y}).to_csv(tmp_path / "t.csv", index=False)
    x = X[:, :1]
    np.savetxt(tmp_path / "path.csv", plain_descent((x - x.mean()) / x.std(), y, 0.1, 2 / 40), delimiter=",")
    out = command("run", tmp_path / "t.csv", "--optimizer", "gd:eta=0.1", "--mine", tmp_path / "path.csv", "--json")[1]
    assert json.loads(out)["checks"][0]["matches"]


@pytest.mark.parametrize("cause", ["subgradient", "not-simultaneous"])
def test_slips_under_the_lasso_are_named(cause):
    X, y = data()
    w, b, path = np.zeros(2), 0.0, []
    for _ in range(20):
        misses = 2 * (X @ w + b - y) / 40
        w = w - ETA * (X.T @ misses + (LAM / 40 * np.sign(w) if cause == "subgradient" else 0))
        if cause == "not-simultaneous":
            w = np.sign(w) * np.maximum(np.abs(w) - ETA * LAM / 40, 0)
            misses = 2 * (X @ w + b - y) / 40
        b -= ETA * misses.sum()
        path.append([*w, b])
    assert linviz.check(scene(penalty="l1"), path).causes == (cause,)


@pytest.mark.parametrize(
    "written", [lambda W, b: np.c_[b, W], lambda W, b: np.r_[W.ravel(), b], lambda W, b: np.r_[W.T.ravel(), b]]
)
def test_many_classes_may_be_written_in_any_usual_layout(written):
    X, y = data()
    three = linviz.make_scene(X, np.array(list("abc"))[np.argsort(y) % 3], optimizers="gd:eta=0.5", steps=9)
    tables = linviz.run(three).runs[0].thetas.reshape(-1, 3, 3)
    assert linviz.check(three, [written(each[:, :-1], each[:, -1]).ravel() for each in tables]).matches

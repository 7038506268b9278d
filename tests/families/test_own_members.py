"""Classes of the user's own work wherever the built-in ones do."""

import json

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from scipy.optimize import curve_fit, minimize

import linviz
from linviz.panels import Lines
from tests.helpers import sample

X = np.linspace(0, 2, 12)
Y = 1 + 0.5 * np.exp(0.9 * X) + 0.05 * np.sin(9 * X)


def growth(x, floor, size, k):
    return floor + size * np.exp(2 * k * x)


def test_the_command_line_spells_a_toy_model_and_reports_a_toy_metric(toys, command):
    np.savetxt("a.csv", np.c_[X, Y], delimiter=",", header="x,y", comments="")
    status, out, _ = command(
        "run", "a.csv", "--model", "growth:rate=2", "--scale", "none", "--optimizer", "bfgs", "--json"
    )
    report, (fitted, _) = json.loads(out), curve_fit(growth, X, Y, [0, 1, 0.3])
    assert status == 0 and list(report["optimum"]["theta"]) == ["floor", "size", "k1"]
    assert list(report["optimum"]["theta"].values()) == approx(fitted, rel=1e-4)
    assert report["runs"][0]["loss"] == approx(np.mean((growth(X, *fitted) - Y) ** 2), rel=1e-4)
    assert report["optimum"]["kind"] == "best found"
    _, out, _ = command("run", "a.csv", "--model", "growth:rate=2", "--start", "floor=1,k1=0.5", "--steps", 0, "--json")
    assert json.loads(out)["runs"][0]["metrics"]["mean_residual"] == approx(np.mean(growth(X, 1, 1, 0.5) - Y))
    assert "growth" in command("list", "models")[1] and "centre" in command("list", "overlays")[1]


def test_toys_are_saved_and_exported(toys, command, tmp_path):
    options = ["--model", "growth:rate=0.5", "--overlay", "centre", "--size", "1000x660"]
    assert command("export", "six-points", *options, "--out", "a.png")[0] == 0
    scene = linviz.make_scene("six-points", model=toys.model(rate=0.5), view={"overlays": ["centre"]})
    linviz.save(scene, "a.linviz")
    linviz.export(linviz.load("a.linviz"), "b.png", (1000, 660))
    first, second = (np.array(Image.open(name).convert("RGB")) for name in ("a.png", "b.png"))
    green = (first == [0, 255, 0]).all(axis=2)
    assert np.array_equal(first, second) and green[:, :500].sum() > 50 and green[:, 500:].sum() > 200
    linviz.export(scene, "c.svg", panels="strides")
    assert ">Strides<" in (tmp_path / "c.svg").read_text()


def test_a_scene_file_that_needs_a_missing_class_says_which(toys, tmp_path):
    linviz.save(linviz.make_scene("six-points", model="growth"), tmp_path / "a.linviz")
    del toys.model.family.members["growth"]
    with pytest.raises(linviz.InputError, match="no model “growth”"):
        linviz.load(tmp_path / "a.linviz")


@pytest.mark.parametrize("optimizer", ["normal-equation", "perceptron"])
def test_methods_for_linear_models_refuse_a_toy_model(toys, optimizer):
    loss = "squared" if optimizer == "normal-equation" else "perceptron"
    with pytest.raises(linviz.InputError, match="linear"):
        linviz.run(linviz.make_scene(*sample(loss), model="growth", loss=loss, optimizers=optimizer))


@pytest.mark.parametrize("takes_many", [True, False])
def test_a_penalty_may_be_any_differentiable_function(own_members, takes_many):
    class Together(linviz.Penalty):
        name = "together"

        def value(self, w):
            return np.cosh(w[..., 0] - w[..., 1]) if takes_many else float(np.cosh(w[0] - w[1]))

    X, y = sample(rows=20)

    def J(theta):
        return (((X @ theta[:2] + theta[2] - y) ** 2).sum() + 9 * np.cosh(theta[0] - theta[1])) / 20

    scene = linviz.make_scene(X, y, penalty="together", lam=9, optimizers=["gd", "newton"], steps=300)
    result, best = linviz.run(scene), minimize(J, np.zeros(3), tol=1e-10).x
    for theta in (result.optimum.theta, *(run.thetas[-1] for run in result.runs)):
        assert theta == approx(best, abs=1e-5)
    grid = linviz.surface(scene, ("w1", -1, 2), ("w2", -1, 1), size=5, at={"b": 0.3})
    assert grid.values == approx(np.array([[J(np.array([a, b, 0.3])) for a in grid.x] for b in grid.y]))


def test_an_objective_can_be_run_saved_and_drawn(own_members, tmp_path):
    class Bowl(linviz.Objective):
        name, names = "bowl", ("u", "v", "t")

        def value(self, theta):
            return float(np.cosh(theta - [1, 2, -1]).sum())

    linviz.save(linviz.make_scene(Bowl, optimizers="newton", pin="t=0"), tmp_path / "a.linviz")
    result = linviz.run(scene := linviz.load(tmp_path / "a.linviz"))
    assert result.runs[0].thetas[-1] == approx([1, 2, 0], abs=1e-6) == result.optimum.theta
    assert result.optimum.loss == approx(2 + np.cosh(1))
    assert ">bowl · t pinned at 0<" in linviz.export(scene, tmp_path / "a.svg")[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("method", "mistake", "words"),
    [
        ("scores", lambda self, thetas, terms: terms @ thetas[:, 2:].T, r"Growth.scores .* the shape \(7, 3\)"),
        ("scores", lambda self, theta, terms: theta[0] + theta[1] * terms[:, 0], "Growth.scores .* failed"),
        ("parameters", lambda self, terms: ["a", "b"], "Growth.parameters must return"),
        ("first_values", lambda self, terms, rng: np.zeros(2), "Growth.first_values must return 3 numbers"),
        ("measure", lambda self, trial: 0.5, "Bias.measure must return"),
        ("needs", lambda self, request: np.zeros(3), "Centre.needs must return"),
        ("needs", lambda self, request: request.job(np.zeros, 3), "zeros has no `yield`"),
        ("feature_over", lambda self, space, moment: [Lines(np.zeros((2, 5)), "#000000")], r"not \(2, 5\)"),
    ],
)
def test_a_beginners_mistake_is_named(toys, tmp_path, method, mistake, words):
    (owner,) = [kind for kind in (toys.model, toys.metric, toys.overlay) if hasattr(kind, method)]
    setattr(owner, method, mistake)
    with pytest.raises(ValueError, match=words):
        linviz.export(linviz.make_scene("line", model="growth", view={"overlays": ["centre"]}), tmp_path / "a.png")


def test_a_metric_cannot_take_the_place_of_j(own_members):
    with pytest.raises(linviz.InputError, match="another name"):
        type("Mine", (linviz.Metric,), {"name": "loss"})

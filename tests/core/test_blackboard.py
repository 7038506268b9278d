"""Notation, conventions, the penalty's reach, a negative η, and steps as a blackboard has them."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize

import linviz
from linviz.core.optimizers.step_report import plain
from linviz.engine.explanation import ledger, objective_latex, worked_step
from linviz.gui.docks.explain import typeset
from linviz.scene.edits import remedied
from tests.helpers import DEFINITIONS, arithmetic, results_of, sample, solve


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("loss", ["squared", "huber", "absolute", "log", "hinge"])
@pytest.mark.parametrize(
    ("penalize", "covered"), [("w2,w3", [1, 2]), ("w1, b", [0, 3]), ("all", [0, 1, 2, 3]), ("θ0", [3])]
)
def test_the_penalty_covers_what_is_named(loss, penalty, penalize, covered):
    X, y = sample(loss, 40, 3)
    y = y + 5 * (loss in ("squared", "huber", "absolute"))

    def J(theta):
        R = np.abs(theta[covered]).sum() if penalty == "l1" else (theta[covered] ** 2).sum() / 2
        return (DEFINITIONS[loss](X @ theta[:3] + theta[3], y).sum() + 7 * R) / 40

    result = solve(X, y, loss=loss, penalty=penalty, lam=7, penalize=penalize, steps=3)
    polished = minimize(J, result.optimum.theta, method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-12})
    assert result.runs[0].losses == approx([J(theta) for theta in result.runs[0].thetas])
    assert result.optimum.loss == approx(J(result.optimum.theta)) == approx(polished.fun, rel=1e-7)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_classes_that_an_unpenalized_weight_separates_have_no_optimum(penalty):
    X, _ = sample()
    options = {"loss": "log", "lam": 1, "penalty": penalty}
    spared = solve(X, X[:, 0] > 0, penalize="w2", **options)
    assert spared.optimum is None and "must cover them" in spared.notes[-1]
    assert solve(X, X[:, 0] > 0, penalize="w1", **options).optimum.kind == "optimum"


def test_an_unknown_parameter_is_refused_and_a_lower_degree_covers_what_is_left():
    with pytest.raises(linviz.InputError, match="no parameter “w3”"):
        linviz.make_scene("line", penalize="w3")
    assert linviz.make_scene(linviz.make_scene("curve", degree=4, penalize="w3,w4"), degree=3).covered == (
        False,
        False,
        True,
        False,
    )


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "sgd:batch=90"])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_a_negative_eta_climbs_says_so_and_is_mended_by_its_sign(optimizer, penalty):
    rate = f"{optimizer}{',' if ':' in optimizer else ':'}eta=-0.01"
    scene = linviz.make_scene("line", optimizers=rate, steps=20, lam=5, penalty=penalty, start=[0.2, 0])
    trace = linviz.run(scene).runs[0]
    assert (np.diff(trace.losses) > 0).all() and "negative" in trace.note
    assert remedied(scene, trace.remedy).run.optimizer.eta == 0.01


def test_a_negative_eta_goes_exactly_the_other_way():
    up, down = (
        solve("line", optimizers=f"gd:eta={eta}", lam=5, penalty="l1", start=[1, 0], steps=1) for eta in (-0.1, 0.1)
    )
    assert up.runs[0].thetas[1] - [1, 0] == approx([1, 0] - down.runs[0].thetas[1])
    assert "negative" in solve("line", optimizers="gd:eta=-1").runs[0].note


@pytest.mark.parametrize(
    ("convention", "factor", "symbols"),
    [
        ("plain", 1 / 3, "w b"),
        ("ng", 1 / 6, "θ₁ θ₀"),
        ("ng-w", 1 / 6, "w b"),
        ("cs229", 1 / 2, "θ₁ θ₀"),
        ("bishop", 1 / 2, "w b"),
    ],
)
def test_a_convention_scales_j_and_names_the_parameters(convention, factor, symbols):
    result = solve([1, 2, 3], [1, 2, 3.5], convention=convention, start="theta1=0.5,theta0=0", steps=0)
    assert result.runs[0].losses[0] == approx(factor * (0.25 + 1 + 4)) and result.scene.symbols == symbols.split()
    assert list(result.report()["optimum"]["theta"]) == ["w1", "b"]


def test_a_convention_follows_a_change_of_loss_but_yields_to_what_is_given():
    logistic = linviz.make_scene("blobs", convention="ng")
    assert linviz.make_scene(logistic, loss="least-squares").loss.half
    assert not linviz.make_scene(logistic, loss="least-squares:half=false").loss.half
    given = linviz.make_scene("line", convention="ng", reduction="sum", loss="squared:half=false")
    assert (given.reduction, given.loss.half, given.notation) == ("sum", False, "theta")


def test_with_0_and_1_the_log_loss_is_written_with_p_and_means_the_same():
    scene = linviz.make_scene("blobs", convention="ng", start=[1, -1, 0.5])
    columns = ledger(results_of(scene), 0).columns
    y, p = columns["class y"], columns["p"]
    assert columns["loss ℓ"] == approx(-y * np.log(p) - (1 - y) * np.log(1 - p)) and set(y) == {0, 1}
    assert r"-y_i \log p_i - (1 - y_i) \log(1 - p_i)" in objective_latex(scene)[0]
    assert "t_i = 2 y_i - 1" in objective_latex(linviz.make_scene(scene, loss="hinge"))[1]


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ({"penalize": "w3,w4"}, "(w_{3}^2 + w_{4}^2)"),
        ({"penalize": "w4,b", "notation": "theta", "penalty": "l1"}, r"(|\theta_{0}| + |\theta_{4}|)"),
        ({"notation": "theta"}, r"\sum_{j=1}^{4} \theta_j^2"),
        ({"model": "tree", "degree": 1}, r"\mathrm{splits}"),
    ],
)
def test_the_formula_has_the_penalty_as_it_is(options, written):
    lines = objective_latex(linviz.make_scene("curve", **{"degree": 4, "lam": 1, **options}))
    assert written in lines[0] and all(b"<path" in typeset(line, "#000000") for line in lines)


def test_a_step_in_theta_lists_the_bias_first_and_shows_the_decay():
    scene = linviz.make_scene([1, 2], [3, 5], convention="ng", lam=4, start=[1, 0], optimizers="gd:eta=0.1")
    worked = worked_step(results_of(scene), 0)
    assert worked.rule == "θ ← θ − α × ∂J/∂θ = θ × (1 − αλ / m) − α × (the data's gradient)"
    assert [block[1:] for block in worked.blocks[1:]] == [
        ["θ₀ ← 0 − 0.1 × (−2.5) = 0.25"],
        ["θ₁ ← 1 − 0.1 × (−2) = 1.2", "θ₁ ← 1 × (1 − 0.1 × 4 / 2) − 0.1 × (−4) = 1.2"],
    ]


@pytest.mark.parametrize(
    ("rows", "more"), [(6, {}), (6, {"lam": 3}), (6, {"pin": "w2=1"}), (700, {"lam": 3, "pin": "b=2"})]
)
def test_the_normal_equations_matrices_are_right_and_lead_to_its_answer(rows, more):
    X, y = sample(rows=rows)
    trace = solve(X, y, optimizers="normal-equation", **more).runs[0]
    shown = {line[0].removesuffix(" ="): line[1] for (line,) in trace.working(0).blocks}
    *_, square, inverse, moments, answer = shown.values()
    whole, free = np.c_[X, np.ones(rows)], trace.problem.free
    A, left = whole[:, free], y - np.delete(whole, free, axis=1) @ np.delete(trace.thetas[0], free)
    assert ("X" in shown) == (rows <= 10) and shown.get("X", A) == approx(A)
    assert square == approx(A.T @ A + np.diag([more.get("lam", 0) / 2] * 2 + [0])[np.ix_(free, free)])
    assert inverse @ square == approx(np.eye(len(free)), abs=1e-9) and moments[:, 0] == approx(A.T @ left)
    assert inverse @ moments == approx(answer) == trace.thetas[1, free, None]


def test_a_singular_normal_equation_shows_the_pseudo_inverse():
    trace = solve({"a": [1, 2, 3], "b": [1, 2, 3]}, [1, 2, 4], optimizers="normal-equation").runs[0]
    *_, (inverse,), (moments,), (answer,) = trace.working(0).blocks
    assert inverse[0] == "(XᵀX)⁺ =" and inverse[1] @ moments[1] == approx(answer[1])
    assert arithmetic(plain(answer).rpartition("[")[2].partition(";")[0]) == approx(0.75)

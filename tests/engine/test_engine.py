"""What an edit computes again, and that the explanations agree with the runs."""

import re

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.base.jobs import finish
from linviz.core.optimizers import OPTIMIZERS
from linviz.core.optimizers.step_report import plain
from linviz.engine import Engine, Results
from linviz.engine.explanation import ledger
from linviz.files.datasets import datasets
from linviz.scene.edits import with_run, with_view
from tests.helpers import DEFINITIONS, arithmetic, results_of, sample

RACE = linviz.make_scene("six-points", optimizers=["gd", "adam"], view={"model_box": [-3, 3, -3, 3]})


@pytest.mark.parametrize(
    ("edit", "computed"),
    [
        (lambda scene: scene.edit(lam=1), {"surface", "optimum", "first", "second"}),
        (lambda scene: with_run(scene, 1, optimizer="adam:eta=0.3"), {"second"}),
        (lambda scene: scene.edit(start={"w1": 1}), {"first", "second"}),
        (lambda scene: with_view(scene, model_box=[0, 1, 0, 1]), {"surface"}),
        (lambda scene: with_view(scene.edit(step=4, caption="a"), overlays=["residuals", "gradient"]), set()),
    ],
)
def test_an_edit_computes_only_what_depends_on_it(edit, computed):
    engine = Engine()
    before, after = (
        dict(zip(("surface", "optimum", "first", "second"), (r.heatmap, r.optimum, *r.traces), strict=True))
        for r in (finish(engine.results(RACE)), finish(engine.results(edit(RACE))))
    )
    assert {name for name in before if before[name] is not after[name]} == computed


def test_a_long_run_streams_in_and_goes_on_after_a_pan():
    engine, scene = Engine(), RACE.edit(steps=1_000_000)
    previews = (results for results in engine.results(scene) if isinstance(results, Results))
    first, later = next(previews), next(previews)
    panned = next(results for results in engine.results(with_view(scene, model_box=[0, 1, 0, 1])) if results)
    assert first.trace.steps < later.trace.steps < panned.trace.steps < panned.last_step == 1_000_000


@pytest.mark.parametrize("name", [entry.name for entry in datasets()])
def test_the_start_the_path_and_the_optimum_are_in_view(name):
    results = results_of(linviz.make_scene(name, optimizers="momentum:momentum=0.98", steps=300))
    left, right, bottom, top = results.plane.box
    for x, y in results.plane.slice.points(np.vstack([results.trace.thetas, results.optimum.theta])):
        assert left < x < right and bottom < y < top


def test_a_slice_is_at_the_optimum_or_follows_the_step():
    scene = linviz.make_scene("iris", lam=1, view={"plane": ["w1", "w2"]})
    assert (at_optimum := results_of(scene, 5)).plane.slice.origin[2] == at_optimum.optimum.theta[2]
    assert (following := results_of(with_view(scene, others="step"), 5)).plane.slice.origin[
        2
    ] == following.trace.thetas[5, 2]


@pytest.mark.parametrize(
    ("options", "limit", "condition"), [({}, 0.0626, 87.6), ({"scale": "standard"}, 1, 1), ({"lam": 60}, 0.04811, 54.6)]
)
def test_descent_converges_just_below_the_limit_and_diverges_just_above(options, limit, condition):
    stability = results_of(scene := linviz.make_scene("six-points", **options)).stability
    assert (stability.limit, stability.condition) == approx((limit, condition), rel=2e-3)
    rates = [f"gd:eta={factor * stability.limit}" for factor in (0.99, 1.01)]
    result = linviz.run(linviz.make_scene(scene, optimizers=rates, steps=2000))
    assert result.runs[0].thetas[-1] == approx(result.optimum.theta)
    assert result.runs[1].status == "diverged"


@pytest.mark.parametrize(
    "name",
    [kind.name for kind in OPTIMIZERS if kind.name not in ("manual", "normal-equation")]
    + ["adam:batch=7,schedule=cosine"],
)
def test_the_printed_arithmetic_is_right_and_ends_at_the_next_step(name):
    lam = 0 if "perceptron" in name else 4
    scene = linviz.make_scene(
        *sample("log"), loss="least-squares", lam=lam, optimizers=name, start=[1, -2, 0.5], steps=4
    )
    trace = linviz.run(scene).runs[0]
    for step in range(trace.steps):
        working, reached = trace.working(step), {}
        for line in (plain(line) for block in working.blocks for line in block):
            if found := re.fullmatch(r"(\S+) [←=] (.*) = (\S+)", line):
                assert arithmetic(found[2]) == approx(arithmetic(found[3]), rel=1e-4, abs=2e-5), line
                reached[found[1]] = arithmetic(found[3])
        assert [reached[name] for name in ("w₁", "w₂", "b")] == approx(trace.thetas[step + 1], rel=1e-5)
        assert working.parts is None or sum(working.parts.values()) == approx(np.diff(trace.thetas, axis=0)[step])


def test_the_parabolas_step_reads_as_on_the_blackboard():
    assert linviz.run(linviz.make_scene("parabola")).runs[0].working(0).blocks == [
        ["∂J/∂x = 5", "x ← 1 − 0.1 × 5 = 0.5"]
    ]


@pytest.mark.parametrize("name", ["momentum", "nesterov", "adam"])
def test_the_parts_of_an_update(name):
    trace = linviz.run(linviz.make_scene("six-points", optimizers=f"{name}:eta=0.01", lam=6, start=[2, 1])).runs[0]
    first, second = (trace.working(step).parts for step in (0, 1))
    assert first["momentum"] == approx([0, 0], abs=1e-12) and second["momentum"].all()
    assert first["penalty"][0] < 0 == approx(first["penalty"][1])
    assert name != "momentum" or second["momentum"] == approx(0.9 * (trace.thetas[1] - trace.thetas[0]))


@pytest.mark.parametrize("loss", DEFINITIONS)
def test_the_table_of_rows_adds_up_to_j(loss):
    results = results_of(linviz.make_scene(*sample(loss), loss=loss, lam=2, start=[1, -1, 0], steps=3))
    found, weights = ledger(results, 2), results.theta(2)[:2]
    assert (found.columns["loss ℓ"].sum() + weights @ weights) / 60 == approx(results.trace.losses[2])
    assert [arithmetic(side) for side in found.lines[-1].split(" = ")[1:]] == approx([results.trace.losses[2]] * 2)

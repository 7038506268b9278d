"""A comparison is its variants, each exactly as it would be alone."""

import csv
import json

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.scene.variants import comparable_settings, compared, suggested_values
from tests.helpers import results_of

CASES = [
    ("degree=1,4,15", [{"degree": degree} for degree in (1, 4, 15)]),
    ("lambda=0,2.5", [{"lam": 0}, {"lam": 2.5}]),
    ("loss=absolute,huber:delta=2,squared", [{"loss": loss} for loss in ("absolute", "huber:delta=2", "squared")]),
    ("penalty=l1,l2", [{"penalty": "l1"}, {"penalty": "l2"}]),
    ("scale=none,min-max", [{"scale": "none"}, {"scale": "min-max"}]),
    ("model=linear,tree:depth=2,cuts=4,tree", [{"model": name} for name in ("linear", "tree:depth=2,cuts=4", "tree")]),
    ("eta=0.1,auto,-0.1", [{"optimizers": name} for name in ("gd:eta=0.1", "gd", "gd:eta=-0.1")]),
    ("optimizer=adam,sgd:batch=4,eta=0.1", [{"optimizers": "adam"}, {"optimizers": "sgd:batch=4,eta=0.1"}]),
]


@pytest.mark.parametrize(("vary", "each"), CASES)
def test_each_variant_is_the_scene_with_that_value(command, vary, each):
    status, out, _ = command(
        "run", "curve", "--lambda", 1, "--steps", 9, "--vary", vary, "--json", "--save", "a.linviz"
    )
    alone = [linviz.run(linviz.make_scene("curve", **{"lam": 1, "steps": 9, **words})).report() for words in each]
    report = json.loads(out)
    variants = report.pop("vary")["variants"]
    assert status == 0 and report == alone[0]
    assert [{key: value for key, value in variant.items() if key != "value"} for variant in variants] == alone
    assert [result.report() for result in linviz.run("a.linviz").variants] == alone


def test_the_text_and_the_trace_hold_every_variant(command):
    _, out, _ = command("run", "curve", "--vary", "degree=1,2", "--steps", 2, "--trace", "t.csv")
    with open("t.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert out.startswith("Degree 1\n") and "\nDegree 2\n" in out
    assert [(row["variant"], bool(row["w2"])) for row in rows] == [("Degree 1", False)] * 3 + [("Degree 2", True)] * 3
    assert float(rows[-1]["b"]) == linviz.run(linviz.make_scene("curve", degree=2, steps=2)).runs[0].thetas[-1, -1]


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        ("degree", "one setting to vary"),
        ("degree=3", "from 2 to 4"),
        ("degree=1,2,3,4,5", "from 2 to 4"),
        ("degree=1,99", "less than or equal to 15"),
        ("degre=1,2", "Did you mean “degree”"),
        ("loss=squared,log", "numbers"),
        ("steps=1000000,1000000,5", "variants is above"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(vary, words):
    with pytest.raises(linviz.InputError, match=words):
        linviz.make_scene("curve", vary=vary)


def test_giving_the_compared_setting_ends_the_comparison_and_others_reach_every_variant():
    scene = linviz.make_scene("curve", vary={"degree": [1, 3]})
    assert linviz.make_scene(scene, degree=2).vary is None
    assert [each.scene.lam for each in linviz.run(linviz.make_scene(scene, lam=4)).variants] == [4, 4]


def test_a_tables_guesses_suit_the_variant_that_needs_most(tmp_path):
    x = np.linspace(-1, 1, 30)
    np.savetxt(tmp_path / "t.csv", np.c_[x, np.sin(4 * x)], delimiter=",", header="x,y", comments="")
    assert linviz.make_scene(tmp_path / "t.csv").scale == "none"
    for result in linviz.run(linviz.make_scene(tmp_path / "t.csv", vary="degree=1,5")).variants:
        assert result.runs[0].losses[-1] == approx(result.optimum.loss, rel=0.01)


@pytest.mark.parametrize("options", [{}, {"model": "tree"}, {"optimizers": "adam", "loss": "huber", "lam": 1}])
def test_the_values_that_are_suggested_can_be_computed(options):
    scene = linviz.make_scene("line:size=20", steps=3, **options)
    offered = {name: suggested_values(scene, name) for name in comparable_settings(scene)}
    assert len(offered["lam"]) == len(offered["optimizer"]) == 3
    for name, values in offered.items():
        if len(values) > 1:
            labels = [each.label for each in results_of(compared(scene, name, values)).variants]
            assert len(set(labels)) == len(values), name


@pytest.mark.parametrize(("penalize", "covered"), [("all", [[1, 1], [1, 1, 1, 1]]), ("w3", [[0, 0], [0, 0, 1, 0]])])
def test_the_penalty_covers_what_was_named_at_every_degree(penalize, covered):
    result = linviz.run(linviz.make_scene("curve", vary="degree=1,3", lam=9, penalize=penalize))
    assert [list(each.scene.covered) for each in result.variants] == covered
    lowered = linviz.make_scene(linviz.make_scene("curve", degree=3, lam=9, penalize=penalize), degree=1)
    assert [list(each.covered) for each in (lowered, linviz.make_scene(lowered, degree=3))] == covered
    with pytest.raises(linviz.InputError, match="w4"):
        linviz.make_scene("curve", vary="degree=1,3", lam=9, penalize="w4")


@pytest.mark.parametrize(
    ("data", "vary", "labels"),
    [
        ("rings", "model=linear,tree:depth=2", ["Linear · Log loss", "Decision tree, depth 2 · 0-1 loss"]),
        ("line", "optimizer=gd:eta=0.05,adam", ["Gradient descent, η = 0.05", "Adam"]),
        ("line", "alpha=0.1,0.2", ["η = 0.1", "η = 0.2"]),
    ],
)
def test_a_heading_says_what_differs_in_the_windows_words(data, vary, labels):
    assert [each.label for each in results_of(linviz.make_scene(data, degree=1, vary=vary)).variants] == labels


def test_an_edit_that_a_comparison_stands_in_the_way_of_says_so():
    with pytest.raises(linviz.InputError, match="stop comparing “Degree”"):
        linviz.run(linviz.make_scene(linviz.make_scene("line", vary="degree=1,2"), model="tree"))

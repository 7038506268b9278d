"""Whatever came before, a scene has the same results and the same picture."""

import numpy as np
import pytest

import linviz
from tests.panels import drawing
from tests.panels.by_hand import correlated


def table(seed, classes):
    X, y = correlated(3, rows=24, seed=seed)
    noisy = y + 2 * np.random.default_rng(seed).normal(size=(2, 24))
    targets = np.where(noisy > np.median(y), "yes", "no") if classes else noisy
    return linviz.make_scene(dict(zip("abcyz", [*X.T, *targets], strict=True)), "y", steps=0).data


def with_a_gap(whole):
    columns = {column.name: column.values.copy() for column in whole.columns}
    columns["a"][3] = np.nan
    return linviz.make_scene(columns, "y", steps=0).data


def runs(*changes):
    """A race, and the same with each change to its second run."""
    return [[{"optimizer": "gd"}, {"optimizer": "sgd:batch=5", "colour": 1, **change}] for change in ({}, *changes)]


# The values that each field goes through. The first is the one that a walk starts from.
SCENE = {
    "degree": [1, 2],
    "scale": ["none", "standard"],
    "test_fraction": [0.25, 0.4],
    "reduction": ["mean", "sum"],
    "penalty": ["l2", "elastic-net"],
    "lam": [1, 3],
    "start": [{}, {"w1": 1}],
    "pins": [{}, {"b": 0.5}, {"b": -0.5}],
    "runs": runs({"colour": 4}, {"start": {"b": 1}}, {"visible": False}, {"optimizer": "momentum"}),
    "steps": [12, 130],
    "seed": [0, 1],
    "step": [0, 3],
    "caption": ["", "A caption"],
    "speaker_notes": ["", "A note"],
    "exercise": [None, {"hide": "optimum surface future limit"}, {"ask": "w1", "at": 2, "personal": True}],
    "student": ["", "Ada"],
    "answer": ["", "1"],
    "guessed": [{}, {"steps": 12}],
}
VIEW = {
    "model_box": [None, [-2, 2, -1, 3]],
    "feature_box": [None, [-2, 2, -1, 3]],
    "curve_axis": ["steps", "epochs"],
    "curve_log": [True, False],
    "run": [0, 1],
    "revealed": [False, True],
}
CLASSES = {"data": [table(1, True), table(2, True)], "target": ["y", "z"], "positive": [None, "no"]}
WALKS = {
    "regions": (
        {
            **SCENE,
            **CLASSES,
            "features": [["a", "b"], ["b", "a"]],
            "loss": ["log"],
            "threshold": [0.5, 0.8],
            "degree": [1],
        },
        {**VIEW, "overlays": [["chord", "field", "penalty"], ["probabilities", "equal-aspect", "loss-shape"]]},
    ),
    "scores on a slice": (
        {
            **CLASSES,
            "features": [["a", "b", "c"]],
            "loss": ["log"],
            "lam": [1, 2],
            "threshold": [0.5, 0.8],
            "steps": [12],
        },
        {
            "plane": [["w1", "w2"], ["w2", "w1"], None, ["w3", "b"]],
            "others": ["optimum", "step"],
            "overlays": [[], ["margins"], ["margins", "field"]],
            "second_loss": [None, "hinge", "zero-one"],
        },
    ),
    "losses": (
        {**CLASSES, "features": [["a"]], "loss": ["log", "least-squares", "hinge"], "lam": [1], "steps": [12]},
        {"overlays": [["loss-shape"]]},
    ),
    "generated numbers": (
        {
            **SCENE,
            "data": ["line:size=70", "line:size=70,seed=4"],
            "features": [["x"]],
            "target": ["y"],
            "penalty": ["l2"],
            "loss": ["squared", "squared:half=true"],
        },
        {**VIEW, "overlays": [["lambda", "penalty-path"]], "earlier": [[5], [5, 6]]},
    ),
    "penalties": (
        {
            "data": [table(1, False)],
            "features": [["a", "b"]],
            "target": ["y"],
            "lam": [9],
            "penalty": ["l2", "l1"],
            "steps": [12],
        },
        {"overlays": [["lambda", "penalty"]], "solid": [[], ["model", "feature"]]},
    ),
    "models": (
        {"data": ["line"], "features": [["x"]], "target": ["y"], "model": ["linear", "growth", "growth:rate=2"]},
        {},
    ),
    "trees": (
        {
            **CLASSES,
            "features": [["a", "b"], ["a"]],
            "loss": ["zero-one", "log"],
            "model": ["tree", "tree:depth=2", "tree:cuts=3"],
            "lam": [0, 2],
            "runs": [[{"optimizer": "annealing"}], [{"optimizer": "branching"}]],
            "seed": [0, 1],
        },
        {"feature_box": [None, [-2, 2, -1, 3]]},
    ),
    "the blackboard": (
        {
            **CLASSES,
            "features": [["a", "b"]],
            "loss": ["log"],
            "lam": [2],
            "steps": [12],
            "penalize": [None, ["w1", "b"]],
            "notation": ["w", "theta"],
            "classes_as": ["-1/1", "0/1"],
        },
        {
            "overlays": [["dot-product", "loss-shape"]],
            "probe": [None, [1, 1]],
            "panels": [[], ["step", "feature"]],
            "alone": [None, "model", None],
        },
    ),
    "evaluation": (
        {
            **CLASSES,
            "features": [["a", "b", "c"], ["a", "b*c", "c"]],
            "loss": ["log"],
            "lam": [2],
            "steps": [12],
            "test_fraction": [0.3],
            "stratified": [True, False],
            "folds": [3, 4],
            "class_weight": [None, "balanced", {"yes": 3}],
            "threshold": [0.5, 0.3],
            "predict": [None, {"a": 1, "b": 0, "c": 2}],
        },
        {"overlays": [["evaluation"], ["evaluation", "rows"]], "axes": [["a"], ["c", "a"]]},
    ),
    "a test table": (
        {
            "data": [with_a_gap(table(1, False))],
            "features": [["a", "b"]],
            "target": ["y"],
            "test": [table(2, False), table(3, False)],
            "gaps": ["drop", "fill"],
            "steps": [12],
        },
        {"overlays": [["evaluation", "degree"]]},
    ),
    "sheets": (
        {**CLASSES, "features": [["a", "b"]], "loss": ["log"], "steps": [12]},
        {"solid": [["feature"]], "height": ["score", "probability"]},
    ),
    "comparisons": (
        {
            "data": ["line", "line:seed=2"],
            "features": [["x"]],
            "target": ["y"],
            "steps": [12],
            "lam": [0, 9],
            "vary": [
                None,
                *(
                    {"setting": name, "others": others}
                    for name, others in (("lam", ["1"]), ("lam", ["1", "50"]), ("degree", ["2", "3"]))
                ),
            ],
        },
        {"panels": [[], ["curve", "numbers"]]},
    ),
    "formulas": (
        {
            "formula": ["x^2 + 3*y^2", "(x-1)^2 + y^2"],
            "start": [{"x": 2, "y": 1}],
            "runs": SCENE["runs"][:1],
            "steps": [12],
        },
        {"overlays": [["chord"]], "chord": [None, [[0, 1], [2, 0]]]},
    ),
    "a landscape": (
        {"formula": ["x^2 + 3*y^2", "3*x^2 + y^2"], "start": [{"x": 2, "y": 1}], "steps": [12]},
        {"solid": [["model"]], "eye": [[305, 30], [20, 50]]},
    ),
}


def walk(name, seed=0):
    """Scenes that each differ from the last in one field, in a seeded order, with that field's name."""
    choices, view_choices = WALKS[name]
    values, view = ({field: options[0] for field, options in each.items()} for each in (choices, view_choices))
    edits = [
        (held, field, value)
        for held, each in ((values, choices), (view, view_choices))
        for field, options in each.items()
        for value in options[1:]
    ]
    yield "nothing", linviz.Scene.make({**values, "view": view})
    for index in np.random.default_rng(seed).permutation(len(edits)):
        held, field, held[field] = edits[index]
        yield field, linviz.Scene.make({**values, "view": view})


def differences(first, second):
    """The names of the facts that differ by more than rounding."""

    def same(one, other):
        if np.asarray(one).dtype.kind == np.asarray(other).dtype.kind == "f":
            return np.shape(one) == np.shape(other) and np.allclose(one, other, 1e-12, 1e-14, equal_nan=True)
        return np.array_equal(one, other)

    return [name for name in first | second if not same(first.get(name, "missing"), second.get(name, "missing"))]


def test_the_walks_edit_every_field_of_a_scene_and_its_view():
    edited = {field for walk in WALKS.values() for each in walk for field, values in each.items() if len(values) > 1}
    assert edited == {*linviz.Scene.model_fields, *linviz.Scene.model_fields["view"].annotation.model_fields} - {"view"}


@pytest.mark.parametrize("name", WALKS)
def test_after_any_edit_a_warm_engine_and_figure_agree_with_fresh_ones(name, monkeypatch, toys):
    drawing.coarsen(monkeypatch)
    warm = drawing.Easel()
    for field, scene in walk(name):
        fresh = drawing.Easel().show(scene, 110)
        assert differences(warm.show(scene, 110).facts(), fresh.facts()) == [], f"after editing {field}"
        assert np.array_equal(warm.paint(110), fresh.paint(110)), f"after editing {field}"


def test_after_another_look_or_size_a_warm_figure_agrees_with_a_fresh_one():
    scene, warm, look = linviz.make_scene("six-points"), drawing.Easel(), {}
    for change in ({}, {"theme": "dark"}, {"colour_map": "grey"}, {"size": (900, 600)}):
        look |= change
        assert np.array_equal(warm.show(scene, **look).paint(5), drawing.Easel().show(scene, **look).paint(5)), change


def test_a_runs_epochs_do_not_depend_on_how_fast_the_machine_is(monkeypatch):
    scene, found = linviz.make_scene("line", optimizers="sgd:batch=7", steps=2500), []
    for seconds in (0, np.inf):
        drawing.pause_runs_every(seconds, monkeypatch)
        found.append(linviz.run(scene).runs[0].epochs.tolist())
    assert found[0] == found[1]

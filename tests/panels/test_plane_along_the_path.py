"""Which plane model space shows when there are more than two free parameters."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.helpers import arithmetic, sample
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated

FIT, START = Fit(*correlated(3)), [-1, 0.5, 1.5, -2]
SCENE = linviz.make_scene(FIT.X, FIT.y, start=START, optimizers="gd:eta=0.08", steps=60)


def models_under(scene, role, step=0):
    """The models that the heatmap has beneath these shapes."""
    origin, basis = drawing.plane(panel := drawing.panel(scene, "model"))
    return origin + drawing.points(panel, role, step) @ basis.T


def axis_names(scene):
    return [re.split("[ :]", label)[0] for label in drawing.axis_labels(drawing.panel(scene, "model"))]


@pytest.mark.parametrize(
    ("pins", "names"),
    [({}, ["along", "across"]), ({"w1": 1}, ["along", "across"]), ({"w1": 1, "w3": 0}, ["w₂", "b"])],
)
def test_it_is_the_default_with_more_than_two_free_parameters(pins, names):
    assert axis_names(SCENE.edit(pins=pins)) == names


def test_a_chosen_pair_stays_available_and_the_key_says_which_is_shown():
    chosen = drawing.viewed(SCENE, plane=["b", "w2"])
    assert axis_names(chosen) == ["b", "w₂"]
    assert "slice at the optimum, path projected" in drawing.key(drawing.panel(chosen, "model"))
    assert "plane along the path" in drawing.key(drawing.panel(SCENE, "model"))


@pytest.mark.parametrize("optimizer", ["gd", "adam", "sgd", "newton", "random-search", "manual", "gd:eta=50"])
def test_the_start_and_the_optimum_lie_on_it_exactly(optimizer):
    scene = linviz.make_scene(SCENE, optimizers=optimizer)
    assert models_under(scene, "start")[0] == approx(START, abs=1e-9)
    assert models_under(scene, "optimum")[0] == approx(FIT.optimum, abs=1e-9)


def test_without_an_optimum_the_runs_end_lies_on_it():
    X, _ = sample(features=3)
    fit = Fit(X, np.sign(X @ [1, -1, 0.5]), "log")
    scene = linviz.make_scene(fit.X, fit.y, start=START, optimizers="gd:eta=1", steps=30)
    assert models_under(scene, "model", 30)[0] == approx(fit.descent(START, 1, 30)[-1])


def test_a_path_that_is_flat_lies_in_it_entirely():
    scene = linviz.make_scene(SCENE, optimizers="manual:guesses=3 1 -2 0")
    assert models_under(scene, "path", 1) == approx(np.array([START, [3, 1, -2, 0]]), abs=1e-9)


def test_it_is_that_of_the_selected_run():
    guesses = [[3, 1, -2, 0], [0, -3, 1, 2]]
    scene = linviz.make_scene(SCENE, optimizers=[{"name": "manual", "guesses": [guess]} for guess in guesses])
    for index, guess in enumerate(guesses):
        assert models_under(drawing.viewed(scene, run=index), "model", 1)[-1] == approx(guess, abs=1e-9)


@pytest.mark.parametrize(("loss", "features", "eta"), [("squared", 2, 0.08), ("squared", 6, 0.08), ("log", 4, 0.5)])
def test_the_colour_under_the_path_is_close_to_its_loss(loss, features, eta):
    X, y = correlated(features, rows=80)
    noise = 2 * np.random.default_rng(0).normal(size=80)
    fit, start = Fit(X, np.sign(y + noise - 1) if loss == "log" else y, loss), [-1.0] * (features + 1)
    scene = linviz.make_scene(fit.X, fit.y, start=start, optimizers=f"gd:eta={eta}", steps=60)

    def mismatch(scene):
        """The worst, as a share of the range of colours that the path crosses."""
        true = np.log(fit.J(fit.descent(start, eta, 60)))
        return np.abs(np.log(fit.J(models_under(scene, "path", 60))) - true).max() / np.ptp(true)

    assert mismatch(scene) < 0.05 < mismatch(drawing.viewed(scene, plane=["w1", "w2"]))


def mixtures(scene):
    """The axes' labels as numbers by parameter."""
    labels = drawing.axis_labels(drawing.panel(scene, "model"))
    found = [re.findall(r"(−? ?[\d.]+) (w.|b)", label) for label in labels]
    return [{name: arithmetic(share.strip()) for share, name in terms} for terms in found]


def test_the_axes_labels_give_the_coordinates_of_the_start_and_the_optimum():
    fit = Fit(*correlated(2))
    scene = linviz.make_scene(fit.X, fit.y, start=START[1:])
    shares = np.array([[mixture.get(name, 0) for name in ("w₁", "w₂", "b")] for mixture in mixtures(scene)])
    for role, theta in (("start", np.array(START[1:])), ("optimum", fit.optimum)):
        drawn = drawing.points(drawing.panel(scene, "model"), role)[0]
        assert drawn == approx(shares @ theta, abs=0.005 * np.abs(theta).sum())


def test_a_long_mixture_names_its_three_largest_shares_and_says_that_there_are_more():
    scene = linviz.make_scene(*correlated(5), start=[1, -2, 0, 3, 1, 2])
    panel, names = drawing.panel(scene, "model"), np.array(["w₁", "w₂", "w₃", "w₄", "w₅", "b"])
    for mixture, column in zip(mixtures(scene), drawing.plane(panel)[1].T, strict=True):
        largest = np.abs(column).argsort()[-3:]
        assert mixture == approx(dict(zip(names[largest], column[largest], strict=True)), abs=0.005)
    assert all(label.endswith("…") for label in drawing.axis_labels(panel))


def test_a_pinned_parameter_keeps_its_value_all_over_it():
    scene = SCENE.edit(pins={"w2": 0.75})
    origin, basis = drawing.plane(drawing.panel(scene, "model"))
    assert origin[1] == 0.75 and not basis[1].any() and not any("w₂" in mixture for mixture in mixtures(scene))
    rest = Fit(FIT.X[:, [0, 2]], FIT.y - 0.75 * FIT.X[:, 1])
    assert models_under(scene, "optimum")[0] == approx(np.insert(rest.optimum, 1, 0.75))


def test_a_format_1_file_keeps_the_first_two_free_parameters_as_its_plane(tmp_path):
    """The release wrote both scenes with `plane` null; in the second, w1 is pinned."""
    path = Path(__file__).parents[1] / "files" / "format-1-planes.linviz"
    first, second = linviz.load(path, 1), linviz.load(path, 2)
    assert (axis_names(first), axis_names(second)) == (["w₁", "w₂"], ["w₂", "w₃"])
    assert drawing.box(drawing.panel(first, "model")) == (-1, 3, -2, 1)
    linviz.save(first, tmp_path / "again.linviz")
    assert axis_names(linviz.load(tmp_path / "again.linviz")) == ["w₁", "w₂"]


def test_a_file_of_today_keeps_the_plane_along_the_path(tmp_path):
    linviz.save(SCENE, tmp_path / "a.linviz")
    assert axis_names(linviz.load(tmp_path / "a.linviz")) == ["along", "across"]

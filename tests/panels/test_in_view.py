"""Nothing that matters is out of view or hidden without a sign."""

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated, in_box, unit

FIT = Fit(*correlated(1))


@pytest.mark.parametrize(
    ("features", "options"),
    [(1, {"pin": "b=0"}), (1, {}), (3, {}), (3, {"view": {"plane": ["w2", "b"]}})],
    ids=["one parameter", "two parameters", "along the path", "a chosen pair"],
)
def test_the_fitted_view_holds_every_run_however_far_it_strays(features, options):
    far = " ".join(["40", "-25", "30", "-50"][: features + ("pin" not in options)])
    runs = ["momentum:momentum=0.99", f"manual:guesses={far}", "annealing:radius=30,probability=1"]
    panel = drawing.panel(linviz.make_scene(*correlated(features), optimizers=runs, steps=60, **options), "model")
    for role in ("start", "path", "model", "optimum"):
        points = drawing.points(panel, role, 60)
        assert len(points) and in_box(drawing.box(panel), points).all(), role


@pytest.mark.parametrize(
    "other",
    [{"optimizer": "gd:eta=50"}, {"optimizer": "annealing:radius=30,probability=1", "visible": False}],
    ids=["diverges", "is hidden"],
)
def test_the_fitted_view_makes_no_room_for_a_run_that(other):
    alone, both = (linviz.make_scene(FIT.X, FIT.y, optimizers=runs) for runs in (["gd"], ["gd", other]))
    assert drawing.box(drawing.panel(both, "model")) == drawing.box(drawing.panel(alone, "model"))


def test_a_hidden_run_is_in_no_panel():
    scene = linviz.make_scene(FIT.X, FIT.y, optimizers=["gd", {"optimizer": "adam", "visible": False}])
    for name, role in (("model", "path"), ("model", "model"), ("feature", "model"), ("curve", "loss")):
        assert len(drawing.shapes(drawing.panel(scene, name), role, 5)) == 1
    assert len(drawing.table(drawing.panel(scene, "numbers"))) == 2


@pytest.mark.parametrize("start", [[9, 1], [-9, 3], [0.5, 30], [-2, -30]])
def test_a_model_outside_the_view_has_an_arrow_on_the_edge_that_points_to_it(start):
    panel = drawing.panel(linviz.make_scene(FIT.X, FIT.y, start=start, view={"model_box": [-1, 3, -2, 4]}), "model")
    tail, tip = (drawing.pixels(panel, end)[0] for end in drawing.arrows(panel, "beyond the edge"))
    left, right, bottom, top = drawing.plot_area(panel)
    assert unit(tip - tail) == approx(unit(drawing.pixels(panel, start)[0] - tip))
    assert 0 < min(tip[0] - left, right - tip[0], bottom - tip[1], tip[1] - top) < 8
    assert not drawing.shapes(panel, "beyond the edge", 100)


def test_a_run_that_diverges_says_so_in_model_space_at_its_end():
    scene = linviz.make_scene(FIT.X, FIT.y, optimizers="gd:eta=5")
    losses = FIT.J(FIT.descent([0, 0], 5, 6))
    panel, last = drawing.panel(scene, "model"), np.flatnonzero(losses > 1e12 * losses[0])[0] - 1
    assert list(drawing.labels(panel, "verdict", last)) == [f"Diverged after step {last}"]
    assert not drawing.labels(panel, "verdict", last - 1)


@pytest.mark.parametrize(
    ("name", "role"), [("model", "path"), ("model", "model"), ("feature", "model"), ("curve", "loss")]
)
def test_equal_runs_are_drawn_one_within_the_other(name, role):
    scene = linviz.make_scene(FIT.X, FIT.y, optimizers=["gd:eta=0.02"] * 3, steps=20)
    lowest, middle, top = drawn = drawing.shapes(drawing.panel(scene, name), role, 10)
    assert drawing.width(lowest) - 2 > drawing.width(middle) > drawing.width(top) + 2
    assert len({drawing.colour(shape) for shape in drawn}) == 3


def test_runs_that_go_different_ways_are_equally_wide():
    runs = [{"optimizer": "gd", "start": start} for start in ({"w1": -4}, {"b": 6})]
    first, second = drawing.shapes(drawing.panel(linviz.make_scene(FIT.X, FIT.y, optimizers=runs), "model"), "path", 9)
    assert drawing.width(first) == drawing.width(second)


def test_data_far_from_zero_fills_most_of_feature_space():
    points = np.column_stack([FIT.X + 2000, FIT.y + 500])
    box = drawing.box(drawing.panel(linviz.make_scene(*points.T, steps=0), "feature"))
    assert in_box(box, points).all() and (np.ptp(points, axis=0) > 0.7 * np.diff(box)[::2]).all()


@pytest.mark.parametrize("corner", [-40, 40])
def test_a_formulas_far_optimum_is_in_view_before_any_step(corner):
    scene = linviz.make_scene(formula=f"(x - {corner})^2 + (y - {corner})^2", steps=0)
    assert in_box(drawing.box(drawing.panel(scene, "model")), np.array([[0, 0], [corner, corner]])).all()

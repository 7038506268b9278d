"""Exported pictures, read as a person would: by their colours, their labels and their scales."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.helpers import arithmetic, sample
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated, grid_in, unit

FIT, BOX = Fit(*correlated(1)), [-2, 4, -3, 5]
SCENE = linviz.make_scene(FIT.X, FIT.y, start=[-1, 4], optimizers="gd:eta=0.05", steps=8, view={"model_box": BOX})
PATH = FIT.descent([-1, 4], 0.05, 8)


def run_colour(scene=SCENE):
    return drawing.colour(drawing.key(drawing.panel(scene, "feature"))["model"])


def is_colour(found, colour):
    return np.abs(np.asarray(found) - colour).max(axis=-1) < 12


def numerals(scene, name):
    found = [text for text in drawing.writing(scene, name) if text.words.lstrip("−").replace(".", "").isdecimal()]
    return [(arithmetic(text.words), text.x, text.y) for text in found]


def within(image, panel):
    left, right, bottom, top = (round(side) for side in drawing.plot_area(panel))
    return image[top:bottom, left:right]


@pytest.mark.parametrize("colour_map", ["lagoon", "magma"])
def test_the_colour_at_a_model_is_the_colour_bars_at_its_loss(colour_map):
    image, panel = drawing.picture(SCENE, colour_map=colour_map), drawing.panel(SCENE, "model")
    _, right, bottom, top = (round(side) for side in drawing.plot_area(panel))
    losses, _, heights = np.array([each for each in numerals(SCENE, "model") if each[1] > right]).T
    scale = np.polyfit(heights, np.log(losses), 1)
    assert len(losses) > 2 and np.polyval(scale, heights) == approx(np.log(losses), abs=0.03)
    models, bar = grid_in(BOX), image[top + 1 : bottom - 1, right + 15]
    rows = np.abs(drawing.colours_at(image, panel, models)[:, None] - bar).sum(axis=2).argmin(axis=1)
    errors = np.abs(np.polyval(scale, top + 1.5 + rows) - np.log(FIT.J(models)))
    # A few of the models lie under a contour or a marker.
    assert np.quantile(errors, 0.8) < 0.05


@pytest.mark.parametrize("name", ["model", "feature"])
def test_each_ticks_label_stands_at_its_value(name):
    panel, written = drawing.panel(SCENE, name), numerals(SCENE, name)
    left, right, bottom, _ = drawing.plot_area(panel)
    across = np.array([(value, x) for value, x, y in written if y > bottom + 8 and x < right])
    up = np.array([(value, y) for value, x, y in written if y < bottom + 8 and x < left])
    assert len(across) > 2 and across[:, 1] + 6 == approx(drawing.pixels(panel, across[:, [0, 0]])[:, 0], abs=6)
    assert len(up) > 2 and up[:, 1] == approx(drawing.pixels(panel, up[:, [0, 0]])[:, 1], abs=1.5)


def test_the_line_passes_through_its_predictions_and_nowhere_else():
    scene = linviz.make_scene([0, 10], [0, 10], loss="squared", start=[-0.5, 9], steps=0)
    image, panel, x = drawing.picture(scene), drawing.panel(scene, "feature"), np.arange(-1, 12)
    for shift, on_line in ((0, True), (0.3, False), (-0.3, False)):
        found = drawing.colours_at(image, panel, np.column_stack([x, 9 - 0.5 * x + shift]))
        assert is_colour(found, run_colour(scene)).tolist() == [on_line] * len(x)


def test_the_optimums_line_is_dashed():
    scene = linviz.make_scene([0, 10], [0, 10], loss="squared", start=[0, -1], steps=0)
    x = np.linspace(1, 9, 400)
    found = drawing.colours_at(drawing.picture(scene), drawing.panel(scene, "feature"), np.column_stack([x, x]))
    assert 0.2 < (found.max(axis=1) < 220).mean() < 0.8


@pytest.mark.parametrize("side", [3, 10], ids=["a few points", "many points"])
def test_each_row_has_a_dot_in_its_class_colour(side):
    X = grid_in([0, 1, 0, 1], side)
    t = np.where(X[:, 0] > 0.52, 1, -1)
    scene = linviz.make_scene(X, t, lam=1, start=[0, 0, 1], steps=0, loss="least-squares")
    panel = drawing.panel(scene, "feature")
    positive, negative = map(drawing.colour, list(drawing.key(panel).values())[:2])
    found = drawing.colours_at(drawing.picture(scene), panel, X)
    assert is_colour(found[t > 0], positive).mean() > 0.8 and is_colour(found[t < 0], negative).mean() > 0.8


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_region_is_tinted_like_the_points_of_its_class(theme):
    X, t = np.array([[-2, -1], [-1, 1], [1, -1], [2, 1.0]]), np.array([-1, -1, 1, 1])
    scene = linviz.make_scene(X, t, start=[1, 0, 0], steps=0)
    image, panel = drawing.picture(scene, theme=theme), drawing.panel(scene, "feature")
    dots, around = (drawing.colours_at(image, panel, at) - image[0, 0] for at in (X, X + 0.23))
    assert unit(around) == approx(unit(dots), abs=0.08) and np.abs(unit(dots[0]) - unit(dots[3])).max() > 0.3


def test_from_frame_to_frame_the_dots_and_the_line_move_with_the_run():
    frames, model, feature, curve = (
        drawing.frames(SCENE, 3),
        *(drawing.panel(SCENE, n) for n in ("model", "feature", "curve")),
    )
    for index, image in enumerate(frames):
        thetas, x = PATH[::4], drawing.box(feature)[0] + 0.1
        reached = [at <= index for at in range(3)]
        assert is_colour(drawing.colours_at(image, model, thetas), run_colour()).tolist()[1:] == reached[1:]
        on_line = is_colour(
            drawing.colours_at(image, feature, np.column_stack([[x] * 3, thetas @ [x, 1]])), run_colour()
        )
        assert on_line.tolist() == [at == index for at in range(3)]
        on_curve = drawing.colours_at(image, curve, np.column_stack([[0, 4, 8], FIT.J(thetas)]))
        assert is_colour(on_curve, run_colour()).tolist() == reached


@pytest.mark.parametrize(
    ("loss", "features", "names"),
    [
        ("squared", 2, ["feature", "weights"]),
        ("log", 2, ["feature"]),
        ("squared", 3, ["feature"]),
        ("log", 3, ["feature"]),
    ],
)
def test_the_other_panels_move_from_frame_to_frame(loss, features, names):
    scene = linviz.make_scene(*sample(loss, features=features), steps=2)
    for before, after in pairwise(drawing.frames(scene, 3)):
        for panel in (drawing.panel(scene, name) for name in names):
            assert (within(before, panel) != within(after, panel)).any(axis=2).sum() > 50


def test_the_gradient_arrow_has_its_head_at_the_downhill_end():
    scene = linviz.make_scene(formula="x^2 + y^2", start=[2, 0], steps=0, view={"model_box": [-1, 3, -2, 2]})
    changed = np.abs(drawing.picture(drawing.viewed(scene, overlays=["gradient"])) - drawing.picture(scene)).max(axis=2)
    x, y = drawing.pixels(drawing.panel(scene, "model"), [2, 0])[0].astype(int)
    assert not changed[y - 20 : y + 20, x + 12 : x + 100].any()
    columns = (changed[y - 20 : y + 20, x - 100 : x - 12] > 10).T
    spans = np.array([np.ptp(np.flatnonzero(column)) for column in columns if column.any()])
    # From the left: a point, the barbs behind it, and then the shaft.
    assert spans[:3].max() + 3 < spans[5:14].max() > spans[20:].max() + 3


def test_equal_paths_all_show():
    scene = linviz.make_scene(SCENE, optimizers=["gd:eta=0.05"] * 3)
    image, panel = drawing.picture(scene, 8), drawing.panel(scene, "model")
    x, y = drawing.pixels(panel, (PATH[0] + PATH[1]) / 2)[0].astype(int)
    patch = image[y - 7 : y + 8, x - 7 : x + 8]
    assert [is_colour(patch, drawing.colour(path)).any() for path in drawing.shapes(panel, "path", 8)] == [True] * 3


def test_a_run_that_has_arrived_shows_around_the_star_and_does_not_hide_it():
    scene = linviz.make_scene(SCENE, optimizers="normal-equation")
    image, panel = drawing.picture(scene, 1), drawing.panel(scene, "model")
    x, y = drawing.pixels(panel, FIT.optimum)[0].astype(int)
    assert is_colour(image[y, x], drawing.colour(drawing.key(panel)["optimum"]))
    assert is_colour(image[y - 12 : y + 13, x - 12 : x + 13], run_colour()).sum() > 100


def test_a_caption_is_written_line_by_line_above_the_panels_but_not_over_a_lone_one():
    scene = SCENE.edit(caption="Watch the line turn. " * 10)
    left, _, _, top = drawing.plot_area(drawing.panel(scene, "model"))
    first, second = [text for text in drawing.writing(scene) if "Watch" in text.words]
    assert first.y + 15 < second.y < top and first.x == second.x < left
    assert np.array_equal(drawing.picture(scene, panels="model"), drawing.picture(SCENE, panels="model"))

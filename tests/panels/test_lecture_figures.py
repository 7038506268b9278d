"""What is drawn for trees, comparisons, worked steps and the dot product."""

import itertools

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.measure import FontFileMeasure
from linviz.panels.drawing.shapes import Text
from linviz.panels.drawing.theme import LIGHT
from linviz.panels.figure import Figure
from tests.helpers import results_of, sample
from tests.panels import drawing

pytestmark = pytest.mark.usefixtures("qapp")
STEPS = {"x": [1.0, 2, 3, 4], "y": [0.0, 1, 5, 7]}


def figure(scene, size=(1000, 660)):
    return Figure(results_of(scene), LIGHT, size, FontFileMeasure())


def texts(panel, step=0, role=None):
    shapes = [shape for each in panel.draw(Moment(step)) for shape in each.shapes]
    return [shape for shape in shapes if isinstance(shape, Text) and role in (None, shape.role)]


def test_each_neighbour_has_the_colour_of_its_j_and_the_lower_ones_are_marked():
    scene = linviz.make_scene(STEPS, model="tree", lam=20, optimizers="manual")
    panel = drawing.panel(scene, "model")
    tiles = panel.neighbours(0)
    by_hand = [(0 + 18 + 2 / 3 + 20) / 4, (0.5 + 2 + 20) / 4, (14 + 0 + 20) / 4]
    assert [tile.loss for tile in tiles] == approx(by_hand)
    image = drawing.picture(scene)
    lightness = [image[int(tile.rect.centre[1]), int(tile.rect.left) + 3].sum() for tile in tiles]
    assert np.argsort(lightness).tolist() == np.argsort(by_hand)[::-1].tolist()
    assert drawing.points(panel, "lower J") == approx(np.array([[tiles[1].rect.right - 2, tiles[1].rect.top + 2]]))


def test_the_diagram_reads_as_the_tree_and_feature_space_has_its_exact_steps():
    scene = linviz.make_scene(STEPS, model="tree:depth=1", start="f1=1,v1=2.4", optimizers="manual")
    model, feature = (drawing.panel(scene, slot) for slot in ("model", "feature"))
    answers = sorted(texts(model, role="answer"), key=lambda text: (text.rect.centre[0], text.rect.top))
    assert [text.text for text in texts(model, role="question")] == ["x < 2.5"]
    assert [text.text for text in answers] == ["0.5", "2 rows", "6", "2 rows"]
    x, y = drawing.points(feature, "model").T
    assert y.tolist() == np.where(x < 2.5, 0.5, 6).tolist() and np.diff(x)[np.diff(y) > 0] < 1e-6


def test_rectangles_have_the_colours_of_the_classes_that_the_tree_predicts():
    scene = linviz.make_scene("xor:size=120", model="tree:cuts=7", lam=6)
    scene = linviz.make_scene(scene, start=linviz.run(scene).optimum.theta, optimizers="manual")
    colours = drawing.colours_at(
        drawing.picture(scene), drawing.panel(scene, "feature"), [[0.1, 0.1], [-0.15, 0.1], [-0.15, -0.1], [0.1, -0.1]]
    )
    assert (colours[:, 2] > colours[:, 0]).tolist() == [True, False, True, False]


def test_the_walk_has_each_different_tree_up_to_this_step():
    scene = linviz.make_scene("curve", model="tree", optimizers="random-search", steps=12)
    thetas = linviz.run(scene).runs[0].thetas
    arrivals = [0] + [step for step in range(1, 10) if (thetas[step] != thetas[step - 1]).any()]
    assert [int(text.text) for text in texts(drawing.panel(scene, "model"), 9, "walk step")] == arrivals != [0]


@pytest.mark.parametrize(
    ("features", "model"), [(1, "tree:depth=2"), (2, "tree"), (2, "tree:depth=4"), (9, "tree:depth=5,cuts=32")]
)
def test_no_tile_or_node_lies_on_another(features, model):
    scene = linviz.make_scene(*sample(rows=300, features=features), model=model, steps=40)
    panel = figure(scene).panel("model")
    for step in (0, 6, 40):
        nodes = [shape.points[:4] for shape in panel.moving(Moment(step)) if shape.role == "node"]
        rects = [type(panel.rect)(*each.min(axis=0), *np.ptp(each, axis=0)) for each in nodes]
        rects += [tile.rect for tile in (*panel.neighbours(step), *panel.walk(0, step))]
        assert not any(one.grown(-0.01).overlaps(other) for one, other in itertools.combinations(rects, 2))
        assert all(panel.rect.contains(*rect[:2]) and panel.rect.contains(rect.right, rect.bottom) for rect in rects)


@pytest.mark.parametrize("vary", ["lambda=0,30,900", "degree=1,2,9", "model=linear,tree"])
def test_variants_stand_level_in_a_row_on_shared_axes(vary):
    shown = figure(linviz.make_scene("line", vary=vary, view={"panels": ["feature", "curve"]}))
    for slot in ("feature", "curve"):
        panels = [panel for panel in shown.panels if panel.slot == slot]
        assert len(panels) == vary.count(",") + 1
        assert len({(panel.axes.box, panel.axes.rect.top, panel.axes.rect.height) for panel in panels}) == 1
        assert all(one.rect.right < other.rect.left for one, other in itertools.pairwise(panels))


def test_variants_with_the_same_parameters_share_model_space_and_each_shows_its_own_numbers():
    scene = linviz.make_scene("line", vary="lambda=0,900")
    shown, results = figure(scene), linviz.run(scene).variants
    first, second = [panel for panel in shown.panels if panel.slot == "model"]
    assert first.axes.box == second.axes.box and first.results.heatmap.surface.x[0] == first.axes.box.left
    for panel, result in zip((first, second), results, strict=True):
        assert drawing.points(panel, "optimum")[0] == approx(result.optimum.theta)
    headings = [[text.text for text in texts(panel, 7)][:2] for panel in shown.panels if panel.slot == "heading"]
    assert [title for title, _ in headings] == ["λ = 0", "λ = 900"]
    assert all(
        f"J = {result.runs[0].losses[7]:.4g} " in line for (_, line), result in zip(headings, results, strict=True)
    )


def test_a_page_shows_the_panels_that_it_chose_in_exports_too(tmp_path):
    scene = linviz.make_scene("overfitting", scene=5)
    assert [panel.slot for panel in figure(scene).panels] == ["feature", "lambda-weights", "lambda-errors"]
    words = {text.words for text in drawing.writing(scene)}
    assert any(word.startswith("Loss against") for word in words) and "Model space" not in words
    assert "Model space" in linviz.export(scene, tmp_path / "a.svg", panels="model")[0].read_text("utf-8")
    with pytest.raises(linviz.InputError, match="no panel “featur”"):
        linviz.make_scene(scene, view={"panels": ["featur"]})


def test_a_fraction_has_its_numerator_over_its_bar_and_a_matrix_its_rows():
    panel = figure(linviz.make_scene([1, 2], [3, 5], optimizers="gd:eta=0.1", view={"alone": "step"})).panel("step")
    six, two = (next(text for text in texts(panel) if text.text == each) for each in ("−6", "2"))
    bars = [shape.points for each in panel.draw(Moment()) for shape in each.shapes if shape.role == "bar"]
    (bar,) = [
        bar for bar in bars if bar[0, 0] < six.rect.left < bar[1, 0] and 0 < bar[0, 1] - six.rect.centre[1] < six.size
    ]
    below = [
        text.text
        for text in texts(panel)
        if bar[0, 0] < text.rect.left < bar[1, 0] and 0 < text.rect.centre[1] - bar[0, 1] < six.size
    ]
    assert below == [two.text] and six.size >= 22 and "/" not in "".join(text.text for text in texts(panel))
    solved = figure(linviz.make_scene([1, 2], [3, 7], optimizers="normal-equation", view={"alone": "step"}))
    at = {text.text: text.rect for text in texts(solved.panel("step"), 1)}
    assert at["17"].right == approx(at["10"].right) and at["17"].top < at["10"].top


@pytest.mark.parametrize("optimizer", ["gd", "adam", "annealing", "normal-equation"])
@pytest.mark.parametrize("features", [1, 3, 30])
@pytest.mark.parametrize("panels", [["step"], ["model", "feature", "step", "numbers"]])
def test_a_worked_step_stays_inside_its_panel_or_says_that_there_is_more(optimizer, features, panels):
    scene = linviz.make_scene(*sample(rows=8, features=features), optimizers=optimizer, lam=1, view={"panels": panels})
    panel = figure(scene).panel("step")
    terms = texts(panel, 3, "term")
    assert all(panel.rect.contains(text.rect.right - 1, text.rect.bottom - 1) for text in terms)
    assert texts(panel, 3, "more") or any(text.text == "b" for text in terms)


def test_a_columns_name_in_a_worked_step_stays_text():
    scene = linviz.make_scene({"a / √(b": [1.0, 2], "y": [0.0, 1]}, model="tree", view={"alone": "step"})
    assert "taken: add a / √(b < 1.5," in [text.text for text in texts(figure(scene).panel("step"))]


@pytest.mark.parametrize(("shift", "scale"), [(0, "none"), (0, "standard"), (50, "none")])
def test_the_dot_product_is_lengths_times_a_cosine_and_gives_the_score(shift, scale):
    X, y = sample("log")
    probe = np.array([1.0, 1.5]) + shift
    view = {"overlays": ["dot-product"], "probe": probe.tolist()}
    scene = linviz.make_scene(X + shift, y, scale=scale, optimizers="newton", view=view)
    panel, (*w, b) = drawing.panel(scene, "feature"), linviz.run(scene).report()["runs"][0]["raw"].values()
    (tail,), (tip,) = drawing.arrows(panel, "vector w", 99)
    foot = drawing.points(panel, "projection", 99)[1]
    assert tip - tail == approx(w) and (probe - foot) @ w == approx(0, abs=1e-9) and panel.axes.holds(tail[None])[0]
    lines = list(drawing.labels(panel, "dot product", 99))
    assert lines[-1].replace("−", "-").endswith(f"= {probe @ w + b:.3g}")
    assert f"= {np.hypot(*w):.3g} × {np.hypot(*(probe - tail)):.3g} × cos" in lines[1]


def test_the_step_jumps_where_the_score_is_zero_and_each_row_lies_on_its_classes_curve():
    scene = linviz.make_scene("sign-and-sigmoid", scene=2, view={"overlays": ["sign", "loss-shape"]})
    step = drawing.points(drawing.panel(scene, "feature"), "sign")
    assert step[:, 1].tolist() == [0, 0, 1, 1] and step[1:3, 0] == approx([3.25, 3.25])
    negative, positive = (drawing.corners(shape).T for shape in drawing.shapes(drawing.panel(scene, "loss"), "points"))
    assert negative[1] == approx(-np.log(1 - negative[0])) and positive[1] == approx(-np.log(positive[0]))

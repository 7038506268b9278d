"""The five kinds of feature space with their overlays, and the blank canvas."""

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.helpers import arithmetic, sample
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated, enclosed, grid_in, in_order, sigmoid, unit

ETA, THRESHOLD = 0.1, 0.7
CUT = np.log(THRESHOLD / (1 - THRESHOLD))


def space(fit, *overlays, **options):
    """The panel, and the models of its 40 steps by hand."""
    start = [*np.linspace(1, -0.8, fit.X.shape[1]).tolist(), 0.3]
    options = {"loss": fit.loss, "optimizers": f"gd:eta={ETA}", "steps": 40, "start": start, **options}
    scene = linviz.make_scene(fit.X, fit.y, view={"overlays": overlays}, **options)
    return drawing.panel(scene, "feature"), fit.descent(start, ETA, 40)


def numbers(features):
    return Fit(*correlated(features))


def classes(features, rows=60):
    return Fit(*sample("log", rows, features), "log")


def score(points, theta):
    return points @ theta[:-1] + theta[-1]


def class_colours(panel):
    """As the key has them: the negative class's, then the positive one's."""
    samples = {words.partition(" = ")[2].replace("−", "-"): shape for words, shape in drawing.key(panel).items()}
    return drawing.colour(samples["-1"]), drawing.colour(samples["1"])


def regions_at(panel, points, step):
    """The colours of the regions that hold each point."""
    areas = [(drawing.colour(a), enclosed(drawing.pieces(a), points)) for a in drawing.shapes(panel, "region", step)]
    return [[colour for colour, inside in areas if inside[index]] for index in range(len(points))]


class TestOneFeature:
    fit = numbers(1)

    def test_the_points_are_the_rows(self):
        assert drawing.points(space(self.fit)[0], "points") == approx(np.column_stack([self.fit.X, self.fit.y]))

    def test_the_model_the_optimum_and_the_ghost_are_their_lines_from_edge_to_edge(self):
        panel, path = space(self.fit)
        for role, theta in (("model", path[3]), ("optimum", self.fit.optimum), ("ghost", (2, -1))):
            x, y = drawing.points(panel, role, 3, ghost=np.array([2.0, -1])).T
            assert y == approx(theta[0] * x + theta[1]) and x[[0, -1]] == approx(drawing.box(panel)[:2]), role

    def test_a_scaled_polynomial_is_drawn_in_the_datas_units(self):
        scene = linviz.make_scene(self.fit.X, self.fit.y, degree=3, scale="min-max", optimizers="normal-equation")
        x, y = drawing.points(drawing.panel(scene, "feature"), "model", 1).T
        assert y == approx(np.polyval(np.polyfit(self.fit.X[:, 0], self.fit.y, 3), x))

    def test_residual_bars_join_each_point_to_its_prediction(self):
        panel, path = space(self.fit, "residuals")
        bars = np.array(drawing.pieces(*drawing.shapes(panel, "residuals", 3)))
        assert bars[:, 0] == approx(np.column_stack([self.fit.X, self.fit.y]))
        assert bars[:, 1] == approx(np.column_stack([self.fit.X, self.fit.scores(path[3])]))

    def test_each_square_has_its_residual_as_one_side(self):
        panel, path = space(self.fit, "squares")
        squares = drawing.pieces(*drawing.shapes(panel, "squares", 3))
        for square, (x,), y, z in zip(squares, self.fit.X, self.fit.y, self.fit.scores(path[3]), strict=True):
            assert sorted(square[np.isclose(square[:, 0], x), 1]) == approx(sorted([y, z]))
            across, up = np.ptp(drawing.pixels(panel, square), axis=0)
            assert across == approx(up)

    def test_the_trail_is_the_last_thirty_models_and_the_older_are_fainter(self):
        panel, path = space(self.fit, "trail")
        trail = sorted(drawing.shapes(panel, "trail", 35), key=drawing.opacity)
        assert np.array([np.polyfit(*drawing.corners(line).T, 1) for line in trail]) == approx(path[5:35])

    def test_the_next_batch_is_ringed(self):
        scene = linviz.make_scene(self.fit.X, self.fit.y, optimizers=f"sgd:eta={ETA},batch=4")
        x, y = drawing.points(drawing.panel(scene, "feature"), "batch", 2).T
        before, after = linviz.run(scene).runs[0].thetas[2:4]
        assert len(x) == 4 and Fit(x, y).descent(before, ETA, 1)[1] == approx(after)

    @pytest.mark.parametrize(("bias", "word"), [(100, "above"), (-100, "below")])
    def test_a_model_outside_the_view_is_said_to_be_above_or_below(self, bias, word):
        panel, _ = space(self.fit, start=[0, bias])
        (text,) = drawing.labels(panel, "off view")
        assert word in text and not drawing.labels(panel, "off view", 40)

    def test_a_classifier_is_a_sigmoid_that_meets_the_threshold_at_the_boundary(self):
        panel, path = space(classes(1), threshold=THRESHOLD)
        (w, b), (x, y) = path[9], drawing.points(panel, "model", 9).T
        assert y == approx(sigmoid(w * x + b))
        assert drawing.points(panel, "boundary point", 9) == approx(np.array([[(CUT - b) / w, THRESHOLD]]))
        assert drawing.points(panel, "boundary", 9)[:, 0] == approx([(CUT - b) / w] * 2)
        assert drawing.points(panel, "threshold", 9)[:, 1] == approx([THRESHOLD] * 2)


class TestClasses:
    @pytest.mark.parametrize("features", [1, 2, 3])
    def test_each_row_is_drawn_in_its_class_colour(self, features):
        panel, path = space(fit := classes(features))
        across = fit.X[:, 0] if features < 3 else fit.scores(path[40])
        drawn = {drawing.colour(shape): drawing.corners(shape) for shape in drawing.shapes(panel, "points", 40)}
        for colour, target in zip(class_colours(panel), (-1, 1), strict=True):
            assert drawn[colour][:, 0] == approx(across[fit.y == target])
            height = {1: approx(max(target, 0)), 2: approx(fit.X[fit.y == target, -1]), 3: approx(target, abs=0.9)}
            assert drawn[colour][:, 1] == height[features]

    @pytest.mark.parametrize(("features", "sign"), [(1, 1), (1, -1), (2, 1), (2, -1), (3, 1)])
    def test_each_region_has_the_colour_of_the_class_predicted_in_it(self, features, sign):
        theta = np.array([*sign * np.linspace(1, -0.8, features), 0.3])
        panel, _ = space(classes(features), threshold=THRESHOLD, start=theta.tolist())
        points = grid_in(drawing.box(panel), 15)
        positive = (score(points[:, :features], theta) if features < 3 else points[:, 0]) >= CUT
        assert regions_at(panel, points, 0) == [[class_colours(panel)[side]] for side in positive.astype(int)]

    @pytest.mark.parametrize("features", [1, 2, 3])
    def test_the_margins_are_where_the_score_is_plus_and_minus_one(self, features):
        panel, path = space(classes(features), "margins", threshold=THRESHOLD)
        points = drawing.points(panel, "margins", 9)
        scores = score(points[:, :features], path[9]) if features < 3 else points[:, 0]
        assert set(scores.round(6)) == {-1, 1}

    @pytest.mark.parametrize("features", [1, 2, 3])
    def test_mistakes_are_ringed_among_training_and_held_out_rows(self, features):
        fit, theta = classes(features), np.array([*[0.4] * features, 0.2])
        scene = linviz.make_scene(fit.X, fit.y, threshold=THRESHOLD, test_fraction=0.4, start=theta.tolist())
        panel, held, wrong = drawing.panel(scene, "feature"), drawing.held_out(scene), fit.wrong(theta, THRESHOLD)
        across = fit.X[:, 0] if features < 3 else fit.scores(theta)
        roles = {"mistakes": wrong & ~held, "held-out mistakes": wrong & held, "points": ~held, "held out": held}
        for role, rows in roles.items():
            assert rows.any() and np.sort(drawing.points(panel, role)[:, 0]) == approx(np.sort(across[rows])), role

    @pytest.mark.parametrize(("rows", "ringed"), [(400, 51), (401, 1)])
    def test_above_400_rows_only_mistakes_that_stand_apart_are_ringed(self, rows, ringed):
        X = np.random.default_rng(0).normal(size=(rows, 2))
        t = np.sign(X[:, 0])
        X[:50], X[50], t[:51] = (1, 1) + 1e-3 * X[:50], (2, -2), -1
        panel = drawing.panel(linviz.make_scene(X, t, start=[1, 0, 0], steps=0), "feature")
        rings = drawing.points(panel, "mistakes").tolist()
        assert len(rings) == ringed and [2, -2] in rings
        assert ("lone mistake" in drawing.key(panel)) == (ringed == 1)


class TestRegions:
    fit = classes(2)

    def test_the_boundary_is_where_the_probability_is_the_threshold(self):
        panel, path = space(self.fit, threshold=THRESHOLD)
        assert sigmoid(score(drawing.points(panel, "model", 9), path[9])) == approx([THRESHOLD] * 2)

    def test_a_quadratic_boundary_is_curved(self):
        # The terms are x₁, x₂, x₁², x₁x₂ and x₂².
        scene = linviz.make_scene(self.fit.X, self.fit.y, degree=2, start=[0, 0, 1, 0, 2, -1], steps=0)
        ellipse = drawing.points(drawing.panel(scene, "feature"), "model")
        assert len(ellipse) > 20 and ellipse**2 @ [1, 2] == approx(1, abs=0.01)

    def test_the_trail_is_the_earlier_boundaries(self):
        panel, path = space(self.fit, "trail")
        for line, theta in zip(drawing.shapes(panel, "trail", 4), path[:4], strict=True):
            assert score(drawing.corners(line), theta) == approx([0, 0], abs=1e-6)

    def test_the_weight_vector_stands_on_the_boundary_and_points_along_w(self):
        panel, path = space(self.fit, "normal")
        tail, tip = drawing.arrows(panel, "normal", 9)
        assert score(tail, path[9]) == approx([0], abs=1e-6) and unit(tip - tail)[0] == approx(unit(path[9, :2]))

    def test_probability_contours_and_their_labels_lie_at_their_probabilities(self):
        panel, path = space(self.fit, "probabilities")
        lines = sigmoid(score(drawing.points(panel, "probability", 40), path[40]))
        written = {text: sigmoid(score(at, path[40])) for text, at in drawing.labels(panel, "probability", 40).items()}
        assert written == approx({"10%": 0.1, "25%": 0.25, "75%": 0.75, "90%": 0.9})
        assert set(lines.round(6)) == {0.1, 0.25, 0.75, 0.9}

    def test_the_probability_shades_from_one_class_colour_to_the_other(self):
        panel, path = space(self.fit, "probabilities")
        cells = drawing.field(panel, 40)
        probabilities = sigmoid(score(cells.points, path[40]))
        assert np.abs(cells.shades - probabilities).max() < 1.5 / 255
        ends = cells.colours[[probabilities.argmin(), probabilities.argmax()]]
        assert unit(255 - ends) == approx(unit(255 - np.array(class_colours(panel))), abs=0.02)

    def test_equal_aspect_gives_both_features_one_scale(self):
        panel, _ = space(Fit(self.fit.X * (1, 3), self.fit.y, "log"), "equal-aspect")
        across, up = np.diff(drawing.pixels(panel, [[0, 0], [1, -1]]), axis=0)[0]
        assert across == approx(up)


class TestColourField:
    fit = numbers(2)

    def test_the_shade_is_the_prediction_on_the_scale_of_the_targets(self):
        panel, path = space(self.fit)
        cells = drawing.field(panel, 5)
        shares = (score(cells.points, path[5]) - self.fit.y.min()) / np.ptp(self.fit.y)
        assert np.abs(cells.shades - shares.clip(0, 1)).max() < 1.5 / 255

    def test_each_contour_is_labelled_with_its_prediction(self):
        panel, path = space(self.fit)
        written = {
            arithmetic(text): score(at, path[40]) for text, at in drawing.labels(panel, "prediction", 40).items()
        }
        assert len(written) > 1 and list(written.values()) == approx(list(written), abs=1e-6)
        assert set(score(drawing.points(panel, "prediction", 40), path[40]).round(5)) == set(written)

    def test_a_point_that_is_predicted_exactly_has_the_colour_of_the_field_around_it(self):
        panel, _ = space(Fit(self.fit.X, self.fit.X @ [1, -0.8] + 0.3))
        cells, groups = drawing.field(panel), drawing.shapes(panel, "points")
        assert in_order(drawing.points(panel, "points")) == approx(in_order(self.fit.X))
        for group in groups:
            nearest = np.linalg.norm(cells.points - drawing.corners(group)[0], axis=1).argmin()
            assert drawing.colour(group) == approx(cells.colours[nearest], abs=20)


class TestPredictions:
    fit = numbers(3)

    def test_each_row_is_at_its_target_and_its_prediction(self):
        panel, path = space(self.fit)
        assert drawing.points(panel, "points", 9) == approx(np.column_stack([self.fit.y, self.fit.scores(path[9])]))
        assert drawing.axis_labels(panel) == ("y", "predicted y")

    def test_residual_bars_end_on_the_line_of_perfect_predictions(self):
        panel, path = space(self.fit, "residuals")
        bars, y = np.array(drawing.pieces(*drawing.shapes(panel, "residuals", 9))), self.fit.y
        assert bars.reshape(-1, 4) == approx(np.column_stack([y, self.fit.scores(path[9]), y, y]))
        x, heights = drawing.points(panel, "perfect").T
        assert x == approx(heights) and x[0] < y.min() < y.max() < x[1]

    def test_a_prediction_beyond_the_view_waits_at_its_edge(self):
        panel, _ = space(self.fit, start=[0, 0, 0, 1000])
        assert drawing.points(panel, "points")[:, 1] == approx([drawing.box(panel)[3]] * 40)


def test_scores_have_the_boundary_at_the_threshold_and_a_name_for_each_class():
    panel, _ = space(classes(3), threshold=THRESHOLD)
    assert drawing.points(panel, "boundary")[:, 0] == approx([CUT] * 2)
    assert {arithmetic(name): height for name, height in drawing.ticks(panel)[1].items()} == {-1: -1, 1: 1}


def test_a_large_table_is_drawn_as_a_sample_of_its_rows_and_says_so():
    X, y = sample(rows=3500, features=1)
    panel = drawing.panel(linviz.make_scene(X, y, steps=0), "feature")
    drawn = set(map(tuple, drawing.points(panel, "points")))
    assert len(drawn) == 3000 and drawn < set(zip(X[:, 0], y, strict=True))
    assert "3,000 of 3,500" in drawing.subtitle(panel)


@pytest.mark.parametrize(("loss", "features"), [("squared", 1), ("log", 1), ("log", 2)])
def test_the_blank_canvas_shows_the_points_so_far(loss, features):
    X, y = np.array([[1, 0.5], [3, -0.5], [4, 1.5]])[:, :features], np.array([0.0, 1, 1])
    canvas, image = drawing.blank(linviz.make_scene(X, y, loss=loss, view={"feature_box": [0, 5, -1, 2]}))
    points = np.column_stack([X, y])[:, :2]
    first, second, third = map(tuple, drawing.colours_at(image, canvas, points))
    assert (255, 255, 255) not in (first, second) and second == third and (first == second) == (loss == "squared")
    assert (drawing.colours_at(image, canvas, points + 0.3) == 255).all()

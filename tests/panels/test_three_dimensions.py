"""The shapes and meshes of the two 3D panels, with a stand-in for OpenGL."""

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.helpers import sample
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated, in_order, sigmoid, unit


def solid(fit, name, eye=(305, 30), height="score", **options):
    view = {"solid": [name], "eye": eye, "height": height}
    scene = linviz.make_scene(fit.X, fit.y, optimizers="gd:eta=0.1", steps=20, view=view, **options)
    return drawing.panel(scene, name), fit.descent(np.zeros(fit.X.shape[1] + 1), 0.1, 20)


def floor(panel, shape):
    """An even grid over the cube's floor."""
    (left, right), (front, back), _ = drawing.cube(panel)
    return np.stack(np.meshgrid(np.linspace(left, right, shape[1]), np.linspace(front, back, shape[0])), -1).reshape(
        -1, 2
    )


@pytest.mark.parametrize(
    ("eye", "directions"),
    [
        ((270, 0), [(1, 0), (0, 0), (0, -1)]),
        ((0, 0), [(0, 0), (1, 0), (0, -1)]),
        ((270, 30), [(1, 0), (0, -1), (0, -1)]),
    ],
    ids=["from the front", "from the right", "from above the front"],
)
def test_the_three_axes_run_across_the_screen_as_seen_from_the_eye(eye, directions):
    panel, _ = solid(Fit(*correlated(1)), "model", eye)
    moves = drawing.pixels(panel, np.eye(3)) - drawing.pixels(panel, [0, 0, 0])
    assert np.sign(moves.round(6)).tolist() == np.array(directions).tolist()


class TestLandscape:
    fit = Fit(*correlated(1))

    def on_it(self, panel, thetas):
        thetas = np.atleast_2d(thetas)
        return drawing.pixels(panel, np.column_stack([thetas, self.fit.J(thetas)]))

    def test_the_mesh_is_as_high_as_j(self):
        panel, _ = solid(self.fit, "model")
        vertices, _ = drawing.mesh(panel)
        assert np.abs(vertices.reshape(-1, 2) - self.on_it(panel, floor(panel, vertices.shape))).max() < 1e-6

    def test_what_is_nearer_to_the_eye_is_less_deep(self):
        _, depths = drawing.mesh(solid(self.fit, "model", (270, 0))[0])
        assert (np.diff(depths, axis=0) > 0).all() and np.abs(depths).max() < 1

    def test_the_run_and_the_optimum_lie_on_it(self):
        panel, path = solid(self.fit, "model")
        for role, thetas in {"start": path[0], "path": path[:6], "model": path[5], "optimum": self.fit.optimum}.items():
            assert drawing.points(panel, role, 5) == approx(self.on_it(panel, thetas), abs=0.1), role

    def test_on_the_plane_along_the_path_the_start_is_as_high_as_its_loss(self):
        panel, path = solid(fit := Fit(*correlated(3)), "model")
        origin, basis = drawing.plane(panel)
        expected = drawing.pixels(panel, [*(path[0] - origin) @ basis, fit.J(path[0])])
        assert drawing.points(panel, "start") == approx(expected, abs=1.5)

    def test_the_tangent_plane_touches_at_the_model_with_the_gradients_slopes(self):
        panel, path = solid(self.fit, "model")
        corners, slopes = drawing.points(panel, "tangent plane", 1), self.fit.gradient(path[1])
        assert corners.mean(axis=0) == approx(self.on_it(panel, path[1])[0])
        edges = drawing.pixels(panel, np.column_stack([np.eye(2), slopes])) - drawing.pixels(panel, [0, 0, 0])
        assert unit(np.diff(corners[:3], axis=0)) == approx(unit(edges))


@pytest.mark.parametrize("loss", ["squared", "log"])
class TestSheet:
    def test_the_mesh_is_as_high_as_the_prediction(self, loss):
        panel, path = solid(Fit(*sample(loss), loss), "feature", height="probability")
        vertices, _ = drawing.mesh(panel, 5)
        points = floor(panel, vertices.shape)
        z = points @ path[5, :2] + path[5, 2]
        expected = drawing.pixels(panel, np.column_stack([points, sigmoid(z) if loss == "log" else z]))
        assert np.abs(vertices.reshape(-1, 2) - expected).max() < 1e-6

    def test_each_row_is_at_its_target_with_a_line_to_the_sheet(self, loss):
        panel, path = solid(fit := Fit(*sample(loss), loss), "feature", height="probability")
        heights = (fit.y > 0, sigmoid(fit.scores(path[5]))) if loss == "log" else (fit.y, fit.scores(path[5]))
        rows, feet = (drawing.pixels(panel, np.column_stack([fit.X, each])) for each in heights)
        assert in_order(drawing.points(panel, "points", 5)) == approx(in_order(rows))
        assert in_order(drawing.points(panel, "residuals", 5).reshape(-1, 4)) == approx(
            in_order(np.hstack([rows, feet]))
        )


def test_the_rows_over_a_sheet_have_the_colours_of_their_classes():
    panel, _ = solid(fit := Fit(*sample("log"), "log"), "feature", height="probability")
    positive = drawing.colour(drawing.key(drawing.panel(linviz.make_scene(fit.X, fit.y), "feature"))["y = 1"])
    drawn = [drawing.corners(shape) for shape in drawing.shapes(panel, "points") if drawing.colour(shape) == positive]
    assert in_order(np.vstack(drawn)) == approx(in_order(drawing.pixels(panel, fit.terms[fit.y > 0])))


def test_held_out_rows_over_a_sheet_are_hollow():
    X, y = sample()
    scene = linviz.make_scene(X, y, test_fraction=0.3, view={"solid": ["feature"]})
    panel, rows = drawing.panel(scene, "feature"), np.column_stack([X, y])[drawing.held_out(scene)]
    hollow = [drawing.corners(each) for each in drawing.shapes(panel, "points") if drawing.colour(each) == (255,) * 3]
    assert in_order(np.vstack(hollow)) == approx(in_order(drawing.pixels(panel, rows)))


def test_a_classifiers_plane_cuts_the_floor_along_its_boundary():
    panel, path = solid(fit := Fit(*sample("log"), "log"), "feature")
    (left, right), (bottom, top), _ = drawing.cube(panel)
    w1, w2, b = path[5]
    vertices, _ = drawing.mesh(panel, 5)
    points = floor(panel, vertices.shape)
    assert vertices.reshape(-1, 2) == approx(drawing.pixels(panel, np.c_[points, points @ (w1, w2) + b]))
    corners = drawing.pixels(panel, [[left, bottom, 0], [right, bottom, 0], [right, top, 0], [left, top, 0]])
    assert drawing.points(panel, "floor", 5) == approx(corners)
    assert in_order(drawing.points(panel, "points", 5)) == approx(
        in_order(drawing.pixels(panel, np.c_[fit.X, 0 * fit.y]))
    )
    ends = drawing.pixels(panel, [[-(b + w2 * x2) / w1, x2, 0] for x2 in (bottom, top)])
    assert in_order(drawing.points(panel, "boundary", 5)[[0, -1]]) == approx(in_order(ends))

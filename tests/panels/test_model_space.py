"""The heatmap and its overlays, on each kind of plane, and the loss curve."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.helpers import arithmetic, sample
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated, enclosed, grid_in, in_box, in_order, slope, unit

ETA, LAM, STEPS = 0.08, 12, 30


class Space:
    """Model space of a ridge regression, beside the same by hand."""

    def __init__(self, kind, optimizers=f"gd:eta={ETA}", **view):
        features = 1 if kind == "two parameters" else 3
        self.fit, self.start = Fit(*correlated(features), lam=LAM), np.array([-1, 0.5, 1.5, -2][-features - 1 :])
        view["plane"] = ["w3", "w1"] if kind == "a chosen pair" else None
        options = {"lam": LAM, "optimizers": optimizers, "start": self.start.tolist(), "steps": STEPS, "view": view}
        self.scene = linviz.make_scene(self.fit.X, self.fit.y, **options)
        self.panel = drawing.panel(self.scene, "model")
        if kind == "along the path":
            # Which plane it is, is checked in test_plane_along_the_path.py. A model is drawn at the point of it that
            # is nearest as J's curvature measures distance.
            (self.origin, self.basis), metric = drawing.plane(self.panel), self.fit.hessian
        else:
            self.basis, metric = np.eye(features + 1)[:, [0, 1] if features == 1 else [2, 0]], np.eye(features + 1)
            self.origin = self.fit.optimum * (1 - self.basis.sum(axis=1))
        self._onto = np.linalg.solve(self.basis.T @ metric @ self.basis, self.basis.T @ metric).T

    @property
    def path(self):
        return self.fit.descent(self.start, ETA, STEPS)

    def models(self, points):
        return self.origin + points @ self.basis.T

    def place(self, thetas):
        return (np.atleast_2d(thetas) - self.origin) @ self._onto

    def spread(self, function, role, step=0):
        """How much a function of the model varies along each line with this role, as a share of its size."""
        lines = [line for shape in drawing.shapes(self.panel, role, step) for line in drawing.pieces(shape)]
        return max(np.ptp(values) / values.mean() for values in (function(self.models(line)) for line in lines))


@pytest.fixture(params=["two parameters", "a chosen pair", "along the path"])
def kind(request):
    return request.param


def test_the_shades_follow_the_logarithm_of_j(kind):
    space = Space(kind)
    cells = drawing.field(space.panel)
    logs = np.log(space.fit.J(space.models(cells.points)))
    assert np.abs(cells.shades - (logs - logs.min()) / np.ptp(logs)).max() < 2 / 255
    assert cells.colours[logs.argmin()].sum() > cells.colours[logs.argmax()].sum()
    assert cells.points[[0, -1]].T.ravel() == approx(drawing.box(space.panel))


def test_j_is_level_along_each_contour(kind):
    space = Space(kind)
    assert space.spread(space.fit.J, "contours") < 0.01


def test_the_start_the_path_the_dot_and_the_star_are_at_their_models(kind):
    space = Space(kind)
    expected = {"start": space.start, "path": space.path[:8], "model": space.path[7], "optimum": space.fit.optimum}
    for role, thetas in {**expected, "steps": space.path[:8]}.items():
        assert drawing.points(space.panel, role, 7) == approx(space.place(thetas), abs=1e-6), role
    assert drawing.points(space.panel, "hovered step", 7, hovered=3) == approx(space.place(space.path[3]), abs=1e-6)


def test_the_gradient_arrow_points_down_the_steepest_slope_of_the_plane(kind):
    space = Space(kind, overlays=["gradient"])
    tail, tip = drawing.arrows(space.panel, "−∇J", 2)
    downhill = -slope(lambda move: space.fit.J(space.path[2] + move @ drawing.plane(space.panel)[1].T), np.zeros(2))
    assert tail == approx(space.place(space.path[2]), abs=1e-6)
    assert unit(tip - tail) == approx(unit(downhill[None]), abs=1e-5)


def test_the_field_points_down_the_surface_and_is_longer_where_that_is_steeper(kind):
    space = Space(kind, overlays=["field"])
    tails, tips = drawing.arrows(space.panel, "field")
    slopes = np.array([slope(lambda at: space.fit.J(space.models(at)), middle) for middle in (tails + tips) / 2])
    lengths = np.linalg.norm(drawing.pixels(space.panel, tips) - drawing.pixels(space.panel, tails), axis=1)
    assert unit(tips - tails) == approx(unit(-slopes), abs=1e-5)
    assert (np.diff(lengths[np.linalg.norm(slopes, axis=1).argsort()]) > -1e-6).all() and np.ptp(lengths) > 5


def test_on_the_plane_along_the_path_the_gradient_arrow_agrees_with_the_field_under_it():
    scene = linviz.make_scene("iris", optimizers="gd", view={"overlays": ["gradient", "field"]})
    # Zoomed in on the start, which lies on the plane, the whole field shows the direction there.
    ((x, y),), near = drawing.points(drawing.panel(scene, "model"), "start"), 1e-4
    panel = drawing.panel(drawing.viewed(scene, model_box=[x - near, x + near, y - near, y + near]), "model")
    arrow, field = (unit(np.diff(drawing.arrows(panel, role), axis=0)[0]) for role in ("−∇J", "field"))
    assert field.mean(axis=0) == approx(arrow[0], abs=0.1)


def test_the_parts_of_a_step_lie_head_to_tail_from_one_model_to_the_next(kind):
    space = Space(kind, f"momentum:eta={ETA}", overlays=["parts"])
    here = space.path[1]
    parts = {
        "data": -ETA * slope(space.fit.data_term, here),
        "penalty": -ETA * slope(space.fit.penalty_term, here),
        "momentum": 0.9 * (here - space.start),
    }
    for role in sorted(parts, key=drawing.order(space.panel, 1).index):
        ends, tail, here = np.vstack(drawing.arrows(space.panel, role, 1)), here, here + parts[role]
        assert ends == approx(space.place([tail, here]), abs=1e-6), role
    assert drawing.points(space.panel, "model", 2) == approx(space.place(here), abs=1e-6)


def test_a_part_that_is_zero_has_no_arrow():
    first_step = drawing.order(Space("two parameters", "momentum", overlays=["parts"]).panel, 0)
    assert "data" in first_step and "momentum" not in first_step


def test_batch_contours_are_those_of_the_rows_that_the_next_step_uses(kind):
    space = Space(kind, f"sgd:eta={ETA},batch=5", overlays=["batch-contours"])
    run = linviz.run(space.scene).runs[0]
    rows = run.seen[4].rows
    batch = Fit(space.fit.X[rows], space.fit.y[rows], lam=LAM * 5 / 40)
    assert run.thetas[4] == approx(batch.descent(run.thetas[3], ETA, 1)[1])
    assert space.spread(batch.J, "batch's loss", 3) < 0.05 < space.spread(space.fit.J, "batch's loss", 3)


def test_the_chord_runs_from_the_start_to_the_optimum_and_its_plot_shows_j_along_it(kind):
    space = Space(kind, overlays=["chord"])
    ends = space.place([space.start, space.fit.optimum])
    assert drawing.points(space.panel, "chord")[:2] == approx(ends)
    plot = drawing.panel(space.scene, "chord")
    shares, losses = drawing.points(plot, "loss").T
    assert losses == approx(space.fit.J(space.models(ends[0] + np.outer(shares, ends[1] - ends[0]))))
    assert drawing.points(plot, "chord")[:2] == approx(np.array([[0, losses[0]], [1, losses[-1]]]))


def test_a_chord_goes_where_it_is_put(kind):
    space = Space(kind, overlays=["chord"], chord=(ends := [[-1, 0.5], [2, 1]]))
    assert drawing.points(space.panel, "chord")[:2].tolist() == ends
    heights = drawing.points(drawing.panel(space.scene, "chord"), "chord")[:2, 1]
    assert heights == approx(space.fit.J(space.models(np.array(ends))))


def test_the_curve_of_equal_penalty_and_a_contour_of_the_bare_loss_pass_through_the_optimum(kind):
    space = Space(kind, overlays=["penalty"])
    for role, term in (("equal penalty", space.fit.penalty_term), ("touching contour", space.fit.data_term)):
        points = drawing.points(space.panel, role)
        points = points[in_box(drawing.box(space.panel), points)]
        assert len(points) > 20 and term(space.models(points)) == approx(term(space.fit.optimum), rel=0.01), role
    assert space.spread(space.fit.data_term, "unpenalized contours") < 0.02


def test_the_region_of_lower_penalty_is_filled(kind):
    space = Space(kind, overlays=["penalty"])
    (area,), points = drawing.shapes(space.panel, "lower penalty"), grid_in(drawing.box(space.panel))
    lower = space.fit.penalty_term(space.models(points)) < space.fit.penalty_term(space.fit.optimum)
    assert lower.any() and enclosed(drawing.pieces(area), points).tolist() == lower.tolist()


def test_the_optimums_path_passes_through_the_ridge_solution_for_each_lambda(kind):
    space = Space(kind, overlays=["penalty-path", "lambda"])
    lams = drawing.points(drawing.panel(space.scene, "lambda-errors"), "training")[:, 0]
    optima = np.array([replace(space.fit, lam=lam).optimum for lam in lams])
    assert drawing.points(space.panel, "as λ grows") == approx(space.place(optima), abs=1e-6)
    assert optima[0] == approx(replace(space.fit, lam=0).optimum, abs=0.02) and np.abs(optima[-1, :-1]).max() < 0.05


def test_a_second_loss_is_level_along_its_contours(kind):
    space = Space(kind, second_loss="absolute")
    absolute = Fit(space.fit.X, space.fit.y, "absolute")
    assert space.spread(absolute.J, "second loss") < 0.01 < space.spread(space.fit.J, "second loss")


def test_equal_aspect_gives_both_axes_one_scale_and_loses_nothing(kind):
    plain, space = (
        Space(kind, model_box=[-1, 1, -3, 3]),
        Space(kind, model_box=[-1, 1, -3, 3], overlays=["equal-aspect"]),
    )
    across, up = np.diff(drawing.pixels(space.panel, [[0, 0], [1, -1]]), axis=0)[0]
    assert across == approx(up)
    assert (drawing.box(plain.panel), drawing.box(space.panel)) == ((-1, 1, -3, 3), (-3, 3, -3, 3))


def test_a_hovered_rows_line_holds_the_models_that_fit_it_exactly(kind):
    space = Space(kind)
    ends = drawing.points(space.panel, "row", row=(0, 5))
    assert space.fit.scores(space.models(ends))[:, 5] == approx([space.fit.y[5]] * 2)
    assert not in_box(drawing.box(space.panel), ends).any()


def test_a_hovered_rows_line_is_where_it_changes_class_at_the_threshold():
    X, t = sample("log", features=1)
    panel = drawing.panel(linviz.make_scene(X, t, threshold=0.8), "model")
    assert drawing.points(panel, "row", row=(0, 5)) @ [X[5, 0], 1] == approx([np.log(0.8 / 0.2)] * 2)


@pytest.mark.parametrize("degree", [1, 2])
def test_earlier_fits_are_those_of_the_earlier_samples_in_both_spaces(degree):
    def columns(seed):
        table = scene.data.edit(seed=seed).table
        return table["x"].values, table["y"].values

    scene = linviz.make_scene("line", degree=degree, scale="standard", view={"earlier": [5, 6]})
    polynomials = np.array([np.polyfit(*columns(seed), degree) for seed in (5, 6)])
    curves = drawing.shapes(drawing.panel(scene, "feature"), "earlier fit")
    for polynomial, curve in zip(polynomials, curves, strict=True):
        x, y = drawing.corners(curve).T
        assert y == approx(np.polyval(polynomial, x))
    x = columns(scene.data.seed)[0]
    powers = x[:, None] ** np.arange(1, degree + 1)
    scaled = Fit((powers - powers.mean(axis=0)) / powers.std(axis=0), x)
    thetas = np.array([replace(scaled, y=np.polyval(polynomial, x)).optimum for polynomial in polynomials])
    origin, basis = drawing.plane(panel := drawing.panel(scene, "model"))
    nearest = np.linalg.lstsq(scaled.terms @ basis, scaled.scores(thetas - origin).T, rcond=None)[0].T
    assert drawing.points(panel, "earlier fits") == approx(nearest)


def test_the_lowest_region_of_the_zero_one_loss_has_the_fewest_mistakes():
    X, t = np.array([-2, -1, 1, 2.0]), np.array([-1, -1, 1, 1.0])
    scene = linviz.make_scene(X, t, lam=1, view={"second_loss": "zero-one", "model_box": [-2, 2.1, -3, 3.3]})
    (area,), points = drawing.shapes(drawing.panel(scene, "model"), "lowest region"), grid_in(scene.view.model_box)
    assert enclosed(drawing.pieces(area), points).tolist() == (Fit(X, t, "zero-one").J(points) == 0).tolist()


def test_a_slice_that_follows_the_step_holds_the_other_parameters_there():
    space = Space("a chosen pair", others="step")
    origin, _ = drawing.plane(drawing.panel(space.scene, "model", 4))
    assert origin == approx(space.path[4] * [0, 1, 0, 1])


def test_a_long_path_is_drawn_without_gaps():
    fit = Fit(*correlated(1))
    scene = linviz.make_scene(fit.X, fit.y, optimizers="gd:eta=0.001", steps=260)
    lines = [drawing.corners(shape) for shape in drawing.shapes(drawing.panel(scene, "model"), "path", 250)]
    path = fit.descent([0, 0], 0.001, 250)
    assert np.vstack([np.hstack([line[:-1], line[1:]]) for line in lines]) == approx(np.hstack([path[:-1], path[1:]]))


def test_a_local_minimum_is_marked_apart_from_the_best():
    panel = drawing.panel(linviz.make_scene(formula="(x^2-1)^2 + 0.3*x + y^2", start=[2, 1], steps=0), "model")
    lowest, _, other = np.sort(np.roots([4, 0, -4, 0.3]))
    assert drawing.points(panel, "best found") == approx(np.array([[lowest, 0]]), abs=1e-5)
    assert drawing.points(panel, "local minimum") == approx(np.array([[other, 0]]), abs=1e-5)


def test_a_search_shows_the_moves_that_it_rejected():
    fit = Fit(*correlated(1))
    scene = linviz.make_scene(fit.X, fit.y, optimizers="random-search:radius=0.5,moves=fixed", steps=30)
    origins, tried = np.array(
        drawing.pieces(drawing.shapes(drawing.panel(scene, "model"), "rejected", 30)[0])
    ).swapaxes(0, 1)
    thetas = linviz.run(scene).runs[0].thetas
    assert in_order(origins) == approx(in_order(thetas[1:][(thetas[1:] == thetas[:-1]).all(axis=1)]))
    assert np.linalg.norm(tried - origins, axis=1) == approx(0.5) and (fit.J(tried) >= fit.J(origins)).all()


class TestOneFreeParameter:
    fit = Fit(*correlated(1))
    scene = linviz.make_scene(
        fit.X, fit.y, pin="b=2", start="w1=-1", optimizers="gd:eta=0.05", view={"second_loss": "absolute"}
    )

    def J(self, w, fit=fit):
        return fit.J(np.column_stack([w, np.full(len(w), 2)]))

    def test_the_curve_is_j(self):
        w, heights = drawing.points(drawing.panel(self.scene, "model"), "loss").T
        assert heights == approx(self.J(w))

    def test_the_second_loss_is_a_second_curve(self):
        w, heights = drawing.points(drawing.panel(self.scene, "model"), self.scene.view.second_loss.title).T
        assert heights == approx(self.J(w, replace(self.fit, loss="absolute")))

    def test_the_tangent_touches_the_curve_at_the_dot_and_its_slope_is_written(self):
        panel, w = drawing.panel(self.scene, "model"), -1 - 0.05 * self.fit.gradient(np.array([-1, 2]))[0]
        height, steepness = self.fit.J([w, 2]), self.fit.gradient(np.array([w, 2]))[0]
        x, y = drawing.points(panel, "tangent", 1).T
        assert drawing.points(panel, "model", 1)[0] == approx([w, height])
        assert y == approx(height + steepness * (x - w))
        (text,) = drawing.labels(panel, "slope", 1)
        assert arithmetic(text.removeprefix("slope ")) == approx(steepness, rel=1e-4)

    def test_the_chord_ends_on_the_curve(self):
        panel = drawing.panel(drawing.viewed(self.scene, overlays=["chord"]), "model")
        x = self.fit.X[:, 0]
        w = np.array([-1, x @ (self.fit.y - 2) / (x @ x)])
        assert drawing.points(panel, "chord")[:2] == approx(np.column_stack([w, self.J(w)]))

"""What every model, metric, panel and overlay must do. A new member is tested by being there."""

import itertools
import pickle
from dataclasses import fields
from functools import cache

import numpy as np
import pytest
from pytest import approx

import linviz
from linviz.core.metrics import METRICS
from linviz.core.models import MODELS
from linviz.core.penalties import PENALTIES
from linviz.engine import Engine
from linviz.panels import Overlay, Panel
from linviz.panels.base.handles import Pointer, Touch
from linviz.panels.base.panel import PANELS, Moment
from linviz.panels.drawing.measure import FontFileMeasure
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Shape
from linviz.panels.drawing.theme import DARK
from linviz.panels.figure import Figure
from linviz.scene.edits import with_view
from linviz.scene.view import OVERLAYS
from linviz.session import Document, ManualRunner, Session
from tests.helpers import DEFINITIONS, results_of, sample
from tests.panels.drawing import coarsen

pytestmark = pytest.mark.usefixtures("toys")
MEASURE = FontFileMeasure()


def names(family, toy):
    return pytest.mark.parametrize("name", [*(kind.name for kind in family), toy])


@pytest.mark.parametrize("family", [MODELS, METRICS, PANELS, OVERLAYS, PENALTIES], ids=lambda family: family.kind)
def test_each_built_in_member_has_a_file_of_its_own_and_says_what_it_is(family):
    built_in = [kind for kind in family if kind.__module__.startswith("linviz.")]
    assert len({kind.__module__ for kind in built_in}) == len(built_in) > 0
    ranks = [kind.rank for kind in built_in]
    assert [kind.name for kind in built_in if ranks.count(kind.rank) > 1] == [], "these share a rank"
    assert [kind.name for kind in built_in if not kind.__doc__] == [], "these have no docstring"


@pytest.mark.parametrize("base", [linviz.Model, linviz.Metric, Panel, Overlay])
def test_no_built_in_class_has_forgotten_its_name(base):
    def ends(kind):
        return [end for each in kind.__subclasses__() for end in ends(each)] or [kind]

    built_in = [kind for kind in ends(base) if kind.__module__.startswith("linviz.")]
    never_chosen = {
        Panel: ["TaskStrip", "VariantHeading"],
        linviz.Model: ["NetworkForClasses", "PerClass", "StretchedNetwork"],
    }
    assert sorted(kind.__name__ for kind in built_in if "name" not in vars(kind)) == never_chosen.get(base, [])


# Models


def slopes(function, theta, step=1e-6):
    return np.array(
        [(function(theta + move) - function(theta - move)) / (2 * step) for move in step * np.eye(len(theta))]
    )


class ModelTests:
    def scene(self, name, loss="squared", **more):
        return linviz.make_scene(*sample(loss, 25), model=name, loss=loss, **more)

    def somewhere(self, scene, models=4):
        thetas = np.random.default_rng(0).uniform(-0.5, 0.5, (models, len(scene.names)))
        if scene.discrete:
            walk = linviz.run(linviz.make_scene(scene, optimizers="annealing:probability=1")).runs[0].thetas
            return walk[-10 * models :: 10]
        return thetas


@names(MODELS, "growth")
class TestAnyModel(ModelTests):
    def test_scores_many_models_and_rows_as_it_scores_each(self, name):
        scene = self.scene(name)
        thetas, terms = self.somewhere(scene), sample(rows=7)[0]
        one_by_one = [[scene.model.scores(theta[None], row[None])[0, 0] for row in terms] for theta in thetas]
        assert scene.model.scores(thetas, terms) == approx(np.array(one_by_one))

    def test_survives_a_scene_file_with_its_first_values(self, name, tmp_path):
        linviz.save(scene := self.scene(name, seed=3, steps=5), tmp_path / "a.linviz")
        again = linviz.load(tmp_path / "a.linviz")
        assert again.model == scene.model
        assert np.array_equal(linviz.run(again).runs[0].thetas, linviz.run(scene).runs[0].thetas)


@names([kind for kind in MODELS if not kind.discrete], "growth")
class TestAContinuousModel(ModelTests):
    def test_has_the_derivatives_of_its_scores(self, name):
        scene = self.scene(name)
        theta, terms, pull = self.somewhere(scene)[0], sample(rows=7)[0], np.arange(7.0)
        expected = slopes(lambda at: scene.model.scores(at[None], terms)[0], theta).T
        assert scene.model.jacobian(theta, terms) == approx(expected, abs=1e-6)
        assert scene.model.pull_back(theta, terms, pull) == approx(pull @ expected, abs=1e-5)

    @pytest.mark.parametrize("loss", ["squared", "log"])
    def test_j_is_the_mean_loss_and_the_penalty_on_what_it_says_is_penalized(self, name, loss):
        scene, (X, y) = self.scene(name, loss, lam=3), sample(loss, 25)
        penalized = [parameter.penalized for parameter in scene.parameters]

        def J(theta):
            losses = DEFINITIONS[loss](scene.model.scores(theta[None], X)[0], y)
            return (losses.sum() + 3 * (theta[penalized] ** 2).sum() / 2) / 25

        objective, theta = Engine().problem(scene).objective, self.somewhere(scene)[0]
        assert objective.value(theta) == approx(J(theta))
        assert objective.gradient(theta) == approx(slopes(J, theta), abs=1e-6)
        assert objective.hessian(theta) == approx(slopes(lambda at: slopes(J, at, 1e-4), theta, 1e-4), abs=1e-4)

    def test_its_surface_is_j(self, name):
        scene = self.scene(name, "log", lam=1)
        first, second = scene.names[:2]
        grid, problem = linviz.surface(scene, (first, -1, 1), (second, -2, 1), size=9), Engine().problem(scene)
        exact = [[problem.objective.value(problem.theta({first: x, second: y})) for x in grid.x] for y in grid.y]
        assert grid.values == approx(np.array(exact), rel=2e-3)

    def test_no_run_beats_its_optimum(self, name):
        result = linviz.run(self.scene(name, optimizers=["gd", "adam", "bfgs", "random-search"], lam=1))
        assert all(result.optimum.loss <= run.losses.min() + 1e-9 < run.losses[0] for run in result.runs)

    def test_its_raw_parameters_if_any_are_the_same_model_on_the_unscaled_data(self, name):
        scene = self.scene(name, scale="standard")
        X, theta = sample(rows=25)[0], self.somewhere(scene)[0]
        raw = Engine().problem(scene).raw(theta)
        scaled = scene.model.scores(theta[None], (X - X.mean(axis=0)) / X.std(axis=0))
        assert raw is None or scene.model.scores(raw[None], X) == approx(scaled)

    def test_is_linear_if_it_says_so(self, name):
        scene = self.scene(name)
        thetas, terms = self.somewhere(scene, 2), sample(rows=7)[0]
        adds_up = np.allclose(
            scene.model.scores(thetas.sum(axis=0)[None], terms), scene.model.scores(thetas, terms).sum(axis=0)
        )
        assert adds_up == scene.model.linear


@pytest.mark.parametrize("name", [kind.name for kind in MODELS if kind.discrete])
@pytest.mark.parametrize("loss", ["squared", "zero-one"])
class TestADiscreteModel(ModelTests):
    def test_j_is_the_mean_loss_of_its_scores_and_its_cells_have_those_scores(self, name, loss):
        scene, (X, y) = self.scene(name, loss), sample(loss, 25)
        objective = Engine().problem(scene).objective
        for theta in self.somewhere(scene):
            scores, cells = scene.model.scores(theta[None], X)[0], objective.discrete.cells(theta)
            inside = ((cells.lows[:, None] <= X) & (cells.highs[:, None] > X)).all(axis=2)
            assert objective.value(theta) == approx(DEFINITIONS[loss](scores, y).mean())
            assert (inside.sum(axis=0) == 1).all() and cells.scores @ inside == approx(scores)

    def test_neighbours_are_mutual_and_a_random_one_is_among_them(self, name, loss):
        scene = self.scene(name, loss)
        space, rng = Engine().problem(scene).objective.discrete, np.random.RandomState(0)
        for theta in self.somewhere(scene):
            neighbours = space.neighbours(theta).tolist()
            assert all(space.nearest(np.array(each)).tolist() == each for each in neighbours)
            assert all(theta.tolist() in space.neighbours(np.array(each)).tolist() for each in neighbours)
            assert all(space.random_neighbour(theta, rng).tolist() in neighbours for _ in range(20))


# Metrics


@names(METRICS, "mean_residual")
def test_a_metric_is_reported_where_it_applies_for_each_step_and_for_held_out_rows(name):
    applied = 0
    for loss in ("squared", "log"):
        scene = linviz.make_scene(*sample(loss), loss=loss, test_fraction=0.3, steps=4)
        result = linviz.run(scene)
        trace, metric = result.runs[0], METRICS[name]()
        applies = metric.applies(trace.problem.fitting.target)
        reported = result.report()["runs"][0]["metrics"]
        assert (name in reported, f"test_{name}" in reported) == (applies, applies)
        if applies:
            applied += 1
            alone = [linviz.run(linviz.make_scene(scene, start=theta, steps=0)).runs[0] for theta in trace.thetas]
            assert trace.metrics[name] == approx(np.array([each.metrics[name][0] for each in alone]), nan_ok=True)
            assert (np.asarray(reported[name]).dtype.kind == "i") == metric.counts
            assert np.ndim(reported[name]) or metric.text(reported[name], 4)
    assert applied


# Panels and overlays


@cache
def situations():
    """Scenes that between them call for every panel and overlay."""
    common = {"steps": 6, "lam": 1, "optimizers": ["momentum:batch=8", "annealing"], "test_fraction": 0.2}
    fitted = [
        linviz.make_scene(*sample(loss, 30, features), loss=loss, **common)
        for features, loss in itertools.product((1, 2, 4), ("squared", "log"))
    ]
    resampled = linviz.make_scene("line", steps=6, view={"earlier": [4], "second_loss": "absolute"})
    formulas = [linviz.make_scene(formula=text, start="x=1", steps=6) for text in ("x^2", "x^2 + 3*y^2")]
    trees = [linviz.make_scene(*sample(loss, 30), loss=loss, model="tree", steps=6) for loss in ("squared", "log")]
    petals = ["petal_length_cm", "petal_width_cm", "sepal_width_cm"]
    many = [linviz.make_scene("iris", x=petals[:count], loss="softmax", lam=1, steps=6) for count in (1, 2, 3)]
    tables = [
        linviz.make_scene("penguins", x=["flipper_length_mm", "species"], steps=6),
        linviz.make_scene("rings", x=["x1", "x2", "x1^2 + x2^2"], degree=1, steps=6, view={"solid": ["feature"]}),
        linviz.make_scene("line", mine=[[0.1, 0.2], [0.3, 0.2]], steps=6),
        linviz.make_scene("line", folds=3, predict="0.5", steps=6),
        *(linviz.make_scene(data, model="network:hidden=3", steps=6) for data in ("xor", "curve", "three-blobs")),
    ]
    return [*fitted, resampled, *formulas, *trees, *many, *tables, linviz.make_scene(fitted[1], classes_as="0/1")]


def shapes_of(panel, moment):
    with np.errstate(all="ignore"):
        return [shape for drawing in panel.draw(moment) for shape in drawing.shapes]


def as_data(shapes):
    """Fails for a shape that holds anything but plain data."""
    assert all(isinstance(shape, Shape) for shape in shapes)
    values = [[getattr(shape, field.name) for field in fields(shape)] for shape in shapes]
    return [[pickle.dumps(value) for value in shape] for shape in values]


@names(PANELS, "strides")
def test_a_panel_is_plain_shapes_inside_its_place_that_depend_on_the_step_alone(name, monkeypatch):
    coarsen(monkeypatch)
    kind, rect = PANELS[name], Rect(40, 30, 480, 360)
    bringers = [overlay.name for overlay in OVERLAYS if kind.slot in overlay.brings and overlay.switched]
    scenes = [with_view(scene, overlays=bringers) for scene in situations()]
    scenes = [scene for scene in scenes if kind.applies(scene) and (scene.active_overlays or not kind.needs_overlay)]
    assert scenes
    for scene in scenes:
        results = results_of(scene)
        used, fresh = (kind(results, DARK, rect, MEASURE) for _ in range(2))
        for step in (6, 0):
            shapes_of(used, Moment(step, Pointer(results.theta(1), (0, 0), 2)))
        assert as_data(shapes_of(used, Moment(3))) == as_data(shapes_of(fresh, Moment(3))) != []
        if (axes := used.touchable) is not None:
            assert rect.contains(*axes.rect[:2]) and rect.contains(axes.rect.right, axes.rect.bottom)
            session = Session(Document(linviz.Lesson(scenes=[scene])), ManualRunner())
            used.handle(Touch(session, axes.point(*axes.rect.centre)))
            assert session.scene is scene, "pointing alone changes nothing"


@names(OVERLAYS, "centre")
def test_an_overlay_changes_the_picture_somewhere_nothing_where_it_does_not_apply_and_no_run(name, monkeypatch):
    coarsen(monkeypatch)
    overlay, changed = OVERLAYS[name](), False

    def seen(scene):
        results = results_of(scene)
        figure = Figure(results, DARK, (1000, 660), MEASURE)
        picture = [(panel.slot, panel.touchable, as_data(shapes_of(panel, Moment(3)))) for panel in figure.panels]
        return picture, [trace.thetas.tolist() for trace in results.traces]

    for scene in situations():
        on = with_view(scene, overlays=[name]) if overlay.switched else scene
        (with_it, runs), active = seen(on), overlay.is_on(on) and overlay.applies(on)
        with monkeypatch.context() as patch:
            patch.setattr(type(overlay), "is_on", lambda self, scene: False)
            without_it, same_runs = seen(on)
        assert runs == same_runs
        assert active or with_it == without_it
        changed |= with_it != without_it
    assert changed


# Penalties


@pytest.mark.parametrize("name", [kind.name for kind in PENALTIES])
def test_a_penalty_enters_j_with_its_value_and_its_slope(name):
    plain, penalized = (
        Engine().problem(linviz.make_scene(*sample(), penalty=name, lam=lam)).objective for lam in (0, 6)
    )
    theta = np.array([0.7, -1.2, 3.0])

    def R(at):
        return PENALTIES[name]().value(at[:2]) * 6 / 60

    assert penalized.value(theta) - plain.value(theta) == approx(R(theta))
    assert penalized.gradient(theta) - plain.gradient(theta) == approx(slopes(R, theta), abs=1e-6)

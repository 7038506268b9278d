"""What is drawn equals what was computed, and anything can be drawn."""

import itertools

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from pytest import approx

import linviz
from linviz.core.losses import LOSSES
from linviz.core.optimizers import OPTIMIZERS
from linviz.files.lessons import built_in_lesson, lessons
from linviz.panels.base.handles import Pointer
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.geometry import clipped, pieces
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.theme import DARK, LIGHT
from linviz.panels.figure import Figure
from linviz.render.figure import FigurePainter
from linviz.render.fonts import MEASURE
from linviz.render.libraries import missing_library
from linviz.scene.view import OVERLAYS
from tests.helpers import arithmetic, results_of, sample

pytestmark = pytest.mark.usefixtures("qapp")
SWITCHED = [kind.name for kind in OVERLAYS if kind.switched]


def laid_out(scene, theme=LIGHT, size=(980, 620)):
    return Figure(results_of(scene), theme, size, MEASURE)


def painted(figure, moment, size=(980, 620), figures=None):
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        (figures or FigurePainter()).paint(painter, figure, moment)
    return image


def drawn(panel, role, step=0, pointer=None):
    shapes = [*panel.still(), *panel.moving(Moment(step, pointer or Pointer()))]
    return [shape for shape in shapes if shape.role == role]


def test_residual_bars_and_squares_add_up_to_the_loss():
    scene = linviz.make_scene("six-points", start=[0.5, 3], view={"overlays": ["residuals", "squares"]})
    panel = laid_out(scene).panel("feature")
    loss = panel.results.trace.losses[3]
    assert np.mean([np.ptp(bar[:, 1]) ** 2 for bar in pieces(drawn(panel, "residuals", 3)[0].points)]) == approx(loss)
    sides = np.array(
        [np.ptp(panel.axes.pixels(square), axis=0) for square in pieces(drawn(panel, "squares", 3)[0].points)]
    )
    assert sides[:, 0] == approx(sides[:, 1])
    assert np.mean((sides[:, 1] / panel.axes.scale[1]) ** 2) == approx(loss)


@pytest.mark.parametrize("features", [1, 2, 3])
def test_marked_mistakes_equal_the_error_count(features):
    panel = laid_out(linviz.make_scene(*sample("log", features=features), threshold=0.7, optimizers="sgd")).panel(
        "feature"
    )
    for step in (0, 5, 100):
        assert len(drawn(panel, "mistakes", step)[0].points) == panel.results.trace.metrics["errors"][step] > 0


def test_the_boundary_is_in_data_units_and_the_weight_vector_is_normal_to_it():
    scene = linviz.make_scene("iris", scale="standard", lam=1, view={"overlays": ["normal", "equal-aspect"]})
    panel = laid_out(scene).panel("feature")
    *weights, bias = panel.problem.raw(panel.results.theta(40))
    (line,), (arrow,) = pieces(drawn(panel, "model", 40)[0].points), drawn(panel, "normal", 40)[:1]
    assert line @ weights + bias == approx(0, abs=1e-9)
    along, across = (
        np.diff(panel.axes.pixels(ends), axis=0)[0] for ends in (line, np.vstack([arrow.starts, arrow.ends]))
    )
    assert along @ across == approx(0, abs=1e-6)


def test_a_points_line_in_model_space_is_where_it_is_fitted_exactly():
    panel = laid_out(linviz.make_scene("six-points")).panel("model")
    assert drawn(panel, "row", pointer=Pointer(row=(0, 2)))[0].points @ [3, 1] == approx([2.7, 2.7])


@pytest.mark.parametrize(("number", "norm"), [(1, 2), (2, 1)])
def test_the_circle_and_the_diamond_pass_through_the_optimum(number, norm):
    panel = laid_out(built_in_lesson("ridge-and-lasso").scene(number)).panel("model")
    sizes = np.linalg.norm(drawn(panel, "equal penalty")[0].points, norm, axis=1)
    assert sizes == approx(np.linalg.norm(panel.results.optimum.theta, norm))


def test_the_heatmap_is_brightest_at_the_optimum_and_not_mirrored():
    figure = laid_out(linviz.make_scene(formula="(x-2)^2 + (y+1)^2", start=[-2, 2], steps=0))
    image, frame = painted(figure, Moment()), figure.panel("model").axes
    points = np.array([[2.3, -1], [2.3, 1], [-2.3, -1]])
    lightness = [QColor(image.pixel(*pixel)).lightness() for pixel in frame.pixels(points).astype(int).tolist()]
    assert lightness[0] > lightness[1] > lightness[2]


def test_the_readout_shows_the_steps_numbers():
    panel = laid_out(linviz.make_scene("six-points", start=[0.5, 3])).panel("numbers")
    run, optimum = panel.rows(0)
    assert panel.headings() == ["w", "b", "loss J", "R²"]
    assert (run.cells[:3], optimum.cells[:2]) == (["0.5", "3", "2.5317"], ["1.0514", "−0.18"])


def test_scrubbing_in_any_order_gives_the_same_picture_as_drawing_afresh():
    scene = linviz.make_scene("penguins", scale="standard", optimizers=["sgd", "random-search"], steps=450)
    figure, figures = laid_out(scene), FigurePainter()
    for step in (450, 20, 250, 251, 99, 300):
        assert painted(figure, Moment(step), figures=figures) == painted(laid_out(scene), Moment(step))


def test_a_figure_that_moves_by_whole_pixels_leaves_no_stripe_unpainted():
    """As when a dock closes. An edge that lies on a pixel's border can round the other way in the new place."""
    zoom, figures = 430 / 560, FigurePainter()
    figure = laid_out(linviz.make_scene("six-points", vary="lam=0,1,2"), size=(715 / zoom, 560))
    for left in (304, 0):
        image = QImage(1040, 430, QImage.Format.Format_RGB32)
        image.fill(0xFFFF00FF)
        with QPainter(image) as painter:
            painter.translate(left, 0)
            painter.scale(zoom, zoom)
            figures.paint(painter, figure, Moment(0))
        assert [x for x in range(715) if image.pixel(left + x, 250) == 0xFFFF00FF] == []


def test_a_far_line_is_cut_where_it_leaves_the_view():
    cut = clipped(np.array([[5.0, 5], [1e100, 5e99], [-1e18, 7], [5, 7]]), Rect(0, 0, 10, 10))
    assert [piece.tolist() for piece in pieces(cut)] == [[[5, 5], [10, 7.5]], [[0, 7], [5, 7]]]


@pytest.mark.parametrize("name", [entry.name for entry in lessons()])
def test_no_lesson_has_panels_that_overlap_or_leave_a_small_window(name):
    figure = laid_out(built_in_lesson(name).scene(), DARK)
    painted(figure, Moment(1))
    assert all(QRectF(0, 0, 980, 620).contains(QRectF(*panel.rect)) for panel in figure.panels)
    assert not any(one.rect.overlaps(other.rect) for one, other in itertools.combinations(figure.panels, 2))
    assert all(panel.axes.rect.height > 60 for panel in figure.panels if hasattr(panel, "axes"))


DATA = {
    "plain": lambda X, y: (X, y),
    "huge": lambda X, y: (X * 1e149, y),
    "tiny": lambda X, y: (X * 1e-150, y),
    "timestamps": lambda X, y: (1.7e9 + 60 * X, y),
    "exact or separable": lambda X, y: (X, np.sign(X[:, 0]) if set(y) <= {1, -1} else 2 * X[:, 0]),
    "constant": lambda X, y: (X * 0 + 3, y),
    "two rows": lambda X, y: (X[:2], np.array([1.0, -1])),
    "duplicates": lambda X, y: (np.repeat(X[:2], 6, axis=0), y),
}


@given(
    st.sampled_from(list(DATA)),
    st.sampled_from(list(LOSSES)),
    st.sampled_from([*(kind.name for kind in OPTIMIZERS), "gd:eta=1e30", "momentum:eta=5"]),
    st.integers(1, 3),
    st.fixed_dictionaries(
        {},
        optional={
            "lam": st.sampled_from([1e-9, 1, 1e100]),
            "penalty": st.just("l1"),
            "degree": st.just(2),
            "scale": st.sampled_from(["standard", "min-max", "l2"]),
            "pin": st.just("b=0"),
            "start": st.sampled_from(["w1=1000", "w1=1e150"]),
            "test_fraction": st.just(0.3),
        },
    ),
    st.sets(st.sampled_from(SWITCHED)),
)
@example("huge", LOSSES["absolute"], "gd", 1, {"start": "w1=1e150"}, {"equal-aspect"})
def test_anything_that_is_accepted_can_be_drawn(kind, loss, optimizer, features, options, overlays):
    data = DATA[kind](*sample(loss.name, 12, features))
    try:
        scene = linviz.make_scene(
            *data, loss=loss.name, optimizers=optimizer, steps=8, view={"overlays": overlays}, **options
        )
        figure = laid_out(scene)
    except linviz.InputError:
        return
    first, last = (painted(figure, Moment(step, Pointer(row=(0, 0), step=1))) for step in (0, 8))
    assert first != last or not figure.panels[0].results.trace.steps


@pytest.mark.parametrize("formula", ["1/x + y", "log(x) + sqrt(y)", "sqrt(-1-x^2)", "0*x", "tan(x)*exp(300*y)", "1/x"])
def test_formulas_with_poles_and_holes_can_be_drawn(formula):
    figure = laid_out(linviz.make_scene(formula=formula, view={"overlays": SWITCHED}))
    assert painted(figure, Moment(0)) != painted(figure, Moment(5))


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    assert missing_library(f"{library}: cannot open shared object file").endswith(f"apt install {package}")


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize(("first", "apart"), [(2022.35, 2e-5), (1.7e9, 60), (0.001, 1e-7), (3, 1)])
def test_the_printed_equation_reproduces_the_fit(first, apart, scale):
    x, y = first + apart * np.arange(5), np.array([18.2, 18.45, 18.5, 18.81, 18.9])
    result = linviz.run(scene := linviz.make_scene(x, y, scale=scale, optimizers="normal-equation"))
    fitted = np.polyval(np.polyfit(np.arange(5), y, 1), np.arange(5))
    text = next(text for text, _ in laid_out(scene).panel("numbers").remarks(1) if "y = " in text)
    assert [arithmetic(text.partition("y = ")[2].replace("·x", f"×{at!r}")) for at in x.tolist()] == approx(
        fitted, abs=0.005
    )
    w, b = [float(line.split()[-1]) for line in str(result).splitlines() if line.startswith(("w1 ", "b "))][-2:]
    assert w * x + b == approx(fitted, abs=0.005)

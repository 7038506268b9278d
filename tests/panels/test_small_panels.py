"""The learning curve, the weights, the numbers, the side plots and the axes' ticks."""

import re

import numpy as np
import pytest
from pytest import approx

import linviz
from tests.helpers import DEFINITIONS, arithmetic, sample
from tests.panels import drawing
from tests.panels.by_hand import Fit, correlated


def split(X, y, loss="squared", lam=0, **options):
    """A scene with held-out rows, and by hand its training and its held-out part."""
    scene = linviz.make_scene(X, y, loss=loss, lam=lam, test_fraction=0.3, **options)
    held = drawing.held_out(scene)
    return scene, Fit(X[~held], y[~held], loss, lam), Fit(X[held], y[held], loss)


def read(text):
    """A number as it is drawn."""
    return (
        float(text[:-1]) / 100 if text.endswith("%") else arithmetic(re.sub(r"^(−?)10(?=[^\d.])", r"\g<1>1×10", text))
    )


class TestLearningCurve:
    scene, train, test = split(*correlated(2), lam=3, optimizers="gd:eta=0.05", steps=20)
    path = train.descent([0, 0, 0], 0.05, 20)

    def test_the_solid_curve_is_j_and_the_dashed_one_the_held_out_loss_without_the_penalty(self):
        panel = drawing.panel(self.scene, "curve")
        for role, fit, dashed in (("loss", self.train, False), ("held-out loss", self.test, True)):
            (curve,) = drawing.shapes(panel, role)
            assert drawing.corners(curve) == approx(np.column_stack([np.arange(21), fit.J(self.path)]))
            assert drawing.dashed(curve) == dashed
        assert drawing.dashed(drawing.key(panel)["held out"])

    def test_under_a_sum_the_held_out_loss_is_scaled_to_the_training_rows(self):
        scene = linviz.make_scene(self.scene, reduction="sum", optimizers=f"gd:eta={0.05 / 28}")
        heights = drawing.points(drawing.panel(scene, "curve"), "held-out loss")[:, 1]
        assert heights == approx(28 * self.test.J(self.path))

    def test_the_dot_is_at_the_step_and_the_level_line_at_the_optimum(self):
        panel = drawing.panel(self.scene, "curve")
        assert drawing.points(panel, "step", 6)[0] == approx([6, self.train.J(self.path[6])])
        assert drawing.points(panel, "optimum")[:, 1] == approx([self.train.J(self.train.optimum)] * 2)

    @pytest.mark.parametrize(
        ("axis", "optimizer", "per_step"),
        [("steps", "sgd:batch=7", 1), ("epochs", "sgd:batch=7", 7 / 28), ("evaluations", "branching:k=5", 5)],
    )
    def test_the_curve_the_dot_and_the_cursor_count_in_the_axis_unit(self, axis, optimizer, per_step):
        panel = drawing.panel(linviz.make_scene(self.scene, optimizers=optimizer, view={"curve_axis": axis}), "curve")
        spent = drawing.points(panel, "loss")[:, 0]
        assert np.diff(spent) == approx([per_step] * 20) and axis[:4] in drawing.axis_labels(panel)[0]
        assert [*drawing.points(panel, "cursor", 6)[:, 0], drawing.points(panel, "step", 6)[0, 0]] == [spent[6]] * 3

    @pytest.mark.parametrize(("log", "middle"), [(True, 4), (False, 5)])
    def test_the_axis_is_logarithmic_on_request(self, log, middle):
        panel = drawing.panel(drawing.viewed(self.scene, curve_log=log), "curve")
        low, between, high = drawing.pixels(panel, [[0, 2], [0, middle], [0, 8]])[:, 1]
        assert between == approx((low + high) / 2) and high < low

    def test_a_long_noisy_curve_keeps_its_highest_and_lowest_loss(self):
        scene = linviz.make_scene(self.train.X, self.train.y, optimizers="sgd:eta=0.08", steps=2000)
        losses = Fit(self.train.X, self.train.y).J(linviz.run(scene).runs[0].thetas)
        steps, heights = drawing.points(drawing.panel(scene, "curve"), "loss").T
        assert heights == approx(losses[steps.astype(int)]) and {0, losses.argmin(), losses.argmax(), 2000} <= {*steps}

    @pytest.mark.parametrize(
        ("options", "shown"),
        [
            ({"steps": 0}, False),
            ({"steps": 1}, True),
            ({"optimizers": "manual"}, False),
            ({"optimizers": "manual:guesses=1 1"}, True),
        ],
    )
    def test_it_is_left_out_until_there_is_a_step(self, options, shown):
        assert ("curve" in drawing.panels(linviz.make_scene("six-points", **options))) == shown


class TestWeights:
    fit = Fit(*correlated(3))

    @property
    def columns(self):
        return dict(zip(("age", "dose", "mass"), self.fit.X.T, strict=True))

    def bars(self, panel, step=0, lying=True):
        """Each bar's name on the axis, and the values from which and to which it reaches."""
        names = {round(place): name for name, place in drawing.ticks(panel)[lying].items()}
        bars = drawing.pieces(*drawing.shapes(panel, "bars", step))
        return {names.get(round(bar[:, int(lying)].mean())): sorted({*bar[:, 1 - lying]}, key=abs) for bar in bars}

    def test_each_bar_reaches_its_parameter_beside_its_terms_name(self):
        panel = drawing.panel(linviz.make_scene(self.columns, self.fit.y, optimizers="gd:eta=0.1"), "weights")
        bars, theta = self.bars(panel, 5), self.fit.descent([0] * 4, 0.1, 5)[5]
        assert [name.split() for name in bars] == [["age", "w₁"], ["dose", "w₂"], ["mass", "w₃"], ["b"]]
        assert np.array([*bars.values()]) == approx(np.column_stack([np.zeros(4), theta]))
        assert drawing.points(panel, "optimum")[:, 0] == approx(np.repeat(self.fit.optimum, 2))

    def test_polynomial_terms_are_named_in_the_order_of_their_weights(self):
        scene = linviz.make_scene(
            {"u": self.fit.X[:, 0], "v": self.fit.X[:, 1]}, self.fit.y, degree=2, start=range(1, 7)
        )
        named = {name.split()[0]: value for name, (_, value) in self.bars(drawing.panel(scene, "weights")).items()}
        assert named == {"u": 1, "v": 2, "u²": 3, "u·v": 4, "v²": 5, "b": 6}

    def test_many_bars_stand_over_their_names(self):
        X, y = sample(features=12)
        scene = linviz.make_scene({f"c{n}": X[:, n - 1] for n in range(1, 13)}, y, start=range(1, 14), steps=1)
        bars = self.bars(drawing.panel(scene, "weights"), lying=False)
        assert bars == {**{f"c{n}": [0, n] for n in range(1, 13)}, "b": [0, 13]}

    def test_a_bias_that_would_dwarf_the_weights_is_left_out_with_a_word(self):
        panel = drawing.panel(linviz.make_scene(self.columns, self.fit.y + 1000, optimizers="newton"), "weights")
        assert len(self.bars(panel, 1)) == 3 and "without b" in drawing.subtitle(panel)

    def test_two_parameters_have_no_such_panel(self):
        assert "weights" not in drawing.panels(linviz.make_scene("six-points"))


class TestNumbers:
    def test_a_run_and_the_optimum_have_their_parameters_j_and_r_squared(self):
        fit = Fit(*correlated(1), lam=5)
        panel = drawing.panel(linviz.make_scene(fit.X, fit.y, lam=5, optimizers="gd:eta=0.1"), "numbers")
        thetas = fit.descent([0, 0], 0.1, 3)[3], fit.optimum
        for (_, cells), theta in zip(drawing.table(panel, 3), thetas, strict=True):
            expected = {
                "w": theta[0],
                "b": theta[1],
                "loss J": fit.J(theta),
                "R²": 1 - fit.data_term(theta) / fit.y.var(),
            }
            assert {heading: read(cell) for heading, cell in cells} == approx(expected, rel=1e-3)

    def test_the_held_out_loss_and_accuracy_stand_under_a_heading_that_says_so(self):
        theta = [0.5, 0.6, 0.1]
        scene, train, test = split(*sample("log"), "log", 2, threshold=0.7, start=theta)
        cells = drawing.table(drawing.panel(scene, "numbers"))[0][1][-3:]
        expected = [1 - train.wrong(theta, 0.7).mean(), test.J(theta), 1 - test.wrong(theta, 0.7).mean()]
        assert [heading for heading, _ in cells] == ["accuracy", "loss", "accuracy"]
        assert [read(cell) for _, cell in cells] == approx(expected, abs=6e-4)
        text = drawing.writing(scene, "numbers")
        (over,), (loss,), (left, right) = ([t for t in text if t.words == w] for w in ("held out", "loss", "accuracy"))
        assert left.x < loss.x < over.x < right.x and over.y < loss.y
        assert {cell for _, cell in cells} <= {each.words for each in text}

    @pytest.mark.parametrize("more", [{}, {"test_fraction": 0.3}], ids=["all rows", "held-out rows"])
    @pytest.mark.parametrize("loss", ["squared", "log"])
    def test_the_bias_is_there_with_four_features(self, loss, more):
        scene = linviz.make_scene(*sample(loss, features=4), start="b=0.125", steps=2, **more)
        assert ("b", "0.125") in drawing.table(drawing.panel(scene, "numbers"))[0][1]

    def test_a_large_bias_is_somewhere_in_a_small_figure_with_held_out_rows(self):
        X, y = sample(features=8)
        scene = linviz.make_scene(X, y + 1000, test_fraction=0.3, optimizers="normal-equation")
        panels = drawing.Easel().show(scene, size=(900, 600)).panels()
        bias = np.linalg.lstsq(np.c_[X, np.ones(len(X))][~drawing.held_out(scene)], y[~drawing.held_out(scene)] + 1000)[
            0
        ][-1]
        assert f"b = {bias:.5g}" in drawing.remarks(panels["numbers"], 1)

    def test_in_a_race_the_equation_has_the_selected_runs_colour(self):
        scene = linviz.make_scene("six-points", optimizers=["gd", "adam"], view={"run": 1})
        on_top = drawing.shapes(drawing.panel(scene, "feature"), "model")[-1]
        assert drawing.remark_colour(drawing.panel(scene, "numbers"), "y = ") == drawing.colour(on_top)

    def test_the_loss_is_said_to_have_risen_only_at_the_end(self):
        panel = drawing.panel(linviz.make_scene(formula="x^2", start=[1], optimizers="gd:eta=1.1", steps=6), "numbers")
        said = [any("has risen" in text for text in drawing.remarks(panel, step)) for step in range(7)]
        assert said == [False] * 6 + [True]

    def test_right_to_left_names_leave_the_equation_in_its_order(self):
        columns = {"גובה": [1.0, 2, 4, 3], "وزن": [2.0, 1, 5, 7], "מחיר": [1.0, 3, 2, 5]}
        text = drawing.writing(linviz.make_scene(columns, "מחיר", start=[2, -3, 4], steps=0), "numbers")
        (height,) = [piece.y for piece in text if "מחיר" in piece.words]
        from_the_left = "".join(piece.words for piece in sorted(text, key=lambda piece: piece.x) if piece.y == height)
        assert re.findall(r"\w+|[=+−]", from_the_left) == ["מחיר", "=", "2", "גובה", "−", "3", "وزن", "+", "4"]


class TestLossOfOneRow:
    @pytest.mark.parametrize("loss", DEFINITIONS)
    def test_the_curve_is_the_loss_and_the_rows_lie_on_it(self, loss):
        fit, theta = Fit(*sample(loss, features=1), loss), [0.7, -0.2]
        scene = linviz.make_scene(
            fit.X, fit.y, loss=loss, start=theta, steps=0, view={"overlays": ["loss-shape"], "model_box": [0, 1, 0, 1]}
        )
        panel, z = drawing.panel(scene, "loss"), fit.scores(theta)
        x, heights = drawing.points(panel, "loss").T
        assert heights == approx(DEFINITIONS[loss](x, np.full(len(x), float(scene.classifies))))
        across = z * fit.y if scene.classifies else z - fit.y
        assert drawing.points(panel, "rows") == approx(np.column_stack([across, DEFINITIONS[loss](z, fit.y)]))

    def test_the_other_losses_lie_behind_under_their_names(self):
        panel = drawing.panel(linviz.make_scene(*sample("log"), steps=0, view={"overlays": ["loss-shape"]}), "loss")
        for name in ("hinge", "perceptron", "zero-one", "least-squares", "sigmoid-squared"):
            (curve,) = drawing.shapes(panel, name)
            x, heights = drawing.corners(curve).T
            assert heights == approx(DEFINITIONS[name](x, np.ones(len(x))))
            assert drawing.colour(drawing.key(panel)[name]) == drawing.colour(curve)


@pytest.mark.parametrize(("formula", "words"), [("x^2", "J is below"), ("(x^2-1)^2", "not convex")])
def test_the_chords_plot_says_whether_j_rises_above_it(formula, words):
    scene = linviz.make_scene(formula=formula, steps=0, view={"overlays": ["chord"], "chord": [[-1, 0], [1, 0]]})
    assert drawing.subtitle(drawing.panel(scene, "chord")) == words


class TestAgainstLambda:
    scene, train, test = split(*correlated(2), lam=4, view={"overlays": ["lambda"]})

    def optima(self, lams):
        return np.array([Fit(self.train.X, self.train.y, lam=lam).optimum for lam in lams])

    def test_each_weights_curve_is_its_ridge_solution(self):
        for index, role in enumerate(["w₁ (x1)", "w₂ (x2)"]):
            lams, weights = drawing.points(drawing.panel(self.scene, "lambda-weights"), role).T
            assert len(lams) > 20 and weights == approx(self.optima(lams)[:, index])

    def test_the_losses_are_those_of_each_optimum_without_its_penalty(self):
        for role, fit in (("training", self.train), ("held out", self.test)):
            lams, losses = drawing.points(drawing.panel(self.scene, "lambda-errors"), role).T
            assert len(lams) > 20 and losses == approx(fit.data_term(self.optima(lams)))

    def test_the_key_tells_the_two_losses_apart(self):
        panel, roles = drawing.panel(self.scene, "lambda-errors"), ["training", "held out"]
        colours = [drawing.colour(*drawing.shapes(panel, role)) for role in roles]
        assert [drawing.colour(drawing.key(panel)[role]) for role in roles] == colours and colours[0] != colours[1]
        assert set(roles) <= {text.words for text in drawing.writing(self.scene, "lambda-errors")}

    @pytest.mark.parametrize("name", ["lambda-weights", "lambda-errors"])
    def test_a_line_marks_the_scenes_lambda(self, name):
        assert drawing.points(drawing.panel(self.scene, name), "λ")[:, 0].tolist() == [4, 4]


@pytest.mark.parametrize("log", [False, True], ids=["linear", "log"])
def test_the_ticks_of_an_axis_say_where_they_are_in_one_notation(log):
    rng = np.random.default_rng(0)
    for _ in range(300):
        size = 10 ** rng.uniform(-9, 9)
        low = size if log else size * rng.uniform(-3, 3)
        high = low * 10 ** rng.uniform(0.01, 9) if log else low + size * 10 ** rng.uniform(-3, 1)
        labels, values = zip(*drawing.ticks_between(low, high, log, rng.integers(3, 10)), strict=True)
        assert [read(label) for label in labels] == approx(values, rel=1e-9, abs=0)
        assert low <= min(values) and max(values) <= high
        # From 1 to 10, both notations look the same.
        telling = [label for label in labels if label != "0" and not 1 <= abs(read(label)) <= 10]
        assert len({bool(re.search("[×⁻⁰¹²³⁴⁵⁶⁷⁸⁹]", label)) for label in telling}) <= 1, labels

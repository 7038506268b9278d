"""The main job: open, play, step, change a setting, undo."""

import threading
from typing import Annotated

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit, QWidget
from pytest import approx

import linviz
from linviz.core.losses import LOSSES
from linviz.core.optimizers import OPTIMIZERS
from linviz.engine.explanation import objective_latex
from linviz.gui.docks.explain import typeset
from tests.helpers import sample


def test_the_first_window_plays_penguins_down_to_the_fitted_line(open_window):
    user = open_window()
    assert "standardized" in user.panel("model").subtitle() and "2 dropped" in user.panel("feature").subtitle()
    user.choose("Speed", "10× speed")
    user.press("Space")
    user.until(lambda: not user.session.playback.playing)
    x, y = user.drawn("feature", "model")[0].points.T
    assert user.step == 100
    assert y == approx(49.68556640610011 * x - 5780.831358077066, rel=0.02)


def test_the_transport_keys_and_the_scrubber(open_window):
    user, steps = open_window(), []
    for key in ("Right", "Right", "Left", "End", "Right", "Home", "Left"):
        user.press(key)
        steps.append(user.step)
    assert steps == [1, 2, 1, 100, 100, 0, 0]
    scrubber = user.find("Step")
    user.drag_pixels(scrubber, QPoint(10, 10), QPoint(scrubber.width() // 2, 10))
    assert user.step == 50 == len(user.drawn("model", "path")[0].points) - 1


def test_a_change_during_play_shows_at_once_and_play_goes_on(open_window):
    user = open_window(steps=100_000)
    user.choose("Speed", "0.1× speed")
    user.press("Space")
    user.until(lambda: user.step > 0)
    user.type("η", "0,5")
    assert user.session.playback.playing and user.step > 0
    assert user.session.results.trace.thetas[1] == approx(user.session.results.optimum.theta)


def test_a_slider_drag_is_one_undo_step_and_lambda_reaches_zero(open_window):
    user, seen = open_window(), []
    slider = user.find("λ slider")
    user.drag_pixels(slider, QPoint(20, 10), QPoint(80, 10), lambda: seen.append(user.session.results.scene.lam))
    assert 0 < seen[0] < seen[1] < seen[2] == float(user.find("λ").text())
    user.press("Ctrl+Z")
    assert (user.scene.lam, user.find("λ").text(), user.session.results.scene.lam) == (0, "0", 0)
    user.press("Ctrl+Shift+Z")
    assert user.scene.lam == seen[2]
    user.drag_pixels(slider, QPoint(60, 10), QPoint(-20, 10))
    assert user.scene.lam == 0


@pytest.mark.parametrize(("name", "text"), [("η", "0"), ("η", "fast"), ("Steps", "1,000"), ("Degree", "99"), ("λ", "")])
def test_a_wrong_entry_is_refused_and_put_back(open_window, name, text):
    user = open_window()
    before = user.scene, user.find(name).text()
    user.type(name, text)
    assert (user.scene, user.find(name).text()) == before
    assert name in user.window.status.alarm.text() and user.window.status.alarm.isVisible()


def test_a_diverged_run_says_why_and_can_be_stepped_back(open_window):
    user = open_window("six-points", optimizers="gd:eta=0.5")
    user.press("End")
    last = user.step
    assert 0 < last < 20 and user.drawn("model", "verdict")
    assert "below 0.0626" in user.panel("numbers").remarks(last)[0][0]
    user.press("Left")
    assert user.step == last - 1
    user.type("η", "")
    assert user.session.results.trace.status == "finished" and "auto" in user.find("η").placeholderText()


def test_the_dock_reaches_every_optimizer_and_shows_the_one_refusal(open_window):
    user = open_window("iris", steps=5)
    for kind in OPTIMIZERS:
        user.choose("Optimizer", kind.title)
        assert type(user.session.results.trace.optimizer) is kind
    user.choose("Optimizer", "Normal equation")
    with pytest.raises(linviz.InputError) as refusal:
        linviz.run(user.scene)
    assert user.find("Why it cannot start").text() == str(refusal.value)
    user.choose("Horizontal axis", "w₁")
    box = user.session.results.plane.box
    user.choose("Loss", "Least squares on ±1")
    assert user.session.results.trace.status == "converged" and user.session.results.plane.box == box


def test_data_sets_columns_and_formulas(open_window):
    user = open_window()
    user.choose("Target", "species")
    user.choose("Positive class", "Gentoo")
    assert (user.scene.loss.name, user.session.results.problem.design.classes) == ("log", ("not Gentoo", "Gentoo"))
    (features := user.find("Features")).showPopup()
    next(a for a in features.menu.actions() if a.isCheckable() and a.text() == "bill_depth_mm").trigger()
    features.menu.hide()
    user.settle()
    user.choose("Horizontal axis", "w₁")
    user.choose("Vertical axis", "b")
    assert user.session.results.plane.slice.axes.tolist() == [0, 2] and user.panel("weights")
    user.choose("Data set", "Rings")
    user.type("Points", "30")
    user.press("N")
    assert user.session.results.problem.design.rows == 30 and len(user.drawn("feature", "earlier fit")) == 1
    user.choose("Data set", "Type a formula")
    user.type("J =", "(t - 2)^2")
    assert user.session.results.optimum.theta == approx([2]) and user.panel("feature") is None


def test_a_race(open_window):
    user = open_window("six-points")
    user.push("Add a run to race against")
    user.press("Right", "Right", "C")
    _, second, third = user.session.results.traces
    assert third.thetas[0].tolist() == second.thetas[2].tolist() and user.step == 0
    user.push("Run 1")
    user.push("Hide or show this run")
    colours = [shape.colour for shape in user.drawn("feature", "model")]
    assert colours == [shape.marker.fill for shape in user.drawn("model", "model")] and len(set(colours)) == 2
    user.push("Remove this run")
    assert user.session.results.traces == (second, third)


def test_the_limit_is_marked_on_the_slider(open_window):
    user = open_window("six-points", optimizers="gd:eta=0.0626")
    slider, note = user.find("η slider"), user.find("Limit of η").text()
    assert "0.0626" in note and "87.6" in note
    assert slider.dangers[-1][0] == approx(slider.value() / slider.maximum(), abs=0.005)


def test_the_explanations_follow_the_step_and_can_be_copied(open_window, qapp):
    user = open_window("six-points", start="w1=0.5,b=3", optimizers="gd:eta=0.05")
    user.press("X")
    user.push("Copy")
    assert "w ← 0.5 − 0.05 × 5.53333 = 0.223333" in qapp.clipboard().text()
    user.window.explain.tabs.setCurrentIndex(1)
    user.push("Copy")
    assert "1\t1\t0.7\t3.5\t2.8\t7.84\t5.6" in qapp.clipboard().text()
    assert "J = 15.19 / 6 = 2.531667" in qapp.clipboard().text()
    user.press("Right")
    assert user.window.explain.step.text.startswith("Step 1 to 2")


def test_a_users_own_optimizer_has_a_form_and_its_fault_is_a_message(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(OPTIMIZERS, "members", dict(OPTIMIZERS.members))
    threads = set()

    class Mine(linviz.Optimizer):
        name = "mine"
        stride: Annotated[float, linviz.Hint("Stride")] = 1.0

        def step(self, objective, theta, state, rng):
            threads.add(threading.current_thread().name)
            return linviz.Step(theta + 1 / self.stride)

    user = open_window("six-points")
    user.choose("Optimizer", "mine")
    user.type("Stride", "0")
    log = tmp_path / "data" / "linviz.log"
    assert "ZeroDivisionError" in user.session.obstacle and str(log) in user.session.obstacle
    assert "self.stride" in log.read_text()
    log.unlink()
    user.press("Ctrl+Z")
    assert user.session.results.trace.thetas[3].tolist() == [3, 3] and threads == {"linviz worker"}


def test_a_long_run_streams_and_the_newest_request_wins(open_window):
    user = open_window("iris")
    user.session.revise("Steps", steps=1_000_000)
    user.until(lambda: user.session.current and user.session.results.trace.steps > 0)
    assert user.session.results.trace.status == "running" and "Computing" in user.window.status.busy.text()
    user.type("Steps", "7")
    assert user.session.results.trace.steps == 7
    user.session.revise("Steps", steps=1_000_000)
    assert user.window.close()


def test_an_idle_window_runs_no_timer(open_window):
    user = open_window()
    user.press("Space", "Space")
    assert user.window.worker.idle and not any(timer.isActive() for timer in user.window.findChildren(QTimer))


def test_every_input_has_a_name_and_tab_reaches_the_dock_in_order(open_window):
    user = open_window("iris", optimizers=["adam", "gd"])
    for section in ("data", "model", "training"):
        user.push(f"More {section} settings")
    user.window.resize(1600, 900)
    user.press("X")
    kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractItemView, QAbstractSlider)
    for widget in user.window.findChildren(QWidget):
        if widget.isVisible() and isinstance(widget, kinds) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            assert widget.accessibleName() or widget.text(), widget
    reached = []
    for _ in user.window.controls.inputs():
        user.press("Tab")
        reached.append(user.window.focusWidget().accessibleName())
    assert len(set(reached)) == len(reached)
    assert reached.index("Data set") < reached.index("Loss") < reached.index("λ slider") < reached.index("η")
    user.find("λ slider").setFocus()
    user.press("Right", "Right", "Esc", "Right")
    assert user.scene.lam > 0 and user.step == 1


def test_no_two_commands_share_a_key(open_window):
    actions = open_window().window.menus.actions.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_every_override_of_a_qt_event_handler_is_guarded(open_window):
    user = open_window()
    user.press("Ctrl+L")
    ours = {kind for widget in [user.window, *user.window.findChildren(QWidget)] for kind in type(widget).__mro__}
    handlers = [
        method
        for kind in ours
        if kind.__module__.startswith("linviz")
        for name, method in vars(kind).items()
        if name.endswith("Event") or name.startswith("event")
    ]
    assert len(handlers) > 20 and all(hasattr(method, "__wrapped__") for method in handlers)


def test_a_loss_that_does_not_suit_the_target_is_disabled_with_its_reason(open_window):
    loss = open_window().find("Loss")
    squared, log = (loss.model().index(loss.findText(title), 0) for title in ("Squared error", "Log loss"))
    assert squared.flags() & Qt.ItemFlag.ItemIsEnabled and not log.flags() & Qt.ItemFlag.ItemIsEnabled
    assert "more than two different numbers" in log.data(Qt.ItemDataRole.ToolTipRole)


@pytest.mark.parametrize("loss", [kind.name for kind in LOSSES])
def test_every_objective_is_typeset_on_lines_of_a_normal_height(loss, qapp):
    scene = linviz.make_scene(*sample(loss), loss=loss, lam=1, penalty="elastic-net")
    for line in objective_latex(scene):
        assert 10 < QSvgRenderer(typeset(line, "#000000")).viewBoxF().height() < 80


def test_a_run_that_falls_short_is_mended_by_one_click(open_window):
    user = open_window("penguins")
    assert not user.window.transport.remedy.isVisible()
    user.press("End")
    assert "badly scaled" in user.panel("numbers").remarks(user.step)[0][0]
    user.push("Standardize the features")
    results = user.session.results
    assert (
        results.trace.losses[user.step] == approx(results.optimum.loss) and not user.window.transport.remedy.isVisible()
    )
    user.press("Ctrl+Z", "Ctrl+M")
    assert user.scene.scale == "standard"


def test_off_quadratics_the_safe_eta_is_marked_apart_from_the_limit(open_window):
    user = open_window("iris")
    (safe, amber), (limit, red) = user.find("η slider").dangers
    assert safe < limit and amber != red and "safe below" in user.find("Limit of η").text()


def test_a_surface_is_computed_only_while_a_panel_shows_it(open_window):
    user = open_window(linviz.make_scene("iris", view={"panels": ["feature", "curve"]}))
    assert user.session.results.complete and user.session.results.heatmap is None
    user.window.menus.actions["panel-model"].trigger()
    user.settle()
    assert user.session.results.heatmap is not None


def test_the_slice_is_at_the_step_on_screen_when_a_longer_run_is_hidden(open_window):
    runs = [{"optimizer": "gd", "visible": False}, {"optimizer": "normal-equation", "colour": 1}]
    view = {"plane": ["w1", "w2"], "others": "step"}
    user = open_window(linviz.make_scene("two-features", view=view).edit(runs=runs))
    user.session.seek(50)
    user.type("λ", "1")
    results = user.session.results
    assert user.step == 1 and results.plane.slice.origin[-1] == results.trace.thetas[1, -1]

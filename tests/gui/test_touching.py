"""Touch either space, and the other follows."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu
from pytest import approx

X, Y = np.arange(1, 7), np.array([0.7, 2.3, 2.7, 4.3, 4.7, 6.3])


@pytest.fixture
def user(open_window):
    return open_window("six-points", start="w1=0.5,b=2", view={"model_box": [-3, 3, -3, 3]})


def test_a_click_sets_the_start_and_a_drag_takes_the_path_along(user):
    user.click("model", (-2, 1))
    assert user.session.results.theta(0) == approx([-2, 1], abs=0.02)
    ends = []
    user.drag("model", (-2, 1), (2, -2), lambda: ends.append(user.session.results.theta(100)[1]))
    assert ends[0] > ends[1] > ends[2] and user.session.results.theta(0) == approx([2, -2], abs=0.02)
    user.press("Ctrl+Z")
    assert user.session.results.theta(0) == approx([-2, 1], abs=0.02)


def test_hover_gives_the_exact_loss_and_a_ghost(user):
    user.hover("model", (2, -1))
    w, b = user.stage.pointer.ghost
    assert (w, b) == approx((2, -1), abs=0.02)
    assert f"J = {np.mean((w * X + b - Y) ** 2):.6g}" in user.stage.pointer.text
    x, y = user.drawn("feature", "ghost")[0].points.T
    assert y == approx(w * x + b)
    user.hover("feature", (3, 2.7))
    assert user.drawn("model", "row") and not user.drawn("feature", "ghost")


def test_pan_and_zoom_compute_the_visible_surface_and_f_fits_again(user):
    user.drag("model", (-2, -2), (-1, -2))
    assert user.session.results.heatmap.surface.x[[0, -1]] == approx([-4, 2], abs=0.02)
    for _ in range(3):
        user.scroll(user.pixel("model", (-1, 0)), 2)
    assert np.ptp(user.session.results.heatmap.surface.y) == approx(6 * 0.85**6)
    user.press("Ctrl+Z")
    assert np.ptp(user.session.results.heatmap.surface.y) == approx(6)
    user.press("Shift+Left", "Shift+Left", "Shift+Left", "+", "F")
    assert user.panel("model").axes.holds(np.array([[0.5, 2], user.session.results.optimum.theta])).all()


def test_clicks_on_the_path_and_the_curve_go_to_that_step(user):
    user.click("curve", (40, 1))
    assert user.step == 40
    user.click("model", (-2.5, 0))
    user.click("model", user.session.results.theta(1))
    assert user.step == 1


def test_dragging_a_point_moves_the_optimum_and_can_be_undone(user):
    box = user.panel("feature").axes.box
    user.drag("feature", (4, 4.3), (4, 1))
    moved = [user.scene.table[name].values for name in "xy"]
    assert moved[1][3] == approx(1, abs=0.03) and user.panel("feature").axes.box == box
    assert user.session.results.optimum.theta == approx(np.polyfit(*moved, 1))
    user.press("Ctrl+Z")
    assert user.session.results.optimum.theta == approx(np.polyfit(X, Y, 1))


def test_a_line_shifts_by_its_middle_and_turns_by_its_end(user):
    user.drag("feature", (3.5, 3.75), (3.5, 5.75))
    assert user.session.results.theta(0) == approx([0.5, 4], abs=0.05)
    user.drag("feature", (0.3, 4.15), (0.3, 2))
    w, b = user.session.results.theta(0)
    assert 0.3 * w + b == approx(2, abs=0.03) and w > 0.8


def test_a_boundary_follows_the_pointer_and_a_point_can_be_relabelled_or_deleted(open_window):
    user = open_window("six-labelled-points", start="w1=0,w2=1,b=-1.5")
    user.drag("feature", (2, 1.5), (2, 2.4))
    assert user.session.results.theta(0) @ [2, 2.4, 1] == approx(0, abs=0.02)
    for choice, expected in ((1, ["negative"] * 4), (0, ["negative"] * 3)):
        at = user.pixel("feature", (1, 2))
        QApplication.sendEvent(
            user.view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, user.view.mapToGlobal(at))
        )
        menu = user.view.findChild(QMenu)
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[choice]).center())
        user.settle()
        assert sorted(user.scene.table["class"].cells()) == [*expected, "positive", "positive"]


def test_painting_classes_from_nothing_and_erasing(open_window):
    user = open_window()
    user.press("Ctrl+Shift+N")
    user.drag("feature", (2, 8), (8, 8))
    assert user.session.results is None and user.scene.table.rows == 3
    user.click("feature", (5, 2), Qt.KeyboardModifier.ShiftModifier)
    user.press("End")
    assert user.session.results.trace.metrics["errors"][-1] == 0
    user.press("E")
    user.click("feature", (8, 8))
    assert user.scene.table["class"].cells() == ["A", "A", "B"]
    assert user.session.document.unsaved


def test_five_typed_points_and_three_steps_by_hand(open_window):
    user = open_window()
    user.press("Ctrl+N", "Ctrl+T")
    x, y = np.array([1, 2, 3, 4, 50.0]), np.array([2, 3, 5, 4, -6.5])
    for value in np.column_stack([x, y]).ravel():
        user.press(*f"{value:g}", "Tab" if value > 3 else "Return")
    user.press("Q", "Return", "Ctrl+Z", "Ctrl+Shift+Z")
    assert user.scene.table.rows == 5 and user.find("Data").currentIndex().column() == 0
    user.command("controls")
    user.type("η", "1/1000")
    theta = np.zeros(2)
    for _ in range(3):
        user.press("Right")
        residuals = theta[0] * x + theta[1] - y
        theta = theta - 0.001 * 2 * np.array([np.mean(residuals * x), np.mean(residuals)])
    assert user.session.results.theta(user.step) == approx(theta)
    assert user.panel("feature").axes.holds(np.column_stack([x, y])).all()


def test_clicks_are_guesses_and_the_table_logs_their_losses(open_window):
    user = open_window("guess-work")
    user.click("model", (0.5, 0))
    user.click("model", (1.8, -2.3))
    sheet = user.find("Guesses").sheet
    assert user.step == 2 and sheet.rows == 3
    assert [float(sheet.cell(row, 2).replace("×10⁻⁵", "e-5").replace("×10⁻⁶", "e-6")) for row in (0, 1)] == approx(
        [0.074, 0], abs=0.005
    )


def test_the_chords_ends_and_lambda_can_be_dragged(user):
    user.command("overlay-chord")
    user.drag("model", (0.5, 2), (-1, 1))
    assert user.session.results.overlay_data["chord"].losses[0] == approx(np.mean((1 - X - Y) ** 2), rel=0.02)
    user.command("overlay-lambda")
    user.click("lambda-errors", (10, user.panel("lambda-errors").axes.y.value(0.5)))
    assert user.scene.lam == approx(10, rel=0.1)


def test_a_drag_ends_when_its_scene_is_undone(user):
    user.choose("Data set", "Iris")
    point = [user.scene.table[name].values[-1] for name in user.scene.features]
    user.drag("feature", point, (3, 2), lambda: user.press("Ctrl+Z", "Ctrl+Z"))
    assert user.scene.table["y"].values.tolist() == Y.tolist()


def test_a_fault_in_an_event_handler_is_reported_and_the_window_lives(user, qtbot, monkeypatch):
    monkeypatch.setattr(type(user.stage), "panel_at", lambda *arguments: 1 / 0)
    with qtbot.captureExceptions() as caught:
        user.click("model", (1, 1))
    assert [kind for kind, _, _ in caught] == [ZeroDivisionError]


def test_the_controls_change_with_a_drags_first_move(open_window):
    user = open_window("line")
    at = user.pixel("feature", [user.scene.table[name].values[0] for name in "xy"])
    QTest.mousePress(user.view, Qt.MouseButton.LeftButton, pos=at)
    QTest.mouseMove(user.view, at + QPoint(0, 30))
    assert user.find("Data set").currentText() == "Noisy line (edited)"
    QTest.mouseRelease(user.view, Qt.MouseButton.LeftButton, pos=at)

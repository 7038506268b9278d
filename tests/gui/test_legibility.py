"""Fields, tables and dialogs show all of what they hold, and hold still."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import linviz
from tests.gui.test_documents import on_a_real_display
from tests.gui.test_keeping_work import type_in_cell
from tests.gui.user import LEFT, PLAIN


def is_cut(entry):
    """A field that is too narrow scrolls when the cursor goes to its end."""
    entry.setCursorPosition(len(entry.text()))
    entry.grab()
    return entry.cursorPositionAt(QPoint(0, entry.height() // 2)) > 0


def cells(view, column):
    model = view.model()
    texts = [model.index(row, column).data() for row in range(model.rowCount())]
    assert view.columnWidth(column) > max(map(view.fontMetrics().horizontalAdvance, texts))
    return texts


@pytest.mark.parametrize("eta", [1 / 7000, 1 / 3, 1.23456789e-101, 123456789.123])
def test_a_field_shows_what_fits_and_keeps_the_value(open_window, eta):
    user = open_window("six-points", optimizers=f"gd:eta={eta!r}")
    entry = user.find("η")
    assert not is_cut(entry) and float(entry.text()) == pytest.approx(eta, rel=0.01, abs=0)
    entry.setFocus()
    user.press("Return")
    assert user.scene.run.optimizer.eta == eta


def test_the_placeholder_fits_and_the_keys_move_by_one_rung_from_anywhere(open_window):
    user = open_window(linviz.make_scene([1.7e9, 1.8e9, 1.9e9], [1, 2, 4.5], lam=3e-9))
    entry = user.find("η")
    entry.setText(entry.placeholderText())
    assert entry.text().startswith("auto ") and not is_cut(entry)
    user.type("η", "9e-20")
    user.press(".", ".", ">")
    assert (user.scene.run.optimizer.eta, user.scene.lam) == (2e-19, 5e-9)
    user.press(",", ",")
    assert user.scene.run.optimizer.eta == 5e-20


def test_timestamps_and_dates_read_as_they_were_written(open_window):
    stamps, dates = ["1700000001", "1700000062.25", "1700000123"], ["2020-02-29", "2020-07-01 12:30", "2021-01-01"]
    rows = [f"{stamp},{date},{y}\n" for stamp, date, y in zip(stamps, dates, [1.5, 2, 4], strict=True)]
    Path("t.csv").write_text("stamp,day,y\n" + "".join(rows))
    user = open_window("t.csv", x=["stamp", "day"])
    user.picks_file("t.csv")
    user.press("Ctrl+O")
    assert [cells(user.dialog.preview, column) for column in (0, 1)] == [stamps, dates]
    user.push("Cancel")
    user.press("Ctrl+T")
    assert [cells(user.find("Data"), column)[:3] for column in (0, 1)] == [stamps, dates]
    type_in_cell(user, "Data", 2, 1, "2 Jul 2023 12:00")
    user.press("Return")
    assert user.scene.table["day"].values[2] == 2023.5
    user.window.explain.tabs.setCurrentIndex(1)
    user.settle()
    points = user.find("Each row's loss")
    assert [cells(points, column) for column in (0, 1)] == [stamps, [*dates[:2], "2023-07-02 12:00"]]


@pytest.mark.parametrize("first_cell", ["1.5", "typo"])
def test_the_feature_list_holds_still_under_a_tick(open_window, first_cell):
    """With the typo there is no guess, so the first tick brings the Positive row. Without, it lengthens the news."""
    names = [f"a rather long name of a column, number {number}" for number in range(30)]
    rows = [[str((row * 7 + column) % 11 + 0.5) for column in range(30)] + ["ab"[row % 2]] for row in range(12)]
    rows[3][0] = first_cell
    Path("t.csv").write_text("\n".join(";".join(row) for row in [[*names, "y"], *rows]))
    user = open_window()
    user.picks_file("t.csv")
    user.press("Ctrl+O")
    features = user.dialog.features
    features.scrollToBottom()
    places = set()
    for row in (29, 28, 27, 26, 26, 27, 28):
        box = features.visualItemRect(features.item(row))
        places.add(features.viewport().mapTo(user.dialog, features.visualItemRect(features.item(30)).topLeft()).y())
        places.add(features.geometry().getRect())
        QTest.mouseClick(features.viewport(), LEFT, PLAIN, QPoint(box.left() + 8, box.center().y()))
        user.settle()
    assert len(places) == 2
    assert features.item(29).checkState() == Qt.CheckState.Checked and user.dialog.go.isEnabled()


def test_every_dialog_fits_a_small_screen(tmp_path, monkeypatch):
    # The screen of 1280 × 720 then has the 800 × 450 that one of 1600 × 900 has at a factor of 2.
    monkeypatch.setenv("QT_SCALE_FACTOR", "1.6")
    script = """
def measure(window):
    QApplication.clipboard().setText("x,y\\n1,2\\n2,5")
    for name in ("frames", "export", "paste", "gallery", "help", "about"):
        window.menus.actions[name].trigger()
        QApplication.processEvents()
        dialog = QApplication.activeModalWidget()
        print(*dialog.size().toTuple())
        dialog.reject()
    window.close()
QTimer.singleShot(0, lambda: when_ready(measure))
linviz.show()
"""
    sizes = [line.split() for line in on_a_real_display(script, tmp_path).stdout.splitlines()]
    assert len(sizes) == 6 and all(int(width) <= 800 and int(height) <= 420 for width, height in sizes)

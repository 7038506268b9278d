"""Writing a lesson with exercises in one window, and solving it in another."""

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import linviz
from linviz.files.scene_file import read_lesson
from tests.gui.test_authoring import handed_out
from tests.test_exercises import BEST, LIMIT, descent, page


def verdict(user):
    return " ".join(shape.text for shape in user.drawn("task", "verdict"))


def tick(user, boxes, *names):
    for name in names:
        boxes[name].click()


def test_a_lesson_is_written_solved_and_graded(open_window, command, tmp_path):
    author = open_window(page(None, steps=0))
    author.command("exercise")
    tick(author, author.dialog.hidden, "optimum")
    author.choose("Task", "Work out a number")
    for field, text in {"ask": "w3", "at": "1", "hint": "Mind the 2."}.items():
        author.dialog.fields[field].setText(text)
    author.push("OK")
    assert "no quantity “w3”" in author.dialog.trouble.text()
    author.dialog.fields["ask"].setText("w1")
    author.push("OK")
    QTest.keyClicks(author.window.lesson_editor.caption, "What is $w$ next?")
    author.push("Add")
    author.session.revise("Steps", steps=20, runs=[{"optimizer": "gd:eta=0.001"}])
    author.push("Exercise…")
    author.choose("Task", "Reach a goal")
    author.dialog.fields["goal"].setText("J < 1.5 * best_J")
    tick(author, author.dialog.free, "optimizer")
    author.push("OK")
    author.push("Add")
    author.picks_file(tmp_path / "week.linviz")
    author.command("save")
    assert len(read_lesson(tmp_path / "week.linviz").scenes) == 2

    student = open_window(tmp_path / "week.linviz")
    student.type("Your name", "Ada")
    student.type("Your answer", "0,5")
    assert verdict(student) == "0.5 is not right." and student.drawn("task", "prose")[0].text == "Hint: Mind the 2."
    student.type("Your answer", "39/40")
    assert verdict(student) == "0.975 is right."
    student.press("PgDown")
    assert "Not yet" in verdict(student)
    student.click("model", BEST)
    student.press(">", "Ctrl+R", "Ctrl+M")
    assert "Not yet" in verdict(student) and not student.find_all("Optimizer")
    student.type("η", "0.05")
    assert "Reached" in verdict(student)
    (tmp_path / "in").mkdir()
    student.picks_file(tmp_path / "in" / "ada.linviz")
    student.command("save-as")
    assert command("grade", "week.linviz", "in")[1].splitlines()[1] == "ada.linviz,Ada,ok,2,2,1,1,"


def test_one_key_reveals_what_is_hidden(open_window):
    user = open_window(page({"ask": "eta_limit", "hide": "optimum limit surface", "free": "optimizer"}))
    user.hover("model", (1, 1))
    assert user.stage.pointer.text.endswith("J = ?") and not user.find_all("Limit of η")
    user.press("!")
    assert user.drawn("model", "optimum") and f"{LIMIT:.3}" in user.find("Limit of η").text()
    assert verdict(user) == f"The answer is {LIMIT:.5}."
    user.press("!")
    assert not user.drawn("model", "optimum")


def test_a_drag_of_the_line_is_one_guess_where_the_start_is_fixed(open_window):
    user = open_window(page({"goal": "J < 1", "within": 3}, optimizers="manual", start=[0, 3], steps=0))
    user.drag("feature", (2.5, 3), (2.5, 3.5))
    assert user.scene.start == {"w1": 0, "b": 3}
    assert np.array(user.scene.run.optimizer.guesses) == pytest.approx(np.array([[0, 3.5]]), abs=0.03)
    user.click("model", BEST)
    assert "Reached with guess 2" in verdict(user)
    user.push("Reset This Page")
    assert not user.scene.run.optimizer.guesses and "make a guess" in verdict(user)


def test_a_page_is_reset_to_how_its_author_left_it(open_window):
    user = open_window("gradient-descent")
    opened = user.scene
    user.press(">", ".", "End", "PgDown", ">", "PgUp", "Ctrl+0")
    assert (user.scene, user.step) == (opened, opened.step) and user.session.document.lesson.scenes[1].lam
    user.press("Ctrl+Z")
    assert user.scene.lam == 0.1
    user.command("lesson")
    user.session.revise("λ", lam=3)
    user.push("Down")
    user.command("lesson")
    user.press(">", "Ctrl+0")
    assert (user.scene.lam, user.scene.caption) == (3, opened.caption)


def test_pages_are_borrowed_from_the_gallery_and_from_a_file(open_window, tmp_path):
    linviz.save(linviz.Lesson(scenes=[page(None), page({"ask": "J"}, answer=3)]), tmp_path / "old.linviz")
    user = open_window("six-points")
    user.command("add-scene")
    user.command("borrow")
    user.choose("Lesson", "Guesswork")
    user.dialog.pages.setCurrentRow(1)
    user.settle()
    assert not user.dialog.picture.pixmap().isNull()
    user.push("Borrow")
    user.push("Borrow…")
    user.picks_file(tmp_path / "old.linviz")
    user.choose("Lesson", "Another file…")
    user.dialog.pages.setCurrentRow(1)
    user.push("Borrow")
    _, second, third = user.session.document.lesson.scenes
    assert second.caption.startswith("Six guesses") and third == page({"ask": "J"}) == user.scene


def test_speaker_notes_follow_the_pages_and_are_in_no_picture(open_window, tmp_path):
    pages = [page(None, speaker_notes="<b>Psst</b>"), page(None, speaker_notes="Later", caption="The second")]
    linviz.save(linviz.Lesson(scenes=pages), tmp_path / "talk.linviz")
    user = open_window(tmp_path / "talk.linviz")
    user.command("speaker-notes")
    notes = user.dialog
    assert (notes.notes.toPlainText(), notes.coming.text()) == ("<b>Psst</b>", "Next: 2. The second")
    user.command("next")
    assert notes.notes.toPlainText() == "Later"
    assert "Psst" not in linviz.export(pages[0], tmp_path / "a.svg")[0].read_text("utf-8")


def test_no_hint_or_note_sends_the_student_to_a_hidden_control(open_window, tmp_path):
    for hidden in ([], ["start", "data", "penalty"]):
        separable = linviz.make_scene([1.0, 2, 4, 5], [0, 0, 1, 1], loss="log", steps=0)
        linviz.save(linviz.Lesson(scenes=[separable], hidden=hidden), tmp_path / "task.linviz")
        user = open_window(tmp_path / "task.linviz")
        said = [
            " ".join(shape.text for shape in user.panel("numbers").moving(user.stage.moment) if shape.role == "remark")
        ]
        for panel, point in (("model", (1, -1)), ("feature", (2, 0)), ("feature", (3, 0.2))):
            user.hover(panel, point)
            said.append(user.window.status.line.text())
        offers = ["Any λ", "start here", "drag to move", "add a point"]
        assert [offer in text for offer, text in zip(offers, said, strict=True)] == [not hidden] * 4
        assert user.window.menus.actions["draw"].isEnabled() == (not hidden)
        user.leave()


def test_another_data_set_keeps_what_is_hidden(open_window, tmp_path):
    user = handed_out(open_window, tmp_path, ["penalty", "optimizer", "loss"], optimizers="gd:eta=0.003", loss="huber")
    user.choose("Data set", "Noisy line")
    scene = user.scene
    assert (scene.table.title, scene.lam, scene.run.optimizer.eta, scene.loss.name) == ("Noisy line", 1, 0.003, "huber")
    user.session.replace("Data set", linviz.make_scene("iris"))
    assert user.scene == scene and "does not suit" in user.window.status.alarm.text()


def test_numbers_without_headings_are_a_path_only_if_they_are_a_descent(open_window):
    user = open_window(page(None))
    for rows, is_path in ((descent(0.02, 8), True), (np.array([[0, 0], [1, 2], [2, 3], [3, 7], [4, 8]]), False)):
        QGuiApplication.clipboard().setText("\n".join(f"{w!r}\t{b!r}" for w, b in rows.tolist()))
        user.command("paste")
        assert (len(user.scene.runs), user.dialog is None) == (2, is_path)


def test_an_exercise_is_locked_for_all_but_its_author(open_window):
    user = open_window("six-points")
    user.command("lesson")
    user.window.opening.open_lesson("exercises")
    user.settle()
    user.press(">")
    assert user.scene.lam == 0
    user.command("lesson")
    user.command("lam+1")
    user.push("Try as a Student")
    user.command("lam+1")
    assert user.scene.lam == 0.1


def test_what_the_author_does_in_a_trial_is_not_saved(open_window, tmp_path):
    written = page({"ask": "w1", "at": 1, "free": "optimizer"})
    user = open_window(written)
    user.command("lesson")
    user.push("Try as a Student")
    user.type("Your name", "Prof")
    user.type("η", "0.02")
    user.type("Your answer", "0.39")
    user.picks_file(tmp_path / "master.linviz")
    user.command("save")
    assert "is right" in verdict(user) and linviz.load(tmp_path / "master.linviz") == written
    user.command("lesson")
    assert user.scene == written


def test_a_change_of_name_is_pointed_out_and_saved_guesses_can_be_reset(open_window):
    exercise = {"goal": "J < 0.1", "personal": True}
    user = open_window(page(exercise, optimizers="manual:guesses=1 1", student="Ada"))
    user.type("Your name", " ADA")
    assert user.window.status.alarm.isHidden()
    user.type("Your name", "Ada 123")
    assert "check every page again" in user.window.status.alarm.text()
    user.push("Reset This Page")
    assert (user.scene.run.optimizer.guesses, user.scene.student) == ((), "Ada 123")

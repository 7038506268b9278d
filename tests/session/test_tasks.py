"""Whatever way a student takes through a page with a task, the page and the grader say the same."""

import csv
import io
import os
import sys

import numpy as np
import pytest

import linviz
from linviz.engine.own_paths import with_path
from linviz.scene.edits import remove_run, rescaled, revise, with_guess, with_view
from linviz.session import Document, ManualRunner, Session
from linviz.session.lesson_commands import reset_page


def page(free, goal="J < 1.5*best_J", **options):
    options = {"optimizers": "gd:eta=0.001", "steps": 5, **options}
    return linviz.make_scene("six-points", exercise={"goal": goal, "free": free}, student="Ada", **options)


def opened(*pages):
    return Session(Document(linviz.Lesson(scenes=pages)), ManualRunner())


def worked(given, changes):
    session = opened(given)
    assert all(session.edit("Edit", change) for change in changes)
    return session.scene


@pytest.fixture
def graded(command, tmp_path):
    def graded(given, handed):
        (tmp_path / "in").mkdir()
        linviz.save(given, tmp_path / "given.linviz")
        linviz.save(handed, tmp_path / "in" / "ada.linviz")
        _, row = csv.reader(io.StringIO(command("grade", tmp_path / "given.linviz", tmp_path / "in")[1]))
        return row[2], row[3]

    return graded


def setting(**changes):
    return lambda scene: revise(scene, **changes)


def junk_path(scene):
    return with_path(scene, linviz.Recording(np.ones((400, 2)), placed=True))


SCALED_AND_BACK = [lambda scene: rescaled(scene, "standard"), lambda scene: rescaled(scene, "none")]
GUESSES = [setting(runs=[{"optimizer": "manual"}]), *7 * [lambda scene: with_guess(scene, {"w1": 9})]]


@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ({"start": {"w1": 2, "b": 0.1}}, SCALED_AND_BACK),
        ({"start": {"w1": 0.5}}, SCALED_AND_BACK),
        ({"start": {"w2": 0.3}, "degree": 2}, [setting(degree=1), setting(degree=2)]),
        ({"start": {"w1": 2}}, [setting(model="network"), setting(model="linear", scale="none")]),
        ({}, [*GUESSES, setting(runs=[{"optimizer": "gd:eta=0.001"}])]),
        ({}, [junk_path, remove_run]),
    ],
)
def test_a_detour_leaves_the_start_and_the_steps_as_they_were_given(graded, options, changes):
    given = page("features method", **options)
    handed = worked(given, changes)
    assert (handed.start, handed.steps) == (given.start, 5)
    assert graded(given, handed) == ("ok", "0")


def test_a_fixed_start_is_the_same_line_under_another_scaling():
    handed = worked(page("features", start={"w1": 2, "b": 0.1}), [setting(degree=2), SCALED_AND_BACK[0]])
    trace = linviz.run(handed).runs[0]
    assert trace.problem.raw(trace.thetas[0]) == pytest.approx([2, 0, 0.1], abs=1e-12)


def test_a_long_path_buys_no_steps(graded):
    given = page("method")
    assert linviz.run(junk_path(given)).report()["exercise"]["solved"]
    assert not linviz.run(worked(given, [junk_path])).report()["exercise"]["solved"]
    assert graded(given, junk_path(given)) == ("ok", "0")


def test_another_degree_buys_no_other_start(graded):
    given = page("features", optimizers="gd:eta=1e-5")
    bent = revise(given, degree=2)
    assert graded(given, linviz.make_scene(bent, start=linviz.run(bent).optimum.theta)) == ("ok", "0")


def test_a_networks_own_best_step_is_no_goal():
    verdict = linviz.run(page("optimizer", model="network", optimizers="gd:eta=1e-9")).report()["exercise"]
    assert not verdict["solved"] and "cannot be measured" in verdict["text"]


def test_work_on_a_task_is_worth_saving_and_a_zoom_is_not():
    session = opened(page("optimizer"))
    session.edit("Zoom", lambda scene: with_view(scene, feature_box=(0, 9, 0, 9)))
    assert not session.document.unsaved
    session.revise("η", runs=[{"optimizer": "gd:eta=0.02"}])
    assert session.document.unsaved


def test_a_page_of_a_lesson_that_was_dropped_resets_to_itself():
    session, second = opened(page("start"), page("loss")), page("penalty")
    session.take_lesson(linviz.Lesson(scenes=[page("steps"), second]), own=True)
    session.show_scene(1)
    session.revise("λ", lam=3)
    reset_page(session)
    assert session.scene == second


def test_a_pasted_path_does_not_bring_out_a_hidden_step():
    hiding = linviz.make_scene("six-points", mine=[[0, 0], [9, 9]], exercise={"hide": "future"})
    assert not hiding.active_overlays
    assert [overlay.name for overlay in with_view(hiding, revealed=True).active_overlays] == ["path-check"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_odd_names_leave_the_marks_whole(command, tmp_path):
    (folder := tmp_path / "in").mkdir()
    linviz.save(page("start"), tmp_path / "given.linviz")
    linviz.save(linviz.make_scene(page("start"), student="Ada\r=1+1"), folder / "ada.linviz")
    (folder / os.fsdecode(b"M\xfcller.linviz")).write_text("torn")
    out = command("grade", tmp_path / "given.linviz", folder)[1]
    assert [row[0] for row in csv.reader(io.StringIO(out, newline=""))] == ["file", "M?ller.linviz", "ada.linviz"]
    assert command("grade", tmp_path / "given.linviz", folder, "--out", tmp_path / "marks.csv")[0] == 0

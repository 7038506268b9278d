"""Exercises through Python, pictures and the command line."""

import csv
import io
import json

import numpy as np
import pytest

import linviz
from linviz.core.surface.heatmap_data import UNDEFINED
from linviz.scene.locks import FIELDS
from tests.panels import drawing

X, Y = np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 5, 4])
BEST = np.polyfit(X, Y, 1)
BEST_J = np.mean((np.polyval(BEST, X) - Y) ** 2)
LIMIT = 1 / np.linalg.eigvalsh([[X @ X / 4, X.mean()], [X.mean(), 1]])[-1]


def page(exercise, **options):
    return linviz.make_scene(X, Y, **{"optimizers": "gd:eta=0.05", "steps": 30, **options}, exercise=exercise)


def verdict(scene):
    return linviz.run(scene).report()["exercise"]


def descent(eta, steps):
    thetas = [np.zeros(2)]
    for _ in range(steps):
        misses = np.polyval(thetas[-1], X) - Y
        thetas.append(thetas[-1] - eta * 2 * np.array([misses @ X / 4, misses.mean()]))
    return np.array(thetas)


def loss(theta):
    return np.mean((np.polyval(theta, X) - Y) ** 2)


@pytest.mark.parametrize(
    ("ask", "at", "right"),
    [
        ("w1", 1, descent(0.05, 1)[1, 0]),
        ("b", 45, descent(0.05, 45)[45, 1]),
        ("J", 2, loss(descent(0.05, 2)[2])),
        ("grad_w", 0, -2 * X @ Y / 4),
        ("best_w1 / best_b", 0, BEST[0] / BEST[1]),
        ("best_J", 0, BEST_J),
        ("rmse", 3, loss(descent(0.05, 3)[3]) ** 0.5),
        ("best_r2", 0, 1 - BEST_J / Y.var()),
        ("eta_limit", 0, LIMIT),
        ("η * 2", 0, 0.1),
    ],
)
def test_an_answer_is_right_within_its_tolerance(ask, at, right):
    exercise = {"ask": ask, "at": at, "hint": "Try again."}
    for share, solved in ((1.009, True), (0.991, True), (1.011, False), (-1, False)):
        found = verdict(page(exercise, answer=right * share))
        assert (found["solved"], "Hint: Try again." in found["text"]) == (solved, not solved)


@pytest.mark.parametrize(
    ("typed", "solved"), [("0,375", True), ("3/8", True), ("37.5 %", True), ("−0.375", False), ("", False)]
)
def test_answers_are_read_as_students_type_them(typed, solved):
    assert verdict(page({"ask": "3/8"}, answer=typed))["solved"] == solved


@pytest.mark.parametrize(("typed", "why"), [("1,375", "two ways"), ("w1", "not a number"), ("1/0", "not a number")])
def test_what_is_no_clear_number_is_not_marked_right(typed, why):
    found = verdict(page({"ask": "1.375"}, answer=typed))
    assert not found["solved"] and why in found["text"]


def test_a_goal_counts_only_within_its_steps():
    first = int(np.argmax([loss(theta) < 1.5 * BEST_J for theta in descent(0.05, 30)]))
    assert 1 < first < 30
    reached, missed = (verdict(page({"goal": "J < 1.5*best_J", "within": n})) for n in (first, first - 1))
    assert reached["solved"] and f"at step {first}:" in reached["text"] and not missed["solved"]
    assert f"Goal: J < {1.5 * BEST_J:.4g}" in missed["text"]


def test_conditions_must_hold_at_the_same_step():
    assert verdict(page({"goal": "w1 > 0.9 and J > 0.5"}))["solved"]
    assert not verdict(page({"goal": "w1 > 0.9 and J > 10"}))["solved"]


def test_a_guess_after_the_last_allowed_does_not_count():
    exercise = {"goal": "J <= 1.01 * best_J", "within": 2}
    assert verdict(page(exercise, optimizers="manual:guesses=0 1;0.8 1.5"))["solved"]
    late = verdict(page(exercise, optimizers="manual:guesses=0 1;0 2;0.8 1.5"))
    assert not late["solved"] and "no guess is left" in late["text"]


def test_a_pasted_path_to_the_optimum_solves_nothing():
    scene = page({"goal": "J < 1.01*best_J", "within": 3, "free": "method"})
    assert not verdict(linviz.make_scene(scene, mine=[[0, 0], BEST, BEST]))["solved"]


def test_what_a_scene_cannot_measure_is_said():
    assert "cannot be measured" in verdict(page({"goal": "accuracy > 0.9"}))["text"]
    assert "no value" in verdict(page({"ask": "w1", "at": 30}, optimizers="gd:eta=50", answer=1))["text"]


@pytest.mark.parametrize(
    ("exercise", "why"),
    [
        ({"goal": "J"}, "must compare two things"),
        ({"goal": "1 < J < 2"}, "must compare two things"),
        ({"goal": "J < bestJ"}, "Did you mean “best_J”"),
        ({"ask": "w2"}, "no quantity “w2”"),
        ({"ask": "__import__('os')"}, "no function"),
        ({"ask": "w1", "goal": "J < 1"}, "not both"),
        ({"ask": "w1", "personal": True, "free": "data"}, "where the data is fixed"),
        ({"hide": "star"}, "'optimum'"),
    ],
)
def test_a_faulty_exercise_is_refused_with_the_cause(exercise, why):
    with pytest.raises(linviz.InputError, match=why):
        page(exercise)


@pytest.mark.parametrize("source", ["line", "penguins", "six-points", "iris", "two-ratings"])
def test_a_name_decides_the_data_however_it_is_typed(source):
    def table(student):
        return linviz.make_scene(source, exercise={"ask": "J", "personal": True}, student=student).table

    assert table("Zoë Ng") == table("  zoe\u0308  NG ") != table("")
    assert len({np.concatenate([each.values for each in table(name).columns]).tobytes() for name in "abcd"}) > 2
    assert table("") == linviz.make_scene(source).table


def test_a_rare_class_is_in_every_students_rows():
    exercise = {"goal": "J < 1", "personal": True}
    for student in "abcdefghijklmnop":
        scene = linviz.make_scene(np.arange(40.0), ["rare"] + ["usual"] * 39, exercise=exercise, student=student)
        assert np.bincount(scene.table[scene.target].values.astype(int)).tolist() == [1, 31]


# What is hidden


def shown(scene, step=0):
    return [shape for panel in drawing.panels(scene).values() for shape in drawing.everything(panel, step)]


def words(scene, step=0):
    return " ".join(shape.text for shape in shown(scene, step) if hasattr(shape, "text"))


EVERY_OVERLAY = ["chord", "penalty-path", "lambda", "degree", "rows", "penalty", "field", "parts"]


def test_a_hidden_optimum_is_in_no_panel_until_it_is_revealed():
    scene = page({"hide": "optimum"}, steps=3, view={"overlays": EVERY_OVERLAY})
    assert not [shape for shape in shown(scene, 3) if "optimum" in shape.role]
    assert "optimum" not in words(scene, 3) and f"{BEST_J:.2}" not in words(scene, 3).split()
    assert [overlay.name for overlay in scene.active_overlays] == ["parts", "field"]
    revealed = drawing.viewed(scene, revealed=True, overlays=[])
    assert "above the optimum" in words(revealed, 3) or "times the optimum" in words(revealed, 3)
    assert drawing.points(drawing.panel(revealed, "model"), "optimum") == pytest.approx(BEST[None])
    assert drawing.box(drawing.panel(revealed, "model")) == drawing.box(drawing.panel(scene, "model"))


def test_the_range_does_not_tell_where_a_hidden_optimum_is():
    places = []
    for student in "abcdefgh":
        scene = linviz.make_scene("line", student=student, exercise={"ask": "J", "hide": "optimum", "personal": True})
        left, right, _, _ = drawing.box(drawing.panel(scene, "model"))
        places.append((linviz.run(scene).optimum.theta[0] - left) / (right - left))
    assert np.ptp(places) > 0.15 and 0.1 < min(places) < max(places) < 0.9


def test_a_hidden_surface_shows_only_around_the_guesses_so_far():
    scene = page({"hide": "surface"}, optimizers="manual:guesses=2 2;-2 2", view={"model_box": [-4, 4, -4, 4]})
    model = drawing.panel(scene, "model")
    for step, tried in enumerate(([[0, 0]], [[0, 0], [2, 2]], [[0, 0], [2, 2], [-2, 2]])):
        field = drawing.field(model, step)
        seen = field.points[np.rint(255 * field.shades) != UNDEFINED]
        distances = np.linalg.norm(seen[:, None] - np.array(tried), axis=2)
        assert distances.min(axis=1).max() < 0.9 and distances.min(axis=0).max() < 0.1
        assert not drawing.shapes(model, "contours", step)


def test_a_hidden_curve_over_one_parameter_shows_only_where_it_was_tried():
    scene = page({"hide": "surface"}, pin="b=0", steps=0, view={"model_box": [-4, 4, 0, 1]})
    assert 0 < np.abs(drawing.points(drawing.panel(scene, "model"), "loss")[:, 0]).max() < 0.5


def test_a_hidden_surface_leaves_a_trees_neighbours_blank():
    scene = linviz.make_scene("xor", model="tree", optimizers="manual", exercise={"hide": "surface"})
    assert all(np.isnan(tile.loss) for tile in drawing.panel(scene, "model").neighbours(0))


def test_a_hidden_future_does_not_betray_that_the_run_diverges():
    calm, wild = (page({"hide": "future"}, optimizers=f"gd:eta={eta}") for eta in (0.05, 5))
    assert linviz.run(wild).runs[0].steps < 10
    assert drawing.box(drawing.panel(calm, "curve")) == drawing.box(drawing.panel(wild, "curve"))
    assert "Diverged" not in words(wild, 1) and "of 30" in words(wild, 1) and "Diverged" in words(wild, 30)
    assert drawing.points(drawing.panel(calm, "curve"), "loss", 4)[:, 0].tolist() == [0, 1, 2, 3, 4]


def test_the_worked_step_of_a_hidden_future_is_the_one_just_taken():
    scene = page({"hide": "future"}, view={"panels": ["step"]})
    assert "0.975" not in words(scene, 0) and "0.975" in words(scene, 1) and "Step 0 to 1" in words(scene, 1)


def test_a_goal_is_not_judged_ahead_of_a_hidden_future():
    scene = page({"goal": "J < 1.5*best_J", "hide": "future"})
    assert "Play to see" in words(scene, 0) and "Reached at" in words(scene, 30)


def test_a_hidden_limit_is_not_in_the_note_of_a_diverged_run():
    hidden = page({"hide": "limit"}, optimizers="gd:eta=5")
    limit = f"{LIMIT:.3}"
    assert limit not in words(hidden, 30) and limit in words(drawing.viewed(hidden, revealed=True), 30)


def test_the_step_that_is_asked_about_cannot_be_reached_before_it_is_answered(tmp_path):
    exercise = {"ask": "w1", "at": 2, "hide": "future"}
    answers = ("", 5, descent(0.05, 2)[2, 0])
    assert [
        len(linviz.export(page(exercise, answer=each), tmp_path / str(at), (200, 120)))
        for at, each in enumerate(answers)
    ] == [2, 2, 31]


def test_a_handout_shows_an_exercise_where_it_opens(tmp_path):
    (path,) = linviz.export(page({"hide": "optimum"}), tmp_path / "a.svg")
    assert "Step 0" in path.read_text("utf-8")


def test_the_plane_is_not_aimed_at_a_hidden_optimum():
    scene = linviz.make_scene("iris", lam=1, optimizers="manual", exercise={"hide": "optimum"})
    plane = drawing.panel(scene, "model").results.plane.slice
    assert plane.theta(np.array([5.0, 7.0])).tolist() == [5, 7, 0]


def test_a_saved_exercise_opens_whole_but_never_revealed(tmp_path):
    scene = page({"ask": "w1", "hide": "optimum"}, student="Ada", answer="1/2", speaker_notes="Psst")
    linviz.save(drawing.viewed(scene, revealed=True), tmp_path / "a.linviz")
    assert linviz.load(tmp_path / "a.linviz") == scene


# Grading


def week(**work):
    asked = page({"ask": "w1", "at": 1, "personal": True}, steps=0)
    goal = page({"goal": "J < 1.5*best_J", "within": 20, "free": "optimizer"}, optimizers="gd:eta=0.001")
    student = work.pop("student", "")
    first = {"answer": work.pop("answer", None)}
    pages = [page(None), linviz.make_scene(asked, student=student, **first)]
    return linviz.Lesson(scenes=[*pages, linviz.make_scene(goal, student=student, **work)])


def first_weight(student):
    x, y = (column.values for column in week(student=student).scenes[1].table.columns)
    return 0.05 * 2 * x @ y / 4


def test_a_folder_is_graded_with_a_row_for_every_file(command, tmp_path):
    folder = tmp_path / "in"
    (folder / "Bo_123").mkdir(parents=True)
    linviz.save(week(), folder / "week.linviz")
    assert first_weight("Ada") != pytest.approx(first_weight("Bo"), rel=0.02)
    solving = {"optimizers": "gd:eta=0.05"}
    handed = {
        "ada": week(student="Ada", answer=first_weight("Ada"), **solving),
        "Bo_123/work": week(student="Bo", answer=first_weight("Ada"), **solving),
        "copy": week(student="ADA", answer=first_weight("Ada")),
        "easier": week(student="Di", exercise={"goal": "J < 100"}),
        "moved": week(student="=Ed()", start=BEST),
        "nameless": week(answer=0.975, **solving),
        "newton": week(student="Flo", optimizers="newton"),
        "short": linviz.Lesson(scenes=week(student="Gus").scenes[:2]),
    }
    for name, lesson in handed.items():
        linviz.save(lesson, folder / f"{name}.linviz")
    (folder / "torn.linviz").write_bytes((folder / "ada.linviz").read_bytes()[:500])
    (folder / "photo.png").write_bytes(b"\x89PNG")
    (folder / ".DS_Store").write_bytes(b"\0")
    edited = json.loads((folder / "ada.linviz").read_text())
    edited["tables"][0]["columns"][1]["values"][0] = 2.5
    (folder / "data.linviz").write_text(json.dumps(edited).replace("Ada", "Hal"))

    status, out, notices = command("grade", folder / "week.linviz", folder)
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(out))}
    assert (status, notices) == (0, "11 files: 4 ok, 5 altered, 2 broken.\n")
    assert "damaged" in rows["torn.linviz"].pop()
    same = "Another file has the same name."
    assert rows == {
        "file": ["student", "status", "solved", "out of", "page 2", "page 3", "note"],
        "ada.linviz": ["Ada", "ok", "2", "2", "1", "1", same],
        "Bo_123/work.linviz": ["Bo", "ok", "1", "2", "0", "1", ""],
        "copy.linviz": ["ADA", "ok", "1", "2", "1", "0", same],
        "data.linviz": ["Hal", "altered", "", "2", "", "", "Page 2 differs in the data. Page 3 differs in the data."],
        "easier.linviz": ["Di", "altered", "0", "2", "0", "", "Page 3 is missing, or has another task."],
        "moved.linviz": ["'=Ed()", "altered", "0", "2", "0", "", "Page 3 differs in the start."],
        "nameless.linviz": ["", "ok", "1", "2", "0", "1", "It has no name."],
        "newton.linviz": ["Flo", "altered", "0", "2", "0", "", "Page 3 differs in the choice of optimizer."],
        "photo.png": ["", "broken", "", "2", "", "", "It is not a linviz file."],
        "short.linviz": ["Gus", "altered", "0", "2", "0", "", "Page 3 is missing, or has another task."],
        "torn.linviz": ["", "broken", "", "2", "", ""],
    }
    assert command("grade", folder / "week.linviz", folder, "--out", "marks.csv")[:2] == (0, "")
    assert (tmp_path / "marks.csv").read_text("utf-8-sig") == out
    assert "exists" in command("grade", folder / "week.linviz", folder, "--out", "marks.csv")[2]


def test_extra_pages_and_a_reworded_hint_cost_no_marks(command, tmp_path):
    intro, asked, goal = week(student="Ada", answer=first_weight("Ada"), optimizers="gd:eta=0.05").scenes
    (tmp_path / "in").mkdir()
    hinted = goal.edit(exercise=goal.exercise.edit(hint="Please."))
    linviz.save(linviz.Lesson(scenes=[hinted, intro, intro, asked]), tmp_path / "in" / "ada.linviz")
    linviz.save(week(), "week.linviz")
    assert command("grade", "week.linviz", "in")[1].splitlines()[1] == "ada.linviz,Ada,ok,2,2,1,1,"


def test_the_built_in_exercises_are_graded_by_name(command, tmp_path):
    assert command("run", "exercises", "--student", "Ada", "--save", "ada.linviz")[0] == 0
    assert command("grade", "exercises", ".")[1].splitlines()[1] == "ada.linviz,Ada,ok,0,5,0,0,0,0,0,"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [(["iris", "."], "nothing to grade"), (["exercises", "."], "no files"), (["exercises", "x"], "not a folder")],
)
def test_grading_says_why_it_cannot(command, arguments, why):
    status, _, message = command("grade", *arguments)
    assert status == 2 and why in message


def test_every_field_of_a_scene_is_locked_by_some_control_or_cannot_change_a_mark():
    by_other_means = {"positive", "runs", "vary", "exercise"}
    harmless = {"predict", "notation", "classes_as", "view", "step", "caption", "speaker_notes", "guessed"}
    locked = {field for fields in FIELDS.values() for field in fields}
    assert locked | by_other_means | harmless | {"student", "answer"} == set(linviz.Scene.model_fields)


def test_the_nearest_miss_is_the_same_in_any_order_of_the_conditions():
    steps = [verdict(page({"goal": goal}))["text"].split()[-1] for goal in ("w1 < 0.5 and J < 1", "J < 1 and w1 < 0.5")]
    misses = [max((w - 0.5) / 0.5, loss((w, b)) - 1) for w, b in descent(0.05, 30)]
    assert steps == 2 * [f"{np.argmin(misses)}."]

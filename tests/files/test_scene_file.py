import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linviz
from linviz.core.optimizers import OPTIMIZERS
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.scene_file import read_lesson
from tests.helpers import results_of, sample

FORMAT_1 = Path(__file__).with_name("format-1.linviz")


def test_format_1_opens_whole():
    lesson = read_lesson(FORMAT_1)
    first, generated, formula = lesson.scenes
    assert (lesson.title, lesson.cover, lesson.hidden) == ("Exams", 1, ("data",))
    assert first.table["result"].cells() == ["fail", "pass", "fail", None, "pass"]
    assert (first.caption, first.step, first.seed, first.view.overlays) == ("Hours ↔ passing", 2, 7, ("trail",))
    assert first.view.model_box == (-1, 2, -3, 4)
    # One step from zero on the four complete rows: w = η·mean(t·x)/2 = 0.5 × 0.75/2.
    assert linviz.run(first).runs[0].thetas[1].tolist() == [0.1875, 0]
    assert generated.table["x"].values[0] == -1 + 3 * np.random.RandomState(3).uniform()
    assert formula.formula == "x^2 + y^2" and formula.pins == {"y": 1}
    assert results_of(first).complete


def test_format_1_keeps_its_classes_and_losses(tmp_path):
    """The release saved these with `positive` null. Its own `positive_label` gave the expected classes."""
    lesson = read_lesson(FORMAT_1.with_name("format-1-classes.linviz"))
    expected = ["not admitted", "unpaid", "no rain", "yes", None]
    assert [scene.positive_label for scene in lesson.scenes] == expected
    assert linviz.run(lesson.scenes[0]).optimum.theta[0] == pytest.approx(-0.19605558)
    linviz.save(lesson, tmp_path / "a.linviz")
    assert [scene.positive_label for scene in read_lesson(tmp_path / "a.linviz").scenes] == expected


@pytest.mark.parametrize("name", [entry.name for entry in lessons()])
def test_every_lesson_survives_saving(name, tmp_path):
    lesson = built_in_lesson(name)
    linviz.save(lesson, tmp_path / "a.linviz")
    for before, after in zip(lesson.scenes, read_lesson(tmp_path / "a.linviz").scenes, strict=True):
        assert after.model_dump() == before.model_dump()
        assert all(after.table[name] == before.table[name] for name in before.column_names)


@pytest.mark.parametrize("rows", [20, 12_000])
def test_data_and_every_optimizers_settings_come_back_exactly(rows, tmp_path):
    X, y = sample("log", rows)
    X[3, 0] = np.nan
    for kind in OPTIMIZERS:
        scene = linviz.make_scene(X, np.where(y > 0, "é", "b"), optimizers=kind(), loss="sigmoid-squared:half=true")
        linviz.save(scene, tmp_path / "a.linviz")
        assert linviz.load(tmp_path / "a.linviz") == scene


def test_columns_that_are_not_chosen_stay_out(tmp_path):
    linviz.save(linviz.make_scene({"x": [1, 2], "salary": ["secret", "too"], "y": [3, 5]}), tmp_path / "a.linviz")
    assert "secret" not in (content := (tmp_path / "a.linviz").read_text()) and "salary" not in content


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: "{}", "not a linviz scene file"),
        (lambda text: text.replace('"linviz": 1', '"linviz": 3'), "newer"),
        (lambda text: text.replace('"gd"', '"os.system"'), "no optimizer “os.system”"),
        (lambda text: text.replace('"steps": 100', '"steps": 99999999'), "Steps must be"),
        (lambda text: text.replace('"data": 0', '"data": "/etc/passwd"'), "no generated data set"),
        (lambda text: text.replace("x^2 + y^2", "__import__(x)"), "no function"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(change, words, tmp_path):
    (tmp_path / "a.linviz").write_text(change(FORMAT_1.read_text()))
    with pytest.raises(linviz.InputError, match=words):
        linviz.load(tmp_path / "a.linviz")


def places(node, path=()):
    yield path
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield from places(child, (*path, key))


JUNK = [
    None,
    True,
    -1,
    0,
    1,
    3,
    1e308,
    1e-320,
    10**30,
    "",
    "x",
    "w1",
    "\ud800",
    [],
    [1],
    [[1, 2], [3, 4]],
    {},
    {"w1": 1},
]


@given(st.data())
def test_any_change_to_a_file_gives_results_or_one_message(tmp_path, data):
    content = json.loads(FORMAT_1.read_text())
    *path, last = data.draw(st.sampled_from(list(places(content))[1:]))
    node = content
    for key in path:
        node = node[key]
    node[last] = data.draw(st.sampled_from(JUNK))
    (tmp_path / "a.linviz").write_text(json.dumps(content))
    with contextlib.suppress(linviz.InputError):
        scene = read_lesson(tmp_path / "a.linviz").scenes[path[1] if path[1:] and path[0] == "scenes" else 0]
        assert results_of(scene).complete
        linviz.save(scene, tmp_path / "b.linviz")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and signals")
@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))", 2),
        ("import os; os.fsync = lambda _: os.kill(os.getpid(), 9)", -getattr(signal, "SIGKILL", 9)),
    ],
)
def test_a_full_disk_or_a_kill_leaves_the_earlier_file_whole(fault, status, tmp_path):
    (path := tmp_path / "a.linviz").write_text("earlier")
    script = f"from linviz.cli import main; {fault}; main()"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, "run", "iris", "--save", path, "--overwrite"], capture_output=True
    )
    assert done.returncode == status and b"Traceback" not in done.stderr
    assert path.read_text() == "earlier"
    assert status < 0 or os.listdir(tmp_path) == ["a.linviz"]

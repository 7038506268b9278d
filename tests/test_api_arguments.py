"""What the Python interface and `--out` make of arguments that are nearly, or not at all, right."""

import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import linviz
from linviz.gui import app

SCENE = linviz.make_scene("six-points", steps=2, start=[1, 2])
LESSON = linviz.Lesson(scenes=[linviz.make_scene("iris"), SCENE], cover=1, title="Two")
AXIS = ("w1", -1, 1)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "given", [LESSON, linviz.run(SCENE), "a.linviz", Path("a.linviz")], ids=lambda x: type(x).__name__
)
def test_whatever_stands_for_a_scene_is_taken_as_one(given, qapp, monkeypatch):
    linviz.save(SCENE, "a.linviz")
    assert linviz.run(given).scene == linviz.make_scene(given) == SCENE
    assert (linviz.surface(given, AXIS, size=3).values == linviz.surface(SCENE, AXIS, size=3).values).all()
    assert len(linviz.export(given, "frames", size=(160, 100))) == 3
    linviz.save(given, "b.linviz")
    assert linviz.load("b.linviz") == SCENE
    shown = []
    monkeypatch.setattr(app, "_run", lambda document, once_shown: shown.append(document))
    linviz.show(given)
    assert shown[0].lesson.scene() == SCENE


def test_a_built_ins_name_and_a_lessons_scene():
    assert linviz.run("iris").scene == linviz.make_scene(LESSON, scene=1)


@pytest.mark.parametrize(
    "call",
    [
        "run(None)",
        "run([[1, 2], [3, 4]])",
        "show(5)",
        "save('a.linviz', SCENE)",
        "save(SCENE, None)",
        "load(SCENE)",
        "export(SCENE, None)",
        "export(SCENE, 'a.png', panels=5)",
        "surface(SCENE, 'w1')",
        "surface(SCENE, ('w1', 'low', None))",
        "surface(SCENE, AXIS, size=2.5)",
        "surface(SCENE, AXIS, at=[1, 2])",
        "make_scene(LESSON, scene='two')",
        "make_scene(SCENE, view='trail')",
        "make_scene(SCENE, separator=[','])",
    ],
)
def test_other_types_are_input_errors(call):
    with pytest.raises(linviz.InputError):
        eval(f"linviz.{call}")


def test_an_unknown_option_is_answered_with_the_manuals_names():
    docs = Path(__file__).parents[1] / "docs"
    manual = (docs / "cli-and-python.md").read_text("utf-8") + (docs / "export.md").read_text("utf-8")
    for call in (lambda: linviz.make_scene("iris", qq=1), lambda: linviz.export(SCENE, "a.png", qq=1)):
        with pytest.raises(linviz.InputError, match="Choose from") as error:
            call()
        listed = str(error.value).partition("Choose from: ")[2].removesuffix(".").split(", ")
        assert all(f"`{name}`" in manual or f"`--{name}" in manual for name in listed), listed
    with pytest.raises(linviz.InputError, match="Did you mean “optimizers”"):
        linviz.make_scene([1, 2], [3, 4.5], optimizer="adam")


def test_a_scene_cannot_be_changed_in_place_but_can_be_copied():
    scene = linviz.make_scene("iris", start=[1, 2, 3], pin="w1=1", optimizers=[linviz.Run(start={"b": 1})])
    for same in (scene, pickle.loads(pickle.dumps(scene)), copy.deepcopy(scene)):
        assert same == scene
        for values in (same.start, same.pins, same.runs[0].start, same.guessed, SCENE.pins):
            with pytest.raises(TypeError, match="make_scene"):
                values["b"] = 5
            with pytest.raises(TypeError):
                values.update(b=5)
    assert linviz.make_scene(scene, start=scene.start | {"b": 5}).start == {"w1": 1, "w2": 2, "b": 5}


def test_a_notebook_gets_a_line_and_a_picture(qapp):
    assert repr(SCENE) == str(SCENE) == "<Scene: y from x (Six points, 6 rows); squared loss; 2 steps of gd>"
    assert repr(linviz.make_scene(formula="x^2")) == "<Scene: J = x^2; 100 steps of gd>"
    assert repr(LESSON) == "<Lesson “Two”: 2 scenes>"
    assert SCENE._repr_png_() == LESSON._repr_png_() == linviz.run(SCENE)._repr_png_()


def test_a_file_whose_step_is_past_its_steps_opens_at_the_last():
    linviz.save(SCENE, "a.linviz")
    content = json.loads(Path("a.linviz").read_text())
    content["scenes"][0]["step"] = 999
    Path("a.linviz").write_text(json.dumps(content))
    assert linviz.load("a.linviz").step == 2


@pytest.mark.parametrize("out", ["x.pptx", "x.HTM", "x.7z", "eta0.1.jpg"])
def test_an_unknown_ending_is_refused(command, out):
    status, _, err = command("export", "six-points", "--steps", 0, "--out", out)
    assert status == 2 and ".png, .svg, .pdf, .gif, .mp4" in err and not Path(out).exists()


@pytest.mark.parametrize("out", ["x.pptx/", "x.png/", "there.old", "frames_eta0.1", "eta1.5e-3", "lam0.5x"])
def test_a_folder_may_have_a_dot_in_its_name(command, qapp, out):
    Path("there.old").mkdir()
    assert command("export", "six-points", "--steps", 0, "--size", "160x100", "--out", out)[0] == 0
    assert (Path(out) / "frame_00000.png").is_file()


THREADS = """
import sys, threading, linviz
scene = linviz.make_scene("six-points", steps=2)
def export(name):
    linviz.export(scene, name, size=(320, 200))
threads = [threading.Thread(target=export, args=[f"{n}.png"]) for n in range(int(sys.argv[1]))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
if len(threads) > 1:
    export("main.png")
"""


@pytest.mark.parametrize(("threads", "pictures"), [(1, 1), (2, 3)])
def test_exports_from_other_threads_end_well(threads, pictures, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(linviz.__file__).parents[1]))
    done = subprocess.run([sys.executable, "-c", THREADS, str(threads)], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    written = [path.read_bytes() for path in Path().glob("*.png")]
    assert len(written) == pictures and len(set(written)) == 1

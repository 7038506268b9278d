import contextlib
import csv
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import linviz
from linviz.core.optimizers import OPTIMIZERS


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_run_gives_the_published_penguin_fit(command):
    status, out, err = command("run", "penguins", "--scale", "standard", "--optimizer", "gd:eta=0.4", "--json")
    report = strict(out)
    assert (status, report["rows"], report["dropped"]) == (0, 342, 2)
    assert report["optimum"]["raw"] == approx({"w1": 49.68556640610011, "b": -5780.831358077066}, rel=1e-11)
    assert report["runs"][0]["raw"] == approx(report["optimum"]["raw"])
    assert (report["runs"][0]["status"], report["runs"][0]["steps"]) == ("finished", 100)
    assert "2 rows dropped" in err


def test_the_text_report_and_the_trace_agree_with_a_hand_calculation(command):
    arguments = ("--formula", "2*x^2+x+1", "--start", "x=1", "--optimizer", "gd:eta=0.1", "--steps", 3)
    _, out, _ = command("run", *arguments, "--trace", "t.csv")
    assert ["x", "0.02", "-0.25"] in [line.split() for line in out.splitlines()]
    with open("t.csv") as file:
        assert [float(row["x"]) for row in csv.DictReader(file)] == [1, 0.5, 1 - 0.5 - 0.1 * 3, approx(0.02)]
    assert command("run", *arguments, "--trace", "t.csv")[0] == 2


def test_a_saved_scene_runs_the_same_and_options_override_it(command):
    _, first, _ = command("run", "iris", "--optimizer", "sgd", "--seed", 4, "--save", "a.linviz", "--json")
    assert command("run", "a.linviz", "--json")[1] == first
    assert strict(command("run", "a.linviz", "--steps", 7, "--json")[1])["runs"][0]["steps"] == 7


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run pengiuns", "Did you mean “penguins”"),
        ("run missing.csv", "Cannot read missing.csv"),
        ("run iris --x petal_lenght_cm", "Did you mean “petal_length_cm”"),
        ("run iris --x 9", "numbered from 1 to 5"),
        ("run iris --loss squared", "needs numbers"),
        ("run iris --positive rose", "no class"),
        ("run penguins --loss log", "more than two"),
        ("run iris --optimizer gd:eta=0", "η must not be 0"),
        ("run iris --optimizer gd:eta=nan", "finite"),
        ("run iris --optimizer gd:rate=1", "no setting “rate”"),
        ("run iris --optimizer normal-equation", "squared losses"),
        ("run iris --start w9=1", "no parameter “w9”"),
        ("run six-points --pin w1=1,b=0", "Every parameter is pinned"),
        ("run iris --steps 1000001", "1000000"),
        ("run iris --degree 9", "at most 8"),
        ("run iris --x 1 --x 2 --x 3 --x 4 --degree 6", "210 parameters"),
        ("run iris --optimizer evolution:population=1000 --steps 1000000", "at most 2,776 steps"),
        ("run iris --formula x", "one or the other"),
        ("run --formula x --loss log", "takes no loss"),
        ("run iris --loss hinge --threshold 0.3", "A threshold needs"),
        ("run iris --sheet a", "only to a table"),
        ("run iris --save a.json", "must end in .linviz"),
        ("run six-points --optimizer perceptron --save a.linviz", "needs two classes"),
        (f"run line --trace {'a' * 300}", "a" * 100),
        ("run iris --bogus", "--bogus"),
        ("export iris --out a --size 9000x100", "from 100 to 8192"),
        ("export iris --out a --size big", "width x height"),
        ("export iris --out a --frames 0", "Frames must be"),
        ("export iris --out a.jpg", "no .jpg export"),
        ("export iris --out a --panel nope", "no panel"),
    ],
)
def test_unusable_input_exits_2_with_one_line(command, arguments, words):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err
    assert not os.listdir()


@pytest.mark.parametrize(
    ("x", "y", "options"),
    [
        ([1e150, 2e150, 4e150], [1e150, 3e150, 2e150], ()),
        ([1e-150, 2e-150, 4e-150], [1e-150, 3e-150, 2e-150], ()),
        ([1.7e9, 1.7e9 + 60, 1.7e9 + 180], [1, 3, 2], ()),
        ([1, 2, 4], [1, 3, 2], ("--optimizer", "gd:eta=1e300")),
        ([1, 2, 4] * 2, [1, 3, 2] * 2, ("--start", "w1=1e150")),
    ],
)
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_extreme_numbers_give_the_right_fit_and_strict_json(command, x, y, options, scale):
    with open("t.csv", "w") as file:
        file.write("x,y\n" + "".join(f"{a!r},{b!r}\n" for a, b in zip(x, y, strict=True)))
    status, out, _ = command("run", "t.csv", "--scale", scale, "--json", *options)
    assert status == 0
    assert strict(out)["optimum"]["metrics"]["r2"] == approx(3 / 28, rel=1e-6)


@pytest.mark.parametrize(
    ("kind", "amount"),
    [
        ("lessons", 38),
        ("models", 3),
        ("metrics", 9),
        ("conventions", 5),
        ("losses", 10),
        ("penalties", 3),
        ("datasets", 20),
    ],
)
def test_list(command, kind, amount):
    names = [entry["name"] for entry in strict(command("list", kind, "--json")[1])]
    assert len(set(names)) == amount
    assert all(name in command("list")[1] for name in names)


VALUES = ["0", "1", "2", "-1", "0.5", "1e308", "1e-320", "nan", "true", "cooling", "cosine", "1 2", "=", "9" * 30]


@given(st.sampled_from(list(OPTIMIZERS)), st.data())
def test_any_option_string_gives_an_answer_or_one_message(kind, data):
    settings = data.draw(
        st.dictionaries(st.sampled_from([*kind.model_fields, "x"]), st.sampled_from(VALUES), max_size=2)
    )
    text = f"{kind.name}:" + ",".join(f"{key}={value}" for key, value in settings.items())
    with contextlib.suppress(linviz.InputError):
        result = linviz.run(linviz.make_scene("two-minima", optimizers=text, steps=6))
        assert strict(json.dumps(result.report()))["runs"][0]["loss"] >= 0


def fresh(*arguments, **environment):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | environment
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, errors="replace"
    )


def test_run_loads_no_qt_and_survives_a_console_without_greek():
    script = "import sys; from linviz.cli import main; main(); sys.exit('PySide6' in sys.modules)"
    done = fresh("-c", script, "run", "iris", "--steps", "0", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_export_works_and_the_window_says_why_not(tmp_path):
    for environment, words in (({}, "no display"), ({"DISPLAY": ":987"}, "does not answer")):
        done = fresh("-m", "linviz", **environment)
        assert done.returncode == 2 and words in done.stderr
    done = fresh("-m", "linviz", "export", "parabola", "--out", str(tmp_path), "--size", "320x200")
    assert done.returncode == 0 and len(os.listdir(tmp_path)) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory cap")
def test_limits_in_combination_are_refused_under_a_memory_cap(tmp_path):
    script = """
import resource, sys, numpy, linviz
rows = numpy.arange(2_000_000.0)
room = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (400 << 20)
resource.setrlimit(resource.RLIMIT_AS, (room, room))
iris = linviz.make_scene("iris")
for attempt in (
    lambda: linviz.make_scene({"a": rows, "b": rows, "c": rows}, rows, degree=6),
    lambda: linviz.make_scene(iris, optimizers=["sgd"] * 8, steps=1_000_000),
    lambda: linviz.run(linviz.make_scene(iris, degree=8, steps=1_000_000)),
    lambda: linviz.run(linviz.make_scene(iris, degree=8, optimizers="branching:k=1000", steps=1000)),
    lambda: linviz.make_scene("xor:size=1000000000"),
    lambda: linviz.surface(iris, ("w1", 0, 1), ("b", 0, 1), size=100_000),
    lambda: linviz.make_scene(formula="-" * 100_000 + "x"),
):
    try:
        attempt()
    except linviz.InputError:
        print("refused")
"""
    done = fresh("-c", script)
    assert (done.stdout, done.stderr) == ("refused\n" * 7, "")

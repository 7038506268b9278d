"""Damaged scene files of today's format, and random formulas, in a process whose memory and time are capped."""

import json
import os
import random
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

import linviz
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.scene_file import read_lesson
from tests.files.test_scene_file import JUNK, places

CASES = int(os.environ.get("LINVIZ_CASES", 300))
SEED = int(os.environ.get("LINVIZ_SEED", 0))
MOST_BYTES, MOST_SECONDS = 3 << 30, 20
HUGE = [10**9, 2**63, "9" * 5000, "(" * 400 + "x" + ")" * 400, "8 " * 500, [0] * 5000, "9^9^9^9", "x" * 10**6]
WORDS = [*"xy()^*/+-,.", "9", "1e308", "99999999999", "**", "exp(", "log(", "max(", "sin(", "abs(", "pi", "w1", " "]


def damaged_files(rng, folder):
    for name in (entry.name for entry in lessons()):
        linviz.save(built_in_lesson(name), folder / f"{name}.linviz")
    texts = [path.read_text("utf-8") for path in sorted(folder.iterdir())]
    while True:
        content = json.loads(rng.choice(texts))
        *way, last = rng.choice(list(places(content))[1:])
        reduce(getitem, way, content)[last] = rng.choice(JUNK + HUGE)
        (path := folder / "damaged.linviz").write_text(json.dumps(content))
        yield path, way[1] if way[1:] and way[0] == "scenes" else 0


def fuzz():
    import resource
    import signal

    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    rng = random.Random(SEED)
    with tempfile.TemporaryDirectory() as folder:
        for case, (path, position) in zip(range(CASES), damaged_files(rng, Path(folder)), strict=False):
            formula = "".join(rng.choices(WORDS, k=rng.choice([3, 6, 12, 200])))
            print(case, formula[:80], flush=True)
            # Its default action ends the process.
            signal.alarm(MOST_SECONDS)
            with suppress(linviz.InputError):
                scene = read_lesson(path).scenes[position]
                linviz.run(scene.edit(steps=min(scene.steps, 5)))
            with suppress(linviz.InputError):
                linviz.run(linviz.make_scene(formula=formula, steps=3))
    print("done")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_each_gives_a_result_or_one_message():
    command = [sys.executable, "-c", "from tests.files.test_fuzzing import fuzz; fuzz()"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True)
    assert done.stdout.endswith("done\n"), (done.returncode, done.stdout[-200:], done.stderr[-2000:])

"""Random actions on a page with every lesson. What it then reports is what the desktop computes from its saved file."""

import os
import random

import numpy as np
import pytest

import linviz
from linviz.core.base.jobs import finish
from linviz.engine import Engine
from linviz.engine.report import report
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.scene_file import read_lesson
from tests.web.browser import reading

ACTIONS = int(os.environ.get("LINVIZ_PAGE_ACTIONS", 60))
SEED = int(os.environ.get("LINVIZ_SEED", 0))
LIFE = 200
TEXTS = ["", "0", "1", "2", "3", "0.3", "7", "40", "-1", "1e-9", "x", "1, 2", "</script>"]
# Each is one event on a control that is picked by a number from 0 to 1.
TOUCHING = """(([which, share, text]) => {
    const parts = [...front.root.querySelectorAll(":is(.controls, .exercise, .transport) [data-name]")];
    const part = parts[Math.floor(which * parts.length)];
    if (!part || part.disabled) return;
    if (part.tagName === "SELECT") {
        const options = [...part.options].filter((option) => !option.disabled && !option.text.includes("…"));
        if (!options.length) return;
        options[Math.floor(share * options.length)].selected = true;
    } else if (part.type === "range") part.value = Number(part.min) + 0.6 * share * (part.max - part.min);
    else if (part.type === "text") part.value = text;
    else return part.click();
    for (const kind of ["input", "change"]) part.dispatchEvent(new Event(kind));
})(given)"""


def act(reader, rng):
    box = reader.js("front.figure.getBoundingClientRect().toJSON()")
    start, end = ((box["x"] + rng.random() * box["width"], box["y"] + rng.random() * box["height"]) for _ in range(2))
    kind = rng.choice(["control"] * 4 + ["key"] * 3 + ["drag", "drag", "double"])
    if kind == "control":
        reader.js(TOUCHING, [rng.random(), rng.random(), rng.choice(TEXTS)])
    elif kind == "key":
        keys = [key for key in reader.js("front.state.keys") if key not in ("Ctrl+S", "Ctrl+O")]
        reader.js("front.send('key', given)", rng.choice(keys))
    elif kind == "double":
        reader.page.mouse.dblclick(*start)
    else:
        reader.page.mouse.move(*start)
        reader.page.mouse.down()
        reader.page.mouse.move(*end, steps=2)
        reader.page.mouse.up()


def at_rest(reader):
    reader.js("front.send('key', 'Home')")
    reader.settle()


@pytest.mark.parametrize("life", range(SEED, SEED + -(-ACTIONS // LIFE)))
def test_random_actions(browser, tmp_path, life):
    rng = random.Random(life)
    scene = rng.choice(built_in_lesson(lessons()[life % len(lessons())].name).scenes)
    with reading(browser, *linviz.export(scene, tmp_path / "page.html")) as reader:
        first = reader.report
        for _ in range(min(ACTIONS, LIFE)):
            act(reader, rng)
            assert not any(words in reader.status for words in ("could not go on", "went wrong")), reader.status
        at_rest(reader)
        with reader.page.expect_download() as download:
            reader.js("front.send('key', 'Ctrl+S')")
        download.value.save_as(saved := tmp_path / "saved.linviz")
        if reader.report is not None:
            # A run can be chaotic, so the two agree only on what was asked for, and on an exact optimum.
            fresh = report(finish(Engine().solve(read_lesson(saved).scenes[0])))
            assert [run["optimizer"] for run in reader.report["runs"]] == [run["optimizer"] for run in fresh["runs"]]
            if fresh["optimum"] and fresh["optimum"]["kind"] == "optimum":
                assert np.isclose(reader.report["optimum"]["loss"], fresh["optimum"]["loss"], rtol=1e-6)
        for _ in range(2 * LIFE):
            reader.js("front.send('key', 'Ctrl+Z')")
        at_rest(reader)
        assert reader.report == first

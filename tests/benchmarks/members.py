"""Every loss, model, optimizer, overlay, panel and comparison, in each place where it can be used, at two sizes.

Python and the command line compute a scene's numbers. The window, the widget and the page take a new λ, until all is
computed and drawn. `LINVIZ_SLOWEST` lists so many of each kind.
"""

import json
import os
import tempfile
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

import linviz
from linviz.core.losses import LOSSES
from linviz.core.models import MODELS
from linviz.core.optimizers import OPTIMIZERS
from linviz.panels.arrangement import panel_kinds, slots
from linviz.scene.edits import toggle_overlay, with_view
from linviz.scene.variants import comparable_settings, compared, suggested_values
from linviz.scene.view import OVERLAYS
from tests.benchmarks.driving import driving
from tests.benchmarks.timing import best, duration, python
from tests.web.browser import chromium, reading

SIZES = (300, 3000)
SLOWEST = int(os.environ.get("LINVIZ_SLOWEST", 1))
EDITING = """(async () => {
    const started = performance.now();
    await linviz.edit({lam: given});
    return (performance.now() - started) / 1000;
})()"""


def starting_points(rows):
    """A skewed, noisy table in raw units: classes from two features and from one, a number, and three classes."""
    rng = np.random.default_rng(rows)
    age, income = rng.uniform(18, 80, rows).round(), rng.lognormal(10.5, 0.5, rows).round(-2)
    spent = 3 * age + income / 400 + 25 * rng.standard_t(4, rows)
    bands = {"member": pd.qcut(spent, [0, 0.7, 1], ["no", "yes"]), "band": pd.qcut(spent, 3, ["low", "mid", "top"])}
    table = pd.DataFrame({"age": age, "income": income, "spent": spent, **bands})
    chosen = [("member", ["age", "income"]), ("spent", ["age"]), ("member", ["age"]), ("band", ["age", "income"])]
    return [linviz.make_scene(table, y=y, x=x, scale="standard", lam=1, step=50) for y, x in chosen]


def first_possible(scenes, change):
    for scene in scenes:
        with suppress(linviz.InputError):
            if changed := change(scene):
                linviz.run(changed)
                return changed
    return None


def with_overlay(kind, scene):
    scene = linviz.make_scene(scene, optimizers="sgd")
    return kind.switched and kind().applies(scene) and toggle_overlay(scene, kind.name)


def with_panel(slot, scene):
    return any(kind.slot == slot for kind in panel_kinds(scene)) and with_view(scene, panels=[slot])


def cases(rows):
    """By kind and name."""
    scenes = starting_points(rows)
    network = linviz.make_scene(scenes[0], model="network")
    others = [linviz.make_scene(scenes[0], folds=5), network]

    def using(option, name):
        return first_possible(
            scenes[1::-1] if option == "loss" else scenes, partial(linviz.make_scene, **{option: name})
        )

    def comparing(setting):
        return first_possible(scenes, lambda scene: compared(scene, setting, suggested_values(scene, setting, 1)))

    found = {
        "losses": {kind.name: using("loss", kind.name) for kind in LOSSES},
        "models": {kind.name: using("model", kind.name) for kind in MODELS},
        "optimizers": {kind.name: using("optimizers", kind.name) for kind in OPTIMIZERS},
        "overlays": {kind.name: first_possible(scenes, partial(with_overlay, kind)) for kind in OVERLAYS},
        "panels": {slot: first_possible([*scenes, *others], partial(with_panel, slot)) for slot in slots()},
        "comparisons": {setting: comparing(setting) for setting in comparable_settings(scenes[0])},
    }
    return {(kind, name): scene for kind, named in found.items() for name, scene in named.items() if scene}


def in_python(scenes):
    return [best(partial(linviz.run, scene), 2) for scene in scenes]


def on_the_command_line(scenes):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{at}.linviz" for at in range(len(scenes))]
        for scene, path in zip(scenes, paths, strict=True):
            linviz.save(scene, path)
        return [best(partial(python, "-m", "linviz", "run", path), 1) for path in paths]


def in_the_window(scenes, stalls=False):
    with driving(scenes[0]) as driver:
        strengths = count(2)

        def edit():
            driver.session.revise("λ", lam=next(strengths))

        def finished():
            edit()
            driver.wait(lambda: driver.window.worker.idle)
            driver.window.view.repaint()

        def timed(scene):
            driver.session.replace("Scene", scene)
            driver.session.seek(50)
            driver.settle()
            return min(driver.stall(edit) for _ in range(2)) if stalls else best(finished, 2)

        return [timed(scene) for scene in scenes]


def in_the_widget(scenes):
    """The kernel's part: from the front end's message to the last answer."""

    def timed(scene):
        widget, answers, strengths = linviz.widget(scene), [], count(2)
        widget.send = lambda message, buffers=None: answers.append(message["update"])

        def ask(*events):
            widget._handle_custom_msg({"view": 1, "size": [1000, 620], "events": events}, [])
            while json.loads(answers[-1])["busy"]:
                widget._handle_custom_msg({"view": 1, "events": []}, [])

        ask()
        return best(lambda: ask(["edit", 1, {"lam": next(strengths)}]), 2)

    return [timed(scene) for scene in scenes]


def in_the_page(scenes):
    times = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for first in range(0, len(scenes), 20):
            path = Path(folder) / f"{first}.html"
            linviz.export(lesson := linviz.Lesson(scenes=scenes[first : first + 20]), path)
            with reading(browser, path) as reader:
                for _ in lesson.scenes:
                    times.append(min(reader.js(EDITING, lam) for lam in (2, 3)))
                    reader.press("PageDown")
    return times


PLACES = {
    "Python": in_python,
    "the command line": on_the_command_line,
    "the window": in_the_window,
    "the window's longest stall": partial(in_the_window, stalls=True),
    "the widget": in_the_widget,
    "the page": in_the_page,
}


def summary(what, times):
    """`times` has each name's at the usual size and, if there is one, at ten times that."""
    usual = sorted(times, key=lambda name: -times[name][0])
    slowest = ", ".join(f"{duration(times[name][0])} ({name})" for name in usual[:SLOWEST])
    line = f"  {what:<44}median {duration(times[usual[len(usual) // 2]][0])}; slowest {slowest}"
    if len(times[usual[0]]) > 1:
        large = sorted(times, key=lambda name: -times[name][1])[:SLOWEST]
        growth = max(later / first for first, later in times.values())
        line += f"; at 10× {', '.join(f'{duration(times[name][1])} ({name})' for name in large)}, up to {growth:.1f}×"
    print(line, flush=True)


def main(places=PLACES):
    usual, large = map(cases, SIZES)
    for place in places:
        # Overlays and panels change no number.
        keys = [
            key for key in usual if place not in ("Python", "the command line") or key[0] not in ("overlays", "panels")
        ]
        times = dict(
            zip(
                keys,
                zip(*(PLACES[place]([each[key] for key in keys]) for each in (usual, large)), strict=True),
                strict=True,
            )
        )
        for kind in dict.fromkeys(kind for kind, _ in keys):
            summary(f"{place}: {kind}", {name: each for (of, name), each in times.items() if of == kind})

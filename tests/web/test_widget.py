"""The widget in a real JupyterLab, on a machine without a display."""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pytest import approx

import linviz
from tests.web.browser import Reader

FIRST = """
import sys, linviz
class Halver(linviz.Optimizer):
    name = "halver"
    def step(self, objective, theta, state, rng):
        return linviz.Step(theta / 2)
scene = linviz.make_scene([1.0, 2, 3, 4], [2.0, 3, 5, 4], start=[2, 2], steps=3, view={"model_box": [-2, 3, -2, 4]})
live = linviz.widget(linviz.make_scene(scene, optimizers="halver"))
live
"""
SECOND = """print("start:", round(live.scene.start["w1"]), "lam:", live.scene.lam, "Qt:", "PySide6" in sys.modules)
linviz.show(linviz.make_scene(scene, exercise={"ask": "best_w1"}))"""


@pytest.fixture
def lab(tmp_path):
    """Gives the notebook's address."""
    cells = [
        {"cell_type": "code", "id": str(at), "source": source, "metadata": {}, "outputs": [], "execution_count": None}
        for at, source in enumerate((FIRST.strip(), SECOND))
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (tmp_path / "lesson.ipynb").write_text(json.dumps(notebook))
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    environment |= {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    environment |= {"IPYTHONDIR": str(tmp_path / "ipython"), "JUPYTER_TOKEN": secrets.token_hex()}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.news_url=None"]
    options += [
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=environment, stderr=log
        )
    try:
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, (tmp_path / "log").read_text()
            time.sleep(0.1)
        about = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())
        yield f"{about['url']}lab/tree/lesson.ipynb?token={about['token']}"
    finally:
        server.terminate()
        server.wait()


def test_a_widget_is_live_and_a_saved_notebook_keeps_a_picture(browser, lab, tmp_path):
    page = browser.new_page(viewport={"width": 1500, "height": 2200})
    page.set_default_timeout(60_000)

    def command(name):
        page.evaluate("(name) => jupyterapp.commands.execute(name).then(() => null)", name)

    def run_cell(number):
        page.locator(".jp-Cell .jp-InputPrompt").nth(number).click()
        command("notebook:run-cell")
        page.locator(".linviz:not(.waiting)").nth(number).wait_for()
        return Reader(
            page, page.locator(".jp-Cell").nth(number), f"document.querySelectorAll('.linviz')[{number}].front"
        )

    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    reader = run_cell(0)
    assert reader.report["runs"][0]["theta"] == {"w1": 0.25, "b": 0.25} and page.get_by_alt_text("linviz").is_hidden()
    scene = linviz.make_scene([1.0, 2, 3, 4], [2.0, 3, 5, 4], start=[2, 2], steps=3, view={"model_box": [-2, 3, -2, 4]})
    reader.drag(reader.pixel(scene, "model", (2, 2)), reader.pixel(scene, "model", (-1, 2)))
    reader.press("]", "]", "Space")
    reader.part("Play or pause").get_by_text("Play").wait_for()
    assert reader.step == 3 and reader.report["runs"][0]["theta"]["w1"] == approx(-1 / 8, abs=0.01)
    reader.press("B")
    reader.type("λ", "2")
    assert page.locator(".jp-Cell").count() == 2

    reader = run_cell(1)
    assert page.get_by_text("start: -1 lam: 2.0 Qt: False").is_visible()
    reader.type("Your answer", "0.8")
    assert "0.8 is right" in reader.spoken
    page.screenshot(path=tmp_path / "live.png")

    command("docmanager:save")
    page.evaluate("jupyterapp.serviceManager.kernels.shutdownAll()")
    page.reload()
    still = page.get_by_alt_text("linviz").first
    still.wait_for()
    assert still.evaluate("(image) => image.decode().then(() => image.naturalWidth)") == 1000
    page.screenshot(path=tmp_path / "saved.png")
    page.close()

"""Drives an exported page, or a widget, in a real Chromium."""

import shutil
import time
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import sync_playwright

from linviz.core.base.jobs import finish
from linviz.engine import Engine
from linviz.panels.drawing.measure import FontFileMeasure
from linviz.panels.drawing.theme import LIGHT
from linviz.panels.figure import Figure

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 780}, "device_scale_factor": 3, "has_touch": True, "is_mobile": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


class Reader:
    """`front` is JavaScript for the front end, and `frame` the part of the page that holds it."""

    def __init__(self, page, frame=None, front="linviz.front"):
        self.page, self.frame, self.front = page, frame or page, front

    def js(self, code, *arguments):
        return self.page.evaluate(f"(async (given) => {{ const front = {self.front}; return {code} }})", *arguments)

    def settle(self):
        """Not by `wait_for_function`, which needs what the page's policy forbids."""
        for _ in range(1500):
            if self.js("!(front.asking || front.queue.length || front.state.busy || front.state.later)"):
                return
            time.sleep(0.02)
        raise TimeoutError(self.js("front.state.status"))

    def part(self, name):
        return self.frame.locator(f'.linviz [data-name="{name}"]')

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def type(self, name, text):
        self.part(name).fill(text)
        self.press("Enter")

    def choose(self, name, text):
        texts = [
            each.removeprefix("✓ ").partition("  (")[0]
            for each in self.part(name).locator("option").all_text_contents()
        ]
        self.part(name).select_option(index=texts.index(text, 1))
        self.settle()

    def push(self, name):
        self.part(name).click()
        self.settle()

    @property
    def report(self):
        return self.js("front.state.report")

    @property
    def spoken(self):
        return self.js("front.spoken.textContent")

    @property
    def status(self):
        return self.js("front.status.textContent")

    @property
    def step(self):
        return int(self.part("Step").input_value())

    def pixel(self, scene, slot, point):
        """Where the desktop's layout has this point of a panel, for a figure of the page's size."""
        picture = self.js("(({size, zoom, stacked}) => ({size, zoom, stacked}))(front.state.picture)")
        size = picture["size"][0], None if picture["stacked"] else picture["size"][1]
        figure = Figure(finish(Engine().results(scene)), LIGHT, size, FontFileMeasure())
        box = self.js("front.figure.getBoundingClientRect().toJSON()")
        return tuple(
            figure.panel(slot).axes.pixels(np.array([point], float))[0] * picture["zoom"] + (box["x"], box["y"])
        )

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
        self.settle()

    def swipe(self, start, end):
        """With a finger, as the browser itself sees one."""
        session = self.page.context.new_cdp_session(self.page)
        for at, (x, y) in enumerate(np.linspace(start, end, 8).tolist()):
            kind = "touchMove" if at else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            self.page.wait_for_timeout(20)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.settle()


@contextmanager
def reading(browser, path, **device):
    """Fails if the page logs an error or makes a request."""
    context = browser.new_context(**{**LAPTOP, **device}, offline=True)
    page = context.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
    page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or faults.append(request.url))
    page.goto(path.as_uri())
    reader = Reader(page)
    reader.js("linviz.ready")
    reader.settle()
    yield reader
    context.close()
    assert not faults, faults

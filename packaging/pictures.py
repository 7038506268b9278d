"""Remake the icon and the manual's pictures with linviz itself."""

import io
import os
import shutil
import tempfile
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPainterPath
from PySide6.QtTest import QTest

import linviz
from linviz.files.datasets import welcome_scene
from linviz.files.lessons import lessons
from linviz.gui.window import Window
from linviz.panels.drawing.axes import Axes, Axis
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Lines, Marker, Marks, Picture
from linviz.panels.drawing.theme import LIGHT, PAPER
from linviz.render.application import application
from linviz.render.shapes import ShapePainter
from linviz.scene import Box, Lesson, Scene
from linviz.session.document import Document

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs" / "pictures"


def icon() -> None:
    """Descent into a bowl."""
    x, y = np.meshgrid(np.linspace(-1, 1, 128) - 0.3, np.linspace(-1, 1, 128) + 0.25)
    heights = np.log1p(9 * (x**2 + x * y + 1.3 * y**2))
    path = np.array([[-0.68, 0.68], [-0.5, -0.12], [-0.02, 0.14], [0.3, -0.25]])
    shades = (np.floor(8 * heights / heights.max()).clip(0, 7) * 36).astype(np.uint8)
    shapes = [
        Picture(shades, "lagoon", Box(-1, 1, -1, 1)),
        Lines(path, PAPER, 22),
        Lines(path, LIGHT.runs[0], 13),
        Marks(path[-1:], Marker("circle", 44, LIGHT.runs[0], PAPER, 6)),
    ]
    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(8, 8, 240, 240), 48, 48)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipPath(outline)
        ShapePainter(painter).paint([Drawing(shapes, Axes(Rect(0, 0, 256, 256), Axis(-1, 1), Axis(-1, 1)))])
    image.save(str(ROOT / "resources" / "icon.png"))


def screenshot(name: str, scene: Scene, step: int, commands: tuple[str, ...] = (), width: int = 1280) -> None:
    window = Window(Document(Lesson(scenes=(scene,))))
    window.showNormal()
    window.resize(width, 720)
    window.session.playback.seek(step)
    for command in commands:
        window.menus.actions[command].trigger()
    for _ in range(2):
        QTest.qWait(200)
        while not window.worker.idle:
            QTest.qWait(50)
    window.grab().save(str(PICTURES / f"{name}.png"))
    window.close()


def page(scratch: Path) -> None:
    """On a laptop, and in the dark on a phone."""
    (path,) = linviz.export("optimizer-race", scratch / "page.html")
    both = Image.new("RGB", (1280 + 24 + 360, 720), "white")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for left, width, theme in ((0, 1280, "light"), (1304, 360, "dark")):
            tab = browser.new_page(viewport={"width": width, "height": 720}, color_scheme=theme, has_touch=bool(left))
            tab.goto(path.as_uri())
            tab.evaluate("linviz.edit({step: 25}).then(() => document.activeElement.blur())")
            both.paste(Image.open(io.BytesIO(tab.screenshot())), (left, 0))
    both.save(PICTURES / "page.webp", quality=88)


def main(scratch: Path) -> None:
    application(display=True)
    icon()
    (PICTURES / "lessons").mkdir(parents=True, exist_ok=True)
    race = linviz.make_scene(welcome_scene(), optimizers=["gd:eta=0.04", "sgd:eta=0.04", "momentum:eta=0.01"], steps=70)
    linviz.export(race, PICTURES / "race.gif", size=(960, 540), fps=14, overwrite=True)
    for entry in lessons():
        (path,) = linviz.export(linviz.make_scene(entry.name), scratch / f"{entry.name}.png", (1000, 625))
        Image.open(path).save(PICTURES / "lessons" / f"{entry.name}.webp", quality=88)
    page(scratch)
    screenshot("window", welcome_scene(), 25)
    by_hand = linviz.make_scene("six-points", start="w1=0.5,b=3", optimizers="gd:eta=0.05")
    screenshot("explanations", by_hand, 1, ("overlay-squares", "overlay-residuals", "explain"), 1520)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(XDG_CONFIG_HOME=settings, XDG_DATA_HOME=settings)
        main(Path(settings))

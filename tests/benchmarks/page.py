"""An exported page in Chromium: how soon it shows and is live, how fast it answers, and how smoothly it plays."""

import statistics
import tempfile
from pathlib import Path

import linviz
from tests.benchmarks.evaluation import clouds
from tests.benchmarks.timing import best, row
from tests.web.browser import LAPTOP, chromium, reading

# From a move of a slider until its picture has been painted onto the canvas.
SLIDING = """(async () => {
    const [name, first] = given;
    const slider = front.part("name", name);
    const times = [];
    for (let notch = first; notch < first + 45; notch += 3) {
        const [pictures, started] = [front.pictures, performance.now()];
        const shown = new Promise((resolve) => (front.onPicture = resolve));
        slider.value = notch;
        slider.oninput();
        await shown;
        front.painter.screen.getImageData(0, 0, 1, 1);
        times.push(performance.now() - started);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return times;
})()"""
WATCHING = """(() => {
    const show = front.showPicture;
    front.showPicture = (...rest) => (show.apply(front, rest), front.onPicture?.());
})()"""
LOOKING = """(function look() {
    if (window.linviz?.front.pictures) window.first = performance.now();
    else requestAnimationFrame(look);
})()"""
PLAYING = """(async () => {
    const frames = [];
    const pictures = front.pictures;
    front.send("key", "Space");
    while (frames.length < 180) frames.push(await new Promise(requestAnimationFrame));
    const gaps = frames.slice(1).map((time, at) => time - frames[at]);
    return [(frames.at(-1) - frames[0]) / (front.pictures - pictures), Math.max(...gaps)];
})()"""
SCENES = {
    "penguins": lambda: linviz.make_scene("penguins", scale="standard"),
    "iris, log loss": lambda: linviz.make_scene("iris", scale="standard"),
    "three classes": lambda: linviz.make_scene(*clouds(150, 2, 3), lam=0.5),
    "3,000 rows, log loss": lambda: linviz.make_scene(*clouds(3000, 2, 2)),
}


def opening(browser, path):
    """Seconds until the first picture, and until the page is live."""
    page = browser.new_page(**LAPTOP)
    page.add_init_script("onload = () => linviz.ready.then(() => (window.live = performance.now()))")
    page.add_init_script(LOOKING)
    page.goto(path.as_uri())
    times = page.evaluate("linviz.ready.then(() => [window.first / 1000, window.live / 1000])")
    page.close()
    return times


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "page.html"
        linviz.export("gradient-descent", path)
        row(
            f"writing a lesson's page, of {path.stat().st_size / 1e6:.1f} MB",
            best(lambda: linviz.export("gradient-descent", path, overwrite=True)),
        )
        first, live = map(statistics.median, zip(*(opening(browser, path) for _ in range(5)), strict=True))
        row("to the first picture", first)
        row("to a live page", live, at_most=3)
        for what, scene in SCENES.items():
            linviz.export(scene(), path, overwrite=True)
            with reading(browser, path) as reader:
                reader.js(WATCHING)
                reader.press("End")
                for name, notch in (("η", 120), ("λ", 100)):
                    times = reader.js(SLIDING, [f"{name} slider", notch])
                    row(f"{what}: {name} to the picture", statistics.median(times) / 1000, at_most=0.033)
                reader.js("linviz.edit({steps: 2000, step: 0})")
                frame, stall = reader.js(PLAYING)
                row(f"{what}: a frame of play", frame / 1000, at_most=1 / 59)
                row(f"{what}: the page's longest stall in play", stall / 1000, at_most=0.05)

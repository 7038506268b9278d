"""Exported pages, opened from the disk in a real browser without a network."""

import base64
import gzip
import io
import json
import re

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import linviz
from linviz.files.lessons import built_in_lesson, lessons
from linviz.files.scene_file import read_lesson
from tests.web.browser import LAPTOP, PHONE, reading

X, Y = np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 5, 4])
EVIL = "</script><img src=x onerror=window.hacked=1><!--"


def line(**options):
    view = {"model_box": [-2, 3, -2, 4], "feature_box": [0, 5, 0, 6]}
    return linviz.make_scene(
        X, Y, **{"optimizers": "gd:eta=0.02", "steps": 6, "start": [0, 1], "view": view, **options}
    )


def exported(source, folder):
    return linviz.export(source, folder / "page.html")[0]


def same_numbers(found, expected, way=""):
    """Apart from rounding, which a wandering run can make larger."""
    if isinstance(expected, dict):
        assert list(found) == list(expected), way
        for key in expected:
            same_numbers(found[key], expected[key], f"{way} {key}")
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            same_numbers(one, other, way)
    elif not way.endswith("best step"):
        assert found == (approx(expected, rel=1e-5, abs=1e-9) if isinstance(expected, float) else expected), way


def downloaded(reader, folder):
    with reader.page.expect_download() as waiting:
        reader.push("Download the scene file")
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def canvas(reader):
    png = reader.js("front.painter.screen.canvas.toDataURL()").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"), dtype=float)


def test_a_lesson_plays_and_is_dragged_about(browser, tmp_path):
    scene = line(caption="First")
    with reading(browser, exported(linviz.Lesson(scenes=[scene, line(caption="Second")]), tmp_path)) as reader:
        assert reader.spoken.startswith("First Step 0 of 6")
        reader.press("]", "]", "]", "Space")
        reader.part("Play or pause").get_by_text("Play").wait_for()
        reader.press("ArrowLeft")
        assert reader.step == 5
        reader.part("Step").fill("0")
        reader.drag(reader.pixel(scene, "model", (0, 1)), reader.pixel(scene, "model", (2, -1)))
        assert float(reader.frame.get_by_label("start w").input_value()) == approx(2, abs=0.02)
        reader.press("Control+z")
        reader.drag(reader.pixel(scene, "feature", (2.5, 1)), reader.pixel(scene, "feature", (2.5, 3)))
        assert float(reader.frame.get_by_label("start b").input_value()) == approx(3, abs=0.05)
        reader.drag(reader.pixel(scene, "feature", (4, 4)), reader.pixel(scene, "feature", (4, 5.5)))
        assert list(reader.report["optimum"]["theta"].values()) == approx(np.polyfit(X, [2, 3, 5, 5.5], 1), abs=0.03)
        reader.page.mouse.move(*reader.pixel(scene, "feature", (1, 2)))
        reader.settle()
        assert reader.status.startswith("Row 1: x = 1")

        reader.type("η", "-")
        assert "must be a number" in reader.status and reader.part("η").input_value() == "0.02"
        reader.type("η", "0,03")
        reader.choose("Loss", "Huber")
        reader.choose("Overlays", "Residual Bars")
        reader.choose("View", "Worked Step")
        reader.push("Next scene")
        assert reader.spoken.startswith("Second")
        first, second = read_lesson(downloaded(reader, tmp_path)).scenes
        assert (first.run.optimizer.eta, first.loss.name, first.view.overlays) == (0.03, "huber", ("residuals",))
        assert "step" in first.view.panels and second == line(caption="Second")


def test_the_demo_has_every_lesson_with_the_desktops_numbers(browser, command, tmp_path):
    assert command("demo", "--out", "demo.html")[0] == 0
    assert (tmp_path / "demo.html").stat().st_size < 20e6
    with reading(browser, tmp_path / "demo.html") as reader:
        for entry in lessons():
            reader.choose("Built-in lesson", entry.title)
            expected = linviz.run(built_in_lesson(entry.name).scenes[0]).report()
            same_numbers(reader.report, expected, entry.name)
            assert reader.status.startswith("Space plays") and canvas(reader).std() > 10


def test_a_script_edits_and_reads_what_the_command_line_prints(browser, command, tmp_path):
    edits = {
        "--lambda 3": {"lam": 3},
        "--loss hinge --optimizer sgd:batch=8 --seed 4": {"loss": "hinge", "optimizers": "sgd:batch=8", "seed": 4},
        "--loss log --penalty l1 --folds 3 --degree 2": {"loss": "log", "penalty": "l1", "folds": 3, "degree": 2},
    }
    assert command("export", "iris", "--scale", "standard", "--out", "page.html")[0] == 0
    given = ["--scale", "standard"]
    with reading(browser, tmp_path / "page.html") as reader:
        for options, words in edits.items():
            given += options.split()
            found = reader.js("linviz.edit(given).then(() => linviz.report())", words)
            same_numbers(found, json.loads(command("run", "iris", *given, "--json")[1]))
        for words, why in (({"lamb": 1}, "Did you mean “lam”"), ({"degree": 99}, "Degree must be")):
            assert why in reader.js("linviz.edit(given).catch((error) => error.message)", words)


@pytest.mark.parametrize(("theme", "density"), [("light", 1), ("dark", 2)])
def test_the_figure_looks_like_the_windows(browser, tmp_path, theme, density):
    scene = linviz.make_scene("iris", scale="standard", lam=1, step=30, caption=r"With $\eta = \frac{1}{2}$")
    device = {"viewport": {"width": 1300, "height": 758}, "color_scheme": theme, "device_scale_factor": density}
    with reading(browser, exported(scene, tmp_path), **device) as reader:
        height = reader.js("front.size[1]")
        reader.page.set_viewport_size({"width": 1300, "height": 758 + 660 - height})
        reader.page.wait_for_timeout(100)
        reader.settle()
        found = canvas(reader)
    (path,) = linviz.export(scene, tmp_path / "a.png", (1000 * density, 660 * density), theme=theme)
    expected = np.asarray(Image.open(path).convert("RGB"), dtype=float)
    assert found.shape == expected.shape
    # In blocks, since the two paint a letter's edges differently.
    blocks = (found - expected).reshape(66, 10 * density, 100, 10 * density, 3).mean(axis=(1, 3))
    assert np.abs(blocks).max() < 45 and np.abs(blocks).mean() < 1


def test_the_first_picture_needs_no_python(browser, tmp_path):
    path = exported(line(), tmp_path)
    path.write_text(path.read_text("utf-8").partition('<script type="text/plain"')[0], "utf-8")
    page = browser.new_page(**LAPTOP)
    page.goto(path.as_uri())
    page.locator("canvas[width]").wait_for()
    assert page.get_by_label("η", exact=True).input_value() == "0.02"
    assert len(np.unique(np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())))[..., 1])) > 150
    page.close()


def test_an_exercise_is_solved_by_keyboard_alone_and_handed_in(browser, command, tmp_path):
    pages = [
        line(exercise={"ask": "w1", "at": 1, "hide": "optimum future"}, steps=0),
        line(exercise={"goal": "J < 1", "free": "optimizer"}, optimizers="gd:eta=0.001"),
    ]
    linviz.save(linviz.Lesson(scenes=pages, title="Week 3"), tmp_path / "week.linviz")

    def tab_to(name):
        for _ in range(40):
            if reader.js("document.activeElement.ariaLabel ?? ''").startswith(name):
                return
            reader.page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {name}")

    with reading(browser, exported(tmp_path / "week.linviz", tmp_path)) as reader:
        tab_to("Your name")
        reader.press(*"Ada", "Tab", *"0.5", "Enter")
        assert "0.5 is not right" in reader.spoken
        reader.press("Control+a", *"0.29", "Enter")
        assert "0.29 is right" in reader.spoken and not reader.part("λ").count()
        tab_to("Next scene")
        reader.press("Enter")
        assert "fixes λ" in reader.js("linviz.edit({lam: 1}).catch((error) => error.message)")
        tab_to("η slider")
        reader.press(*["ArrowRight"] * 12)
        assert "Reached" in reader.spoken and reader.js("front.state.unsaved")
        (folder := tmp_path / "in").mkdir()
        assert downloaded(reader, folder).name == "week-3-ada.linviz" and not reader.js("front.state.unsaved")
    assert command("grade", "week.linviz", "in")[1].splitlines()[1] == "week-3-ada.linviz,Ada,ok,2,2,1,1,"


def test_on_a_phone_a_finger_drags_in_a_plot_and_scrolls_beside_it(browser, tmp_path):
    scene = line()
    with reading(browser, exported(scene, tmp_path), **PHONE) as reader:
        assert reader.js("document.documentElement.scrollWidth") == 390 and canvas(reader).shape[1] == 3 * 390
        x, y = reader.pixel(scene, "model", (0, 1))
        reader.swipe((x + 17, y), reader.pixel(scene, "model", (2, 3)))
        assert float(reader.frame.get_by_label("start b").input_value()) == approx(3, abs=0.1) and not reader.js(
            "scrollY"
        )
        reader.page.touchscreen.tap(*reader.pixel(scene, "model", (-1, -1)))
        reader.settle()
        assert float(reader.frame.get_by_label("start b").input_value()) == approx(-1, abs=0.1)
        reader.swipe((15, 500), (15, 200))
        assert reader.js("scrollY") > 100 and reader.part("Play or pause").bounding_box()["y"] < 780


def test_users_text_stays_text_and_the_page_holds_no_more_than_a_scene_file(browser, tmp_path):
    (tmp_path / "t.csv").write_text(f'"{EVIL}",y,salary\n1,2,777001\n2,3,777002\n3,5,777003\n')
    scene = linviz.make_scene(tmp_path / "t.csv", x=1, y="y", caption=f"{EVIL}\u2028${{1}}", speaker_notes="Psst")
    path = exported(linviz.Lesson(scenes=[scene], title=f"</title>{EVIL}"), tmp_path)
    text = path.read_text("utf-8")
    content = gzip.decompress(base64.b64decode(re.search(r'id="part-content">([^<]*)', text)[1])).decode()
    head = text.partition('<script type="text/plain"')[0]
    assert not re.search(f"salary|77700|Psst|{tmp_path.name}", head + content)
    with reading(browser, path) as reader:
        assert reader.page.title() == f"</title>{EVIL}" and reader.spoken.startswith(EVIL)
        assert EVIL in reader.part("Features").text_content()
        assert reader.js("[window.hacked, document.images.length]") == [None, 0]


def test_a_table_is_pasted_or_dropped(browser, tmp_path):
    def deliver(kind, name, text):
        reader.js(
            """(() => {
                const [kind, name, text] = given;
                const data = new DataTransfer();
                if (name) data.items.add(new File([Uint8Array.from(text, (c) => c.charCodeAt(0))], name));
                else data.setData("text/plain", text);
                const Kind = kind === "paste" ? ClipboardEvent : DragEvent;
                front.figure.dispatchEvent(new Kind(kind, { clipboardData: data, dataTransfer: data, bubbles: true }));
            })()""",
            [kind, name, text],
        )
        reader.page.wait_for_timeout(100)
        reader.settle()

    with reading(browser, exported(line(), tmp_path)) as reader:
        deliver("paste", "", "hours\tscore\n1\t3\n2\t5\n4\t9\n")
        assert reader.report["optimum"]["raw"] == approx({"w1": 2, "b": 1}) and "score from hours" in reader.status
        deliver("drop", "flats.csv", "Größe;Miete\r\n10,5;31\r\n20;50\r\n30;70\r\n")
        assert reader.report["features"] == ["Größe"] and reader.report["optimum"]["raw"]["w1"] == approx(2)
        deliver("drop", "book.xlsx", "PK\3\4")
        assert "only plain tables" in reader.status and reader.report["features"] == ["Größe"]
        reader.press("Control+z", "Control+z")
        assert reader.report["rows"] == 4


def test_it_runs_in_a_sandboxed_frame_and_long_work_does_not_block_it(browser, tmp_path):
    exported(line(), tmp_path)
    (tmp_path / "course.html").write_text(
        '<iframe src="page.html" sandbox="allow-scripts" width=1000 height=600></iframe>'
    )
    page = browser.new_page(**LAPTOP)
    page.goto((tmp_path / "course.html").as_uri())
    outcome = page.frames[1].evaluate(
        """async () => {
            let finished = false;
            await linviz.ready;
            linviz.edit({ steps: 1000000 }).then(() => (finished = true));
            const pictures = linviz.front.pictures;
            while (linviz.front.pictures < pictures + 2) await new Promise(requestAnimationFrame);
            const unfinished = !finished;
            await linviz.edit({ steps: 3 });
            return [unfinished, linviz.report().runs[0].steps];
        }"""
    )
    assert outcome == [True, 3]
    page.close()

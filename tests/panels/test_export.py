import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

import linviz
from linviz.core.base.jobs import Job
from linviz.exporting import Export, export_work

pytestmark = pytest.mark.usefixtures("qapp")
SMALL = (400, 240)
SCENE = linviz.make_scene("six-points", start=[-1, 2], steps=4)
MARKUP = "<b>&amp;</b><script>"


def pixels(image):
    return np.asarray((image if isinstance(image, Image.Image) else Image.open(image)).convert("RGB"), dtype=int)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"needs {program}")


@pytest.mark.parametrize("size", [SMALL, (333, 777), (100, 100)])
def test_frames_have_the_size_asked_and_are_the_same_every_time(size, tmp_path):
    paths = linviz.export(SCENE, tmp_path / "a", size=size)
    linviz.export(SCENE, tmp_path / "b", size=size)
    assert [path.name for path in paths] == [f"frame_0000{step}.png" for step in range(5)]
    assert {Image.open(path).size for path in paths} == {size}
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert len(set(contents(tmp_path / "a").values())) == 5


def test_frames_are_evenly_spread_and_a_picture_is_the_last_of_them(tmp_path):
    every, some = (linviz.export(SCENE, tmp_path / str(n), SMALL, frames=n) for n in (5, 3))
    (picture,) = linviz.export(SCENE, tmp_path / "a.png", SMALL)
    assert [path.read_bytes() for path in (*some, picture)] == [every[step].read_bytes() for step in (0, 2, 4, 4)]
    steps = Export(out=Path("a")).steps(last_step=5000, scene=linviz.make_scene("six-points"))
    assert (len(steps), steps[0], steps[-1]) == (300, 0, 5000)


def test_a_larger_picture_is_the_same_picture_and_axes_hold_still(tmp_path):
    first, *_, last = linviz.export(SCENE, tmp_path / "a", (1280, 720), panels="feature")
    (large,) = linviz.export(SCENE, tmp_path / "a.png", (2560, 1440), panels="feature")
    assert np.abs(pixels(Image.open(large).reduce(2)) - pixels(last)).mean() < 1
    assert (pixels(first)[:, :90] == pixels(last)[:, :90]).all() and (pixels(first)[-60:] == pixels(last)[-60:]).all()


def test_old_frames_are_replaced_only_with_consent_and_never_mixed(tmp_path):
    linviz.export(SCENE, tmp_path, SMALL)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(linviz.InputError, match="5 frames already"):
        linviz.export(SCENE, tmp_path, SMALL)
    assert contents(tmp_path) == before
    linviz.export(SCENE, tmp_path, SMALL, frames=2, overwrite=True)
    assert sorted(os.listdir(tmp_path)) == ["frame_00000.png", "frame_00001.png", "notes.txt"]


@pytest.mark.parametrize("name", ["", "a.gif", pytest.param("a.mp4", marks=needs("ffmpeg"))])
def test_a_cancelled_export_leaves_what_was_there(name, tmp_path):
    linviz.export(SCENE, tmp_path / name, SMALL)
    before = contents(tmp_path)
    job = Job(export_work(SCENE.edit(steps=50), Export(out=tmp_path / name, size=SMALL, overwrite=True)))
    while job.fraction < 0.3:
        job.advance(0)
    job.close()
    assert contents(tmp_path) == before


def test_a_folder_that_cannot_be_written_gets_a_sentence(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(linviz.InputError, match="Cannot write"):
        linviz.export(SCENE, tmp_path / "file" / "frames", SMALL)

    def refuse(*arguments):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(linviz.InputError, match="permission denied"):
        linviz.export(SCENE, tmp_path / "frames", SMALL)
    assert os.listdir(tmp_path) == ["file"]


@pytest.mark.parametrize(("theme", "paper"), [("light", [255, 255, 255]), ("dark", [0x15, 0x1A, 0x22])])
def test_a_gif_loops_and_matches_the_frames(theme, paper, tmp_path):
    frames = linviz.export(SCENE, tmp_path / "a", SMALL, theme=theme)
    with Image.open(linviz.export(SCENE, tmp_path / "a.gif", SMALL, theme=theme, fps=10)[0]) as gif:
        assert (gif.info["loop"], gif.info["duration"], gif.n_frames) == (0, 100, 5)
        for shown, path in zip(ImageSequence.Iterator(gif), frames, strict=True):
            assert np.abs(pixels(shown) - pixels(path)).mean() < 1.5
            assert pixels(shown)[0, 0].tolist() == paper


@needs("ffmpeg")
def test_an_mp4_has_every_frame_whatever_its_name(tmp_path):
    (film,) = linviz.export(SCENE, tmp_path / "-y concat:a;$(x).mp4", (401, 241))
    raw = subprocess.check_output(
        ["ffmpeg", "-v", "0", "-i", f"file:{film}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    )
    frames = np.frombuffer(raw, np.uint8).reshape(5, 242, 402, 3)
    assert np.abs(frames[-1, :-1, :-1] - pixels(linviz.export(SCENE, tmp_path / "a.png", (401, 241))[0])).mean() < 4
    assert min(frames[:, -1].min(), frames[:, :, -1].min()) > 200
    ask = ["ffprobe", "-v", "0", "-show_entries", "stream=color_space,color_primaries,color_transfer", "-of", "csv=p=0"]
    assert subprocess.check_output([*ask, f"file:{film}"], text=True).strip() == "bt709,iec61966-2-1,bt709"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_missing_or_failing_ffmpeg_gets_a_sentence_and_spares_the_old_film(tmp_path, monkeypatch):
    (film := tmp_path / "a.mp4").write_text("earlier")
    head = shutil.which("head")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(linviz.InputError, match="install ffmpeg"):
        linviz.export(SCENE, film, SMALL, overwrite=True)
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{head} -c 500000 >/dev/null; echo out of ink >&2; exit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    with pytest.raises(linviz.InputError, match="out of ink"):
        linviz.export(SCENE, film, SMALL, overwrite=True)
    assert film.read_text() == "earlier" and len(os.listdir(tmp_path)) == 2


def test_svg_has_real_lines_and_keeps_names_as_text(tmp_path):
    scene = linviz.make_scene({MARKUP: [1, 2, 4], "y\x01": [1, 3, 2]}, caption=MARKUP + "!")
    root = ElementTree.parse(linviz.export(scene, tmp_path / "a.svg")[0]).getroot()
    tags = [element.tag.partition("}")[2] for element in root.iter()]
    assert {MARKUP, MARKUP + "!", "Model space"} <= {(element.text or "").strip() for element in root.iter()}
    assert {text.get("font-family") for text in root.iterfind(".//{*}text")} == {"DejaVu Sans, Verdana, sans-serif"}
    assert tags.count("polyline") > 20 and tags.count("image") == 2 and "script" not in tags


@needs("pdftotext")
def test_pdf_has_real_text_and_looks_like_the_png(tmp_path):
    (pdf,), (png,) = (linviz.export(SCENE, tmp_path / f"a.{ending}", (1280, 720)) for ending in ("pdf", "png"))
    assert "Learning curve" in " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())
    subprocess.run(["pdftoppm", "-png", "-r", "72", "-singlefile", pdf, tmp_path / "page"], check=True)
    assert np.abs(pixels(tmp_path / "page.png") - pixels(png)).mean() < 4

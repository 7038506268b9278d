"""Exporting, as work that can be watched and dropped."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPdfWriter

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Progress, Subwork, Work, finish
from linviz.engine import Engine
from linviz.exporting import films
from linviz.exporting.camera import Camera
from linviz.exporting.folder import frame_name, frames_in, replacing_frames
from linviz.exporting.png import encode_png
from linviz.exporting.settings import STILLS, Export
from linviz.files.disk import replacing
from linviz.render.application import application
from linviz.render.fonts import font_family
from linviz.render.mesh import Renderer
from linviz.scene import Scene

# Frames that may wait for their encoder.
BACKLOG = 3
_FONT = b'font-family="DejaVu Sans%b"'

# Figures share their fonts and markers, so exports from several threads take turns.
_drawing = threading.RLock()


def in_the_way(settings: Export) -> str | None:
    """What this export would replace."""
    if settings.format:
        return f"{settings.out} exists." if os.path.lexists(settings.out) else None
    frames = len(frames_in(settings.out))
    return f"{settings.out} holds {frames:,} frames already." if frames else None


def prepare(settings: Export) -> None:
    """What must happen on the caller's own thread, before any work."""
    application(display=False)
    font_family()
    if not settings.overwrite and (obstacle := in_the_way(settings)):
        raise InputError(f"{obstacle} Add --overwrite (in Python, overwrite=True) to replace.")


def export_work(
    scene: Scene, settings: Export, renderer: Renderer | None = None, engine: Engine | None = None
) -> Work[list[Path]]:
    """The work that this returns can be driven from another thread. An `engine` then knows the scene's numbers."""
    prepare(settings)
    return _export(scene, settings, renderer, engine or Engine())


def export_now(start: Callable[[], Work[list[Path]]]) -> list[Path]:
    with _drawing:
        return finish(start())


def picture(scene: Scene) -> bytes:
    """A small PNG of the scene's end."""
    settings = Export(out=Path("picture.png"), size=(1100, 660))
    with _drawing:
        application(display=False)
        return finish(_still(Camera(scene, settings, Engine(), None), settings))


def _export(scene: Scene, settings: Export, renderer: Renderer | None, engine: Engine) -> Work[list[Path]]:
    camera = Camera(scene, settings, engine, renderer)
    engine.check(scene)
    if settings.format in STILLS:
        data = yield from _still(camera, settings)
        with replacing(settings.out) as draft:
            draft.write_bytes(data)
        return [settings.out]
    yield from camera.focus(0)
    steps = settings.steps(camera.results.last_step, scene)
    if not settings.format:
        with replacing_frames(settings.out) as draft:
            yield from _shoot(camera, steps, lambda at, image: (draft / frame_name(at)).write_bytes(encode_png(image)))
        return [settings.out / frame_name(index) for index in range(len(steps))]
    samples = []
    for step in {steps[0], steps[len(steps) // 2], steps[-1]} if settings.format == ".gif" else ():
        yield from camera.focus(step)
        samples.append(camera.image(step))
    with replacing(settings.out) as draft:
        film = films.gif(draft, settings.fps, samples) if samples else films.mp4(draft, settings.fps, settings.size)
        with film as add:
            yield from _shoot(camera, steps, lambda _, image: add(image))
    return [settings.out]


def _shoot(
    camera: Camera, steps: list[int], keep: Callable[[int, QImage], Any]
) -> Generator[Progress | None, None, None]:
    """Draw each frame while a second thread encodes the ones before it, in order."""
    pending: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(1, "encoder") as encoder:
        for index, step in enumerate(steps):
            yield from camera.focus(step)
            pending.append(encoder.submit(keep, index, camera.image(step)))
            while len(pending) > (BACKLOG if index < len(steps) - 1 else 0):
                pending.popleft().result()
            yield Progress((index + 1) / len(steps))


def _still(camera: Camera, settings: Export) -> Subwork[bytes]:
    step = yield from camera.focus_on_still()
    if settings.format == ".png":
        return encode_png(camera.image(step))
    # Qt's writers do not report a full disk, so they write to memory.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    camera.paint((_svg if settings.format == ".svg" else pdf_pages)(buffer, settings.size), step)
    written = bytes(buffer.data().data())
    # An SVG holds no fonts, and Qt names only one.
    return written.replace(_FONT % b"", _FONT % b", Verdana, sans-serif") if settings.format == ".svg" else written


def _svg(buffer: QBuffer, size: tuple[int, int]) -> QPaintDevice:
    from PySide6.QtSvg import QSvgGenerator

    page = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    page.setOutputDevice(buffer)
    page.setResolution(96)
    page.setSize(QSize(*size))
    page.setViewBox(QRect(0, 0, *size))
    page.setTitle("linviz")
    return page


def pdf_pages(buffer: QBuffer, size: tuple[int, int]) -> QPdfWriter:
    page = QPdfWriter(buffer)
    page.setResolution(72)
    page.setPageSize(QPageSize(QSizeF(*size), QPageSize.Unit.Point, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
    page.setPageMargins(QMarginsF())
    page.setCreator("linviz")
    return page

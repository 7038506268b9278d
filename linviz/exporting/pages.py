"""A whole lesson: one PDF, or a folder with a picture for each scene."""

from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Progress, Work
from linviz.engine import Engine
from linviz.exporting.camera import Camera
from linviz.exporting.folder import frame_name, replacing_frames
from linviz.exporting.png import encode_png
from linviz.exporting.settings import PAGE, Export
from linviz.exporting.writing import pdf_pages, prepare
from linviz.files.disk import replacing
from linviz.render.mesh import Renderer
from linviz.scene import Lesson
from linviz.scene.edits import with_view


def lesson_work(lesson: Lesson, settings: Export, renderer: Renderer | None = None) -> Work[list[Path]]:
    """The work that this returns can be driven from another thread."""
    writers = {"": _as_pictures, ".pdf": _as_pdf, PAGE: _as_live_page}
    if settings.format not in writers:
        raise InputError(f"A whole lesson goes into a .pdf, an .html or a folder, not a {settings.format}.")
    prepare(settings)
    return writers[settings.format](lesson, settings, renderer)


def _as_live_page(lesson: Lesson, settings: Export, renderer: Renderer | None) -> Work[list[Path]]:
    from linviz.web.header import Look
    from linviz.web.page import write_page

    if settings.panels:
        lesson = lesson.edit(scenes=[with_view(scene, panels=settings.panels) for scene in lesson.scenes])
    # Unless it is dark, it follows the reader's browser.
    look = Look(theme="dark" if settings.theme == "dark" else None, colour_map=settings.colour_map)
    return (yield from write_page(lesson, settings.out, look))


def _as_pictures(lesson: Lesson, settings: Export, renderer: Renderer | None) -> Work[list[Path]]:
    with replacing_frames(settings.out) as draft:
        for position, scene in enumerate(lesson.scenes):
            camera = Camera(scene, settings, Engine(), renderer)
            step = yield from camera.focus_on_still()
            (draft / frame_name(position)).write_bytes(encode_png(camera.image(step)))
            yield Progress((position + 1) / len(lesson.scenes))
    return [settings.out / frame_name(position) for position in range(len(lesson.scenes))]


def _as_pdf(lesson: Lesson, settings: Export, renderer: Renderer | None) -> Work[list[Path]]:
    # Qt's writer does not report a full disk, so it writes to memory.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pages = pdf_pages(buffer, settings.size)
    pages.setTitle(lesson.title)
    with QPainter(pages) as painter:
        for position, scene in enumerate(lesson.scenes):
            camera = Camera(scene, settings, Engine(), renderer)
            step = yield from camera.focus_on_still()
            if position:
                pages.newPage()
            camera.paint_with(painter, step)
            yield Progress((position + 1) / len(lesson.scenes))
    with replacing(settings.out) as draft:
        draft.write_bytes(buffer.data().data())
    return [settings.out]

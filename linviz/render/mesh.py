"""Shaded meshes, drawn by OpenGL into an image, so that panels can treat them like any other picture."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMatrix4x4, QOpenGLContext, QSurfaceFormat

from linviz.core.base.errors import InputError
from linviz.panels.drawing.palettes import colour_table
from linviz.panels.drawing.shapes import Mesh

T = TypeVar("T")


class Renderer(QObject):
    """Lives on the UI thread, which OpenGL needs; a call from another thread waits for it."""

    _asked = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._widget: Any = None
        self._closed = False
        # Why there is no 3D, once that is known.
        self.obstacle: str | None = None
        self._asked.connect(self._serve, Qt.ConnectionType.QueuedConnection)

    def ready(self) -> bool:
        """Start OpenGL if that has not been tried."""
        return self._on_the_ui_thread(self._start)

    def _start(self) -> bool:
        if self._widget is None and self.obstacle is None:
            context = QOpenGLContext()
            if not context.create() or context.format().version() < (2, 1):
                self.obstacle = "3D needs OpenGL 2.1, which this display does not offer."
                return False
            try:
                self._widget, self._item = _gl_widget()
            except (ImportError, AttributeError, OSError) as error:
                self.obstacle = f"3D is off, because OpenGL did not load: {error}"
        return self._widget is not None

    def render(self, mesh: Mesh, size: QSize) -> QImage:
        return self._on_the_ui_thread(partial(self._draw, mesh, size))

    def _on_the_ui_thread(self, call: Callable[[], T]) -> T:
        if threading.current_thread() is threading.main_thread():
            return call()
        answer: Future[T] = Future()
        self._asked.emit((call, answer))
        while not self._closed:
            with suppress(TimeoutError):
                return answer.result(0.05)
        raise InputError(self.obstacle)

    def close(self) -> None:
        self._closed = True
        self.obstacle = "The window has closed."
        if self._widget is not None:
            self._widget.deleteLater()
            self._widget = None

    def _serve(self, request: tuple[Callable[[], T], Future[T]]) -> None:
        call, answer = request
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    def _draw(self, mesh: Mesh, size: QSize) -> QImage:
        rows, columns, _ = mesh.vertices.shape
        vertices = mesh.vertices.reshape(-1, 3)
        corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1]
        faces = (corner.reshape(-1, 1, 1) + np.array([[0, 1, columns], [1, columns + 1, columns]])).reshape(-1, 3)
        faces = faces[np.isfinite(vertices.sum(axis=1)[faces].sum(axis=1))]
        if not len(faces):
            return QImage()
        packed = colour_table(mesh.palette)[mesh.shades.reshape(-1, 1)]
        rgb = (packed >> np.array([16, 8, 0], np.uint32) & 255) / 255 * mesh.brightness.reshape(-1, 1)
        colours = np.column_stack([rgb, np.ones(len(vertices))])
        self._item.setMeshData(vertexes=np.nan_to_num(vertices), faces=faces, vertexColors=colours)
        self._item.show()
        self._widget.resize(size / self._widget.devicePixelRatioF())
        image: QImage = self._widget.grabFramebuffer()
        image.reinterpretAsFormat(QImage.Format.Format_ARGB32_Premultiplied)
        return image


def _gl_widget() -> tuple[Any, Any]:
    from pyqtgraph.opengl import GLMeshItem, GLViewWidget, shaders

    class Projected(GLViewWidget):  # type: ignore[misc]
        """The vertices come projected already."""

        def projectionMatrix(self, region: Any, viewport: Any) -> QMatrix4x4:
            return QMatrix4x4()

        def viewMatrix(self) -> QMatrix4x4:
            return QMatrix4x4()

    widget = Projected()
    # pyqtgraph compiles its own programs once, and they end with the first window's context.
    stages = [type(stage)(stage.code) for stage in shaders.getShaderProgram(None).shaders]
    item = GLMeshItem(smooth=True, computeNormals=False, shader=shaders.ShaderProgram("linviz", stages))
    wanted = QSurfaceFormat()
    wanted.setSamples(4)
    wanted.setAlphaBufferSize(8)
    wanted.setDepthBufferSize(24)
    widget.setFormat(wanted)
    widget.setBackgroundColor((0, 0, 0, 0))
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    # The item cannot be painted until it has a mesh.
    item.hide()
    widget.addItem(item)
    widget.show()
    return widget, item

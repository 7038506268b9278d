"""Shapes onto QPainter, and meshes through OpenGL. The window and export paint with the same classes."""

# pyqtgraph binds to whichever Qt was imported first, and would otherwise prefer PyQt6.
import PySide6.QtCore

from linviz.core.base.errors import InputError
from linviz.render.application import missing_library

try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    raise InputError(missing_library(str(error))) from None

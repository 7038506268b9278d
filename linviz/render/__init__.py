"""Shapes onto QPainter, and meshes through OpenGL. The window and export paint with the same classes."""

from linviz.core.base.errors import InputError
from linviz.render.libraries import missing_library, prefer_system_icu

prefer_system_icu()
try:
    # Before pyqtgraph, which binds to whichever Qt was imported first and would otherwise prefer PyQt6.
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    raise InputError(missing_library(str(error))) from None

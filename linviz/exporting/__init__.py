"""Frames, pictures and films of a scene. All but starting Qt may run on any one thread."""

# First, so that a missing system library gives its sentence.
import linviz.render  # noqa: F401
from linviz.exporting.pages import lesson_work
from linviz.exporting.settings import Export
from linviz.exporting.writing import export_now, export_work, picture

__all__ = ["Export", "export_now", "export_work", "lesson_work", "picture"]

"""Frames, pictures and films of a scene. All but starting Qt may run on any one thread."""

from linviz.views.export.settings import Export
from linviz.views.export.writing import export_now, export_work, picture

__all__ = ["Export", "export_now", "export_work", "picture"]

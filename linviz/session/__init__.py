"""What makes a figure interactive, free of Qt: the document and its undo, playback, commands and the pointer."""

from linviz.session.document import Document
from linviz.session.runner import ManualRunner
from linviz.session.session import Session
from linviz.session.stage import Stage

__all__ = ["Document", "ManualRunner", "Session", "Stage"]

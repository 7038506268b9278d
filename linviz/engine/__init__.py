"""From a scene to its results, free of Qt."""

from linviz.engine.engine import Engine
from linviz.engine.results import Results

__all__ = ["Engine", "Results"]

"""The immutable description of everything that is computed and shown."""

from linviz.scene.lesson import Lesson
from linviz.scene.scene import Run, Scene
from linviz.scene.view import Box, View

__all__ = ["Box", "Lesson", "Run", "Scene", "View"]

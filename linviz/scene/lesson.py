"""A sequence of scenes. A file holds one lesson; a lone scene is a lesson of one."""

from typing import Annotated

from pydantic import Field

from linviz.core.settings import Settings
from linviz.scene.model import Scene

MAX_SCENES = 100


class Lesson(Settings):
    scenes: Annotated[tuple[Scene, ...], Field(min_length=1, max_length=MAX_SCENES)]
    title: Annotated[str, Field(max_length=200)] = ""

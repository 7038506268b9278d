"""A sequence of scenes. A file holds one lesson; a lone scene is a lesson of one."""

from numbers import Integral
from typing import Annotated, Self

from pydantic import Field, model_validator

from linviz.core.base.errors import InputError
from linviz.core.base.settings import Settings
from linviz.core.base.text import count
from linviz.scene.controls import Control
from linviz.scene.notebook import picture_of
from linviz.scene.scene import Scene

MAX_SCENES = 100


class Lesson(Settings):
    scenes: Annotated[tuple[Scene, ...], Field(min_length=1, max_length=MAX_SCENES)]
    title: Annotated[str, Field(max_length=200)] = ""
    # The position of the scene that stands for the whole lesson.
    cover: int = 0
    # The controls that the dock leaves out. What they set is locked in the window.
    hidden: tuple[Control, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0 <= self.cover < len(self.scenes):
            raise InputError("The cover is not one of the scenes.")
        return self

    @property
    def task_pages(self) -> list[int]:
        """The numbers of the scenes that set a goal or ask a question."""
        return [page for page, scene in enumerate(self.scenes, 1) if scene.exercise and scene.exercise.has_task]

    @property
    def student(self) -> str:
        return next((scene.student for scene in self.scenes if scene.student), "")

    def scene(self, number: int | None = None) -> Scene:
        """The scene with this number from 1, or else the cover."""
        if not isinstance(number, Integral | None):
            raise InputError(f"Give the scene by its number from 1, not as “{number!r:.40}”.")
        if number is not None and not 1 <= number <= len(self.scenes):
            raise InputError(f"There is no scene {number}: they are numbered from 1 to {len(self.scenes)}.")
        return self.scenes[self.cover if number is None else number - 1]

    def __repr__(self) -> str:
        title = f" “{self.title}”" if self.title else ""
        return f"<Lesson{title}: {count(len(self.scenes), 'scene')}>"

    def __str__(self) -> str:
        return repr(self)

    def _repr_png_(self) -> bytes | None:
        return picture_of(self.scene())

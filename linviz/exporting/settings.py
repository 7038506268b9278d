"""What to export."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_IMAGE_SIDE, MAX_STEPS, MIN_IMAGE_SIDE
from linviz.core.base.settings import Hint, Settings
from linviz.panels.drawing.theme import MapName, ThemeName
from linviz.scene import Scene

USUAL_FRAMES = 300
MAX_FRAMES = 100_000
STILLS = (".png", ".svg", ".pdf")
FILMS = (".gif", ".mp4")
PAGE = ".html"
ENDINGS = (*STILLS, *FILMS, PAGE)
# A name with an ending, as x.pptx and x.7z have. The dot in frames_eta0.1 or lam0.5x is a number's.
_FILE_NAME = re.compile(r".+\.[a-z][a-z\d]*|.*\D\.\d+[a-z][a-z\d]*", re.IGNORECASE)


def _size(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    if (sides := re.fullmatch(r"\s*(\d{1,9})\s*[x×X*]\s*(\d{1,9})\s*", given)) is None:
        raise InputError(f"Give the size as width x height, such as 1920x1080, not “{given:.40}”.")
    return sides.groups()


def _names(given: Any) -> Any:
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    names = given if several else [given]
    return [name.strip() for item in names for name in str(item).split(",") if name.strip() != "all"]


def _moves(export: "Export") -> bool:
    return export.format not in (*STILLS, PAGE)


def _drawn(export: "Export") -> bool:
    return export.format != PAGE


def _film(export: "Export") -> bool:
    return export.format in FILMS


StepNumber = Annotated[int, Field(ge=0, le=MAX_STEPS)]


class Export(Settings):
    # A folder for PNG frames, or a file whose ending names its format.
    out: Path
    # Whether it is a folder whatever its ending. This follows from `out` where that is given as text.
    folder: bool = False
    size: Annotated[tuple[int, int], BeforeValidator(_size)] = (1920, 1080)
    # Empty for all of the scene's.
    panels: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    theme: Annotated[ThemeName, Hint("Theme", when=_drawn)] = "light"
    colour_map: Annotated[MapName, Hint("Colour map")] = "lagoon"
    first: Annotated[StepNumber, Hint("From step", "The first frame's step.", when=_moves)] = 0
    last: Annotated[
        StepNumber | None, Hint("Up to step", "The last frame's step, or a picture's.", unset="the end", when=_drawn)
    ] = None
    frames: Annotated[
        int | None,
        Field(ge=1, le=MAX_FRAMES),
        Hint("Frames", f"By default one per step, and at most {USUAL_FRAMES}.", when=_moves),
    ] = None
    fps: Annotated[float, Field(ge=0.1, le=60), Hint("Frames/s", "The frame rate of a GIF or MP4.", when=_film)] = 20
    overwrite: bool = False

    @property
    def format(self) -> str:
        """The file's ending, or "" for a folder of frames."""
        ending = self.out.suffix.lower()
        return ending if ending in ENDINGS and not self.folder else ""

    @model_validator(mode="before")
    @classmethod
    def _notice_folder(cls, given: Any) -> Any:
        """While `out` is still text, since a path forgets a trailing slash."""
        out = given.get("out") if isinstance(given, dict) else None
        if not isinstance(out, str):
            return given
        folder = out.endswith(("/", os.sep)) or os.path.isdir(out)  # noqa: PTH112 (Path.is_dir raises on a long name)
        return {**given, "folder": folder}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(MIN_IMAGE_SIDE <= side <= MAX_IMAGE_SIDE for side in self.size):
            raise InputError(f"Width and height must be from {MIN_IMAGE_SIDE} to {MAX_IMAGE_SIDE} pixels.")
        if self.last is not None and self.last < self.first:
            raise InputError("The last step comes before the first.")
        if not (self.folder or self.format) and _FILE_NAME.fullmatch(self.out.name):
            known = ", ".join(ENDINGS)
            raise InputError(
                f"There is no {self.out.suffix} export. Use {known}, or end the name in / for a folder of frames."
            )
        return self

    def still_step(self, last_step: int, scene: Scene) -> int:
        """A picture shows the step at which the scene opens; for 0 the end, unless that could give something away."""
        usual = scene.step if scene.step or scene.hides("future") or scene.hides("optimum") else last_step
        return min(usual if self.last is None else self.last, last_step)

    def steps(self, last_step: int, scene: Scene) -> list[int]:
        """The step of each frame."""
        last = last_step if self.last is None else min(self.last, last_step)
        if self.format in (*STILLS, PAGE):
            return [self.still_step(last_step, scene)]
        first = min(self.first, last)
        frames = self.frames or min(last - first + 1, USUAL_FRAMES)
        return [last] if frames == 1 else np.rint(np.linspace(first, last, frames)).astype(int).tolist()

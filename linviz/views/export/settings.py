"""What to export."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from linviz.core.errors import InputError
from linviz.core.limits import MAX_IMAGE_SIDE, MAX_STEPS, MIN_IMAGE_SIDE
from linviz.core.settings import Hint, Settings
from linviz.views.theme import MapName, ThemeName

USUAL_FRAMES = 300
MAX_FRAMES = 100_000
STILLS, FILMS = (".png", ".svg", ".pdf"), (".gif", ".mp4")


def _size(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    if (sides := re.fullmatch(r"\s*(\d{1,9})\s*[x×X*]\s*(\d{1,9})\s*", given)) is None:
        raise InputError(f"Give the size as width x height, such as 1920x1080, not “{given:.40}”.")
    return sides.groups()


def _names(given: Any) -> Any:
    names = [given] if isinstance(given, str) else given or ()
    return [name.strip() for item in names for name in str(item).split(",") if name.strip() != "all"]


def _moves(export: "Export") -> bool:
    return export.format not in STILLS


def _film(export: "Export") -> bool:
    return export.format in FILMS


Step = Annotated[int, Field(ge=0, le=MAX_STEPS)]


class Export(Settings):
    # A folder for PNG frames, or a file whose ending names its format.
    out: Path
    size: Annotated[tuple[int, int], BeforeValidator(_size)] = (1920, 1080)
    # Empty for all of the scene's.
    panels: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    theme: Annotated[ThemeName, Hint("Theme")] = "light"
    colour_map: Annotated[MapName, Hint("Colour map")] = "lagoon"
    first: Annotated[Step, Hint("From step", "The first frame's step.", when=_moves)] = 0
    last: Annotated[Step | None, Hint("Up to step", "The last frame's step, or a picture's.", unset="the end")] = None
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
        return ending if (ending := self.out.suffix.lower()) in STILLS + FILMS else ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(MIN_IMAGE_SIDE <= side <= MAX_IMAGE_SIDE for side in self.size):
            raise InputError(f"Width and height must be from {MIN_IMAGE_SIDE} to {MAX_IMAGE_SIDE} pixels.")
        if self.last is not None and self.last < self.first:
            raise InputError("The last step comes before the first.")
        if self.out.suffix.lower() in (".jpg", ".jpeg", ".webp", ".eps", ".tif", ".tiff", ".webm", ".mov", ".avi"):
            raise InputError(f"There is no {self.out.suffix} export. Use {', '.join(STILLS + FILMS)} or a folder.")
        return self

    def steps(self, last_step: int, opens_at: int) -> list[int]:
        """The step of each frame. A picture shows the step at which the scene opens, or else the end."""
        last = last_step if self.last is None else min(self.last, last_step)
        if self.format in STILLS:
            return [min(opens_at, last) if opens_at and self.last is None else last]
        first = min(self.first, last)
        frames = self.frames or min(last - first + 1, USUAL_FRAMES)
        return [last] if frames == 1 else np.rint(np.linspace(first, last, frames)).astype(int).tolist()

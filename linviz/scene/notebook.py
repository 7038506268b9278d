"""How scenes and lessons get their picture in a notebook."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from linviz.core.base.errors import InputError

if TYPE_CHECKING:
    from linviz.scene.scene import Scene

# Drawing belongs to a higher layer than this one, so the Python interface hands it in.
_painter: Callable[["Scene"], bytes] | None = None


def use_painter(painter: Callable[["Scene"], bytes]) -> None:
    global _painter
    _painter = painter


def picture_of(scene: "Scene") -> bytes | None:
    """A PNG. None, for a scene that cannot be drawn, has the notebook show the text instead."""
    try:
        return None if _painter is None else _painter(scene)
    except InputError:
        return None

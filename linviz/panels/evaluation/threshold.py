"""Setting the threshold from any of the panels that show what it does."""

from collections.abc import Callable

from linviz.core.base.arrays import Array
from linviz.core.base.text import rounded
from linviz.panels.base.handles import Handle, Touch

# A threshold stays this far from 0 and from 1.
MARGIN = 1e-9


def threshold_handle(touch: Touch, threshold_at: Callable[[Array], float]) -> Handle:
    gesture = object()

    def choose(point: Array) -> None:
        threshold = min(max(threshold_at(point), MARGIN), 1 - MARGIN)
        touch.editor.edit("Threshold", lambda scene: scene.edit(threshold=threshold), gesture)

    return Handle("Click or drag to choose the threshold", "finger", click=choose, drag=choose)


def simplest_between(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low`, and at most `high`."""
    middle = (low + high) / 2
    return next((short for digits in range(1, 16) if low < (short := rounded(middle, digits)) <= high), middle)

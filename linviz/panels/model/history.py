"""A run as model space draws it: its path, and whatever its steps looked at."""

from collections.abc import Callable, Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.optimizers import Seen
from linviz.core.training.trace import Trace
from linviz.panels.drawing.geometry import NOWHERE, strokes
from linviz.panels.drawing.shapes import Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import INK, PAPER, Theme, faded

# A path with more steps is drawn through every nth; a noisy one longer than THIN_FROM with a hairline.
MOST_POINTS = 20_000
THIN_FROM = 1500
DOTTED_UP_TO = 300
MOST_SEGMENTS = 3000
MOST_REJECTED = 400


class History:
    def __init__(
        self,
        trace: Trace,
        steps: int,
        colour: str,
        theme: Theme,
        place: Callable[[Array, Array | None], Array],
        expand: Callable[[Array], Array],
    ) -> None:
        """`steps` is how long the run is due to be. `place` takes thetas, and their losses if known, to the plot."""
        self._trace = trace
        self._steps = steps
        self._colour = colour
        self._theme = theme
        self._place = place
        self._expand = expand
        self._stride = -(-(steps + 1) // MOST_POINTS)
        noisy = trace.steps > 0 and trace.seen[1] is not None
        self._thin = steps > (THIN_FROM if noisy else 20 * THIN_FROM)

    def points(self, rows: slice | list[int]) -> Array:
        return self._place(self._trace.thetas[rows], self._trace.outline[rows])

    def _seen(self, points: Array) -> Array:
        return self._place(self._expand(points.reshape(-1, points.shape[-1])), None)

    def between(
        self, first: int, last: int, offshoots: bool = True, wider: float = 0.0, halo: bool = True
    ) -> Iterator[Shape]:
        """What is left behind from step `first` to step `last`.

        A path that others lie on is `wider`, and they go without their halo, so that all of them show.
        """
        last = self._trace.at(last)
        colour = self._colour
        if last <= first:
            return
        seen = [item for item in self._trace.seen[first + 1 : last + 1 : self._stride] if item is not None]
        if offshoots and len(rejected := self._segments([item.rejected for item in seen], last - first)):
            yield Lines(strokes(rejected[::2], rejected[1::2]), faded(colour, 0.75), 0, role="rejected")
            yield Marks(
                rejected[1::2], Marker("circle", 3.6, faded(PAPER, 0.8), faded(colour, 0.6), 0.7), role="rejected"
            )
        if len(walked := self._segments([item.walked for item in seen], 0)):
            yield Lines(strokes(walked[::2], walked[1::2]), colour, 1.6, halo=PAPER, role="walked")
        if not any(item.kept is not None for item in seen):
            points = np.vstack([self.points(slice(first, last, self._stride)), self.points([last])])
            yield self._path(points, wider, halo)
            if self._steps <= DOTTED_UP_TO:
                yield Marks(points, Marker("circle", 5.2 * self._theme.weight, colour), role="steps")

    def _path(self, points: Array, wider: float, halo: bool) -> Lines:
        if self._thin:
            return Lines(points, self._colour, 0, dense=True, role="path")
        width = 2.2 * self._theme.weight + wider
        return Lines(points, self._colour, width, halo=PAPER if halo else None, role="path")

    def _segments(self, found: list[Array | None], steps: int) -> Array:
        """The segments' ends in turn. Given the `steps` that they span, only their share of MOST_REJECTED."""
        parts = [part for part in found if part is not None]
        if not parts:
            return NOWHERE
        segments = np.concatenate(parts)
        share = max(1, MOST_REJECTED * steps // self._steps) if steps else MOST_SEGMENTS
        return self._seen(segments[:: -(-len(segments) // share) or 1]) if len(segments) else NOWHERE

    def now(self, step: int, larger: float = 0.0) -> Iterator[Shape]:
        """The population and the current model, whose dot can be `larger` so as to show around what lies on it."""
        row = self._trace.at(step)
        if self._thin and row and (self._trace.seen[row] or Seen()).kept is None:
            tail = self.points(slice(max(0, row - 40), row + 1))
            yield Lines(tail, self._colour, 2.0, halo=PAPER, role="tail")
        for role, marker in self.markers().items():
            if (points := getattr(self._trace.seen[row], role, None)) is not None:
                yield Marks(self._seen(points), marker, role=role)
        dot = Marker("circle", 13 * self._theme.weight + larger, self._colour, PAPER, 2.0)
        yield Marks(self.points([row]), dot, role="model")

    def markers(self) -> dict[str, Marker]:
        """By the fields of `Seen`."""
        colour = self._colour
        return {
            "dropped": Marker("cross", 7, None, "#a9b0c0", 1.8),
            "kept": Marker("circle", 8, colour, PAPER),
            "new": Marker("square", 6.5, PAPER, colour, 1.6),
            "best": Marker("diamond", 17, faded(PAPER, 0.8), INK, 1.5),
        }

    def legend(self) -> list[Shape]:
        first = self._trace.seen[self._trace.at(1)] or Seen()
        shown: list[Shape] = [
            Marks(NOWHERE, marker, role="best so far" if role == "best" else role)
            for role, marker in self.markers().items()
            if getattr(first, role) is not None
        ]
        if any(item and item.rejected is not None for item in self._trace.seen[1:30]):
            shown.append(Marks(NOWHERE, Marker("circle", 5, PAPER, self._colour, 0.9), role="rejected"))
        return shown

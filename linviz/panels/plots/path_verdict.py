from collections.abc import Iterator

from linviz.core.checking.check import Check
from linviz.engine.own_paths import checked_paths
from linviz.panels.base.panel import LINE, Moment, Panel
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Shape, Text
from linviz.panels.overlays.path_check import PathCheck
from linviz.scene import Scene

# The type is the largest of these with which everything fits.
SIZES = (17, 15, 14, 13, 12, 11)
LEADING = 1.35


class PathVerdict(Panel):
    """Whether your path matches; if not, the cause and the first step that differs."""

    name, title, rank = "check", "Check", 151
    on_request = needs_overlay = True
    share = 2.4

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return bool(checked_paths(scene))

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        check = PathCheck().data(self)
        shapes = [*self.heading(self.title, "checking…" if check is None else ""), *self._body(check)]
        yield Drawing.in_pixels(self.rect, shapes)

    def _body(self, check: Check | None) -> Iterator[Shape]:
        if check is None:
            return
        theme = self.theme
        verdict, *numbers = check.findings
        parts = [
            (verdict, theme.accent if check.matches else theme.alarm),
            *((sentence, theme.ink) for sentence in check.advice),
            *((line, theme.muted) for line in numbers),
        ]
        room = Rect(self.rect.left + 4, self.rect.top + LINE + 8, self.rect.width - 10, self.rect.height - LINE - 8)
        for size in SIZES:
            lines = [
                (line, colour)
                for text, colour in parts
                for line in self.measure.wrapped(self.scene.letters.spelled(text), room.width, size)
            ]
            fitting = int(room.height / (LEADING * size))
            if len(lines) <= fitting:
                break
        for at, (line, colour) in enumerate(lines[:fitting]):
            place = Rect(room.left, room.top + at * LEADING * size, room.width, LEADING * size)
            yield Text(place, line, colour, size, role="finding")

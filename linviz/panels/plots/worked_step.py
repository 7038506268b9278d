from collections.abc import Iterator
from functools import cached_property

from linviz.engine.explanation import WorkedStep, worked_step
from linviz.panels.base.panel import LINE, Moment, Panel
from linviz.panels.drawing.arithmetic import Piece, Typesetter
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing, Shape, Text
from linviz.scene import Scene

# The type is the largest of these with which the step fits.
SIZES = (26, 22, 19, 17, 15, 13, 12, 11)
# As a share of the type's size, between two blocks.
BLOCK_GAP = 0.55
# More than fit in any panel are not set at all.
MOST_BLOCKS = 24


class WorkedStepPanel(Panel):
    """The next step in numbers, as on a blackboard."""

    name, title, rank = "step", "Worked step", 130
    shortcut = "Shift+X"
    on_request = roomy = True
    displaces = ("curve", "weights")
    share = 3.2

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.steps > 0

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        worked = worked_step(self.results, moment.step)
        shapes = [*self.heading(worked.title, worked.subtitle), *self._body(worked)]
        yield Drawing(shapes, Drawing.in_pixels(self.rect, ()).axes, self.rect)

    @property
    def _room(self) -> Rect:
        rect = self.rect
        return Rect(rect.left + 6, rect.top + LINE + 10, rect.width - 16, rect.height - LINE - 12)

    def _rows(self, worked: WorkedStep, size: int) -> list[Piece]:
        width = self._room.width
        rule = Typesetter(self.measure, size, self.theme.muted).blocks([[worked.rule]] if worked.rule else [], width)
        return rule + Typesetter(self.measure, size, self.theme.ink).blocks(worked.blocks[:MOST_BLOCKS], width)

    def _fitted(self, worked: WorkedStep, largest: int) -> tuple[int, list[Piece]]:
        for size in (size for size in SIZES if size <= largest):
            rows = self._rows(worked, size)
            height = sum(row.height + BLOCK_GAP * size for row in rows) - BLOCK_GAP * size
            if height <= self._room.height and all(row.width <= self._room.width for row in rows):
                break
        return size, rows

    @cached_property
    def _size(self) -> int:
        """One that suits a late step too, whose numbers are longer, so that it holds still during play."""
        return self._fitted(worked_step(self.results, self.results.trace.steps // 2 + 1), SIZES[0])[0]

    def _body(self, worked: WorkedStep) -> Iterator[Shape]:
        room = self._room
        size, rows = self._fitted(worked, self._size)
        y = room.top
        complete = len(worked.blocks) <= MOST_BLOCKS
        for row in rows:
            if y + row.height > room.bottom - (0 if complete and row is rows[-1] else LINE):
                complete = False
                break
            yield from row.shapes(room.left, y + row.above)
            y += row.height + BLOCK_GAP * size
        if not complete:
            more = "There is more than fits here. The explanations (X) have all of it."
            place = Rect(room.left, min(y, room.bottom - LINE), room.width, LINE)
            yield Text(place, more, self.theme.muted, 12, role="more")

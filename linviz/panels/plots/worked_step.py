from collections.abc import Iterator
from functools import cached_property
from itertools import chain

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

    def _rows(self, worked: WorkedStep, size: int, by_line: bool = False) -> tuple[list[Piece], bool]:
        """As many as fit, and whether those are all. They are rows of whole blocks, or single lines."""
        room = self._room
        rule = Typesetter(self.measure, size, self.theme.muted).blocks(
            [[worked.rule]] if worked.rule else [], room.width
        )
        rows: list[Piece] = []
        height = 0.0
        typesetter = Typesetter(self.measure, size, self.theme.ink)
        lines = (part for block in worked.blocks for line in block for part in typesetter.line(line, room.width))
        for row in chain(rule, lines if by_line else typesetter.blocks(worked.blocks, room.width)):
            height += row.height
            if height > room.height or row.width > room.width:
                return rows, False
            rows.append(row)
            height += BLOCK_GAP * size
        return rows, True

    def _fitted(self, worked: WorkedStep, largest: int) -> tuple[int, list[Piece], bool]:
        for size in (size for size in SIZES if size <= largest):
            rows, complete = self._rows(worked, size)
            if complete:
                break
        return size, rows, complete

    @cached_property
    def _size(self) -> int:
        """One that suits a late step too, whose numbers are longer, so that it holds still during play."""
        return self._fitted(worked_step(self.results, self.results.trace.steps // 2 + 1), SIZES[0])[0]

    def _body(self, worked: WorkedStep) -> Iterator[Shape]:
        room = self._room
        size, rows, complete = self._fitted(worked, self._size)
        if not complete and sum(row.height for row in rows) < 0.7 * room.height:
            # The next block is too tall, and its beginning is better than nothing.
            rows, complete = self._rows(worked, size, by_line=True)
        y = room.top
        for row in rows:
            if not complete and y + row.height > room.bottom - LINE:
                break
            yield from row.shapes(room.left, y + row.above)
            y += row.height + BLOCK_GAP * size
        if not complete:
            more = "There is more than fits here. The explanations (X) have all of it."
            place = Rect(room.left, min(y, room.bottom - LINE), room.width, LINE)
            yield Text(place, more, self.theme.muted, 12, role="more")

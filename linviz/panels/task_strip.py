"""What stands below the panels of a page with a task: the goal, the verdict and the hint."""

from collections.abc import Iterator
from dataclasses import replace

from linviz.engine.exercises.marking import Mark
from linviz.panels.base.panel import Moment, Panel
from linviz.panels.drawing.geometry import outline_of
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.prose import LINE_HEIGHT, Prose
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Drawing, Shape, Text
from linviz.panels.drawing.theme import INK, faded
from linviz.scene import Scene

SIZE, PADDING, INDENT, HINT_LINES = 14, 6, 38, 2
NARROW = 700
ROW = LINE_HEIGHT * SIZE
_SIGNS = {"open": "?", "right": "✓", "wrong": "✗", "void": "!"}


def strip_height(scene: Scene, width: float, measure: TextMeasure) -> float:
    """The same whatever the verdict, so that the panels hold still. 0 for a page without a task."""
    exercise = scene.exercise
    if exercise is None or not exercise.has_task:
        return 0
    hint = Prose(measure, SIZE, INK, width - INDENT - 12).set(
        exercise.hint and f"Hint: {exercise.hint}", HINT_LINES * _rows(width)
    )
    return round(2 * PADDING + ROW * _rows(width) * (2 if exercise.goal else 1) + (hint.height if hint else 0))


def _rows(width: float) -> int:
    """For one sentence."""
    return 1 if width > NARROW else 2


class TaskStrip(Panel):
    """It is no choice of the user's, so it has no name."""

    slot = title = "task"

    def mark_at(self, step: int) -> Mark:
        mark = self.results.mark or Mark("open", "", "…")
        if self.scene.hides("future") and step < mark.known_from:
            return replace(mark, state="open", verdict="Play to see how it goes.", hint="")
        return mark

    def draw_moving(self, moment: Moment) -> Iterator[Drawing]:
        yield Drawing.in_pixels(self.rect, self.moving(moment))

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme = self.theme
        mark = self.mark_at(moment.step)
        colour = {"open": theme.accent, "right": theme.classes[2], "wrong": theme.caution, "void": theme.alarm}[
            mark.state
        ]
        left, top, width, height = self.rect
        yield Area(outline_of(self.rect), faded(colour, 0.13), role="task")
        yield Text(
            Rect(left, top, INDENT, height), _SIGNS[mark.state], colour, 20, "centre", bold=True, role=mark.state
        )
        room = width - INDENT - 12
        hint = Prose(self.measure, SIZE, theme.ink, room).set(
            mark.hint and f"Hint: {mark.hint}", HINT_LINES * _rows(width)
        )
        has_goal = self.scene.exercise is not None and bool(self.scene.exercise.goal)
        lines = [mark.task, mark.verdict] if has_goal else [f"{mark.verdict} {mark.task}".strip()]
        first, *others = [self._broken(sentence, room) for sentence in lines if sentence]
        lines = [*first, *(line for sentence in others for line in sentence)]
        y = top + (height - ROW * len(lines) - (hint.height if hint else 0)) / 2
        for at, line in enumerate(lines):
            yield Text(Rect(left + INDENT, y, room, ROW), line, theme.ink, SIZE, bold=at < len(first), role="verdict")
            y += ROW
        yield from hint.shapes(left + INDENT, y + hint.above) if hint else ()

    def _broken(self, sentence: str, room: float) -> list[str]:
        """The last line takes whatever is left. Bold letters are wider than those that are measured."""
        lines = self.measure.wrapped(sentence, 0.87 * room, SIZE)
        last = _rows(self.rect.width) - 1
        return [*lines[:last], *filter(None, [" ".join(lines[last:])])]

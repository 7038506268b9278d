"""Where the parts of the confusion panel go. The matrices come first; the metrics and the slider give way to them."""

from collections.abc import Iterator
from typing import NamedTuple

from linviz.panels.base.panel import LINE
from linviz.panels.drawing.rect import Rect

# In pixels: a line of the summary, roomy and tight; a column of it, and the words before those; the slider.
ROW, TIGHT_ROW, COLUMN, WORDS, SLIDER = 17, 14, 62, 84, 30
# The largest cell, and the smallest that can be read.
CELL, LEAST_CELL = (130, 90), (30, 16)
# What the heading and the predicted classes take above a matrix, and what lies between two.
ABOVE, BETWEEN = LINE + 42, 16


class ConfusionLayout(NamedTuple):
    matrices: list[Rect]
    # The width of the true classes' names.
    names: float
    summary: Rect
    # How many of the metrics have a column.
    metrics: int
    # Without height if there is none.
    slider: Rect


def laid_out(rect: Rect, classes: int, parts: int, metrics: int, widest_name: float, slides: bool) -> ConfusionLayout:
    """The fullest layout whose cells can be read. `parts` counts the training rows and the held-out ones."""
    names = min(widest_name + 26, 0.25 * rect.width)
    layouts = list(_candidates(rect, classes, parts, metrics, names, slides))
    least_width, least_height = (classes * side for side in LEAST_CELL)
    legible = (
        each for each in layouts if each.matrices[0].width >= least_width and each.matrices[0].height >= least_height
    )
    return next(legible, layouts[-1])


def _candidates(
    rect: Rect, classes: int, parts: int, metrics: int, names: float, slides: bool
) -> Iterator[ConfusionLayout]:
    lines = 2 * parts + 1
    top = rect.top + ABOVE
    left = rect.left + 4 + names

    def matrices(right: float, bottom: float) -> list[Rect]:
        width = max(min((right - left) / parts - BETWEEN, CELL[0] * classes), classes)
        height = max(min(bottom - top - 6, CELL[1] * classes), classes)
        return [Rect(left + (width + BETWEEN) * at, top, width, height) for at in range(parts)]

    def slider(right: float, bottom: float, height: float) -> Rect:
        return Rect(rect.left + 124, bottom - height, min(right - rect.left - 144, 400), height)

    def below(shown: int, slider_height: float) -> Iterator[ConfusionLayout]:
        height = ROW * lines
        found = matrices(rect.right, rect.bottom - slider_height - height - 2)
        summary = Rect(rect.left + 4, found[0].bottom + 6, WORDS + COLUMN * shown, height)
        if summary.width <= rect.width - 8:
            bottom = min(summary.bottom + 12 + slider_height, rect.bottom)
            yield ConfusionLayout(found, names, summary, shown, slider(rect.right, bottom, slider_height))

    def beside(shown: int, slider_height: float) -> Iterator[ConfusionLayout]:
        width = WORDS + COLUMN * shown
        height = min(ROW * lines, rect.height - LINE - 6)
        summary = Rect(rect.right - width - 8, min(rect.top + 2 * LINE + 4, rect.bottom - height), width, height)
        bar = slider(
            summary.left if summary.bottom > rect.bottom - slider_height else rect.right, rect.bottom, slider_height
        )
        if height >= TIGHT_ROW * lines and (bar.width >= 60 or not slider_height):
            yield ConfusionLayout(matrices(summary.left, bar.top), names, summary, shown, bar)

    ways = (beside, below) if rect.width > 2.4 * rect.height else (below, beside)
    for shown in range(metrics, 0, -1):
        # The threshold can be dragged on the curves too.
        for slider_height in (SLIDER, 0) if slides else (0,):
            for way in ways:
                yield from way(shown, slider_height)
    nowhere = rect._replace(height=0)
    yield ConfusionLayout(matrices(rect.right, rect.bottom), names, nowhere, 0, nowhere)

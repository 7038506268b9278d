"""All of a scene's panels, laid out under its caption."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from linviz.engine import Results
from linviz.panels.arrangement import GAP, arrange, arrange_columns, panel_kinds, shown_slots, stack
from linviz.panels.base.panel import Panel
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.prose import Prose
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing
from linviz.panels.drawing.theme import Theme
from linviz.panels.task_strip import TaskStrip, strip_height
from linviz.panels.variant_heading import HEIGHT as HEADING
from linviz.panels.variant_heading import VariantHeading

MARGIN = 10
NARROW_WEIGHT = 0.8
CAPTION_SIZE, CAPTION_LINES, STACKED_LINES = 15, 4, 16


class Figure:
    """Its units are pixels at a zoom of 1."""

    def __init__(
        self,
        results: Results,
        theme: Theme,
        size: tuple[float, float | None],
        measure: TextMeasure,
        only: Sequence[str] = (),
        captioned: bool = True,
        solids: bool = False,
    ) -> None:
        """With `only`, just the panels in those slots. Without `solids`, three-dimensional spaces are drawn flat.

        Without a height, the panels stand one below the other and take as much as they need.
        """
        scene = results.scene
        width, height = size
        self.theme = theme
        room = Rect(MARGIN, MARGIN - 2, width - 2 * MARGIN, (height or 0) - 2 * MARGIN + 4)
        prose = Prose(measure, CAPTION_SIZE, theme.ink, room.width - 12)
        caption = prose.set(scene.caption if captioned else "", CAPTION_LINES if height else STACKED_LINES)
        room = room.below(room.top + round(caption.height) + 10) if caption else room
        strip = strip_height(scene, room.width, measure) if captioned else 0
        wanted = only or shown_slots(scene)
        kinds = [kind for kind in panel_kinds(scene, solids) if kind.slot in wanted]
        if height is None:
            strip_place = room._replace(height=strip)
            self.panels = _stacked(results, kinds, theme, room.below(room.top + strip + GAP * bool(strip)), measure)
            height = self.panels[-1].rect.bottom + MARGIN
        else:
            strip_place = room.below(room.bottom - strip)
            room = room._replace(height=room.height - strip - 6 * bool(strip))
            self.panels = _arranged(results, kinds, theme, room, measure, solids)
        self.panels += [TaskStrip(results, theme, strip_place, measure)] if strip else []
        self.rect = Rect(0, 0, width, height)
        self.caption = Drawing.in_pixels(
            self.rect, list(caption.shapes(MARGIN + 4, MARGIN + caption.above)) if caption else []
        )

    def panel(self, slot: str) -> Panel | None:
        return next((panel for panel in self.panels if panel.slot == slot), None)

    def panel_at(self, x: float, y: float) -> Panel | None:
        return next((panel for panel in self.panels if panel.rect.contains(x, y)), None)


def _arranged(
    results: Results, kinds: Sequence[type[Panel]], theme: Theme, room: Rect, measure: TextMeasure, solids: bool
) -> list[Panel]:
    if not results.others:
        return [
            kind(results, theme, place, measure) for kind, place in arrange(kinds, room, len(results.shown)).items()
        ]
    columns = arrange_columns(kinds, room, len(results.variants), len(results.shown))
    # In a narrow column, points of the usual size would bury the model.
    theme = replace(theme, weight=NARROW_WEIGHT) if len(columns) > 2 else theme
    return _of_variants(results, kinds, columns, theme, measure, solids)


def _stacked(
    results: Results, kinds: Sequence[type[Panel]], theme: Theme, room: Rect, measure: TextMeasure
) -> list[Panel]:
    runs = len(results.shown)
    if not results.others:
        places = stack(kinds, room.left, room.top, room.width, runs)
        return [kind(results, theme, place, measure) for kind, place in zip(kinds, places, strict=True)]
    columns = []
    for _ in results.variants:
        columns.append(
            [room._replace(height=HEADING), *stack(kinds, room.left, room.top + HEADING + GAP, room.width, runs)]
        )
        room = room.below(columns[-1][-1].bottom + GAP)
    return _of_variants(results, kinds, columns, theme, measure, False)


def _of_variants(
    results: Results,
    kinds: Sequence[type[Panel]],
    columns: Sequence[Sequence[Rect]],
    theme: Theme,
    measure: TextMeasure,
    solids: bool,
) -> list[Panel]:
    """Each variant has a place for its heading and one for each kind. A slot that it cannot fill stays empty."""
    panels: list[Panel] = []
    for variant, (heading, *places) in zip(results.variants, columns, strict=True):
        own = {kind.slot: kind for kind in panel_kinds(variant.scene, solids)}
        panels.append(VariantHeading(variant, theme, heading, measure))
        for kind, place in zip(kinds, places, strict=True):
            panels += [own[kind.slot](variant, theme, place, measure)] if kind.slot in own else []
    # Copies, since panels that held each other would keep their tables in memory until the next collection.
    peers = [copy(panel) for panel in panels]
    for panel in panels:
        panel.peers = [other for other in peers if other.slot == panel.slot]
    return panels

"""All of a scene's panels, laid out under its caption."""

from collections.abc import Sequence

from linviz.engine import Results
from linviz.panels.arrangement import arrange, arrange_columns, panel_kinds, shown_slots
from linviz.panels.base.panel import Panel
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.prose import Prose
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Drawing
from linviz.panels.drawing.theme import Theme
from linviz.panels.task_strip import TaskStrip, strip_height
from linviz.panels.variant_heading import VariantHeading

MARGIN = 10
CAPTION_SIZE, CAPTION_LINES = 15, 4


class Figure:
    """Its units are pixels at a zoom of 1."""

    def __init__(
        self,
        results: Results,
        theme: Theme,
        size: tuple[float, float],
        measure: TextMeasure,
        only: Sequence[str] = (),
        captioned: bool = True,
        solids: bool = False,
    ) -> None:
        """With `only`, just the panels in those slots. Without `solids`, three-dimensional spaces are drawn flat."""
        scene = results.scene
        self.theme = theme
        self.rect = Rect(0, 0, *size)
        room = Rect(MARGIN, MARGIN - 2, self.rect.width - 2 * MARGIN, self.rect.height - 2 * MARGIN + 4)
        caption = Prose(measure, CAPTION_SIZE, theme.ink, room.width - 12).set(
            scene.caption if captioned else "", CAPTION_LINES
        )
        self.caption = Drawing.in_pixels(
            self.rect, list(caption.shapes(MARGIN + 4, MARGIN + caption.above)) if caption else []
        )
        if caption:
            room = room.below(room.top + round(caption.height) + 10)
        strips = []
        if captioned and (height := strip_height(scene, room.width, measure)):
            strips.append(TaskStrip(results, theme, room.below(room.bottom - height), measure))
            room = room._replace(height=room.height - height - 6)
        wanted = only or shown_slots(scene)
        kinds = [kind for kind in panel_kinds(scene, solids) if kind.slot in wanted]
        if results.others:
            self.panels = _side_by_side(results, kinds, theme, room, measure, solids)
        else:
            places = arrange(kinds, room, len(results.shown))
            self.panels = [kind(results, theme, place, measure) for kind, place in places.items()]
        self.panels += strips

    def panel(self, slot: str) -> Panel | None:
        return next((panel for panel in self.panels if panel.slot == slot), None)

    def panel_at(self, x: float, y: float) -> Panel | None:
        return next((panel for panel in self.panels if panel.rect.contains(x, y)), None)


def _side_by_side(
    results: Results, kinds: Sequence[type[Panel]], theme: Theme, room: Rect, measure: TextMeasure, solids: bool
) -> list[Panel]:
    """A column for each variant. A slot that one of them cannot fill stays empty there."""
    columns = arrange_columns(kinds, room, len(results.variants), len(results.shown))
    panels: list[Panel] = []
    for variant, (heading, *places) in zip(results.variants, columns, strict=True):
        own = {kind.slot: kind for kind in panel_kinds(variant.scene, solids)}
        panels.append(VariantHeading(variant, theme, heading, measure))
        for kind, place in zip(kinds, places, strict=True):
            panels += [own[kind.slot](variant, theme, place, measure)] if kind.slot in own else []
    for panel in panels:
        panel.peers = [other for other in panels if other.slot == panel.slot]
    return panels

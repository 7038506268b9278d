"""The stage's pictures one after another, each without what the front end already has."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter
from typing import Any

import numpy as np

from linviz.panels.base.panel import Panel, same_inputs
from linviz.panels.drawing.measure import TextMeasure
from linviz.panels.drawing.shapes import Drawing, Text
from linviz.session import Stage
from linviz.web.strokes import Brush, Stroke

# Seconds that one picture may spend on long paths.
PATIENCE = 0.02


@dataclass
class _Sent:
    """A layer, and the chunks of history on it, by the numbers that the front end knows them by."""

    depends_on: tuple[Any, ...]
    number: int
    chunks: list[int] = field(default_factory=list)


class Pictures:
    def __init__(self, stage: Stage, measure: TextMeasure, patient: bool) -> None:
        """If it is `patient`, each picture has all of its history."""
        self._patience = np.inf if patient else PATIENCE
        self._stage = stage
        self._measure = measure
        self._sent: dict[tuple[str, str], list[_Sent]] = {}
        self._numbers = count()
        # Whether the last picture had all of its history.
        self.complete = True

    def next(self) -> tuple[dict[str, Any], bytes]:
        """`still` lists the layers from the bottom up, and `layers` has the strokes of those that are new."""
        stage = self._stage
        figure = stage.figure
        self._brush = Brush(self._measure)
        self._new: dict[int, list[Stroke]] = {}
        self._deadline = perf_counter() + self._patience
        self.complete = True
        panels = [] if figure is None else figure.panels
        moment = stage.moment
        self._sent = {panel.place_key: self._sent.get(panel.place_key, []) for panel in panels}
        with np.errstate(all="ignore"):
            still = [number for panel in panels for number in self._layers(panel, moment.step)]
            moving = self._brush.strokes(stage.blank.draw() if figure is None else [figure.caption])
            for panel in panels:
                moving += self._brush.strokes(panel.draw_moving(panel.seen_from(moment)))
        rect = stage.blank.rect if figure is None else figure.rect
        plots = [axes.rect for panel in panels if panel.large and (axes := panel.touchable) is not None]
        picture = {
            "size": [rect.width, rect.height],
            "zoom": stage.zoom,
            "stacked": stage.stacked,
            "paper": stage.theme.paper,
            "still": still,
            "layers": self._new,
            "moving": moving,
            # Where a finger drags things, and does not scroll.
            "plots": [list(map(float, plot)) for plot in plots or [rect] * (figure is None)],
        }
        return picture, bytes(self._brush.blob)

    def _layers(self, panel: Panel, step: int) -> list[int]:
        sent = self._sent[panel.place_key]
        layers = panel.layers()
        del sent[len(layers) :]
        for index, layer in enumerate(layers):
            depends_on = (type(panel), panel.theme, panel.rect, *layer.depends_on)
            if index >= len(sent) or not same_inputs(sent[index].depends_on, depends_on):
                sent[index:] = [_Sent(depends_on, self._send(layer.draw()))]
        chunks = sent[-1].chunks if sent else []
        wanted = panel.chunks(step)
        del chunks[wanted:]
        while len(chunks) < wanted and self.complete:
            chunks.append(self._send(panel.draw_settled(len(chunks))))
            self.complete = len(chunks) == wanted or perf_counter() < self._deadline
        return [*(layer.number for layer in sent), *chunks]

    def _send(self, drawings: Iterable[Drawing]) -> int:
        number = next(self._numbers)
        self._new[number] = self._brush.strokes(drawings)
        return number


def spoken(stage: Stage) -> str:
    """What a screen reader says for the figure: its caption, the task's verdict and the numbers."""
    figure = stage.figure
    if figure is None:
        return stage.session.obstacle or ""
    panels = [panel for panel in figure.panels if panel.slot in ("task", "numbers", "heading", "check")]
    shapes = [
        shape for panel in panels[::-1] for drawing in panel.draw_moving(stage.moment) for shape in drawing.shapes
    ]
    return " ".join([stage.session.scene.caption, *(shape.text for shape in shapes if isinstance(shape, Text))])

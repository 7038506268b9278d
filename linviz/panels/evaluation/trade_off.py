"""What the ROC curve and the precision-recall curve share: every threshold at once, and a dot for the scene's."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.rows import Rows, sample
from linviz.core.training.ranking import Ranking
from linviz.panels.base.handles import Handle, Touch
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.geometry import NOWHERE
from linviz.panels.drawing.shapes import Label, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.evaluation.threshold import simplest_between, threshold_handle
from linviz.scene import Scene

# The rows are sorted anew for every step, so a larger table is sampled.
MOST_ROWS = 20_000


class TradeOff(Plot):
    on_request = needs_overlay = roomy = True

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.two_classes

    @abstractmethod
    def points(self, ranking: Ranking) -> Array:
        """One for each of its entries."""

    @abstractmethod
    def area(self, ranking: Ranking) -> float: ...

    @abstractmethod
    def by_chance(self, rows: Rows) -> tuple[Array, float]:
        """The curve of a model that knows nothing, and its area."""

    def line(self, points: Array) -> Array:
        return points

    @cached_property
    def _parts(self) -> list[Rows]:
        assert self.problem.design is not None
        return [part.rows[sample(len(part.x), MOST_ROWS)] for part in self.problem.design.parts]

    def _rankings(self, step: int) -> list[Ranking]:
        assert self.problem.fitting is not None
        predictor = self.problem.fitting.predictor(self.results.theta(step))
        return [Ranking.of(predictor(rows.terms), rows.targets) for rows in self._parts]

    def subtitle(self) -> str:
        return f"{MOST_ROWS:,} rows" if any(len(rows) == MOST_ROWS for rows in self._parts) else ""

    def legend(self) -> Sequence[Shape]:
        return [Lines(NOWHERE, self.colour, 1.6, dashed=True, role="held out")] if len(self._parts) > 1 else []

    def still_depends_on(self) -> tuple[Any, ...]:
        return (self.problem.design,)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield Lines(self.by_chance(self._parts[0])[0], self.theme.muted, 1.0, dashed=True, role="baseline")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        theme = self.theme
        rankings = self._rankings(moment.step)
        for held_out, ranking in reversed(list(enumerate(rankings))):
            points = self.points(ranking)
            dot = (
                Marker("circle", 9, theme.paper, self.colour, 1.8)
                if held_out
                else Marker("circle", 12, self.colour, theme.paper, 1.8)
            )
            yield Lines(
                self.line(points),
                self.colour,
                1.6 if held_out else 2.2,
                bool(held_out),
                role="held-out curve" if held_out else "curve",
            )
            yield Marks(
                points[[ranking.entry_at(self.scene.cut)]], dot, role="held-out threshold" if held_out else "threshold"
            )
        yield from self._areas(rankings)

    def _areas(self, rankings: list[Ranking]) -> Iterator[Label]:
        """Over the curves, and as many as the plot is high."""
        theme = self.theme
        words = [
            f"{name} {self.area(each):.3f}".replace("nan", "–")
            for name, each in zip(("area", "held out"), rankings, strict=False)
        ]
        words.append(f"baseline {self.by_chance(self._parts[0])[1]:.3f}")
        shown = words[: max(int(self.axes.rect.height // 19), 1)]
        corner = self.free_corner(rankings[0])
        point = np.array([self.axes.x.value(corner[0]), self.axes.y.value(corner[1])])
        for row, text in enumerate(shown):
            anchor = (corner[0], -row if corner[1] else len(shown) - row)
            yield Label(
                point,
                text,
                theme.muted if text is words[-1] else theme.ink,
                anchor,
                faded(theme.paper, 0.8),
                11,
                role="area",
            )

    def free_corner(self, ranking: Ranking) -> tuple[int, int]:
        """Right and top, as 0 or 1."""
        return 1, 0

    def handle(self, touch: Touch) -> Handle | None:
        fitting = self.problem.fitting
        if not self.scene.probabilistic or fitting is None:
            return None
        ranking = self._rankings(touch.editor.step)[0]
        chances = np.append(fitting.target.outputs(ranking.scores), 0.0)

        def threshold_at(point: Array) -> float:
            entry = self.axes.nearest(self.points(ranking), point, np.inf) or 0
            return simplest_between(chances[entry + 1], chances[entry])

        return threshold_handle(touch, threshold_at)

"""The small plots that overlays bring with them: a loss's shape, the loss along a chord, and the effect of λ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.losses import LOSSES, Loss
from linviz.scene.model import comparable
from linviz.views import model_overlays
from linviz.views.feature_space import point_marker
from linviz.views.frame import Axis, loss_axis
from linviz.views.geometry import NOWHERE, xy
from linviz.views.naming import weight_labels
from linviz.views.panel import Moment, Plot
from linviz.views.shapes import Label, Lines, Marks, Shape
from linviz.views.theme import VIOLET, faded


class LossShape(Plot):
    """One row's loss against its margin or residual, with the rows on it and the rival losses behind."""

    name, title = "loss", "Loss of one row"

    @cached_property
    def _reach(self) -> float:
        assert self.problem.design is not None
        rows = self.problem.design.train.rows
        spread = float(np.sqrt(rows.variation / len(rows)))
        return 3.5 if self.scene.classifies else 1.0 if self.scene.loss.squashed else 3 * spread or 1.0

    def _cost(self, loss: Loss, x: Array) -> Array:
        if self.scene.classifies:
            return loss.value(x, np.ones_like(x))
        # A squashed loss reads its residual as σ(0) minus the target.
        return loss.value(np.zeros_like(x), 0.5 + np.abs(x)) if loss.squashed else loss.value(x, np.zeros_like(x))

    def axes(self) -> tuple[Axis, Axis]:
        reach, scene = self._reach, self.scene
        top = 3.6 if scene.classifies else float(self._cost(scene.loss, np.array([reach]))[0]) or 1.0
        return Axis(-reach, reach, "margin t·z" if scene.classifies else "residual"), Axis(-0.06 * top, top, "ℓ")

    def still_key(self) -> tuple[Any, ...]:
        return self.scene.loss, self.colour

    @cached_property
    def _rivals(self) -> list[Lines]:
        """The other losses for this target, in the runs' colours apart from that of the rows."""
        scene, x = self.scene, np.linspace(-self._reach, self._reach, 401)
        losses = [kind() for kind in LOSSES if kind.name != scene.loss.name and comparable(kind(), scene)]
        losses = [loss for loss in losses if scene.classifies or loss.squashed == scene.loss.squashed]
        colours = cycle(colour for colour in self.theme.runs if colour != self.colour)
        return [Lines(xy(x, self._cost(loss, x)), next(colours), 1.3, role=loss.name) for loss in losses]

    def key(self) -> Sequence[Shape]:
        return [Lines(NOWHERE, self.theme.ink, 2.4, role=self.scene.loss.name), *self._rivals]

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield from self._rivals
        x = np.linspace(-self._reach, self._reach, 401)
        yield Lines(xy(x, self._cost(self.scene.loss, x)), self.theme.ink, 2.4, role="loss")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        assert self.results.canvas is not None
        rows, loss = self.results.canvas.parts[0].rows, self.scene.loss
        z = rows.scores(self.results.theta(moment.step))
        x = z * rows.targets if self.scene.classifies else loss.predict(z) - rows.targets
        marker = replace(point_marker(self.theme, 3 * len(z)), fill=faded(self.colour, 0.8))
        yield Marks(xy(x, loss.value(z, rows.targets)), marker, role="rows")


class ChordPlot(Plot):
    name, title = "chord", "Along the chord"

    @cached_property
    def _losses(self) -> Array:
        chord = self.results.extras.chord
        return np.zeros(2) if chord is None else chord.losses

    def subtitle(self) -> str:
        losses = self._losses
        above = losses - np.linspace(losses[0], losses[-1], len(losses)) > 1e-9 * np.abs(losses).max()
        return "not convex" if above.any() else "J is below"

    def axes(self) -> tuple[Axis, Axis]:
        return Axis(-0.03, 1.03, "share of the way"), loss_axis(self._losses, "loss J", False)

    def still_key(self) -> tuple[Any, ...]:
        return (self.results.extras.chord,)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        curve = xy(np.linspace(0, 1, len(self._losses)), self._losses)
        yield Lines(curve, self.theme.points, 2.4, role="loss")
        yield from model_overlays.chord(curve[[0, -1]])


class AgainstLambda(Plot):
    def lambda_axis(self) -> Axis:
        sweep = self.results.extras.sweep
        low, high = sweep.lams[[0, -1]] if sweep else (1e-3, 1e3)
        return Axis(low, high, "λ", log=True)

    def still_key(self) -> tuple[Any, ...]:
        return (self.results.extras.sweep,)

    def moving(self, moment: Moment) -> Iterator[Shape]:
        axis = self.frame.x
        lam = min(max(self.scene.lam, axis.value(0.004)), axis.value(0.996))
        yield Lines(self.vertical(lam), VIOLET, 1.8, role="λ")


class LambdaWeights(AgainstLambda):
    name, title = "lambda-weights", "Weights against λ"

    def axes(self) -> tuple[Axis, Axis]:
        sweep = self.results.extras.sweep
        return self.lambda_axis(), loss_axis(np.append(sweep.thetas[:, :-1] if sweep else [], 0.0), "", False)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (sweep := self.results.extras.sweep) is None:
            return
        names, palette = weight_labels(self.results, self.rect.width() / 3)[:-1], self.theme.runs[1:]
        for index, name in enumerate(names):
            curve, colour = xy(sweep.lams, sweep.thetas[:, index]), palette[index % len(palette)]
            yield Lines(curve, colour, 1.8, role=name)
            if len(names) <= 5:
                yield Label(curve[3 + 4 * index], name, colour, ground=faded(self.theme.paper, 0.85))


class LambdaErrors(AgainstLambda):
    name, title = "lambda-errors", "Loss against λ"

    def _curves(self) -> list[Lines]:
        if (sweep := self.results.extras.sweep) is None:
            return []
        styles = ((sweep.train, "training", self.theme.points), (sweep.test, "held out", self.colour))
        return [
            Lines(xy(sweep.lams, losses), colour, 2.2, role=role)
            for losses, role, colour in styles
            if losses is not None
        ]

    def key(self) -> Sequence[Shape]:
        return self._curves()

    def still_key(self) -> tuple[Any, ...]:
        return *super().still_key(), self.colour

    def axes(self) -> tuple[Axis, Axis]:
        losses = np.vstack([NOWHERE, *(curve.points for curve in self._curves())])[:, 1]
        return self.lambda_axis(), loss_axis(losses, "", True)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield from self._curves()

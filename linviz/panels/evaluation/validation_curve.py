"""What the plots of training and validation loss against a setting share."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from linviz.engine.validation import LossCurves
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Label, Lines, Marker, Marks, Shape


class ValidationCurve(Plot):
    on_request = needs_overlay = roomy = True
    share = 1.5
    # The name of the overlay that computes the curve.
    overlay: ClassVar[str]

    @property
    def curve(self) -> LossCurves | None:
        return self.results.overlay_data.get(self.overlay)

    def loss_axis(self) -> Axis:
        """An exact fit's loss, or a wild one's, must not flatten the part that matters."""
        curve = self.curve
        if curve is None or not np.isfinite(curve.validation).any():
            return Axis(0, 1, "mean loss")
        best = float(np.nanmin(curve.validation))
        losses = np.append(curve.train, curve.validation)
        return Axis.around(np.clip(losses, best / 300, best * 1000) if best > 1e-20 else losses, "mean loss", log=True)

    def subtitle(self) -> str:
        return "" if self.curve is None else self.curve.method

    def legend(self) -> Sequence[Shape]:
        return [
            Lines(NOWHERE, self.theme.muted, 2.2, role="training"),
            Lines(NOWHERE, self.colour, 2.2, role="validation"),
        ]

    def still_depends_on(self) -> tuple[Any, ...]:
        return self.curve, self.colour

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        curve = self.curve
        if curve is None or not np.isfinite(curve.validation).any():
            cure = "a fold lacks a class" if self.scene.lam and self.scene.penalize is None else "raise λ"
            words = "fitting…" if curve is None else f"no finite optimum: {cure}"
            yield Label(self.axes.point(*self.axes.rect.centre), words, self.theme.muted)
            return
        for losses, colour, role in (
            (curve.train, self.theme.muted, "training"),
            (curve.validation, self.colour, "validation"),
        ):
            points = xy(curve.values, np.maximum(losses, self.axes.y.low / 10))
            yield Lines(points, colour, 2.2, role=role)
            yield Marks(points, Marker("circle", 6, colour))
        best = np.nanargmin(curve.validation)
        yield Marks(
            xy(curve.values[best], curve.validation[best]), Marker("circle", 14, None, self.colour, 1.6), role="lowest"
        )

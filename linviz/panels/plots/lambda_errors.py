from collections.abc import Iterator

import numpy as np

from linviz.core.base.text import number
from linviz.panels.base.panel import LINE
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import NOWHERE, xy
from linviz.panels.drawing.shapes import Label, Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.plots.against_lambda import AgainstLambda


class LambdaErrors(AgainstLambda):
    """The optimum's loss without the penalty, on the training rows and the held-out ones, as λ grows."""

    name, title, rank = "lambda-errors", "Loss against λ", 103

    def make_axes(self) -> tuple[Axis, Axis]:
        losses = np.vstack([NOWHERE, *(curve.points for curve in self.legend())])[:, 1]
        return self.lambda_axis(), Axis.around(losses, "", True)

    def legend(self) -> list[Lines]:
        if (sweep := self.sweep) is None:
            return []
        curves = [Lines(xy(sweep.lams, sweep.train), self.theme.muted, 2.2, role="training")]
        if sweep.test is not None:
            curves.append(
                Lines(
                    xy(sweep.lams, sweep.test),
                    self.colour,
                    2.2,
                    role="held out" if self.scene.folds is None else f"{self.scene.folds} folds",
                )
            )
        return curves

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield from self.legend()
        sweep = self.sweep
        ground = faded(self.theme.paper, 0.85)
        corner = self.axes.point(self.axes.rect.left, self.axes.rect.top)
        if sweep is None or (sweep.test is None and self.scene.folds is not None):
            yield Label(corner, "fitting…", self.theme.muted, (0, 0), ground, role="waiting")
        elif sweep.test is not None and np.isfinite(sweep.test).any():
            best = np.nanargmin(sweep.test)
            lowest = xy(sweep.lams[best], sweep.test[best])
            yield Marks(lowest, Marker("circle", 12, None, self.colour, 1.6), role="lowest")
            words = f"lowest at λ = {number(sweep.lams[best], 2)}"
            if self.axes.rect.height >= 3 * LINE:
                yield Label(lowest[0], words, self.colour, (0.5, 1.5), ground, role="lowest")

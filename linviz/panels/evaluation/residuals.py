from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import number
from linviz.core.data.design import Part
from linviz.core.training.fitting import HELD_OUT
from linviz.engine.feature_grid import padded
from linviz.panels.base.panel import Moment
from linviz.panels.base.plot import Plot
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Label, Lines, Marks, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.feature.markers import point_marker
from linviz.panels.overlays.evaluation import Evaluation
from linviz.scene import Scene


class ResidualPlot(Plot):
    """Each row's residual against its prediction. A pattern here is something that the model has missed."""

    name, title, rank = "residuals", "Residuals", 143
    on_request = needs_overlay = roomy = True
    displaces = ("curve",)
    share = 2.0

    @classmethod
    def applies(cls, scene: Scene) -> bool:
        return scene.formula is None and not scene.classifies

    @property
    def _parts(self) -> Sequence[Part]:
        assert self.results.feature_grid is not None
        return self.results.feature_grid.parts

    def _points(self, part: Part, theta: Array) -> Array:
        assert self.problem.fitting is not None
        predicted = self.problem.fitting.target.outputs(self.problem.fitting.predictor(theta)(part.rows.terms))
        return xy(predicted, part.rows.targets - predicted)

    @cached_property
    def _reach(self) -> float:
        """Enough for the run's end, with room for the words above. Earlier residuals wait at the edge."""
        trace = self.results.trace
        theta = trace.thetas[0 if trace.status == "diverged" else -1]
        largest = max(float(np.nan_to_num(np.abs(self._points(part, theta)[:, 1])).max()) for part in self._parts)
        spread = float(np.ptp(self._parts[0].rows.targets))
        return min(1.15 * max(largest, 1e-3 * spread), 1e150) or 1.0

    def make_axes(self) -> tuple[Axis, Axis]:
        targets = np.concatenate([part.rows.targets for part in self._parts])
        return Axis(*padded(targets), "prediction ŷ"), Axis(-self._reach, 1.45 * self._reach, "y − ŷ")

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        yield Lines(self.horizontal(0.0), self.theme.muted, 1.2, role="zero")

    def moving(self, moment: Moment) -> Iterator[Shape]:
        fitting = self.problem.fitting
        assert fitting is not None
        box = self.axes.box
        theta = self.results.theta(moment.step)
        for index, part in enumerate(self._parts):
            points = np.clip(self._points(part, theta), (box.left, box.bottom), (box.right, box.top))
            marker = point_marker(self.theme, 3 * len(self._parts[0].x), None, index > 0)
            yield Marks(points, marker, role="held out" if index else "points")
        found = fitting.measure(theta[None], [metric for metric in fitting.metrics if metric.name == "rmse"])
        baseline = Evaluation().data(self)
        words = [
            f"{'held out' if name.startswith(HELD_OUT) else 'RMSE'} {number(values[0], 4)}"
            for name, values in found.items()
        ]
        if baseline is not None:
            words.append("the mean's " + " and ".join(number(baseline[name], 4) for name in found))
        yield Label(
            np.array([box.left, box.top]),
            " · ".join(words),
            self.theme.ink,
            (0, 0),
            faded(self.theme.paper, 0.85),
            role="rmse",
        )

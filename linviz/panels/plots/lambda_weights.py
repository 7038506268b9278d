from collections.abc import Iterator

import numpy as np

from linviz.panels.base.naming import parameter_terms
from linviz.panels.base.panel import LINE
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.placing import label_rect
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Label, Lines, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.plots.against_lambda import AgainstLambda

# The share of the plot that names may hide.
COVERED = 0.25


class LambdaWeights(AgainstLambda):
    """The optimum's penalized parameters as λ grows."""

    name, title, rank = "lambda-weights", "Weights against λ", 102
    shares_height = False

    @property
    def _penalized(self) -> list[int]:
        return [index for index, covered in enumerate(self.scene.covered) if covered]

    def make_axes(self) -> tuple[Axis, Axis]:
        weights = self.sweep.thetas[:, self._penalized] if self.sweep else np.zeros((1, 1))
        # Almost without a penalty, the weights of powers can be so large that no shrinking would show.
        most = 3 * np.abs(weights[2 * len(weights) // 5 :]).max(initial=0) or np.inf
        return self.lambda_axis(), Axis.around(np.append(weights.clip(-most, most), 0.0), "", False)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (sweep := self.sweep) is None:
            return
        names = self.scene.symbols
        terms, _ = parameter_terms(self.results, self.rect.width / 3, self.measure)
        palette = self.theme.runs[1:]
        # Those that hold out longest have a colour and a name.
        lasting = sorted(self._penalized, key=lambda index: np.abs(sweep.thetas[::-1, index]).tolist(), reverse=True)
        chosen = sorted(lasting[: len(palette)])
        named = []
        for index in (*lasting[len(palette) :], *chosen):
            name = f"{names[index]} ({terms[index]})" if terms[index] else names[index]
            colour = palette[chosen.index(index)] if index in chosen else faded(self.theme.muted, 0.45)
            curve = Lines(xy(sweep.lams, sweep.thetas[:, index]), colour, 1.8 if index in chosen else 1.0, role=name)
            named += [curve] if index in chosen else []
            yield curve
        yield from self._names(named) if len(named) * LINE <= self.axes.rect.height else ()

    def _names(self, curves: list[Lines]) -> Iterator[Label]:
        """Each on its curve, as far left as there is room. Together they leave most of the plot in view."""
        taken: list[Rect] = []
        room = COVERED * self.axes.rect.width * self.axes.rect.height
        for curve in curves:
            for point in curve.points[self.axes.holds(curve.points)][3:-3]:
                label = Label(point, curve.role, curve.colour, ground=faded(self.theme.paper, 0.85))
                place = label_rect(label, self.axes, self.measure)
                if place and point[1] and place.width * place.height < room and not any(map(place.overlaps, taken)):
                    taken.append(place)
                    room -= place.width * place.height
                    yield label
                    break

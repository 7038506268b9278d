from collections.abc import Iterator

import numpy as np

from linviz.panels.base.naming import parameter_terms
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.geometry import xy
from linviz.panels.drawing.shapes import Label, Lines, Shape
from linviz.panels.drawing.theme import faded
from linviz.panels.plots.against_lambda import AgainstLambda

# With more curves, their names would hide them.
MOST_NAMED = 5


class LambdaWeights(AgainstLambda):
    """The optimum's penalized parameters as λ grows."""

    name, title, rank = "lambda-weights", "Weights against λ", 102

    @property
    def _penalized(self) -> list[int]:
        return [index for index, covered in enumerate(self.scene.covered) if covered]

    def make_axes(self) -> tuple[Axis, Axis]:
        weights = self.sweep.thetas[:, self._penalized] if self.sweep else np.empty(0)
        return self.lambda_axis(), Axis.around(np.append(weights, 0.0), "", False)

    def still(self) -> Iterator[Shape]:
        yield from self.grid()
        if (sweep := self.sweep) is None:
            return
        names = self.scene.symbols
        terms, _ = parameter_terms(self.results, self.rect.width / 3, self.measure)
        palette = self.theme.runs[1:]
        for turn, index in enumerate(self._penalized):
            name = f"{names[index]} ({terms[index]})" if terms[index] else names[index]
            colour = palette[turn % len(palette)]
            curve = xy(sweep.lams, sweep.thetas[:, index])
            yield Lines(curve, colour, 1.8, role=name)
            if len(self._penalized) <= MOST_NAMED:
                yield Label(curve[3 + 4 * turn], name, colour, ground=faded(self.theme.paper, 0.85))

from collections.abc import Iterator

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Job, Work
from linviz.core.data.generators import Generator
from linviz.core.training.fitting import Fitting
from linviz.core.training.reference import estimate
from linviz.engine.building import build_problem
from linviz.engine.cache import Cache
from linviz.engine.requests import Request
from linviz.engine.validation import bare
from linviz.panels.base.overlay import Overlay
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.shapes import Lines, Marker, Marks, Shape
from linviz.panels.drawing.theme import INK, PAPER, faded
from linviz.panels.feature.space import FeatureSpace
from linviz.panels.model.space import ModelSpace
from linviz.scene import Scene


class EarlierFits(Overlay):
    """The optima of a generated data set's earlier samples. Resampling turns it on."""

    name, title, rank = "earlier-fits", "Earlier Fits", 299
    gives_away = ("optimum",)
    switched = False

    def is_on(self, scene: Scene) -> bool:
        return bool(scene.view.earlier)

    def needs(self, request: Request) -> Job[Array] | None:
        scene = request.solution.scene
        fitting = request.solution.problem.fitting
        if fitting is None or not isinstance(scene.data, Generator):
            return None
        plain = bare(scene)
        fits = [request.job(_fit, plain.edit(data=scene.data.edit(seed=seed))) for seed in scene.view.earlier]
        return request.job(_gathered, fitting, *fits)

    def model_still(self, space: ModelSpace) -> Iterator[Shape]:
        if space.over_two and (thetas := self.data(space)) is not None:
            yield Marks(space.place(thetas), Marker("star", 11, PAPER, INK, 0.8), role="earlier fits")

    def feature_under(self, space: FeatureSpace, moment: Moment) -> Iterator[Shape]:
        thetas = self.data(space)
        for theta in thetas if thetas is not None and space.bendable else ():
            line = space.outline(space.fitting.predictor(theta))
            yield Lines(line, faded(space.theme.muted, 0.45), 1.2, role="earlier fit")


def _fit(scene: Scene) -> Work[Array]:
    """A sample's optimum in the data's units; NaN if it has none."""
    nothing = np.full(len(scene.names), np.nan)
    try:
        problem = build_problem(scene, Cache())
    except InputError:
        return nothing
    raw = problem.raw((yield from estimate(problem)))
    return nothing if raw is None else raw


def _gathered(fitting: Fitting, *fits: Job[Array]) -> Work[Array]:
    """In this sample's units."""
    thetas = []
    for fit in fits:
        while not fit.done:
            fit.advance(0.003)
            yield None
        theta = fitting.model.from_raw(fit.result, fitting.design.feature_map)
        thetas.append(fit.result if theta is None else theta)
    return np.array(thetas)

from typing import Annotated

from linviz.core.optimizers.gradient.descent import BATCH, Batch
from linviz.core.optimizers.gradient.gd import GradientDescent


class StochasticGradientDescent(GradientDescent):
    """Gradient descent on a few rows at a time, reshuffled every epoch."""

    name, title, rank = "sgd", "SGD", 2

    batch: Annotated[Batch, BATCH] = 1

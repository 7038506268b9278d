from linviz.core.base.arrays import Array
from linviz.core.optimizers.base import Optimizer
from linviz.core.optimizers.mistakes.perceptron import Perceptron, Round


class AveragedPerceptron(Perceptron):
    """The perceptron's weights averaged over every row visited, which settles even if the perceptron never does."""

    name, title, rank = "averaged-perceptron", "Averaged perceptron", 302

    # Its step is a change of the average, not the correction.
    working = Optimizer.working

    def model(self, state: Round) -> Array:
        return state.total / state.visits

from linviz.core.arrays import Array
from linviz.core.optimizers.perceptron import Perceptron, Round


class AveragedPerceptron(Perceptron):
    """The perceptron's weights averaged over every row visited, which settles even if the perceptron never does."""

    name, title, rank = "averaged-perceptron", "Averaged perceptron", 302

    def model(self, state: Round) -> Array:
        return state.total / state.visits

"""How parameters turn a row's terms into its score: the part of a model that an objective needs."""

from abc import ABC, abstractmethod

from linviz.core.base.arrays import Array
from linviz.core.base.differences import derivatives


class Scoring(ABC):
    @abstractmethod
    def scores(self, thetas: Array, terms: Array) -> Array:
        """(models, parameters) and (rows, terms) to (models, rows)."""

    def jacobian(self, theta: Array, terms: Array) -> Array:
        """(rows, parameters): each score's derivative by each parameter. This default takes differences."""
        return derivatives(lambda thetas: self.scores(thetas, terms), theta).T

    def pull_back(self, theta: Array, terms: Array, slopes: Array) -> Array:
        """`slopes @ jacobian`, for a model that can get it without the whole Jacobian."""
        return slopes @ self.jacobian(theta, terms)

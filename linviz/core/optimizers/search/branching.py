from typing import Annotated

from pydantic import Field

from linviz.core.base.settings import Hint
from linviz.core.optimizers.search.random_search import RandomSearch


class Branching(RandomSearch):
    """Tries k random moves, and keeps the best if its loss is lower."""

    name, title, rank = "branching", "Branching search", 204

    k: Annotated[int, Field(ge=1, le=1000), Hint("k", "Moves tried in each step.", (1, 50))] = 5

    @property
    def proposals(self) -> int:
        return self.k

    def label(self) -> str:
        return f"{self.title}, k = {self.k}"

from typing import Annotated

from pydantic import Field

from linviz.core.penalties.base import Penalty
from linviz.core.settings import Hint


class ElasticNet(Penalty):
    """ratio·Σ|w| + (1 − ratio)·½Σw²."""

    name, title, rank = "elastic-net", "Elastic net", 3

    ratio: Annotated[float, Field(ge=0, le=1), Hint("L1 share", "0 is ridge, 1 is lasso.", (0, 1), log=False)] = 0.5

    def mix(self) -> tuple[float, float]:
        return self.ratio, 1 - self.ratio

from typing import Annotated

from pydantic import Field

from linviz.core.base.settings import Hint
from linviz.core.penalties.base import Mixture


class ElasticNet(Mixture):
    """ratio·Σ|w| + (1 − ratio)·½Σw²."""

    name, title, rank = "elastic-net", "Elastic net", 3

    ratio: Annotated[float, Field(ge=0, le=1), Hint("L1 share", "0 is ridge, 1 is lasso.", (0, 1), log=False)] = 0.5

    def mix(self) -> tuple[float, float]:
        return self.ratio, 1 - self.ratio

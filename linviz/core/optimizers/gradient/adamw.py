from typing import Annotated, Self

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array
from linviz.core.base.settings import Hint
from linviz.core.base.text import rounded
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.gradient.adam import Adam
from linviz.core.optimizers.remedy import Cause, Remedy

USUAL_DECAY = 0.01


class AdamW(Adam):
    """Adam, after multiplying every parameter by 1 − η·decay."""

    name, title, rank = "adamw", "AdamW", 8

    weight_decay: Annotated[
        float | None, Field(ge=0), Hint("Decay", "Shrinks θ directly, apart from the gradient.", (1e-5, 1))
    ] = None

    def tuned(self, objective: Objective, theta: Array) -> Self:
        tuned = super().tuned(objective, theta)
        if self.weight_decay is not None:
            return tuned
        # No parameter can pass 1/decay, so an automatic run on large numbers needs less than the usual.
        scale = 1.0 if self.eta is not None else max(1.0, objective.reach(theta))
        return tuned.edit(weight_decay=rounded(USUAL_DECAY / scale))

    def decayed(self, theta: Array, eta: float) -> Array:
        assert self.weight_decay is not None
        return theta * (1 - eta * self.weight_decay)

    def held_back(self, objective: Objective, path: Array, ended: bool) -> Cause | None:
        assert self.weight_decay is not None
        # A step moves a parameter by about η at most, and the decay takes η·decay·θ back.
        if not ended and self.weight_decay * np.abs(path[-1]).max() > 0.3:
            return Cause("its decay pulls it towards zero.", Remedy("Turn the decay off", {"weight_decay": 0.0}))
        return super().held_back(objective, path, ended)

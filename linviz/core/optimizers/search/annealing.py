import math
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from linviz.core.base.arrays import Array, Random
from linviz.core.base.settings import Hint
from linviz.core.base.text import number, operand, rounded
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.base import Step
from linviz.core.optimizers.remedy import Cause, Remedy
from linviz.core.optimizers.search.base import Search, losses, segments
from linviz.core.optimizers.step_report import Move, Prose, Seen, Working


class Walk(NamedTuple):
    loss: float
    best: Array
    best_loss: float
    taken: int


def _cools(annealing: "Annealing") -> bool:
    return annealing.rule == "cooling"


class Annealing(Search):
    """Random search that sometimes goes uphill, and remembers the best point it has seen."""

    name, title, rank = "annealing", "Simulated annealing", 203

    rule: Annotated[
        Literal["constant", "cooling"],
        Hint("Uphill", "Go uphill with a constant probability, or with exp(−rise/T) as T cools."),
    ] = "constant"
    probability: Annotated[
        float,
        Field(ge=0, le=1),
        Hint("Chance", "The probability of going uphill.", (0, 1), log=False, when=lambda self: not _cools(self)),
    ] = 0.2
    temperature: Annotated[float | None, Field(gt=0), Hint("T", "The first temperature.", (1e-3, 1e6), when=_cools)] = (
        None
    )
    cooling: Annotated[
        float, Field(gt=0, le=1), Hint("Cooling", "What each step multiplies T by.", (0.8, 1), log=False, when=_cools)
    ] = 0.97

    def tuned(self, objective: Objective, theta: Array) -> Self:
        tuned = super().tuned(objective, theta)
        if self.temperature is not None or not _cools(self):
            return tuned
        return tuned.edit(temperature=rounded(0.1 * abs(objective.value(theta))) or 1.0)

    def init(self, objective: Objective, theta: Array, rng: Random) -> Walk:
        loss = objective.value(theta)
        return Walk(loss, theta, loss, 0)

    def step(self, objective: Objective, theta: Array, state: Walk, rng: Random) -> Step:
        point = self.propose(objective, theta[None], rng)
        loss = float(losses(objective, point)[0])
        state = state._replace(taken=state.taken + 1)
        if loss < state.best_loss:
            state = state._replace(best=point[0], best_loss=loss)
        if loss < state.loss or rng.uniform() < self._chance(loss - state.loss, state.taken):
            return Step(point[0], state._replace(loss=loss), Seen(best=state.best[None]))
        return Step(theta, state, Seen(rejected=segments(theta, point), best=state.best[None]))

    def working(self, objective: Objective, move: Move) -> Working:
        trials, *rest = super().working(objective, move).blocks
        rejected = move.seen.rejected if move.seen else None
        rise = objective.value(move.after if rejected is None else rejected[0, 1]) - objective.value(move.before)
        if not 0 <= rise < math.inf:
            return Working([trials, *rest])
        rule = f"exp(−{operand(rise)} / {operand(self._temperature(move.t))}) = " if _cools(self) else ""
        chance = Prose("chance of going uphill:"), rule + number(self._chance(rise, move.t), 3)
        return Working([[*trials, chance], *rest])

    def unsettled(self, objective: Objective, steps: int) -> Cause:
        # By the last step, T is a millionth of what it was.
        cooling = rounded(1e-6 ** (1 / steps), 2 + len(str(steps)))
        remedy = Remedy("Let it cool", optimizer={"rule": "cooling", "cooling": cooling})
        return Cause("it keeps taking steps uphill.", remedy)

    def _chance(self, rise: float, t: int) -> float:
        if not _cools(self):
            return self.probability if math.isfinite(rise) else 0.0
        temperature = self._temperature(t)
        return math.exp(-rise / temperature) if temperature else 0.0

    def _temperature(self, t: int) -> float:
        assert self.temperature is not None
        return self.temperature * self.cooling ** (t - 1)

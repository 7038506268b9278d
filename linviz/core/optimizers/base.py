"""What every optimizer provides."""

from abc import abstractmethod
from copy import deepcopy
from typing import Any, ClassVar, NamedTuple, Self

from linviz.core.base.arrays import Array, Random
from linviz.core.base.registry import Member, Registry
from linviz.core.base.settings import points_field
from linviz.core.base.text import operand
from linviz.core.objectives.base import Objective
from linviz.core.optimizers.remedy import Cause, Remedy
from linviz.core.optimizers.step_report import Move, Prose, Seen, Working, update

OPTIMIZERS: Registry["Optimizer"] = Registry(
    "optimizer", "linviz.core.optimizers", ("Gradient", "Curvature", "Search", "Mistake-driven")
)


class Step(NamedTuple):
    theta: Array
    state: Any = None
    seen: Seen | None = None
    # Evaluations of the loss or its gradient, and the share of the rows that each read.
    evaluations: int = 1
    share: float = 1.0
    # Why this step is the last, if it is.
    end: str | None = None


class Optimizer(Member):
    """A rule for the next parameters. It does not change itself, and draws only from `rng`.

    A user's optimizer may change `theta` and its state in place. The built-in ones do not, which spares them copies.
    """

    family = OPTIMIZERS
    # Whether a loss that ends far above its start means that something went wrong.
    descends: ClassVar[bool] = False
    # Whether it ends by itself only at what it takes for a minimum. That claim is checked against the optimum.
    claims_minimum: ClassVar[bool] = False
    # Whether it is meant to arrive at the optimum, so that a run which does not is told why.
    minimizes: ClassVar[bool] = True
    # Whether the features' units decide how fast it gets there.
    feels_scaling: ClassVar[bool] = True
    # Whether `working` needs the state before the step. States are then kept.
    works_from_state: ClassVar[bool] = False

    @classmethod
    def inherits(cls, other: "Optimizer", setting: str) -> bool:
        """Whether `other`'s value for a setting of the same name would mean the same here."""
        return cls.model_fields[setting].metadata == type(other).model_fields[setting].metadata

    def refusal(self, objective: Objective) -> str | None:
        """Why it cannot minimize this objective, as the rest of a sentence that starts with its title."""
        return None

    def discrete_refusal(self, models: str) -> str | None:
        """Likewise, why it cannot run where nothing lies between these models, such as "trees"."""
        return (
            f"follows the slope of J, and nothing lies between two {models}, so there is no slope. "
            "A search needs only neighbours: use random search or annealing"
        )

    def tuned(self, objective: Objective, theta: Array) -> Self:
        """Itself, with settings that were left out chosen for this objective and start."""
        return self

    def init(self, objective: Objective, theta: Array, rng: Random) -> Any:
        """The state for the first step."""
        return None

    @abstractmethod
    def step(self, objective: Objective, theta: Array, state: Any, rng: Random) -> Step: ...

    def copy_state(self, state: Any) -> Any:
        """A state that a step can change in place without changing this one."""
        return deepcopy(state)

    def scales_gradient(self) -> bool:
        """Whether its η multiplies the gradient, so that plain descent's limit on η is a guide."""
        return False

    def own_start(self) -> tuple[float, ...] | None:
        """The free parameters at which it starts, if that is not for the scene to say."""
        return None

    def planned(self) -> int | None:
        """How many steps it has in it, if that is known beforehand."""
        return None

    def cut_short(self, steps: int) -> str | None:
        """What to tell the user if so many steps are fewer than it has planned."""
        return None

    def seen_at_start(self, state: Any) -> Seen | None:
        return None

    def recorded(self, objective: Objective) -> int:
        """How many numbers a step's `Seen` holds."""
        return 0

    def working(self, objective: Objective, move: Move) -> Working:
        """A step written out with its numbers."""
        if (space := objective.discrete) is not None:
            return Working(
                [[(Prose(f"{space.change(move.before, move.after)}:"), f"J = {objective.written_value(move.after)}")]]
            )
        return Working([[update(move, i, f"+ {operand(move.after[i] - move.before[i])}")] for i in move.order])

    def remark(self, objective: Objective) -> str | None:
        """What to tell the user about a run that took all its steps."""
        return None

    def advice(self, objective: Objective, start: Array) -> str:
        """Why a run blew up, and what to do."""
        return "J grew without bound or became undefined."

    def unsettled(self, objective: Objective, steps: int) -> Cause | None:
        """Why a run of so many steps hops about at its end, and what would calm it."""
        return None

    def held_back(self, objective: Objective, path: Array, ended: bool) -> Cause | None:
        """A setting that kept the run along `path` from arriving. `ended` is if it ended by itself."""
        return None

    def climbing(self) -> Cause | None:
        """A whole sentence, if its settings send it uphill."""
        return None

    def way_out(self) -> Remedy | None:
        """What may take it past a model that is better than all its neighbours."""
        return None

    def steadied(self, objective: Objective, start: Array) -> Remedy | None:
        """What would keep a run that blew up from doing so."""
        return None

    def in_other_units(self) -> Self:
        """Itself without the settings whose meaning depends on the features' units. Points are converted, so stay."""
        fields = type(self).model_fields
        dropped = [name for name in fields if self.hint_for(name).has_units and name != points_field(self)]
        return self.edit(**{name: fields[name].default for name in dropped})

    def label(self) -> str:
        """The title with the settings that tell one run from another."""
        return self.title

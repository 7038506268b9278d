"""A model on data: what it is, what it predicts, and how well it does."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.errors import InputError
from linviz.core.base.text import isolated, number, rounded
from linviz.core.data.features import term_name
from linviz.core.metrics.base import METRICS, Metric, Trial
from linviz.core.models import Model, Parameter
from linviz.core.objectives.on_data import DataObjective
from linviz.core.objectives.targets import Target

# From (rows, terms) to a score for each row.
Predictor = Callable[[Array], Array]

# What is measured on the held-out rows has this before its name.
HELD_OUT = "test_"
FEWEST_DIGITS, MOST_DIGITS = 4, 17
# Rounded parameters may move a score by this share of the scores' or the targets' deviation, whichever is larger.
TOLERANCE = 0.005
# Evenly spread rows on which that is checked.
CHECKED_ROWS = 64


class Fitting:
    def __init__(self, model: Model, objective: DataObjective, target: Target) -> None:
        self.model = model
        self.objective = objective
        self.target = target
        self.design = objective.design
        self.parameters: Sequence[Parameter] = model.parameters(len(self.design.feature_map.terms))
        self.metrics: list[Metric] = [metric for kind in METRICS if (metric := kind()).applies(target)]
        self._check_scores()

    def _check_scores(self) -> None:
        """A model of the user's own is tried once, since a wrong shape would fail far from its cause."""
        terms = self.design.train.rows.terms[np.zeros(7, dtype=int)]
        wanted = (
            f"{type(self.model).__name__}.scores must take (models, parameters) and (rows, terms) to (models, rows)"
        )
        try:
            shape = np.shape(self.model.scores(np.zeros((3, len(self.parameters))), terms))
        except (ValueError, IndexError) as error:
            raise InputError(f"{wanted}. For 3 models and 7 rows it failed: {error}") from error
        if shape != (3, 7):
            raise InputError(f"{wanted}. For 3 models and 7 rows it gave the shape {shape}.")

    def predictor(self, theta: Array) -> Predictor:
        return lambda terms: self.model.scores(theta[None], terms)[0]

    @cached_property
    def held_out(self) -> DataObjective | None:
        """The same loss on the held-out rows, without the penalty, scaled to compare with J."""
        test = self.design.test
        return None if test is None else self.objective.without_penalty().on_rows(test.rows)

    def measure(self, thetas: Array) -> dict[str, Array]:
        """Each metric for each model; with held-out rows, their loss and metrics too."""
        found = self._measure(self.objective, thetas)
        if self.held_out is not None:
            held_out = {"loss": self.held_out.values(thetas), **self._measure(self.held_out, thetas)}
            found |= {HELD_OUT + name: values for name, values in held_out.items()}
        return found

    def _measure(self, objective: DataObjective, thetas: Array) -> dict[str, Array]:
        trial = Trial(objective, self.target, thetas)
        found = {metric.name: metric.measure(trial) for metric in self.metrics}
        for metric in self.metrics:
            if np.shape(found[metric.name]) != (len(thetas),):
                raise InputError(f"{type(metric).__name__}.measure must return an array with a value for each model.")
        return found

    def metric(self, name: str) -> Metric | None:
        """The metric behind one of the names that `measure` gives; None for a loss."""
        return next((metric for metric in self.metrics if metric.name == name.removeprefix(HELD_OUT)), None)

    @property
    def cost(self) -> int:
        """Rows that measuring one model reads."""
        return max((metric.cost(self.objective) for metric in self.metrics), default=1)

    def raw(self, theta: Array) -> Array | None:
        """The same model in the data's units, if it has such parameters."""
        return self.model.to_raw(theta, self.design.feature_map)

    @cached_property
    def drawn_terms(self) -> list[str]:
        """The terms' names, safe to draw among other text."""
        names = [isolated(name) for name in self.design.features]
        return [term_name(term, names) for term in self.design.feature_map.terms]

    def faithful_digits(self, theta: Array) -> int:
        """How many significant digits the raw parameters need. Far from zero, as with dates, their terms cancel."""
        raw = self.raw(theta)
        if raw is None:
            return FEWEST_DIGITS
        feature_map = self.design.feature_map
        rows = self.design.train.rows[:: 1 + len(self.design.train.x) // CHECKED_ROWS]
        unscaled = rows.terms * feature_map.spread + feature_map.centre
        with np.errstate(all="ignore"):
            scores = self.predictor(raw)(unscaled)
            worst_miss = float(np.abs(scores - rows.targets).max())
            spread = max(float(scores.std()), float(rows.targets.std()), worst_miss / 100) or np.abs(scores).max()
            for digits in range(FEWEST_DIGITS, MOST_DIGITS):
                written = np.array([rounded(value, digits) for value in raw])
                if not np.abs(self.predictor(written)(unscaled) - scores).max() > TOLERANCE * spread:
                    return digits
        return MOST_DIGITS

    def equation(self, theta: Array) -> str | None:
        """As in `y = 2·x − 1`: in the data's units, and with enough digits to be used."""
        raw = self.raw(theta)
        if raw is None or self.model.equation(["0"] * len(raw), self.drawn_terms) is None:
            return None
        digits = self.faithful_digits(theta)
        right = self.model.equation([number(value, digits, whole=max(digits, 8)) for value in raw], self.drawn_terms)
        left = "z" if self.target.classes or self.target.loss.squashed else isolated(self.target.name)
        return f"{left} = {right}"

"""A model on data: what it is, what it predicts, and how well it does."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from linviz.core.base.arrays import Array, Indices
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
        self._recorded = [metric for metric in self.metrics if metric.recorded]
        self.unrecorded = [metric for metric in self.metrics if not metric.recorded]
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
        if shape != (3, *self.target.constant_score(np.ones(1)).shape, 7):
            raise InputError(f"{wanted}. For 3 models and 7 rows it gave the shape {shape}.")

    def predictor(self, theta: Array) -> Predictor:
        return lambda terms: self.model.scores(theta[None], terms)[0]

    @cached_property
    def held_out(self) -> DataObjective | None:
        """The same loss on the held-out rows, without the penalty, scaled to compare with J."""
        test = self.design.test
        return None if test is None else self.objective.without_penalty().on_rows(test.rows)

    def measure(self, thetas: Array, metrics: Sequence[Metric] | None = None) -> dict[str, Array]:
        """Each of these metrics for each model, held-out rows too. By default the recorded ones, and their loss."""
        chosen = self._recorded if metrics is None else metrics
        found = self._measure(self.objective, thetas, chosen)
        if self.held_out is not None:
            loss = {"loss": self.held_out.values(thetas)} if metrics is None else {}
            held_out = {**loss, **self._measure(self.held_out, thetas, chosen)}
            found |= {HELD_OUT + name: values for name, values in held_out.items()}
        return found

    def evaluate(self, theta: Array) -> dict[str, Any]:
        """Every metric of one model, as plain numbers."""
        found = {**self.measure(theta[None]), **self.measure(theta[None], self.unrecorded)}
        return {name: found[name][0].tolist() for name in sorted(found, key=lambda name: name.startswith(HELD_OUT))}

    def _measure(self, objective: DataObjective, thetas: Array, metrics: Sequence[Metric]) -> dict[str, Array]:
        trial = Trial(objective, self.target, thetas)
        found = {metric.name: metric.measure(trial) for metric in metrics}
        for metric in metrics:
            if np.shape(found[metric.name])[:1] != (len(thetas),):
                raise InputError(f"{type(metric).__name__}.measure must return an array with a value for each model.")
        return found

    def metric(self, name: str) -> Metric | None:
        """The metric behind one of the names that `measure` gives; None for a loss."""
        return next((metric for metric in self.metrics if metric.name == name.removeprefix(HELD_OUT)), None)

    @cached_property
    def class_sizes(self) -> Indices:
        """Among the training rows."""
        targets = self.design.train.rows.targets
        classes = len(self.target.classes)
        later = [np.count_nonzero(targets == label) for label in range(1, classes)]
        return np.array([len(targets) - sum(later), *later][:classes])

    @property
    def cost(self) -> int:
        """Rows that measuring one model reads."""
        return max((metric.cost(self.objective) for metric in self._recorded), default=1)

    def raw(self, theta: Array) -> Array | None:
        """The same model in the data's units, if it has such parameters."""
        return self.model.to_raw(theta, self.design.feature_map)

    def term_of(self, parameter: Parameter, terms: Sequence[str], brief: bool = False) -> str:
        """What a parameter multiplies, if anything, among these names for the terms; with many classes, for which."""
        term = "" if parameter.term is None else terms[parameter.term]
        if parameter.label is None:
            return term
        name = self.target.classes[parameter.label]
        if brief and term and len(name) > 12:
            # A long name must leave room for the term.
            name = f"{name[:9]}…"
        return ": ".join(filter(None, [name, term]))

    @cached_property
    def drawn_terms(self) -> list[str]:
        """The terms' names, safe to draw among other text."""
        names = [isolated(name) for name in self.design.inputs]
        return [term_name(term, names) for term in self.design.feature_map.terms]

    def faithful_digits(self, theta: Array) -> int:
        """How many significant digits the raw parameters need. Far from zero, as with dates, their terms cancel."""
        raw = self.raw(theta)
        if raw is None:
            return FEWEST_DIGITS
        feature_map = self.design.feature_map
        rows = self.design.train.rows[:: 1 + len(self.design.train.x) // CHECKED_ROWS]
        unscaled = feature_map.unscaled(rows.terms)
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

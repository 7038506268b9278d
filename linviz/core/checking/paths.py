"""A path against the run that it should have been, and against that run with each known mistake."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, permutations
from typing import NamedTuple, cast

import numpy as np

from linviz.core.base.arrays import Array, Random
from linviz.core.base.jobs import Subwork, Work
from linviz.core.base.text import count, listing, number, rounded
from linviz.core.checking.check import Check, advice_on
from linviz.core.checking.exactness import Exactness
from linviz.core.checking.mistakes import Assignment, Mistaken, suspects
from linviz.core.objectives.base import Objective
from linviz.core.optimizers import Optimizer
from linviz.core.optimizers.gradient.descent import Descent

# From this size on, a square overflows in float32.
HUGE = 1e18
# One step adds at most this share of the rounding that a whole path may have.
ONE_STEP = 0.03
# All orders are tried for so many parameters.
PERMUTED = 5
# Steps between two yields.
TURN = 50


@dataclass(frozen=True, eq=False)
class Attempt:
    """A student's rows, from the start on."""

    rows: Array
    # Whether the next was infinite or NaN.
    overflowed: bool = False

    @cached_property
    def exactness(self) -> Exactness:
        return Exactness.of(self.rows)

    @cached_property
    def allowance(self) -> Array:
        return self.exactness.allowance(self.rows)


class Replay(NamedTuple):
    """A way to compute a path."""

    objective: Objective
    optimizer: Optimizer
    start: Array
    seed: int

    def rows(self, forced: Array | None = None) -> Iterator[Array]:
        """Without end. With `forced`, each step is taken from the row before it there."""
        rng = Random(self.seed)
        theta = self.start
        state = self.optimizer.init(self.objective, theta.copy(), rng)
        planned = self.optimizer.planned()
        ended = False
        for taken in range(2**62):
            yield theta
            theta = theta if forced is None else forced[taken]
            if not ended and taken != planned and np.isfinite(theta).all():
                theta, state, _, _, _, end = self.optimizer.step(self.objective, theta.copy(), state, rng)
                ended = end is not None
            ended = ended or taken == planned

    def departure(self, attempt: Attempt) -> Subwork[int | None]:
        """The first step that differs.

        Where descent bounces about, rounding alone soon parts two right paths. So a path that has all its digits is
        also right if each step follows from the row before.
        """
        free = yield from _first_off(attempt, self.rows(), 1.0)
        if free is None or attempt.exactness.units is not None:
            return free
        forced = yield from _first_off(attempt, self.rows(attempt.rows), ONE_STEP)
        return None if forced is None else max(free, forced)


def _first_off(attempt: Attempt, rows: Iterator[Array], share: float) -> Subwork[int | None]:
    for step, (own, allowance) in enumerate(zip(attempt.rows, attempt.allowance, strict=True)):
        if not (np.abs(next(rows) - own) <= share * allowance).all():
            return step
        if step % TURN == 1:
            yield
    return len(attempt.rows) if attempt.overflowed and np.abs(next(rows)).max() < HUGE else None


def causes_of(attempt: Attempt, right: Replay, assignment: Assignment) -> Subwork[dict[str, str]]:
    """The mistakes that reproduce the whole path, each with its sentence."""
    if (yield from _is_the_last_row_throughout(attempt, right)):
        return {"not-copied": "Every row is your last one: you record the same array each time. Record a copy of it."}
    found: dict[str, str] = {}
    for cause, sentence, replay in _wrong_ways(attempt, right, assignment):
        if cause not in found and (yield from replay.departure(attempt)) is None:
            found[cause] = sentence
        yield
    columns = range(len(assignment.symbols))
    for order in islice(permutations(columns), 1, None) if len(columns) <= PERMUTED else ():
        if (yield from right.departure(replace(attempt, rows=attempt.rows[:, order]))) is None:
            theirs = listing(assignment.symbols[at] for at in np.argsort(order))
            found["column-order"] = (
                f"Your columns are in the order {theirs}. Give them as {listing(assignment.symbols)}."
            )
            break
    return found


def _is_the_last_row_throughout(attempt: Attempt, right: Replay) -> Subwork[bool]:
    rows = attempt.rows
    if len(rows) < 4 or (rows[1:] != rows[-1]).any() or (np.abs(rows[-1] - right.start) <= attempt.allowance[-1]).all():
        return False
    for step, row in zip(range(len(rows)), right.rows(), strict=False):
        # The start may have been recorded too, and overwritten like the rest.
        if step >= len(rows) - 2 and (np.abs(row - rows[-1]) <= attempt.allowance[-1]).all():
            return True
        if not step % TURN:
            yield
    return False


def _wrong_ways(attempt: Attempt, right: Replay, assignment: Assignment) -> Iterator[tuple[str, str, Replay]]:
    first = attempt.rows[0]
    start = listing(
        f"{symbol} = {number(value)}" for symbol, value in zip(assignment.symbols, right.start, strict=True)
    )
    yield "other-start", f"Your steps are right, but from another start. Start at {start}.", right._replace(start=first)
    if not isinstance(right.optimizer, Descent) or (eta := right.optimizer.eta) is None:
        return
    for suspect in suspects(replace(assignment, eta=eta)):
        mistaken = cast(Objective, Mistaken(right.objective, suspect))
        yield suspect.cause, suspect.sentence, right._replace(objective=mistaken)
    for theirs in _likely_etas(attempt, right, eta):
        sentence = f"Your steps are those of a learning rate of {number(theirs)}, and should be those of {number(eta)}."
        yield "other-eta", sentence, right._replace(optimizer=right.optimizer.edit(eta=theirs))


def _likely_etas(attempt: Attempt, right: Replay, eta: float) -> list[float]:
    """From the length of the first step, the simplest number first."""
    if len(attempt.rows) < 2:
        return []
    move = next(islice(right.rows(), 1, None)) - right.start
    ratio = float((attempt.rows[1] - attempt.rows[0]) @ move / (move @ move))
    if not 1e-12 < ratio < 1e12:
        return []
    return [each for each in dict.fromkeys(rounded(ratio * eta, digits) for digits in (1, 2, 3, 4, 15)) if each != eta]


def check_path(attempt: Attempt, right: Replay, assignment: Assignment, whose: str) -> Work[Check]:
    step = yield from right.departure(attempt)
    true = np.empty((len(attempt.rows) + 1, len(right.start)))
    for taken, row in zip(range(len(true)), right.rows(), strict=False):
        true[taken] = row
        if not taken % TURN:
            yield None
    gaps = np.abs(attempt.rows - true[:-1]).max(axis=1)
    allowed = attempt.allowance.max(axis=1)
    reference = right.optimizer.label()
    moves = np.abs(true[:-1] - right.start)
    if step is None and attempt.exactness.units is not None and moves.any() and (moves <= attempt.allowance).all():
        vague = f"“{whose}” has too few digits to tell: {reference} moves by no more than they are rounded."
        return Check(False, None, (), (vague, "Give it with more digits, or with more steps."), (), gaps, allowed)
    if step is None:
        extent = f"in all its {count(len(attempt.rows) - 1, 'step')}" if len(attempt.rows) > 2 else "as far as it goes"
        findings = [", ".join(filter(None, [f"“{whose}” matches {reference} {extent}", attempt.exactness.words])) + "."]
        if attempt.overflowed:
            findings.append("The right path overflows there too: η is too large for this problem.")
        elif (gaps > allowed).any():
            findings.append("Each step follows from the row before. The paths part only because rounding grows here.")
        return Check(True, None, (), tuple(findings), (), gaps, allowed)
    causes = yield from causes_of(attempt, right, assignment)
    place = f"at step {step:,}" if step else "at the start"
    findings = [f"“{whose}” differs from {reference} {place}.", *_updates(attempt, true, step, assignment)]
    return Check(False, step, tuple(causes), tuple(findings), advice_on(causes), gaps, allowed)


def _updates(attempt: Attempt, true: Array, step: int, assignment: Assignment) -> Iterator[str]:
    """Both, for the parameters that differ most."""
    if step == len(attempt.rows):
        yield f"Yours is infinite or NaN there, and the right one is {listing(map(number, true[step]), 4)}."
        return
    excess = np.nan_to_num(np.abs(attempt.rows[step] - true[step]) / attempt.allowance[step], nan=np.inf)
    for at in sorted(np.argsort(-excess)[: np.clip((excess > 1).sum(), 1, 3)]):
        mine, due = attempt.rows[step, at], true[step, at]
        digits = next((most for most in range(5, 17) if number(mine, most - 1) != number(due, most - 1)), 17)
        for whose, rows in (("Yours", attempt.rows), ("Right", true)):
            after = number(rows[step, at], digits)
            if step:
                change = rows[step, at] - rows[step - 1, at]
                before = number(rows[step - 1, at], digits)
                after = f"{before} {'−' if change < 0 else '+'} {number(abs(change), digits)} = {after}"
            yield f"{whose}: {assignment.symbols[at]} {'←' if step else '='} {after}"

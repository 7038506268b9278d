"""Where the numbers come from: the objective as a formula, a step worked out, and each row's share of J."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.text import number
from linviz.core.objectives.formula import OWN
from linviz.core.objectives.typesetting import formula_lines
from linviz.core.optimizers.step_report import Prose, WorkedLine, plain
from linviz.engine.solution import Solution
from linviz.scene import Scene


def objective_latex(scene: Scene) -> list[str]:
    """Lines of LaTeX. They hold symbols and numbers only, never a column's name."""
    if scene.formula is not None:
        return [r"J(\theta)"] if scene.formula.startswith(OWN) else formula_lines(scene.formula)
    binary = scene.two_classes and scene.classes_as == "0/1"
    by_probability = scene.loss.latex_for_0_and_1() if binary else None
    loss = by_probability or scene.loss.latex()
    body = rf"\sum_{{i=1}}^m {'' if scene.class_weight is None else 's_i '}{loss}"
    if scene.lam:
        price = (
            rf"\cdot \mathrm{{{scene.model.penalizes}}}"
            if scene.model.penalizes
            else scene.penalty.latex(partial(_summed, scene))
        )
        body += rf" + \lambda {price}"
    if scene.reduction == "mean":
        body = r"\frac{1}{m}" + (rf"\left({body}\right)" if scene.lam else body)
    unchanged = scene.degree == 1 and scene.scale == "none"
    lines = [
        f"J = {body}",
        scene.whole_model.latex("x_i" if unchanged else r"\varphi(x_i)", scene.terms, scene.letters),
    ]
    if by_probability:
        lines[-1] = rf"p_i = \sigma(z_i), \quad {lines[-1]}"
    elif binary and "t_i" in loss:
        lines[-1] = rf"t_i = 2 y_i - 1, \quad {lines[-1]}"
    return lines


def _summed(scene: Scene, term: str) -> str:
    """`term`, with # for a parameter, over those that the penalty covers."""
    letters = scene.letters.latex(scene.names)
    covered = [index for index in scene.letters.order(scene.names) if scene.covered[index]]
    terms = [term.replace("#", letters[index]) for index in covered]
    if len(terms) <= 1:
        return terms[0] if terms else "0"
    if [scene.names[index] for index in covered] == [f"w{at + 1}" for at in range(len(covered))]:
        # With both limits: given only a lower one, the typesetter makes the line 2,000 pixels tall.
        return rf"\sum_{{j=1}}^{{{len(terms)}}} " + term.replace("#", r"\theta_j" if scene.letters.theta else "w_j")
    written = terms if len(terms) <= 4 else [*terms[:2], r"\cdots", terms[-1]]
    return f"({' + '.join(written)})"


class WorkedStep(NamedTuple):
    title: str
    # How J changes.
    subtitle: str
    rule: str
    blocks: Sequence[Sequence[WorkedLine]]

    @property
    def text(self) -> str:
        spaced = any(len(block) > 1 for block in self.blocks)
        body = ("\n\n" if spaced else "\n").join("\n".join(map(plain, block)) for block in self.blocks)
        return "\n\n".join(filter(None, [self.title, self.rule, body, self.subtitle]))


def worked_step(solution: Solution, step: int) -> WorkedStep:
    """The selected run's step from `step` on; at its end, or with the future hidden, the one that led there."""
    trace = solution.trace
    letters = solution.scene.letters
    hidden = solution.scene.hides("future")
    step = min(step - hidden, trace.steps - 1)
    if hidden and step < 0:
        return WorkedStep(
            "Worked step", "", "", [[tuple(map(Prose, ["Steps", "are", "worked", "out", "once", "taken."]))]]
        )
    working = trace.working(step, letters)
    if working is None:
        words = letters.spelled(trace.note or "This run has taken no step.").split()
        return WorkedStep("Worked step", "", "", [[tuple(map(Prose, words))]])
    losses = " → ".join(number(loss, 6) for loss in trace.readings(slice(step, step + 2))["loss"])
    rule = letters.spelled(working.rule).replace("#", "θ" if letters.theta else "w")
    return WorkedStep(f"Step {step:,} to {step + 1:,}", f"J: {losses}", rule, working.blocks)


@dataclass(frozen=True, eq=False)
class Ledger:
    """The training rows at one step, and the lines that lead from their losses to J."""

    origin: Indices
    columns: dict[str, Array]
    lines: list[str]


def ledger(solution: Solution, step: int) -> Ledger | None:
    """None for a formula."""
    fitting = solution.problem.fitting
    if fitting is None:
        return None
    theta = solution.theta(step)
    objective = fitting.objective
    train = fitting.design.train
    targets = train.rows.targets
    scores = objective.scores(train.rows, theta)
    losses = objective.loss.value(scores, targets)
    features = train.x.shape[1]
    inputs = {"x": train.x[:, 0]} if features == 1 else {"x1": train.x[:, 0], "x2": train.x[:, 1]}
    weights = {} if train.rows.weights is None else {"weight s": train.rows.weights}
    columns = {
        **(inputs if features <= 2 else {}),
        **fitting.target.worked(scores, targets, solution.scene.classes_as),
        "loss ℓ": losses,
        **weights,
        **({} if solution.scene.discrete or solution.scene.many else {"∂ℓ/∂z": objective.loss.slope(scores, targets)}),
    }
    total = number(float(train.rows.weighted(losses).sum()), 7)
    lines = [f"Σ {'s·' if weights else ''}ℓ = {total}"]
    if solution.scene.lam:
        penalty = number(float(objective.penalty.values(theta)) / objective.factor, 7)
        lines.append(f"λ·{solution.scene.model.penalizes or 'R(w)'} = {penalty}")
        total = f"{total} + {penalty}"
    if solution.scene.reduction == "mean":
        total = f"({total}) / {objective.rows}" if solution.scene.lam else f"{total} / {objective.rows}"
    return Ledger(train.origin, columns, [*lines, f"J = {total} = {number(objective.value(theta), 7)}"])

"""Where the numbers come from: the objective as a formula, and each row's share of it."""

from dataclasses import dataclass

import numpy as np

from linviz.core.arrays import Array, Indices
from linviz.core.linear import LinearObjective
from linviz.core.typesetting import formula_lines
from linviz.core.wording import number
from linviz.engine.numbers import Numbers
from linviz.scene import Scene


def objective_latex(scene: Scene) -> list[str]:
    """Lines of LaTeX. They hold symbols and numbers only, never a column's name."""
    if scene.formula is not None:
        return formula_lines(scene.formula)
    weights, (l1, l2) = len(scene.names) - 1, scene.penalty.mix()
    lone = "w" if weights == 1 else "w_j"
    terms = ((l1, f"|{lone}|"), (l2 / 2, f"{lone}^2"))
    # With both limits: given only a lower one, the typesetter makes the line 2,000 pixels tall.
    sums = "" if weights == 1 else rf"\sum_{{j=1}}^{{{weights}}} "
    parts = [_coefficient(share) + sums + term for share, term in terms if share]
    body = rf"\sum_{{i=1}}^m {scene.loss.latex()}"
    if scene.lam:
        body += r" + \lambda " + (parts[0] if len(parts) == 1 else rf"\left({' + '.join(parts)}\right)")
    if scene.reduction == "mean":
        body = r"\frac{1}{m}" + (rf"\left({body}\right)" if scene.lam else body)
    plain = scene.degree == 1 and scene.scale == "none"
    inputs = "x_i" if plain else r"\varphi(x_i)"
    return [f"J = {body}", f"z_i = w {inputs} + b" if weights == 1 else rf"z_i = w \cdot {inputs} + b"]


def _coefficient(share: float) -> str:
    return "" if share == 1 else r"\tfrac{1}{2}" if share == 0.5 else f"{share:.6f}".rstrip("0")


@dataclass(frozen=True, eq=False)
class Ledger:
    """The training rows at one step, and the lines that lead from their losses to J."""

    origin: Indices
    columns: dict[str, Array]
    lines: list[str]


def ledger(numbers: Numbers, step: int) -> Ledger | None:
    """None for a formula."""
    scene, objective, design = numbers.scene, numbers.problem.objective, numbers.problem.design
    if design is None or not isinstance(objective, LinearObjective):
        return None
    theta, rows, loss = numbers.theta(step), design.train.rows, scene.loss
    scores = rows.scores(theta)
    predictions = loss.predict(scores)
    if scene.classifies:
        guess = {"P(t = 1)": predictions} if loss.squashed else {"class": np.where(scores >= 0, 1.0, -1.0)}
        middle = {"t": rows.targets, "score z": scores, **guess}
    else:
        guess = {"score z": scores, "ŷ": predictions} if loss.squashed else {"ŷ = z": scores}
        middle = {"y": rows.targets, **guess, "residual": predictions - rows.targets}
    losses = loss.value(scores, rows.targets)
    total, penalty = float(losses.sum()), float(objective.penalties(theta)) / objective.factor
    inside = number(total, 7) + (f" + {number(penalty, 7)}" if scene.lam else "")
    if scene.reduction == "mean":
        inside = (f"({inside})" if scene.lam else inside) + f" / {len(rows)}"
    lines = [f"Σ ℓ = {number(total, 7)}", *([f"λ·R(w) = {number(penalty, 7)}"] if scene.lam else [])]
    lines.append(f"J = {inside} = {number(objective.value(theta), 7)}")
    inputs = {"x": design.train.x[:, 0]} if len(design.features) == 1 else {}
    inputs |= {f"x{i}": values for i, values in enumerate(design.train.x.T, 1) if len(design.features) == 2}
    return Ledger(
        design.train.origin, {**inputs, **middle, "loss ℓ": losses, "∂ℓ/∂z": loss.slope(scores, rows.targets)}, lines
    )

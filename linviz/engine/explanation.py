"""Where the numbers come from: the objective as a formula, and each row's share of it."""

from dataclasses import dataclass

from linviz.core.base.arrays import Array, Indices
from linviz.core.base.text import number
from linviz.core.objectives.formula import OWN
from linviz.core.objectives.typesetting import formula_lines
from linviz.engine.solution import Solution
from linviz.scene import Scene


def objective_latex(scene: Scene) -> list[str]:
    """Lines of LaTeX. They hold symbols and numbers only, never a column's name."""
    if scene.formula is not None:
        return [r"J(\theta)"] if scene.formula.startswith(OWN) else formula_lines(scene.formula)
    body = rf"\sum_{{i=1}}^m {scene.loss.latex()}"
    if scene.lam:
        penalized = sum(parameter.penalized for parameter in scene.parameters)
        body += rf" + \lambda {scene.penalty.latex(penalized)}"
    if scene.reduction == "mean":
        body = r"\frac{1}{m}" + (rf"\left({body}\right)" if scene.lam else body)
    plain = scene.degree == 1 and scene.scale == "none"
    return [f"J = {body}", scene.model.latex("x_i" if plain else r"\varphi(x_i)", scene.terms)]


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
    columns = {
        **(inputs if features <= 2 else {}),
        **fitting.target.worked(scores, targets),
        "loss ℓ": losses,
        "∂ℓ/∂z": objective.loss.slope(scores, targets),
    }
    total = number(float(train.rows.weighted(losses).sum()), 7)
    lines = [f"Σ ℓ = {total}"]
    if solution.scene.lam:
        penalty = number(float(objective.penalty.values(theta)) / objective.factor, 7)
        lines.append(f"λ·R(w) = {penalty}")
        total = f"{total} + {penalty}"
    if solution.scene.reduction == "mean":
        total = f"({total}) / {objective.rows}" if solution.scene.lam else f"{total} / {objective.rows}"
    return Ledger(train.origin, columns, [*lines, f"J = {total} = {number(objective.value(theta), 7)}"])

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from linviz.core.base.arrays import Array
from linviz.core.base.limits import MAX_TREE_CUTS, MAX_TREE_DEPTH
from linviz.core.base.notation import Notation
from linviz.core.base.settings import Hint
from linviz.core.data.design import Design
from linviz.core.losses import Loss
from linviz.core.models.base import Model, Parameter
from linviz.core.models.tree.numbering import Numbering
from linviz.core.models.tree.objective import PerSplit, TreeObjective
from linviz.core.models.tree.regions import candidate_cuts
from linviz.core.objectives.on_data import Reduction
from linviz.core.penalties import Penalty


class Tree(Model):
    """A decision tree. Each split asks whether a feature is below a cut, and each leaf predicts what suits its rows."""

    name, title, rank = "tree", "Decision tree", 2
    discrete = True
    penalizes = "splits"

    depth: Annotated[
        int,
        Field(ge=1, le=MAX_TREE_DEPTH),
        Hint("Depth", "The most splits on the way to a leaf.", (1, MAX_TREE_DEPTH), log=False),
    ] = 3
    cuts: Annotated[
        int,
        Field(ge=1, le=MAX_TREE_CUTS),
        Hint("Cuts", "The most places at which each feature can be split.", (1, MAX_TREE_CUTS), log=False),
    ] = 16

    def parameters(self, terms: int) -> list[Parameter]:
        return [Parameter(name, penalized=False) for name in Numbering(self.depth).names]

    def scores(self, thetas: Array, terms: Array) -> Array:
        numbering = Numbering(self.depth)
        return np.array([numbering.scores(theta, terms) for theta in thetas])

    def usual_settings(self, loss: str) -> dict[str, Any]:
        return {"loss": loss if loss == "squared" else "zero-one", "optimizer": "branching:k=20"}

    def objection(self, loss: Loss, classifies: bool) -> str | None:
        if loss.targets == "many":
            return "A tree tells one class from the rest. Name the positive class, and use the 0-1 loss."
        if loss.best_score(np.zeros(1)) is not None and (classifies or loss.shape == "quadratic"):
            return None
        usual = "the 0-1 loss or the log loss" if classifies else "the squared error"
        return (
            f"A tree's leaf predicts from the mean of its rows, which is not what {loss.title} asks for. Use {usual}."
        )

    def objective(
        self, design: Design, loss: Loss, reduction: Reduction, penalty: Penalty, lam: float, covered: Sequence[bool]
    ) -> TreeObjective:
        numbering = Numbering(self.depth)
        rows = design.train.rows
        factor = 1 / len(rows) if reduction == "mean" else 1.0
        nothing = np.zeros(numbering.size)
        per_split = PerSplit(nothing, nothing, strength=factor * lam, numbering=numbering)
        cuts = [candidate_cuts(values, self.cuts) for values in rows.terms.T]
        return TreeObjective(numbering.names, self, design, rows, loss, factor, per_split, False, numbering, cuts)

    def latex(self, inputs: str, terms: int, notation: Notation) -> str:
        return rf"z_i = v_{{\mathrm{{leaf}}({inputs})}}"

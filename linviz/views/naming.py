"""What parameters, axes and formulas are called in a picture."""

import numpy as np

from linviz.core.equation import drawn_terms
from linviz.core.features import SCALED, term_name
from linviz.core.wording import isolated, number, subscript, symbols
from linviz.engine import Results
from linviz.files.datasets import dataset_name, datasets
from linviz.scene import Scene
from linviz.views.shapes import elided
from linviz.views.theme import text_width

# The parameters that an axis of the plane along the path names, and the share below which one is left out.
MIXED, FAINT = 3, 0.005
# A longer formula does not fit in a heading.
SHORT_FORMULA = 40


def axis_symbol(results: Results, position: int) -> str:
    axes = results.plane.slice.axes
    return ("along", "across")[position] if axes is None else symbols(results.problem.names)[axes[position]]


def axis_label(results: Results, position: int) -> str:
    """A parameter with its term, or the mixture of parameters that the axis measures."""
    plane, design, symbol = results.plane.slice, results.problem.design, axis_symbol(results, position)
    if plane.axes is None:
        return f"{symbol}: {_mixture(results, position)}"
    if design is None:
        return symbol
    if plane.axes[position] == len(design.term_names):
        return f"{symbol} (bias)"
    return f"{symbol} ({' '.join([SCALED[results.scene.scale], drawn_terms(design)[plane.axes[position]]]).strip()})"


def _mixture(results: Results, position: int) -> str:
    shares, names = results.plane.slice.basis[:, position], symbols(results.problem.names)
    notable = [index for index in np.argsort(-np.abs(shares), kind="stable") if abs(shares[index]) >= FAINT]
    text = " ".join(
        f"{'−' if shares[index] < 0 else '+'} {number(round(abs(shares[index]), 2), 2)} {names[index]}"
        for index in sorted(notable[:MIXED])
    )
    return (text.removeprefix("+ ") if text.startswith("+") else text.replace(" ", "", 1)) + (
        " + …" if len(notable) > MIXED else ""
    )


def formula_title(scene: Scene) -> str:
    formula = f"J = {scene.formula}"
    if len(formula) <= SHORT_FORMULA:
        return formula
    name = dataset_name(scene)
    return next(
        (entry.title for entry in datasets() if entry.name == name), f"a formula in {' and '.join(scene.names)}"
    )


def term_labels(results: Results, width: float) -> tuple[list[str], str]:
    """The terms' names in at most `width` pixels; and, if features had to be abbreviated for that, the key to them."""
    design = results.problem.design
    assert design is not None
    terms = drawn_terms(design)
    if design.feature_map.degree == 1 or all(text_width(term, 12) <= width for term in terms):
        return [elided(term, width, 12) for term in terms], ""
    count = len(design.features)
    short = ["x"] if count == 1 else [f"x{subscript(position)}" for position in range(1, count + 1)]
    key = ", ".join(f"{symbol} = {isolated(name)}" for symbol, name in zip(short, design.features, strict=True))
    return [term_name(term, short).replace("·", "") for term in design.feature_map.terms], key


def weight_labels(results: Results, width: float) -> list[str]:
    """Each parameter's symbol with its term."""
    *weights, bias = symbols(results.problem.names)
    return [*(f"{symbol} ({term})" for symbol, term in zip(weights, term_labels(results, width)[0], strict=True)), bias]
